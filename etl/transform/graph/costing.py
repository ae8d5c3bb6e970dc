"""What includes and headers cost some of the sources. One walk from each serves all its figures."""

import numpy as np

from etl.records.arrays import Floats, Ints
from etl.transform.graph.brought import Brought, brought
from etl.transform.graph.charges import charged_lines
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
    for starts in walker.batches(sources):
        visits = walker.walk(starts)
        steps = walker.steps(starts, visits)
        sums.saved += savings(graph, prices, visits, steps, sure.walk(starts) if sure else visits)
        if heights is not None:
            lines = graph.parsed_lines(visits)
            sums.brought += brought(graph, heights, visits, steps, lines)
            sums.charged += charged_lines(graph, visits, steps, lines)
    return sums
