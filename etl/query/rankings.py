"""The questions about a whole project: what costs most, and what is tangled."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from etl.errors import EtlError
from etl.phrases import share
from etl.query import caveats
from etl.query.caveats import Caveat, LeftOut
from etl.query.files import File, Kind, all_files
from etl.query.globs import only_and_exclude, select
from etl.query.measures import Measure, choose_measure
from etl.query.results import Result
from etl.query.snapshot import LoadedSnapshot
from etl.query.spellings import names_of_externals

# lines and seconds are those that a header brings. docs/asking.md explains each.
HeaderOrder: TypeAlias = Literal["lines", "seconds", "churn", "own-lines", "sources"]
Row = TypeVar("Row")

_NO_LIMIT = 2**31 - 1


class Scope(NamedTuple):
    """The part of a project that a ranking lists. Globs leave the figures as they are."""

    externals: bool = True
    only: Sequence[str] = ()
    exclude: Sequence[str] = ()

    @property
    def has_globs(self) -> bool:
        """Whether `only` or `exclude` narrows the ranking."""
        return bool(self.only or self.exclude)


class Impact(NamedTuple):
    """What one header costs the build. The view header_impact describes the figures."""

    header: str
    header_kind: Kind
    source_count: int
    source_percent: float | None
    includer_count: int
    total_lines: int | None  # its own lines, once for each source that pulls it in
    brought_lines: int | None
    brought_seconds: float | None
    rebuild_lines: int | None
    rebuild_seconds: float | None
    change_count: int | None
    churn: float | None
    lines_percent: float | None = None
    brought_percent: float | None = None


class Cut(NamedTuple):
    """What all sources together save if one `#include` is deleted."""

    file: str
    header: str
    saved_inclusions: int
    saving: Literal["exact", "at least"]
    line: int | None
    condition: str | None
    saved_lines: int | None
    saved_seconds: float | None
    is_own_header: bool  # of the source, as a.h is of a.cc
    lines_percent: float | None = None
    repeats: tuple[int, ...] = ()  # the file's other lines that name the header, and must go too


class CycleMember(NamedTuple):
    """A file that pulls itself in, with the number of its cycle."""

    cycle: int
    file: str


class DirectoryPair(NamedTuple):
    """The number of direct includes from one directory into another."""

    from_directory: str
    to_directory: str
    include_count: int


def files_in_scope(snapshot: LoadedSnapshot, scope: Scope) -> Result[File]:
    """Gives the files that the scope's globs choose. A glob that matches nothing is an error."""
    files = all_files(snapshot)
    notes: list[Caveat] = []
    if scope.has_globs:
        globs = only_and_exclude(scope.only, scope.exclude)
        selection = select(globs, files, names_of_externals(snapshot, files))
        files = selection.matched
        if selection.perhaps:
            notes.append(LeftOut("path unknown", len(selection.perhaps)))
    return Result(files, snapshot.completeness(), notes)


def choose_order(snapshot: LoadedSnapshot, wanted: HeaderOrder | None) -> HeaderOrder:
    """Gives the wanted order, or says how to get it. The default is lines, or else sources."""
    if wanted == "churn" and not snapshot.knows.changes:
        raise EtlError(
            f"Snapshot {snapshot.name} has no counts of changes. Load it with --changes-since DATE."
        )
    if wanted not in (None, "sources"):
        choose_measure(snapshot, "seconds" if wanted == "seconds" else "lines")
    return wanted or ("lines" if snapshot.knows.lines else "sources")


def top(
    snapshot: LoadedSnapshot, scope: Scope, *, most: int, by: HeaderOrder | None = None
) -> Result[Impact]:
    """Gives the costliest headers in scope.

    An external that only other externals include is listed just by own-lines and by sources.
    """
    by = choose_order(snapshot, by)
    limit = _NO_LIMIT if scope.has_globs else most
    found = snapshot.rows("costliest_headers", by=by, externals=scope.externals, most=limit)
    rows, left_out = _in_scope(
        snapshot, scope, [Impact(*row) for row in found], lambda row: row.header
    )
    whole = _build_lines(snapshot, scope)
    rows = [
        row._replace(
            lines_percent=share(row.total_lines, whole),
            brought_percent=share(row.brought_lines, whole),
        )
        for row in rows[:most]
    ]
    notes = caveats.about_costs(snapshot, externals=scope.externals) + left_out
    if by in ("lines", "seconds"):
        notes += caveats.about_brought_lines(snapshot)
        notes += caveats.about_estimated_seconds(snapshot, externals=scope.externals)
    elif by == "churn":
        notes += caveats.about_churn(snapshot)
    return Result(rows, snapshot.completeness(), notes)


def cuts(
    snapshot: LoadedSnapshot,
    scope: Scope,
    *,
    most: int,
    by: Measure | None = None,
    keep: Sequence[str] = (),
) -> Result[Cut]:
    """Gives the `#include` lines, of the files in scope, whose deletion saves the most.

    A source's own header is meant to stay, so it comes last. Left out are the lines whose
    header matches one of the globs in `keep`.
    """
    found = snapshot.rows(
        "costliest_includes",
        by=choose_measure(snapshot, by),
        externals=scope.externals,
        has_root=snapshot.totals.root is not None,
        most=_NO_LIMIT if scope.has_globs or keep else most,
    )
    rows, left_out = _in_scope(snapshot, scope, [Cut(*row) for row in found], lambda row: row.file)
    rows, perhaps_kept = _in_scope(snapshot, Scope(exclude=keep), rows, lambda row: row.header)
    lines = defaultdict(list)
    for file, header, line in snapshot.rows("repeated_lines"):
        lines[file, header].append(line)
    whole = _build_lines(snapshot, scope)
    rows = [
        row._replace(
            lines_percent=share(row.saved_lines, whole),
            repeats=tuple(line for line in lines[row.file, row.header] if line != row.line),
        )
        for row in rows[:most]
    ]

    notes = caveats.about_costs(snapshot, externals=scope.externals) + left_out + perhaps_kept
    is_unsure = not rows and snapshot.completeness() in ("likely", "partial")
    if snapshot.totals.source_count and (is_unsure or any(r.saving != "exact" for r in rows)):
        notes.append("savings are lower bounds")
    notes += caveats.about_estimated_seconds(snapshot, externals=scope.externals)
    return Result(rows, snapshot.completeness(), notes)


def cycles(snapshot: LoadedSnapshot, scope: Scope) -> Result[CycleMember]:
    """Gives all the files of each cycle that has a file in scope, the largest cycle first."""
    rows = snapshot.fetch(CycleMember, "cycles")
    members, left_out = _in_scope(snapshot, scope, rows, lambda row: row.file)
    chosen = {member.cycle for member in members}
    notes = caveats.about_counts(snapshot) + left_out
    if chosen:
        notes += caveats.about_includes_of(snapshot, ["header"])
    return Result([row for row in rows if row.cycle in chosen], snapshot.completeness(), notes)


def directories(snapshot: LoadedSnapshot, scope: Scope) -> Result[DirectoryPair]:
    """Gives the pairs of directories with the most includes first. Both hold a file in scope."""
    rows = snapshot.fetch(DirectoryPair, "directories")
    notes = caveats.about_counts(snapshot)
    if scope.has_globs:
        paths = (file.path for file in files_in_scope(snapshot, scope).rows if file.path)
        chosen = {path.rpartition("/")[0] or "." for path in paths}
        rows = [row for row in rows if {row.from_directory, row.to_directory} <= chosen]
    if pathless := snapshot.rows("pathless_count")[0][0]:
        notes.append(LeftOut("path unknown", pathless))
    return Result(rows, snapshot.completeness(), notes)


def _in_scope(
    snapshot: LoadedSnapshot, scope: Scope, rows: list[Row], label_of: Callable[[Row], str]
) -> tuple[list[Row], list[Caveat]]:
    if not scope.has_globs:
        return rows, []
    files, _, left_out = files_in_scope(snapshot, scope)
    labels = {file.label for file in files}
    return [row for row in rows if label_of(row) in labels], left_out


def _build_lines(snapshot: LoadedSnapshot, scope: Scope) -> int | None:
    """What percentages are of: without externals, the project's own lines."""
    totals = snapshot.totals
    return totals.total_lines if scope.externals else totals.project_total_lines
