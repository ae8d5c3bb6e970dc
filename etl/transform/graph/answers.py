"""From facts to answers. The heavy ones are worked out in parts, on all cores."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor

import numpy as np

from etl.records.arrays import NONE, Ints
from etl.transform.facts import NO_EDGES, Facts
from etl.transform.graph.closure import Closure, close
from etl.transform.graph.completeness import further_doubts, worst_doubts
from etl.transform.graph.digraph import among, cycles, group_numbers, pack, union
from etl.transform.graph.include_graph import Costs, include_graph
from etl.transform.graph.pair_limit import count_pairs
from etl.transform.graph.savings import pricing, savings

# Small parts let the writer start early. Each part pays once for a copy of the graph.
_PAIRS_PER_PART = 400_000


class Answers:
    """Starts the work when it is made. Each method waits for the part that it needs."""

    def __init__(self, facts: Facts, workers: Executor) -> None:
        self.facts = facts
        self.graph = graph = include_graph(facts)
        pair_counts = count_pairs(graph.size, graph.possible)
        self.most_pairs = int(pair_counts.sum())

        self._closures = deque(
            workers.submit(close, graph, files)
            for files in _parts(np.arange(graph.size), pair_counts)
        )
        self.prices = prices = pricing(graph, facts.unseen)
        self._savings = deque(
            workers.submit(savings, graph, prices, sources)
            for sources in _parts(np.flatnonzero(prices.counts_headers), pair_counts)
        )
        self.doubts = worst_doubts(facts.doubts, graph.possible)
        self.further_doubts = further_doubts(facts.doubts, graph.possible, self.doubts)

    def closures(self) -> Iterator[Closure]:
        """Gives the parts in the order of their files, once, so that each can be let go of."""
        while self._closures:
            yield self._closures.popleft().result()

    def savings(self) -> Costs:
        """Gives, per direct include, what all sources together lose without it. Call it once."""
        direct = self.graph.direct
        saved = np.zeros((len(Costs._fields), len(direct)), np.int64)
        while self._savings:
            saved += self._savings.popleft().result()
        # A flag would force the header in even if a line that also names it were cut.
        forced = union(self.facts.includes.get("forced", NO_EDGES))
        saved[:, among(pack(*direct.T), pack(*forced.T))] = 0
        return Costs._make(saved)

    def cycle_numbers(self) -> Ints:
        """Gives each file its cycle, or NONE. The largest is 1. Those of externals are left out."""
        graph, files = self.graph, self.facts.files
        own = [c for c in cycles(graph.size, graph.sure) if not graph.is_external[c].all()]
        own.sort(key=lambda cycle: (-len(cycle), min(files[file].label for file in cycle)))
        return group_numbers(graph.size, own)


def _parts(files: Ints, pair_counts: Ints) -> list[Ints]:
    part_numbers = np.cumsum(pair_counts[files]) // _PAIRS_PER_PART
    return np.split(files, np.flatnonzero(np.diff(part_numbers, prepend=NONE)))[1:]
