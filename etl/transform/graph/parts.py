"""The heavy work on some of a snapshot's files. One walk from each file serves all its answers."""

from typing import NamedTuple

import numpy as np

from etl.records.arrays import Floats, Ints
from etl.transform.graph.brought import Brought, brought
from etl.transform.graph.charges import charged_lines
from etl.transform.graph.closure import Closer, FileCounts
from etl.transform.graph.include_graph import IncludeGraph
from etl.transform.graph.savings import Pricing, Saved, savings
from etl.transform.graph.walks import Visits


class Sums:
    """Tables with a row per figure. Those of a snapshot are the sums of those of its parts."""

    def __init__(self, graph: IncludeGraph) -> None:
        self.counts: Ints = np.zeros((len(FileCounts._fields), graph.size), np.int64)
        self.brought: Floats = np.zeros((len(Brought._fields), graph.size))
        self.saved: Floats = np.zeros((len(Saved._fields), len(graph.direct)))
        self.charged: Floats = np.zeros(len(graph.direct))

    def add(self, other: "Sums") -> None:
        """Adds the sums of another part."""
        self.counts += other.counts
        self.brought += other.brought
        self.saved += other.saved
        self.charged += other.charged


class Part(NamedTuple):
    """The answers for some files."""

    pairs: Visits
    possible_pairs: Ints
    sums: Sums


def work_out(graph: IncludeGraph, prices: Pricing, heights: Ints | None, files: Ints) -> Part:
    """Takes sorted files. `heights` are for a compiler's input, whose sources differ."""
    walker, closer, sums = graph.walker(graph.sure), Closer(graph), Sums(graph)
    wider = graph.walker(prices.edges) if len(prices.edges) > len(graph.sure) else None
    is_summed = graph.is_source | (graph.parse_counts != 0) | (graph.seconds_per_line != 0)
    if heights is None:
        is_summed &= prices.counts_headers
    pairs, possible_pairs = [], []
    for starts in walker.batches(files):
        visits = walker.walk(starts)
        weights = graph.weigh(visits)
        pairs.append(closer.pairs(starts, visits))
        possible_pairs.append(closer.possible_pairs(starts, visits))
        sums.counts += closer.totals(visits, weights, possible_pairs[-1])
        if len(sources := starts[is_summed[starts]]) == 0:
            continue

        of_sources = is_summed[visits.starts]
        visits, lines = visits.where(of_sources), weights.lines[of_sources]
        priced = wider.walk(sources) if wider else visits
        steps = (wider or walker).steps(sources, priced)
        sums.saved += savings(graph, prices, priced, steps, visits)
        if heights is not None:  # a compiler leaves no include unseen, so `priced` is `visits`
            lines = graph.parsed(visits, lines)
            sums.brought += brought(graph, heights, visits, steps, lines)
            sums.charged += charged_lines(graph, visits, steps, lines)

    all_pairs = Visits._make(map(np.concatenate, zip(*pairs, strict=True)))
    return Part(all_pairs, np.concatenate(possible_pairs), sums)
