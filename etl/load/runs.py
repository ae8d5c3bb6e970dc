"""Whether an input is a newer run of the same thing as a snapshot, and so may replace it.

The same path does not show that: a build machine makes many projects in one folder. A snapshot
of a past release may be impossible to make again, so in doubt it is kept.
"""

import re
from datetime import UTC
from itertools import chain
from typing import Any, NamedTuple

import sqlalchemy as sa

from etl.database.tables import metadata
from etl.load.ids import belongs_to
from etl.records.snapshot import Heading, Rows, Snapshot

# How the source of files that were named one by one ends. It changes with the list of files.
_PICKED_FILES = re.compile(r"/\(\d+ files, \w+\)$")


class Contents(NamedTuple):
    """As much of a snapshot as is needed to compare it with another."""

    file_names: set[str]  # without folders, which --strip-prefix changes, and without externals
    documents: set[str]
    formats: set[str]  # of the documents


def place_of(source: str) -> str:
    """Takes an input's source, and gives what all runs at its place have in common."""
    return _PICKED_FILES.sub("/(files)", source)


def peek(snapshot: Snapshot) -> tuple[Contents, Snapshot]:
    """Gives a new snapshot's contents, and the snapshot again with none of its rows used up."""
    rows = iter(snapshot.rows)
    first_rows: list[Rows] = []
    tables: dict[str, dict[str, Any]] = {}
    wanted = {"files", "documents"} if snapshot.heading.input_kind == "doxygen" else {"files"}
    for run in rows:
        first_rows.append(run)
        tables[run.table] = run.columns
        if wanted <= tables.keys():
            break
    files, documents = tables["files"], tables.get("documents", {"path": [], "format": []})
    kinds = zip(files["name"], files["kind"], strict=True)
    names = {name for name, kind in kinds if kind != "external"}
    contents = Contents(names, set(documents["path"]), set(documents["format"]))
    return contents, Snapshot(snapshot.heading, chain(first_rows, rows))


def stored_contents(connection: sa.Connection, snapshot_id: int) -> Contents:
    """Gives the contents of a snapshot in the database."""

    def distinct(column: sa.Column[str], *conditions: Any) -> set[str]:
        query = sa.select(column).where(belongs_to(column.table, snapshot_id), *conditions)
        return set(connection.scalars(query.distinct()))

    files, documents = metadata.tables["files"].c, metadata.tables["documents"].c
    return Contents(
        distinct(files.name, files.kind != "external"),
        distinct(documents.path),
        distinct(documents.format),
    )


def difference(old: Contents, new: Contents, heading: Heading) -> str | None:
    """Says why the new input, found at the old one's place, is another thing. None if it is not."""
    if heading.input_kind == "doxygen" and (lost := _lost_output(old.formats, new.formats)):
        return f"it was made from {lost}, which this input lacks"
    if old.documents.intersection(heading.origin.left_out):
        return "it was made from files that this command leaves out"
    if not _is_same_project(old.file_names, new.file_names, heading):
        return "it has other files"
    return None


def was_read_later(old: sa.Row[Any], heading: Heading) -> bool:
    """Takes a row of `snapshots`. Tells if its input was read after this one, a stage file's."""
    read_at = old.read_at if old.read_at.tzinfo else old.read_at.replace(tzinfo=UTC)  # SQLite
    return bool(read_at > heading.origin.read_at)


def _lost_output(old: set[str], new: set[str]) -> str | None:
    """Each of Doxygen's outputs holds something that the others lack."""
    if "xml" in old - new:
        return "XML"
    if "html" in old - new:
        return "HTML pages"
    return "graphs" if new == {"xml"} and old != new else None


def _is_same_project(old: set[str], new: set[str], heading: Heading) -> bool:
    shared = len(old & new)
    if heading.project or heading.input_kind == "compiler":
        return 2 * shared >= len(old)
    # Only the files can tell, and unrelated projects share a few names, such as main.cpp.
    return old <= new or 2 * shared > max(len(old), len(new))
