"""What changed between two snapshots, and which `#include` is behind it."""

from heapq import nlargest
from typing import NamedTuple

from etl.query.blame import Blame, Cause, Edit, edits
from etl.query.comparison import Comparison, Obstacle
from etl.query.files import File
from etl.query.include_graph import Step
from etl.query.lazy_graph import LazyGraph
from etl.query.measures import Measure, Unit
from etl.query.results import Completeness, least_sure
from etl.query.snapshot import LoadedSnapshot


class Size(NamedTuple):
    """What a file pulls in, or all sources together. Lines are None unless they are comparable."""

    headers: int
    lines: int | None

    def in_unit(self, unit: Unit) -> int:
        """The one of the two numbers that is asked for."""
        return self.headers if unit == "headers" else self.lines or 0


class Resized(NamedTuple):
    """A file that pulls in more or less than before, with the include behind most of that."""

    file: str
    before: Size
    after: Size
    cause: Cause | None


class Diff(NamedTuple):
    """The changes from an old snapshot to a new one. Files go by their labels in the new one."""

    measure: Measure  # what the lists are ranked by, and the weights are given in
    lines_obstacle: Obstacle | None
    shared_file_count: int
    completeness: Completeness
    before: Size  # of all sources
    after: Size
    costs: list[Cause]  # the new includes through which sources grew most
    savings: list[Cause]  # the old includes without which sources shrank most
    edits: list[Edit]
    grew: list[Resized]
    shrank: list[Resized]
    files_added: list[str]
    files_removed: list[str]
    includes_added: list[Step]  # in the project's own files; the possible ones come last
    includes_removed: list[Step]


def compare(
    old: LoadedSnapshot,
    new: LoadedSnapshot,
    *,
    externals: bool = True,
    by: Unit | None = None,
    most: int = 20,
    with_details: bool = True,
) -> Diff:
    """Compares two snapshots. Each ranked list has at most `most` entries.

    Without `by`, they are ranked by lines where those are comparable. Without `with_details`,
    `grew`, `shrank` and the two lists of includes are left empty.
    """
    both = Comparison(old, new)
    measure = both.measure(by, externals=externals)
    before = _sizes(both.old, measure, with_lines=not both.lines_obstacle)
    after = _sizes(both.new, measure, with_lines=not both.lines_obstacle)

    def explain(
        smaller: LazyGraph, larger: LazyGraph, growth: dict[str, tuple[int, int]]
    ) -> tuple[list[Cause], list[Resized]]:
        grown = [file for file in both.shared if growth[file] > (0, 0)]
        listed = nlargest(most if with_details else 0, grown, key=growth.__getitem__)
        sources = [file for file in grown if larger.files[file].kind == "source"]
        blame = Blame(smaller, larger, list(dict.fromkeys(sources + listed)), measure)
        resized = [Resized(f, before[f], after[f], blame.heaviest(f)) for f in listed]
        return blame.costliest(sources, most), resized

    def growth(smaller: dict[str, Size], larger: dict[str, Size]) -> dict[str, tuple[int, int]]:
        """Headers break ties, as a file can gain an external whose lines are not known."""
        return {
            file: (
                larger[file].in_unit(measure.unit) - smaller[file].in_unit(measure.unit),
                larger[file].headers - smaller[file].headers,
            )
            for file in both.shared
        }

    costs, grew = explain(both.old, both.new, growth(before, after))
    savings, shrank = explain(both.new, both.old, growth(after, before))
    return Diff(
        measure=measure,
        lines_obstacle=both.lines_obstacle,
        shared_file_count=len(both.shared),
        completeness=least_sure(old.completeness(), new.completeness()),
        before=_of_all_sources(both.old, before, with_lines=not both.lines_obstacle),
        after=_of_all_sources(both.new, after, with_lines=not both.lines_obstacle),
        costs=costs,
        savings=savings,
        edits=edits(both, measure)[:most],
        grew=grew,
        shrank=shrank,
        files_added=sorted(after.keys() - before.keys()),
        files_removed=sorted(before.keys() - after.keys()),
        includes_added=_only_in(both.new, both.old, measure) if with_details else [],
        includes_removed=_only_in(both.old, both.new, measure) if with_details else [],
    )


def _own_files(graph: LazyGraph) -> dict[str, File]:
    return {label: file for label, file in graph.files.items() if file.kind != "external"}


def _sizes(graph: LazyGraph, measure: Measure, *, with_lines: bool) -> dict[str, Size]:
    headers, lines = Measure("headers", measure.externals), Measure("lines", measure.externals)
    return {
        label: Size(headers.total(file), lines.total(file) if with_lines else None)
        for label, file in _own_files(graph).items()
    }


def _of_all_sources(graph: LazyGraph, sizes: dict[str, Size], *, with_lines: bool) -> Size:
    of_sources = [size for file, size in sizes.items() if graph.files[file].kind == "source"]
    return Size(
        sum(size.headers for size in of_sources),
        sum(size.lines or 0 for size in of_sources) if with_lines else None,
    )


def _only_in(graph: LazyGraph, other: LazyGraph, measure: Measure) -> list[Step]:
    """The includes of the project's files that `graph` has and `other` lacks, in order."""
    found: list[Step] = []
    files = sorted(_own_files(graph))
    for includes_of in (LazyGraph.includes, LazyGraph.possible_includes):
        for file in files:
            steps = includes_of(graph, file)
            others = includes_of(other, file) if file in other.files else {}
            found += map(steps.__getitem__, sorted(steps.keys() - others.keys()))
    if measure.externals:
        return found
    return [step for step in found if graph.files[step.header].kind != "external"]
