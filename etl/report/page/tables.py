"""The rankings as tables, which both the template and the scripts can draw."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

from etl.query.doubts import CauseOfDoubt
from etl.query.files import File
from etl.query.measures import Measure, Scale
from etl.query.rankings import Cut, Impact
from etl.query.snapshot import Totals
from etl.safe_text import shareable

Item = TypeVar("Item")


class Column(NamedTuple):
    """A cell of kind `file` is (place of the file, line). Any cell may be None, for unknown."""

    title: str
    kind: Literal["file", "count", "bar", "share", "text", "note"]
    show: Literal["headers", "includers"] | None = None  # what a click on a file shows


# What each column shows of an item.
Cells: TypeAlias = dict[Column, Callable[[Item], object]]


class Ranking(NamedTuple):
    """The rows come largest first. The name stands for the table in the page's address."""

    name: str
    columns: list[Column]
    rows: list[tuple[Any, ...]]
    lists_externals: bool = False  # in its first column; the switch for them hides those rows


class Tables:
    """Makes the rankings of one snapshot. `places` has the place of each label among its files."""

    def __init__(self, totals: Totals, places: Mapping[str, int], measure: Measure) -> None:
        self.has_sources = totals.source_count > 0
        self.places = places
        self.measure = measure

    def of_headers(self, impacts: Sequence[Impact]) -> Ranking:
        """Takes the rows of `etl top`, and keeps their order."""
        cells: Cells[Impact] = {
            Column("Header", "file", "includers"): lambda row: (self.places[row.header], None)
        }
        if self.measure == "lines":
            cells[Column("Lines", "count")] = lambda row: row.total_lines
            cells[Column("Of build", "share")] = lambda row: row.lines_percent
        if self.has_sources:
            cells[Column("Sources", "count")] = lambda row: row.source_count
        cells[Column("Files", "count")] = lambda row: row.includer_count
        return _ranking("headers", cells, impacts)._replace(lists_externals=True)

    def of_heaviest(self, files: Iterable[File]) -> Ranking:
        """Ranks the sources by what they pull in, or the project's headers if there are none."""
        size = Scale(self.measure, externals=True).total
        kind = "source" if self.has_sources else "header"
        rows = [file for file in files if file.kind == kind]
        rows.sort(key=lambda file: (-size(file), -file.header_count))
        cells: Cells[File] = {
            Column(kind.title(), "file", "headers"): lambda file: (self.places[file.label], None)
        }
        if self.measure == "lines":
            cells[Column("Lines", "count")] = size
        cells[Column("Headers", "count")] = lambda file: file.header_count
        if any(file.completeness != "exact" for file in rows):
            cells[Column("How sure", "text")] = lambda file: file.completeness
        return _ranking("heaviest", cells, rows)

    def of_cuts(self, cuts: Sequence[Cut]) -> Ranking:
        """Takes the rows of `etl cuts`, and keeps their order."""
        places = self.places
        cells: Cells[Cut] = {
            Column("In file", "file", "headers"): lambda cut: (places[cut.file], cut.line),
            Column("The #include of", "file", "headers"): lambda cut: (places[cut.header], None),
        }
        if self.measure == "lines":
            cells[Column("Lines saved", "count")] = lambda cut: cut.saved_lines
            cells[Column("Of build", "share")] = lambda cut: cut.lines_percent
        cells[Column("Reads saved", "count")] = lambda cut: cut.saved_inclusions
        if any(map(_cut_note, cuts)):
            cells[Column("Note", "note")] = _cut_note
        return _ranking("cuts", cells, cuts)


def _cut_note(cut: Cut) -> str:
    notes = ["may save more"] if cut.saving != "exact" else []
    if cut.condition:
        notes.append(f"under #if {shareable(cut.condition)}")
    return ", ".join(notes)


def doubt_table(causes: Iterable[CauseOfDoubt]) -> Ranking:
    """Has a row for each doubt, with the number of files for which it is the worst."""
    columns = [Column("Cause", "text"), Column("Files", "bar"), Column("How sure", "text")]
    rows = [(shareable(d.doubt), d.file_count, d.completeness) for c in causes for d in c.doubts]
    return Ranking("doubts", columns, sorted(rows, key=lambda row: -row[1]))


def _ranking(name: str, cells: Cells[Item], items: Iterable[Item]) -> Ranking:
    """The first count is the one that the rows are ranked by, and gets a bar."""
    columns = list(cells)
    first = next(at for at, column in enumerate(columns) if column.kind == "count")
    columns[first] = columns[first]._replace(kind="bar")
    rows = [tuple([cell(item) for cell in cells.values()]) for item in items]
    return Ranking(name, columns, rows)
