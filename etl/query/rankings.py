"""The questions about a whole project: what costs most, and what is tangled."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from etl.query.caveats import Caveat, LeftOut, about_costs, about_counts, about_includes_of
from etl.query.files import File, Kind, all_files
from etl.query.globs import only_and_exclude, select
from etl.query.measures import Measure, choose_measure
from etl.query.results import Result
from etl.query.snapshot import LoadedSnapshot
from etl.query.spellings import names_of_externals

_NO_LIMIT = 2**31 - 1


class Scope(NamedTuple):
    """The part of a project that a ranking lists. The figures stay those of the whole build."""

    externals: bool = True
    only: Sequence[str] = ()
    exclude: Sequence[str] = ()

    @property
    def has_globs(self) -> bool:
        """Whether `only` or `exclude` narrows the ranking."""
        return bool(self.only or self.exclude)


class Impact(NamedTuple):
    """What one header costs the build."""

    header: str
    header_kind: Kind
    source_count: int
    source_percent: float | None
    includer_count: int
    total_lines: int | None  # its own lines, once for each source that pulls it in
    lines_percent: float | None  # of the whole build


class Cut(NamedTuple):
    """What all sources together save if one `#include` is deleted."""

    file: str
    header: str
    saved_inclusions: int
    saving: Literal["exact", "at least"]
    line: int | None
    condition: str | None
    saved_lines: int | None
    lines_percent: float | None  # of the whole build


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
    caveats: list[Caveat] = []
    if scope.has_globs:
        globs = only_and_exclude(scope.only, scope.exclude)
        selection = select(globs, files, names_of_externals(snapshot, files))
        files = selection.matched
        if selection.perhaps:
            caveats.append(LeftOut("path unknown", len(selection.perhaps)))
    return Result(files, snapshot.completeness(), caveats)


def top(
    snapshot: LoadedSnapshot,
    scope: Scope,
    *,
    most: int,
    by: Measure | None = None,
    by_lines: bool | None = None,
) -> Result[Impact]:
    """Gives the costliest headers in scope: by the lines they add, or the sources they rebuild.

    Unless `by` says which, it is by lines where the snapshot has sizes.
    """
    rows = snapshot.fetch(
        Impact, "costliest_headers", **_parameters(snapshot, scope, most, by, by_lines)
    )
    caveats = about_costs(snapshot, externals=scope.externals)
    if scope.has_globs:
        labels, left_out = _labels_in_scope(snapshot, scope)
        caveats += left_out
        rows = [row for row in rows if row.header in labels][:most]
    rows = [row._replace(lines_percent=_rounded(row.lines_percent)) for row in rows]
    return Result(rows, snapshot.completeness(), caveats)


def cuts(
    snapshot: LoadedSnapshot,
    scope: Scope,
    *,
    most: int,
    by: Measure | None = None,
    by_lines: bool | None = None,
) -> Result[Cut]:
    """Gives the `#include` lines, of the files in scope, whose deletion saves the most.

    Unless `by` says which, it is by lines where the snapshot has sizes, or else by headers.
    """
    rows = snapshot.fetch(
        Cut, "costliest_includes", **_parameters(snapshot, scope, most, by, by_lines)
    )
    caveats = about_costs(snapshot, externals=scope.externals)
    if scope.has_globs:
        labels, left_out = _labels_in_scope(snapshot, scope)
        caveats += left_out
        rows = [row for row in rows if row.file in labels][:most]
    is_unsure = not rows and snapshot.completeness() in ("likely", "partial")
    if snapshot.totals.source_count and (is_unsure or any(r.saving != "exact" for r in rows)):
        caveats.append("savings are lower bounds")
    rows = [row._replace(lines_percent=_rounded(row.lines_percent)) for row in rows]
    return Result(rows, snapshot.completeness(), caveats)


def cycles(snapshot: LoadedSnapshot, scope: Scope) -> Result[CycleMember]:
    """Gives all the files of each cycle that has a file in scope, the largest cycle first."""
    rows = snapshot.fetch(CycleMember, "cycles")
    caveats = about_counts(snapshot)
    if scope.has_globs:
        labels, left_out = _labels_in_scope(snapshot, scope)
        caveats += left_out
        chosen = {row.cycle for row in rows if row.file in labels}
        rows = [row for row in rows if row.cycle in chosen]
    if rows:
        caveats += about_includes_of(snapshot, ["header"])
    return Result(rows, snapshot.completeness(), caveats)


def directories(snapshot: LoadedSnapshot, scope: Scope) -> Result[DirectoryPair]:
    """Gives the pairs of directories with the most includes first. Both hold a file in scope."""
    rows = snapshot.fetch(DirectoryPair, "directories")
    caveats = about_counts(snapshot)
    if scope.has_globs:
        paths = (file.path for file in files_in_scope(snapshot, scope).rows if file.path)
        chosen = {path.rpartition("/")[0] or "." for path in paths}
        rows = [row for row in rows if {row.from_directory, row.to_directory} <= chosen]
    if pathless := snapshot.rows("pathless_count")[0][0]:
        caveats.append(LeftOut("path unknown", pathless))
    return Result(rows, snapshot.completeness(), caveats)


def _parameters(
    snapshot: LoadedSnapshot, scope: Scope, most: int, by: Measure | None, by_lines: bool | None
) -> dict[str, object]:
    if by_lines is not None:  # the old form
        by = "lines" if by_lines else "headers"
    return {
        "externals": scope.externals,
        "by_lines": choose_measure(snapshot, by) == "lines",
        "from_compiler": snapshot.knows.externals,
        "build_lines": snapshot.totals.total_lines or 0,
        "most": _NO_LIMIT if scope.has_globs else most,  # globs are applied afterwards
    }


def _labels_in_scope(snapshot: LoadedSnapshot, scope: Scope) -> tuple[set[str], list[Caveat]]:
    files, _, caveats = files_in_scope(snapshot, scope)
    return {file.label for file in files}, caveats


def _rounded(percent: float | None) -> float | None:
    return None if percent is None else round(percent, 2)
