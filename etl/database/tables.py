"""The tables as they are today. `migrations/` creates them, and a test holds the two together.

The first column of every table but `snapshots` lies in its snapshot's range of ids.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Double,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    false,
)

metadata = MetaData()

# In SQLite only a key declared INTEGER is the row's own id.
ID = BigInteger().with_variant(Integer, "sqlite")
# Names sort by their bytes on both databases.
NAME = Text().with_variant(Text(collation="C"), "postgresql")


def _key(name: str) -> Column[int]:
    return Column(name, ID, primary_key=True, autoincrement=False)


def _key_on_sqlite(name: str, table: str) -> ForeignKeyConstraint:
    return ForeignKeyConstraint([name], [f"{table}.{name}"]).ddl_if(dialect="sqlite")


def _reference(name: str, table: str, **options: Any) -> Column[int]:
    return Column(name, ID, ForeignKey(f"{table}.{name}"), nullable=False, **options)


def _required(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names]


def _optional(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind) for name in names]


TOTALS = ("file", "source", "exact_file", "partial_file", "map", "area", "include", "pair")

snapshots = Table(
    "snapshots",
    metadata,
    Column("snapshot_id", ID, primary_key=True),
    Column("name", NAME, nullable=False, unique=True),
    *_optional(Text, "project", "version", "doxygen_version"),
    *_required(Text, "source", "fingerprint"),
    *_required(DateTime(timezone=True), "loaded_at"),
    *_required(Boolean, "has_every_file"),
    *_required(Integer, *(f"{total}_count" for total in TOTALS)),
    *_required(Integer, "problem_count", "skipped_graph_count"),
    Column("input_kind", Text, nullable=False, server_default="doxygen"),
    *_optional(Text, "root"),
    Column("conditional_file_count", Integer, nullable=False, server_default="0"),
    Column("possible_pair_count", Integer, nullable=False, server_default="0"),
    *_optional(BigInteger, "total_lines"),
    *_optional(DateTime(timezone=True), "read_at"),
    Column("further_doubt_count", Integer, nullable=False, server_default="0"),
    Column("etl_version", Text, nullable=False, server_default="0.2"),
    *_optional(Text, "build_folder"),
    *_optional(BigInteger, "project_total_lines", "compiled_lines", "repeated_lines"),
    *_optional(Double, "compile_seconds", "header_seconds"),
    *_optional(Date, "changes_since"),
)
Table(
    "documents",
    metadata,
    _key("document_id"),
    _reference("snapshot_id", "snapshots"),
    *_required(Text, "path", "format", "sha256"),
)
Table(
    "problems",
    metadata,
    _key("problem_id"),
    _reference("snapshot_id", "snapshots"),
    *_required(NAME, "document", "problem", "detail"),
)
Table(
    "files",
    metadata,
    _key("file_id"),
    _reference("snapshot_id", "snapshots"),
    *_required(NAME, "label", "name"),
    *_optional(NAME, "path", "directory", "page_key"),
    *_required(Text, "kind"),
    *_optional(NAME, "code_hash"),
    Index("files_by_label", "label", "snapshot_id", unique=True),
    Index("files_by_name", "name", "snapshot_id"),
)
Table(
    "links",
    metadata,
    _key("link_id"),
    _reference("snapshot_id", "snapshots"),
    *_optional(Text, "href", "title"),
)
Table(
    "maps",
    metadata,
    _key("map_id"),
    _reference("snapshot_id", "snapshots"),
    _reference("document_id", "documents", index=True),
    _reference("file_id", "files", index=True),
    *_required(Text, "direction"),
    *_required(Integer, "area_count"),
)
Table(
    "areas",
    metadata,
    _key("map_id"),
    Column("position", Integer, primary_key=True, autoincrement=False),
    *_optional(Integer, "node_number"),
    *_required(Integer, "x1", "y1", "x2", "y2"),
    *_optional(ID, "file_id"),
    *_required(ID, "link_id"),
    # Postgres would check these row by row, which more than doubles the time of a load of maps.
    _key_on_sqlite("map_id", "maps"),
    _key_on_sqlite("file_id", "files"),
    _key_on_sqlite("link_id", "links"),
    sqlite_with_rowid=False,
)

# Users reach the rest through the views, so these need no foreign keys.
Table(
    "includes",
    metadata,
    _key("file_id"),
    _key("header_id"),
    *_required(Text, "evidence"),
    *_optional(Integer, "saved_inclusions", "saved_project_inclusions"),
    *_required(Text, "saving"),
    *_optional(Integer, "line"),
    *_optional(Text, "condition"),
    *_optional(BigInteger, "saved_lines", "saved_project_lines"),
    *_optional(Integer, "repeat_count"),
    *_optional(Boolean, "is_own_header"),
    *_optional(Double, "saved_seconds"),
    *_optional(BigInteger, "charged_lines"),
    Index("includes_by_header", "header_id"),
    sqlite_with_rowid=False,
)
Table(
    "directives",
    metadata,
    _key("file_id"),
    Column("position", Integer, primary_key=True, autoincrement=False),
    *_required(Integer, "line"),
    *_required(NAME, "spelling"),
    *_optional(ID, "header_id"),
    *_optional(Text, "condition"),
    *_required(Boolean, "taken"),
    Index("directives_by_header", "header_id"),
    sqlite_with_rowid=False,
)
Table(
    "possible_direct_includes",
    metadata,
    _key("file_id"),
    _key("header_id"),
    *_required(Text, "reason"),
    *_optional(Integer, "line"),
    *_optional(Text, "condition"),
    Index("possible_direct_includes_by_header", "header_id"),
    sqlite_with_rowid=False,
)
Table(
    "omitted_includes",
    metadata,
    _key("source_id"),
    _key("file_id"),
    _key("header_id"),
    sqlite_with_rowid=False,
)
Table(
    "omitted_lines",
    metadata,
    _key("source_id"),
    _key("file_id"),
    _key("header_id"),
    Column("line", Integer, primary_key=True, autoincrement=False),
    sqlite_with_rowid=False,
)
Table(
    "compiled_units",
    metadata,
    _key("source_id"),
    Column("unit", Integer, primary_key=True, autoincrement=False),
    *_optional(NAME, "target", "precompiled_header", "unity_source"),
    *_required(Boolean, "builds_precompiled"),
    *_required(Integer, "header_count", "project_header_count"),
    *_required(BigInteger, "total_lines", "project_total_lines"),
    *_required(BigInteger, "compiled_lines", "project_compiled_lines"),
    *_optional(Double, "compile_seconds"),
    sqlite_with_rowid=False,
)
Table(
    "named_dependencies",
    metadata,
    _key("file_id"),
    Column("kind", NAME, primary_key=True),
    Column("name", NAME, primary_key=True),
    sqlite_with_rowid=False,
)
Table(
    "possible_pull_ins",
    metadata,
    _key("file_id"),
    _key("header_id"),
    Index("possible_pull_ins_by_header", "header_id"),
    sqlite_with_rowid=False,
)
Table(
    "pull_ins",
    metadata,
    _key("file_id"),
    _key("header_id"),
    *_optional(Integer, "depth"),
    Index("pull_ins_by_header", "header_id"),
    sqlite_with_rowid=False,
)
Table(
    "file_counts",
    metadata,
    _key("file_id"),
    *_required(Integer, "direct_count", "header_count", "project_header_count", "unnamed_count"),
    *_optional(Text, "completeness"),
    *_required(Integer, "includer_count", "source_count"),
    *_optional(Double, "source_percent"),
    *_optional(Integer, "cycle"),
    *_optional(Text, "doubt", "remedy", "further_doubt"),
    *_optional(Integer, "line_count"),
    *_optional(BigInteger, "total_lines", "project_total_lines", "added_lines"),
    Column("possible_count", Integer, nullable=False, server_default="0"),
    Column("may_lack_externals", Boolean, nullable=False, server_default=false()),
    Column("is_named", Boolean, nullable=False, server_default=false()),
    *_optional(BigInteger, "brought_lines", "brought_project_lines"),
    *_optional(BigInteger, "compiled_lines", "rebuild_lines"),
    *_optional(Double, "compile_seconds", "header_seconds", "brought_seconds", "rebuild_seconds"),
    *_optional(Double, "churn"),
    *_optional(Boolean, "is_estimate"),
    *_optional(Integer, "change_count"),
)
Table(
    "directory_includes",
    metadata,
    _key("directory_include_id"),
    Column("snapshot_id", ID, nullable=False),
    *_required(NAME, "from_directory", "to_directory"),
    *_required(Integer, "include_count"),
)
