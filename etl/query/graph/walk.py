"""The chains of includes through a graph.

Where several chains join two files, every command and the report show the same one: that with the
fewest possible steps, then the shortest, then the first by its labels, read from the including end.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from etl.query.graph import Graph, Step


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


def chains_from(graph: Graph, file: str) -> Chains:
    """Gives the chains from a file to all that it pulls in."""
    nearest = _walk({file: 0}, lambda end: graph.includes(end).values(), forward=True)
    return Chains(file, nearest, starts_at_root=True)


def chains_to(
    graph: Graph, headers: Iterable[str], depths: Mapping[str, int] = {}
) -> Iterator[Chains]:
    """Gives for each header the chains from all that pull it in.

    `depths` has files whose sure chain to the header is known to be that long. A chain stops at
    the first of them, so the graph need not hold their includes.
    """
    steps_to = defaultdict(list)
    for step in graph.steps():
        steps_to[step.header].append(step)
    for header in headers:
        nearest = _walk({header: 0, **depths}, steps_to.__getitem__, forward=False)
        yield Chains(header, nearest, starts_at_root=False)


def _walk(
    starts: Mapping[str, int], steps_at: Callable[[str], Iterable[Step]], *, forward: bool
) -> dict[str, Step]:
    """Dijkstra's search, where a chain's cost is (possible steps, steps, labels).

    Takes the files to start from, each with the steps that lie behind it already.
    """
    nearest: dict[str, Step] = {}
    queue: list[tuple[int, int, tuple[str, ...], str, Step]] = []

    def extend(possible_count: int, length: int, labels: tuple[str, ...], end: str) -> None:
        for step in steps_at(end):
            new_end = step.header if forward else step.file
            if new_end not in nearest:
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
