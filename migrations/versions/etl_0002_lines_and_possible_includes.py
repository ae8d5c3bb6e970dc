"""Add #include lines, possible includes, doubts and sizes."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "etl_0002"
down_revision = "etl_0001"

ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")
NAME = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    _add_columns()
    _add_tables()
    op.execute("UPDATE snapshots SET read_at = loaded_at")


def _add_columns() -> None:

    added: dict[str, list[sa.Column[Any]]] = {
        "snapshots": [
            sa.Column("input_kind", sa.Text, nullable=False, server_default="doxygen"),
            sa.Column("root", sa.Text),
            sa.Column("conditional_file_count", sa.Integer, nullable=False, server_default="0"),
            sa.Column("possible_pair_count", sa.Integer, nullable=False, server_default="0"),
            sa.Column("total_lines", sa.BigInteger),
            sa.Column("read_at", sa.DateTime(timezone=True)),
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
            sa.Column("line_count", sa.Integer),
            sa.Column("total_lines", sa.BigInteger),
            sa.Column("project_total_lines", sa.BigInteger),
            sa.Column("added_lines", sa.BigInteger),
            sa.Column("possible_count", sa.Integer, nullable=False, server_default="0"),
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


def downgrade() -> None:
    raise RuntimeError("An upgrade cannot be undone. Restore a backup.")
