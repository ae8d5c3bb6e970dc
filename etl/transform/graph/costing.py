"""What includes and headers cost some of the sources. One walk from each serves all its figures."""

from collections.abc import Iterable

import numpy as np

from etl.records.arrays import NONE, Floats, Ints
from etl.transform.graph.brought import Brought, brought
from etl.transform.graph.charges import charged_lines
from etl.transform.graph.digraph import find, pack
from etl.transform.graph.include_graph import IncludeGraph
from etl.transform.graph.savings import Pricing, Saved, savings


class CostSums:
    """Tables with a row per figure. Those of a snapshot are the sums of those of its parts."""

    def __init__(self, graph: IncludeGraph) -> None:
        self.saved: Floats = np.zeros((len(Saved._fields), len(graph.direct)))
        self.charged: Floats = np.zeros(len(graph.direct))
        self.brought: Floats = np.zeros((len(Brought._fields), graph.size))

    def add(self, other: "CostSums") -> None:
        """Adds the sums of another part."""
        self.saved += other.saved
        self.charged += other.charged
        self.brought += other.brought


def cost(graph: IncludeGraph, prices: Pricing, heights: Ints | None, sources: Ints) -> CostSums:
    """Takes sorted sources. With `heights`, for a compiler's input, it gives more than savings."""
    sums, walker = CostSums(graph), graph.walker(prices.edges)
    sure = graph.walker(graph.sure) if len(prices.edges) > len(graph.sure) else None
    direct = pack(*graph.direct.T)

    def add_up(totals: Iterable[Floats], includes: Ints, amounts: Iterable[Floats]) -> None:
        places = find(includes, direct)
        is_direct = places != NONE
        for total, amount in zip(totals, amounts, strict=True):
            np.add.at(total, places[is_direct], amount[is_direct])

    for starts in walker.batches(sources):
        visits = walker.walk(starts)
        steps = walker.steps(starts, visits)
        sure_visits = sure.walk(starts) if sure else visits
        add_up(sums.saved, *savings(graph, prices, visits, steps, sure_visits))
        if heights is not None:
            lines = graph.parsed_lines(visits)
            sums.brought += brought(graph, heights, visits, steps, lines)
            includes, charges = charged_lines(graph, visits, steps, lines)
            add_up([sums.charged], includes, [charges])
    return sums
