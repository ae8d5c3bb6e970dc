"""The rankings as tables, which both the template and the scripts can draw."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

from etl.query.doubts import CauseOfDoubt
from etl.query.files import File
from etl.query.measures import Measure, Scale
from etl.query.rankings import Cut, Impact
from etl.query.snapshot import Totals
from etl.report.page.words import lines_of
from etl.safe_text import shareable

Item = TypeVar("Item")


class Column(NamedTuple):
    """A cell of kind `file` is (place of the file, lines). Any cell may be None, for unknown."""

    title: str
    kind: Literal["file", "count", "bar", "share", "text", "note"]
    show: Literal["headers", "includers"] | None = None  # what a click on a file shows
    decimals: int = 0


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
        self.has_seconds = totals.knows.seconds
        self.places = places
        self.measure = measure

    def of_headers(self, impacts: Sequence[Impact]) -> Ranking:
        """Takes the rows of `etl top`, and keeps their order."""
        cells = self._header_cell()
        if self.measure == "lines":
            cells[Column("Lines brought", "count")] = lambda row: row.brought_lines
            cells[Column("Of build", "share")] = lambda row: row.brought_percent
            if self.has_seconds:
                cells[_seconds("Seconds (est.)")] = lambda row: row.brought_seconds
        if self.has_sources:
            cells[Column("Sources", "count")] = lambda row: row.source_count
        if self.measure != "lines":
            cells[Column("Files", "count")] = lambda row: row.includer_count
        return _ranking("headers", cells, impacts)._replace(lists_externals=True)

    def of_churn(self, impacts: Sequence[Impact]) -> Ranking:
        """Takes the rows of `etl top --by churn`, and keeps their order."""
        cells = self._header_cell()
        if self.has_seconds:
            cells[_seconds("Churn, seconds")] = lambda row: row.churn
            cells[_seconds("Seconds per change")] = lambda row: row.rebuild_seconds
        else:
            cells[Column("Churn, lines", "count")] = lambda row: row.churn
            cells[Column("Lines per change", "count")] = lambda row: row.rebuild_lines
        cells[Column("Changes", "count")] = lambda row: row.change_count
        cells[Column("Sources", "count")] = lambda row: row.source_count
        return _ranking("churn", cells, impacts)

    def _header_cell(self) -> Cells[Impact]:
        return {Column("Header", "file", "includers"): lambda row: (self.places[row.header], None)}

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
        if self.has_seconds:
            cells[_seconds("Seconds")] = lambda file: file.compile_seconds
            is_sampled = any(file.is_estimate for file in rows)
            cells[_seconds("In headers" + " (est.)" * is_sampled)] = lambda f: f.header_seconds
        if any(file.completeness != "exact" for file in rows):
            cells[Column("How sure", "text")] = lambda file: file.completeness
        return _ranking("heaviest", cells, rows)

    def of_cuts(self, cuts: Sequence[Cut]) -> Ranking:
        """Takes the rows of `etl cuts`, and keeps their order."""
        places = self.places
        cells: Cells[Cut] = {
            Column("In file", "file", "headers"): lambda cut: (places[cut.file], lines_of(cut)),
            Column("The #include of", "file", "headers"): lambda cut: (places[cut.header], None),
        }
        if self.measure == "lines":
            cells[Column("Lines saved", "count")] = lambda cut: cut.saved_lines
            cells[Column("Of build", "share")] = lambda cut: cut.lines_percent
            if self.has_seconds:
                cells[_seconds("Seconds (est.)")] = lambda cut: cut.saved_seconds
        cells[Column("Reads saved", "count")] = lambda cut: cut.saved_inclusions
        if any(map(_cut_note, cuts)):
            cells[Column("Note", "note")] = _cut_note
        return _ranking("cuts", cells, cuts)


def _seconds(title: str) -> Column:
    return Column(title, "count", decimals=2)


def _cut_note(cut: Cut) -> str:
    notes = ["may save more"] if cut.saving != "exact" else []
    if cut.is_own_header:
        notes.append("the source's own header")
    if cut.condition:
        notes.append(f"if {shareable(cut.condition)}")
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
    rows = [tuple([_rounded(cell(item)) for cell in cells.values()]) for item in items]
    return Ranking(name, columns, rows)


def _rounded(value: object) -> object:
    return round(value, 2) if isinstance(value, float) else value
