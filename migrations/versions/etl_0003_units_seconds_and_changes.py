"""Add each command's unit, brought lines, seconds, changes, and what else a rebuild depends on."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "etl_0003"
down_revision = "etl_0002"

ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")
NAME = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    """Changes every table in place, so that grants and users' views stay."""
    _add_columns()
    _add_tables()
    _fill_in_old_snapshots()


def _add_columns() -> None:
    added: dict[str, list[sa.Column[Any]]] = {
        "snapshots": [
            sa.Column("etl_version", sa.Text, nullable=False, server_default="0.2"),
            sa.Column("build_folder", sa.Text),
            sa.Column("project_total_lines", sa.BigInteger),
            sa.Column("compiled_lines", sa.BigInteger),
            sa.Column("repeated_lines", sa.BigInteger),
            sa.Column("compile_seconds", sa.Double),
            sa.Column("header_seconds", sa.Double),
            sa.Column("changes_since", sa.Date),
        ],
        "files": [sa.Column("code_hash", NAME)],
        "includes": [
            sa.Column("repeat_count", sa.Integer),
            sa.Column("is_own_header", sa.Boolean),
            sa.Column("saved_seconds", sa.Double),
            sa.Column("charged_lines", sa.BigInteger),
        ],
        "file_counts": [
            sa.Column("is_named", sa.Boolean, nullable=False, server_default=sa.false()),
            sa.Column("brought_lines", sa.BigInteger),
            sa.Column("brought_project_lines", sa.BigInteger),
            sa.Column("compiled_lines", sa.BigInteger),
            sa.Column("rebuild_lines", sa.BigInteger),
            sa.Column("compile_seconds", sa.Double),
            sa.Column("header_seconds", sa.Double),
            sa.Column("brought_seconds", sa.Double),
            sa.Column("rebuild_seconds", sa.Double),
            sa.Column("churn", sa.Double),
            sa.Column("is_estimate", sa.Boolean),
            sa.Column("change_count", sa.Integer),
        ],
    }
    for table, columns in added.items():
        for column in columns:
            op.add_column(table, column)


def _add_tables() -> None:
    op.create_table(
        "omitted_lines",
        sa.Column("source_id", ID, primary_key=True),
        sa.Column("file_id", ID, primary_key=True),
        sa.Column("header_id", ID, primary_key=True),
        sa.Column("line", sa.Integer, primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "compiled_units",
        sa.Column("source_id", ID, primary_key=True),
        sa.Column("unit", sa.Integer, primary_key=True),
        sa.Column("target", NAME),
        sa.Column("precompiled_header", NAME),
        sa.Column("unity_source", NAME),
        sa.Column("builds_precompiled", sa.Boolean, nullable=False),
        sa.Column("header_count", sa.Integer, nullable=False),
        sa.Column("project_header_count", sa.Integer, nullable=False),
        sa.Column("total_lines", sa.BigInteger, nullable=False),
        sa.Column("project_total_lines", sa.BigInteger, nullable=False),
        sa.Column("compiled_lines", sa.BigInteger, nullable=False),
        sa.Column("project_compiled_lines", sa.BigInteger, nullable=False),
        sa.Column("compile_seconds", sa.Double),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "named_dependencies",
        sa.Column("file_id", ID, primary_key=True),
        sa.Column("kind", NAME, primary_key=True),
        sa.Column("name", NAME, primary_key=True),
        sqlite_with_rowid=False,
    )


def _fill_in_old_snapshots() -> None:
    """Sets what the old rows settle. All else stays NULL, which means that it was not measured."""
    op.execute("""
        UPDATE snapshots SET etl_version = '0.1'
        WHERE snapshot_id IN (
            SELECT files.snapshot_id
            FROM files INNER JOIN file_counts ON files.file_id = file_counts.file_id
            WHERE file_counts.remedy = 'Load the input again with this version.'
        )
    """)
    op.execute("""
        UPDATE snapshots SET project_total_lines = (
            SELECT coalesce(sum(file_counts.project_total_lines), 0)
            FROM files INNER JOIN file_counts ON files.file_id = file_counts.file_id
            WHERE files.snapshot_id = snapshots.snapshot_id AND files.kind = 'source'
        )
        WHERE total_lines IS NOT NULL
    """)
    op.execute("""
        UPDATE file_counts SET is_named = TRUE
        WHERE file_id IN (
            SELECT includes.header_id
            FROM includes INNER JOIN files ON includes.file_id = files.file_id
            WHERE files.kind != 'external' AND includes.evidence != 'forced'
        )
    """)
    op.execute("""
        UPDATE includes SET repeat_count = (
            SELECT count(DISTINCT directives.line) - 1
            FROM directives
            WHERE directives.file_id = includes.file_id
                AND directives.header_id = includes.header_id
        )
        WHERE line IS NOT NULL
    """)


def downgrade() -> None:
    """Refuses, because version 0.2 would misread the savings of a precompiled or unity build."""
    raise RuntimeError("An upgrade cannot be undone. Restore a backup.")
