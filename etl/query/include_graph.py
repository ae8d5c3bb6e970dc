"""Direct includes as a graph, and the chains through it.

Where several chains join two files, every command and the report show the same one: that with the
fewest possible steps, then the shortest, then the first by its labels, read from the including end.
"""

import heapq
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from functools import cached_property
from typing import Literal, NamedTuple

from etl.query.files import File
from etl.query.snapshot import LoadedSnapshot


class Step(NamedTuple):
    """One direct include. A possible one would exist under other macros or include paths."""

    file: str
    header: str
    evidence: Literal["stated", "deduced", "forced", "possible"]
    line: int | None = None
    condition: str | None = None
    reason: Literal["skipped", "unresolved", "namesake"] | None = None  # why it is only possible

    @property
    def is_possible(self) -> bool:
        """Whether the include is only possible, and not sure."""
        return self.evidence == "possible"

    @property
    def reason_beyond_condition(self) -> str | None:
        """The reason, unless the condition says it already: that is why a line is skipped."""
        return None if self.reason == "skipped" and self.condition else self.reason


class Include(NamedTuple):
    """The two ends of a direct include."""

    file: str
    header: str


class Chains(NamedTuple):
    """The best chain between a root and each file that it reaches, or that reaches it."""

    root: str
    # For each such file, nearest first, the step of its chain that touches it. In a cycle the root
    # has one too.
    nearest: dict[str, Step]
    starts_at_root: bool

    def chain(self, label: str) -> list[Step]:
        """Gives the steps between the root and a file, including end first. Empty if unknown."""
        steps: list[Step] = []
        while label in self.nearest and not (steps and label == self.root):
            step = self.nearest[label]
            steps.append(step)
            label = step.file if self.starts_at_root else step.header
        return steps[::-1] if self.starts_at_root else steps


class IncludeGraph:
    """Some or all of a snapshot's direct includes, with files known by their labels."""

    def __init__(self, steps: Iterable[Step]) -> None:
        self.steps = sorted(steps, key=lambda step: (step.file, step.header, step.is_possible))

    def steps_from(self, file: str) -> list[Step]:
        """Gives the file's own includes, sure and possible, in the order of their headers."""
        return self._by_file.get(file, [])

    def steps_to(self, header: str) -> list[Step]:
        """Gives the includes that name the header, sure and possible."""
        return self._by_header.get(header, [])

    def chains_from(
        self, file: str, *, possible: bool = False, omitted: Container[tuple[str, str]] = ()
    ) -> Chains:
        """Gives the chains from a file to all that it pulls in.

        They take possible steps only if asked to, and never an `omitted` (file, header).
        """
        nearest = self._search({file: 0}, forward=True, possible=possible, omitted=omitted)
        return Chains(file, nearest, starts_at_root=True)

    def chains_to(
        self, header: str, *, possible: bool = False, depths: Mapping[str, int] = {}
    ) -> Chains:
        """Gives the chains to a header from all that pull it in, over the union of the build.

        `depths` has files whose sure chain to the header is known to be that long. A chain stops
        at the first of them, so the graph need not hold their includes.
        """
        nearest = self._search({header: 0, **depths}, forward=False, possible=possible, omitted=())
        return Chains(header, nearest, starts_at_root=False)

    def _search(
        self,
        starts: Mapping[str, int],
        *,
        forward: bool,
        possible: bool,
        omitted: Container[tuple[str, str]],
    ) -> dict[str, Step]:
        """Dijkstra's search, where a chain's cost is (possible steps, steps, labels).

        Takes the files to start from, each with the steps that lie behind it already.
        """
        nearest: dict[str, Step] = {}
        queue: list[tuple[int, int, tuple[str, ...], str, Step]] = []

        def extend(possible_count: int, length: int, labels: tuple[str, ...], end: str) -> None:
            for step in self.steps_from(end) if forward else self.steps_to(end):
                new_end = step.header if forward else step.file
                if new_end in nearest or (step.is_possible and not possible) or step[:2] in omitted:
                    continue
                longer = (*labels, new_end) if forward else (new_end, *labels)
                cost = possible_count + step.is_possible
                heapq.heappush(queue, (cost, length + 1, longer, new_end, step))

        for start, length in starts.items():
            extend(0, length, (start,), start)
        while queue:
            possible_count, length, labels, end, step = heapq.heappop(queue)
            if end not in nearest:
                nearest[end] = step
                extend(possible_count, length, labels, end)
        return nearest

    @cached_property
    def _by_file(self) -> dict[str, list[Step]]:
        groups = defaultdict(list)
        for step in self.steps:
            groups[step.file].append(step)
        return groups

    @cached_property
    def _by_header(self) -> dict[str, list[Step]]:
        groups = defaultdict(list)
        for step in self.steps:
            groups[step.header].append(step)
        return groups


def whole_graph(snapshot: LoadedSnapshot) -> IncludeGraph:
    """Gives every direct include. From a compiler that is the union over the build."""
    return IncludeGraph(snapshot.fetch(Step, "steps", "ids_of_snapshot"))


def graph_below(snapshot: LoadedSnapshot, file: File) -> IncludeGraph:
    """Gives the includes of a file and of all that it may pull in: for a source, its own graph."""
    omitted = omitted_includes(snapshot, file)
    steps = snapshot.fetch(Step, "steps", "ids_below", file_id=file.file_id)
    return IncludeGraph(step for step in steps if step[:2] not in omitted)


def graph_above(snapshot: LoadedSnapshot, header: File, depth: int | None = None) -> IncludeGraph:
    """Gives the includes of a header and of all that may pull it in, within `depth` if given."""
    steps = snapshot.fetch(Step, "steps", "ids_above", file_id=header.file_id, depth=depth or 0)
    return IncludeGraph(steps)


def graph_of_unsure_includers(snapshot: LoadedSnapshot, header: File) -> IncludeGraph:
    """Gives the includes of the files that may pull in a header, but by no known sure chain."""
    return IncludeGraph(
        snapshot.fetch(Step, "steps", "ids_of_unsure_includers", file_id=header.file_id)
    )


def omitted_includes(snapshot: LoadedSnapshot, source: File) -> set[Include]:
    """Gives the includes that other sources take, and this one skips under its own macros."""
    return set(snapshot.fetch(Include, "omitted_includes", file_id=source.file_id))
