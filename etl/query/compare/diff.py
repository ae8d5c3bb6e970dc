"""What changed between two snapshots, and which `#include` is behind it."""

from heapq import nlargest
from typing import NamedTuple

from etl.query.caveats import Caveat
from etl.query.compare.blame import Blame, Cause, Edit, edits, newly_taken
from etl.query.compare.comparison import Comparison, Obstacle
from etl.query.graph import Graph, Step
from etl.query.measures import Measure, Scale
from etl.query.snapshot import Completeness, LoadedSnapshot, least_sure


class Size(NamedTuple):
    """What a file pulls in, or all sources together. Lines are None unless they are comparable."""

    headers: int
    lines: int | None

    def of(self, measure: Measure) -> int:
        """The one of the two numbers that is asked for."""
        return self.headers if measure == "headers" else self.lines or 0


class Resized(NamedTuple):
    """A file that pulls in more or less than before, with the include behind most of that."""

    file: str
    before: Size
    after: Size
    cause: Cause | None


class Diff(NamedTuple):
    """The changes from an old snapshot to a new one. Files go by their labels in the new one."""

    scale: Scale  # what the lists are ranked by, and the weights are given in
    lines_obstacle: Obstacle | None
    completeness: Completeness
    caveats: list[Caveat]
    before: Size  # of all sources
    after: Size
    compiled: tuple[int, int] | None  # the lines that the builds parse, if those are others
    costs: list[Cause]  # the new includes through which sources grew most
    savings: list[Cause]  # the old includes without which sources shrank most
    edits: list[Edit]
    grew: list[Resized]
    shrank: list[Resized]
    sources_added: list[tuple[str, int]]  # each with its size, the largest first
    sources_removed: list[tuple[str, int]]
    files_added: list[str]
    files_removed: list[str]
    includes_added: list[Step]  # in the project's own files
    includes_removed: list[Step]
    possible_includes_added: list[Step]
    possible_includes_removed: list[Step]


def compare(
    old: LoadedSnapshot,
    new: LoadedSnapshot,
    *,
    externals: bool = True,
    by: Measure | None = None,
    most: int = 20,
    with_details: bool = True,
) -> Diff:
    """Compares two snapshots. Each ranked list has at most `most` entries.

    Without `by`, they are ranked by lines where those are comparable. Without `with_details`,
    `grew`, `shrank` and the four lists of includes are left empty.
    """
    both = Comparison(old, new)
    scale = both.scale(by, externals=externals)
    before = _Side(both.old, scale, with_lines=not both.lines_obstacle)
    after = _Side(both.new, scale, with_lines=not both.lines_obstacle)
    most_files = most if with_details else 0
    costs, grown = after.growth_over(before, most, most_files)
    savings, shrunk = before.growth_over(after, most, most_files)
    added, possibly_added = after.includes_not_in(before) if with_details else ([], [])
    removed, possibly_removed = before.includes_not_in(after) if with_details else ([], [])

    compiled = None
    if old.knows.units and new.knows.units and externals:
        parsed = old.totals.compiled_lines or 0, new.totals.compiled_lines or 0
        compiled = parsed if parsed != (before.total.lines, after.total.lines) else None

    caveats = both.caveats(scale)
    if compiled and compiled[1] < (after.total.lines or 0) and (costs or savings):
        caveats.append("weights are of sources alone")

    def resized(causes: dict[str, Cause | None]) -> list[Resized]:
        return [Resized(f, before.sizes[f], after.sizes[f], cause) for f, cause in causes.items()]

    return Diff(
        scale=scale,
        lines_obstacle=both.lines_obstacle,
        completeness=least_sure(old.completeness(), new.completeness()),
        caveats=caveats,
        before=before.total,
        after=after.total,
        compiled=compiled,
        costs=costs,
        savings=savings,
        edits=edits(both, scale)[:most],
        grew=resized(grown),
        shrank=resized(shrunk),
        sources_added=after.sources_not_in(before),
        sources_removed=before.sources_not_in(after),
        files_added=sorted([*after.sizes.keys() - before.sizes.keys(), *both.perhaps_replaced]),
        files_removed=sorted(
            [*before.sizes.keys() - after.sizes.keys(), *both.perhaps_replaced.values()]
        ),
        includes_added=added,
        includes_removed=removed,
        possible_includes_added=possibly_added,
        possible_includes_removed=possibly_removed,
    )


class _Side:
    """One of the two snapshots, with the size of each of the project's files, by label."""

    def __init__(self, graph: Graph, scale: Scale, *, with_lines: bool) -> None:
        self.graph, self.scale = graph, scale
        headers, lines = Scale("headers", scale.externals), Scale("lines", scale.externals)
        self.sizes = {
            label: Size(headers.total(file), lines.total(file) if with_lines else None)
            for label, file in sorted(graph.files.items())
            if file.kind != "external"
        }
        sources = [size for file, size in self.sizes.items() if graph.files[file].kind == "source"]
        self.total = Size(
            sum(size.headers for size in sources),
            sum(size.lines or 0 for size in sources) if with_lines else None,
        )

    def growth_over(
        self, other: "_Side", most_includes: int, most_files: int
    ) -> tuple[list[Cause], dict[str, Cause | None]]:
        """The includes that make sources larger here, and the files that are, with their cause."""
        measure, growth = self.scale.measure, {}
        for file, size in self.sizes.items():
            if (smaller := other.sizes.get(file)) and smaller != size:
                # Headers break ties, as a file can gain an external whose lines are not known.
                extra = size.of(measure) - smaller.of(measure), size.headers - smaller.headers
                if extra[0] > 0 or (extra > (0, 0) and not self.graph.snapshot.knows.externals):
                    growth[file] = extra
        listed = nlargest(most_files, growth, key=growth.__getitem__)
        sources = [file for file in growth if self.graph.files[file].kind == "source"]
        if self.scale == ("lines", True):
            sources = [source for source in sources if self._may_parse_more(source, other)]
        blame = Blame(other.graph, self.graph, list(dict.fromkeys(sources + listed)), self.scale)
        causes = blame.costliest(dict.fromkeys(sources, 1), most_includes)
        if self.scale == ("lines", True) and (hidden := self._growth_in_some_commands(other)):
            causes += newly_taken(other.graph, self.graph, hidden)
            causes = nlargest(most_includes, causes, key=lambda cause: cause.weight)
        return causes, {file: blame.heaviest(file) for file in listed}

    def _growth_in_some_commands(self, other: "_Side") -> dict[str, int]:
        """What sources with several commands parse more here, though they pull in no more."""
        growth = {}
        for file, size in self.sizes.items():
            if other.sizes.get(file) == size:
                here, there = (side.graph.files[file].compiled_lines for side in (self, other))
                if here and there and here > max(there, size.of("lines")):
                    growth[file] = here - there
        return growth

    def _may_parse_more(self, source: str, other: "_Side") -> bool:
        """With a precompiled header or in a unity build, it can pull in more and parse less."""
        here, there = (side.graph.files[source].compiled_lines for side in (self, other))
        return here is None or there is None or here > there

    def sources_not_in(self, other: "_Side") -> list[tuple[str, int]]:
        """The sources that only this side has, each with its size, the largest first."""
        found = [
            (file, size.of(self.scale.measure))
            for file, size in self.sizes.items()
            if file not in other.sizes and self.graph.files[file].kind == "source"
        ]
        return sorted(found, key=lambda source: -source[1])

    def includes_not_in(self, other: "_Side") -> tuple[list[Step], list[Step]]:
        """The sure includes that only this side has, and the possible ones, in order."""
        here, there = self.graph.with_possible(), other.graph.with_possible()
        sure: list[Step] = []
        possible: list[Step] = []
        for file in self.sizes:
            steps, others = here.includes(file), there.includes(file) if file in other.sizes else {}
            if steps == others:
                continue
            for header, step in sorted(steps.items()):
                is_new = header not in others or others[header].is_possible != step.is_possible
                if is_new and self.scale.counts(here.files[header]):
                    (possible if step.is_possible else sure).append(step)
        return sure, possible
