"""Add #include lines, possible includes, doubts and sizes, and make `areas` a plain table."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from etl.errors import EtlError

revision = "etl_0002"
down_revision = "etl_0001"

ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")
NAME = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    """Changes every table in place, so that grants and users' views stay."""
    _add_columns()
    _add_tables()
    _doubt_old_snapshots()
    if op.get_bind().dialect.name == "postgresql":
        _make_areas_ordinary()


def _add_columns() -> None:
    added: dict[str, list[sa.Column[Any]]] = {
        "snapshots": [
            sa.Column("input_kind", sa.Text, nullable=False, server_default="doxygen"),
            sa.Column("root", sa.Text),
            sa.Column("conditional_file_count", sa.Integer, nullable=False, server_default="0"),
            sa.Column("possible_pair_count", sa.Integer, nullable=False, server_default="0"),
            sa.Column("total_lines", sa.BigInteger),
            sa.Column("read_at", sa.DateTime(timezone=True)),
            sa.Column("further_doubt_count", sa.Integer, nullable=False, server_default="0"),
        ],
        "includes": [
            sa.Column("line", sa.Integer),
            sa.Column("condition", sa.Text),
            sa.Column("saved_lines", sa.BigInteger),
            sa.Column("saved_project_lines", sa.BigInteger),
        ],
        "file_counts": [
            sa.Column("doubt", sa.Text),
            sa.Column("remedy", sa.Text),
            sa.Column("further_doubt", sa.Text),
            sa.Column("line_count", sa.Integer),
            sa.Column("total_lines", sa.BigInteger),
            sa.Column("project_total_lines", sa.BigInteger),
            sa.Column("added_lines", sa.BigInteger),
            sa.Column("possible_count", sa.Integer, nullable=False, server_default="0"),
            sa.Column("may_lack_externals", sa.Boolean, nullable=False, server_default=sa.false()),
        ],
    }
    for table, columns in added.items():
        for column in columns:
            op.add_column(table, column)


def _add_tables() -> None:
    op.create_table(
        "directives",
        sa.Column("file_id", ID, primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("line", sa.Integer, nullable=False),
        sa.Column("spelling", NAME, nullable=False),
        sa.Column("header_id", ID),
        sa.Column("condition", sa.Text),
        sa.Column("taken", sa.Boolean, nullable=False),
        sa.Index("directives_by_header", "header_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "possible_direct_includes",
        sa.Column("file_id", ID, primary_key=True),
        sa.Column("header_id", ID, primary_key=True),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("line", sa.Integer),
        sa.Column("condition", sa.Text),
        sa.Index("possible_direct_includes_by_header", "header_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "omitted_includes",
        sa.Column("source_id", ID, primary_key=True),
        sa.Column("file_id", ID, primary_key=True),
        sa.Column("header_id", ID, primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "possible_pull_ins",
        sa.Column("file_id", ID, primary_key=True),
        sa.Column("header_id", ID, primary_key=True),
        sa.Index("possible_pull_ins_by_header", "header_id"),
        sqlite_with_rowid=False,
    )


def _doubt_old_snapshots() -> None:
    """Version 0.1 read no listings, so it called a file exact without seeing its #if lines."""
    op.execute("UPDATE snapshots SET exact_file_count = 0, read_at = loaded_at")
    op.execute("""
        UPDATE file_counts SET
            may_lack_externals = completeness != 'exact',
            completeness = CASE completeness WHEN 'exact' THEN 'likely' ELSE completeness END,
            doubt = (SELECT label FROM files WHERE files.file_id = file_counts.file_id)
                || CASE completeness
                    WHEN 'partial' THEN ' pulls in more than version 0.1 could see'
                    ELSE ' was loaded by version 0.1, which read no listings'
                END,
            remedy = 'Load the input again with this version.'
        WHERE completeness IS NOT NULL
    """)


def _make_areas_ordinary() -> None:
    """The rows were in a child table, where COPY and pg_dump missed them and no key applied."""
    connection = op.get_bind()
    users = connection.exec_driver_sql("""
        SELECT DISTINCT ev_class::regclass::text
        FROM pg_depend INNER JOIN pg_rewrite ON objid = pg_rewrite.oid
        WHERE classid = 'pg_rewrite'::regclass AND refobjid = 'area_rows'::regclass
    """)
    if views := sorted(users.scalars()):
        raise EtlError(
            "The upgrade removes the internal table area_rows. Change these views to read areas, "
            "which has the same rows, and try again:",
            views,
        )
    for column in ("map_id", "file_id", "link_id"):
        op.execute(f"ALTER TABLE areas DROP CONSTRAINT IF EXISTS areas_{column}_fkey")
    op.execute("INSERT INTO areas SELECT * FROM area_rows")
    op.execute("DROP TABLE area_rows")
    op.execute("ANALYZE areas")


def downgrade() -> None:
    """Refuses, because the old `exact` cannot be told from `likely` any more."""
    raise RuntimeError("An upgrade cannot be undone. Restore a backup.")
