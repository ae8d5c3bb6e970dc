"""Whether an input is a newer run of the same thing as a snapshot, and so may replace it.

The same path does not show that: a build machine makes many projects in one folder. A snapshot
of a past release may be impossible to make again, so in doubt it is kept.
"""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC
from itertools import chain
from typing import Any, NamedTuple

import sqlalchemy as sa

from etl.database.tables import metadata
from etl.load.ids import belongs_to
from etl.phrases import some
from etl.records.snapshot import Heading, Rows, Snapshot

# How the source of files that were named one by one ends. It changes with the list of files.
_PICKED_FILES = re.compile(r"/\(\d+ files, \w+\)$")
_COMPARED_COLUMNS = {
    "files": ("name", "kind"),
    "documents": ("path", "format"),
    "problems": ("document", "problem"),
}
# Doxygen's outputs, and the formats of document that give each. Pages take the place of graphs.
_OUTPUTS = {"XML": {"xml"}, "HTML pages": {"html"}, "graphs": {"html", "map", "svg"}}


class Contents(NamedTuple):
    """As much of a snapshot as is needed to compare it with another."""

    file_names: set[str]  # without folders, which --strip-prefix changes, and without externals
    documents: set[str]
    outputs: set[str]
    failed: set[str]  # the sources that a compiler did not get through


def place_of(source: str) -> str:
    """Takes an input's source, and gives what all runs at its place have in common."""
    return _PICKED_FILES.sub("/(files)", source)


def peek(snapshot: Snapshot) -> tuple[Contents, Snapshot]:
    """Gives a new snapshot's contents, and the snapshot again with none of its rows used up."""
    heading, rows = snapshot.heading, iter(snapshot.rows)
    first_rows: list[Rows] = []
    tables: dict[str, Mapping[str, Sequence[str]]] = {}
    if heading.input_kind == "compiler":
        tables["documents"] = {"path": [], "format": []}
    while not _COMPARED_COLUMNS.keys() <= tables.keys():
        first_rows.append(run := next(rows))
        tables[run.table] = run.columns
    return _contents(tables), Snapshot(heading, chain(first_rows, rows))


def stored_contents(connection: sa.Connection, old: sa.Row[Any]) -> Contents:
    """Takes a row of `snapshots`, and gives that snapshot's contents."""
    tables = {}
    for name, columns in _COMPARED_COLUMNS.items():
        table = metadata.tables[name]
        query = sa.select(*table.c[columns]).where(belongs_to(table, old.snapshot_id))
        rows = connection.execute(query).all()
        tables[name] = {column: [getattr(row, column) for row in rows] for column in columns}
    return _contents(tables)


def _contents(tables: Mapping[str, Mapping[str, Sequence[str]]]) -> Contents:
    files, documents = tables["files"], tables["documents"]
    problems = zip(tables["problems"]["document"], tables["problems"]["problem"], strict=True)
    kinds = zip(files["name"], files["kind"], strict=True)
    return Contents(
        file_names={name for name, kind in kinds if kind != "external"},
        documents=set(documents["path"]),
        outputs={
            output for output, formats in _OUTPUTS.items() if formats & set(documents["format"])
        },
        failed={source for source, problem in problems if problem in ("failed", "unresolved")},
    )


def difference(old: Contents, new: Contents, heading: Heading) -> str | None:
    """Says why the new input, found at the old one's place, is another thing or a poorer one.

    Gives None if it is neither.
    """
    if lost := sorted(old.outputs - new.outputs):
        return f"it was made from {lost[0]}, which this input lacks"
    if old.documents.intersection(heading.origin.left_out):
        return "it was made from files that this command leaves out"
    if _is_mostly_broken(old, new, heading):
        return "most of this input could not be read"
    if not _is_same_project(old.file_names, new.file_names, heading):
        return "it has other files"
    if failed := sorted(new.failed - old.failed):
        return f"{some(failed)} did not fail in it"
    return None


def was_read_later(old: sa.Row[Any], heading: Heading) -> bool:
    """Takes a row of `snapshots`. Tells if its input was read after this one, a stage file's."""
    read_at = old.read_at if old.read_at.tzinfo else old.read_at.replace(tzinfo=UTC)  # SQLite
    return bool(read_at > heading.origin.read_at)


def _is_mostly_broken(old: Contents, new: Contents, heading: Heading) -> bool:
    """As after a copy that broke off. Such an input still names every file, in its index."""
    is_damaged = any(problem.problem in ("broken", "missing") for problem in heading.problems)
    return is_damaged and 2 * len(new.documents) < len(old.documents)


def _is_same_project(old: set[str], new: set[str], heading: Heading) -> bool:
    shared = len(old & new)
    if heading.project or heading.input_kind == "compiler":
        return 2 * shared >= len(old)
    # Only the files can tell, and unrelated projects share a few names, such as main.cpp.
    return old <= new or 2 * shared > max(len(old), len(new))
