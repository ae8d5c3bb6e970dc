"""From facts to answers. The heavy ones are worked out in parts, on all cores."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor
from functools import cached_property

import numpy as np

from etl.records.arrays import NONE, Floats, Ints
from etl.transform.facts import NO_EDGES, Facts
from etl.transform.graph.brought import Brought, heights_of
from etl.transform.graph.closure import FileCounts, close
from etl.transform.graph.completeness import further_doubts, worst_doubts
from etl.transform.graph.costing import CostSums, cost
from etl.transform.graph.digraph import among, cycles, group_numbers, pack, union
from etl.transform.graph.include_graph import include_graph
from etl.transform.graph.pair_limit import count_pairs
from etl.transform.graph.savings import Saved, pricing
from etl.transform.graph.walks import Visits

# Small parts let the writer start early. Each part pays once for a copy of the graph.
_PAIRS_PER_PART = 400_000
_LEAST_PAIRS_PER_PART = 70_000
_LEAST_PARTS = 2


class Answers:
    """Starts the work when it is made. Read all of `pairs` before any other answer."""

    def __init__(self, facts: Facts, workers: Executor) -> None:
        self.facts = facts
        self.graph = graph = include_graph(facts)
        pair_counts = count_pairs(graph.size, graph.possible)
        self.most_pairs = int(pair_counts.sum())

        # The pairs come first, so that the writer has them to store while the costs are found.
        self._closures = deque(
            workers.submit(close, graph, files)
            for files in _parts(np.arange(graph.size), pair_counts)
        )
        self._counts = np.zeros((len(FileCounts._fields), graph.size), np.int64)
        self.possible_pairs: list[Ints] = []

        self.prices = prices = pricing(graph, facts.unseen)
        if facts.compilation:
            heights = heights_of(graph.size, graph.sure)
            is_costed = graph.is_source | (np.arange(graph.size) >= graph.file_count)
        else:
            heights, is_costed = None, graph.is_source & prices.counts_headers
        self._costs_of_parts = deque(
            workers.submit(cost, graph, prices, heights, sources)
            for sources in _parts(np.flatnonzero(is_costed), pair_counts)
        )
        self.doubts = worst_doubts(facts.doubts, graph.possible)
        self.further_doubts = further_doubts(facts.doubts, graph.possible, self.doubts)

    def pairs(self) -> Iterator[Visits]:
        """Gives the pairs in runs, in the order of their files, once, so each can be let go of."""
        while self._closures:
            pairs, possible_pairs, totals = self._closures.popleft().result()
            self._counts += totals
            self.possible_pairs.append(possible_pairs)
            yield pairs

    @cached_property
    def _costs(self) -> CostSums:
        sums = CostSums(self.graph)
        while self._costs_of_parts:
            sums.add(self._costs_of_parts.popleft().result())
        return sums

    def totals(self) -> FileCounts:
        """Gives what each file pulls in, and what pulls it in."""
        return FileCounts._make(self._counts)

    def brought(self) -> Brought:
        """Gives what each header brings, over all sources."""
        if self.facts.compilation:
            return Brought._make(self._costs.brought)
        totals = self.totals()  # without a compiler a header is the same in every source
        sources = totals.sources.astype(np.float64)
        return Brought(sources * totals.lines, sources * totals.project_lines, sources * 0)

    def savings(self) -> Saved:
        """Gives, per direct include, what all sources together lose without it."""
        saved = self._costs.saved.clip(
            0
        )  # a cut in a precompiled header can cost more than it saves
        # A flag would force the header in even if a line that also names it were cut.
        forced = union(self.facts.includes.get("forced", NO_EDGES))
        saved[:, among(pack(*self.graph.direct.T), pack(*forced.T))] = 0
        return Saved._make(saved)

    def charged_lines(self) -> Floats:
        """Gives, per direct include, the lines of the externals that come in by it."""
        return self._costs.charged

    def cycle_numbers(self) -> Ints:
        """Gives each file its cycle, or NONE. The largest is 1. Those of externals are left out."""
        graph, files = self.graph, self.facts.files
        own = [c for c in cycles(graph.size, graph.sure) if not graph.is_external[c].all()]
        own.sort(key=lambda cycle: (-len(cycle), min(files[file].label for file in cycle)))
        return group_numbers(graph.size, own)


def _parts(files: Ints, pair_counts: Ints) -> list[Ints]:
    """Splits the files into runs with about as many pairs each."""
    share = pair_counts[files].sum() // _LEAST_PARTS + 1
    pairs = min(max(share, _LEAST_PAIRS_PER_PART), _PAIRS_PER_PART)
    part_numbers = np.cumsum(pair_counts[files]) // pairs
    return np.split(files, np.flatnonzero(np.diff(part_numbers, prepend=NONE)))[1:]
