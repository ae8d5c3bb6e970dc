"""What the sources lose when one `#include` is cut.

Seen from one source, a file *dominates* a header if every chain to that header passes through it.
Cutting `file -> header` loses something only if that include is the only way in to the header.
The source then loses the header, and all that the header dominates.
"""

from typing import NamedTuple

import numpy as np

from etl.records.arrays import NONE, Flags, Ints
from etl.transform.facts import Unseen
from etl.transform.graph.digraph import among, find, flags, pack, reaching, union
from etl.transform.graph.dominators import add_dominated, nearest_dominators, with_one_way_in
from etl.transform.graph.include_graph import Costs, IncludeGraph


class Pricing(NamedTuple):
    """What may be counted, given the includes that the input cannot rule out."""

    edges: Ints  # every include that exists or could
    counts_headers: Flags  # per file: it is a source, and `edges` has all its ways to any header
    counts_externals: Flags  # per file: `edges` has all its ways to an external


def pricing(graph: IncludeGraph, unseen: Unseen) -> Pricing:
    """Leaves out each source for which an unseen include could undo any saving."""
    edges = union(graph.sure, unseen.includes)
    return Pricing(
        edges=edges,
        counts_headers=graph.is_source
        & ~reaching(flags(graph.size, unseen.may_include_anything), edges),
        counts_externals=~reaching(flags(graph.size, unseen.may_include_externals), edges),
    )


def savings(graph: IncludeGraph, prices: Pricing, sources: Ints) -> Costs:
    """Gives, per direct include, what these sorted sources together lose without it."""
    walker = graph.walker(prices.edges)
    sure = graph.walker(graph.sure) if len(prices.edges) > len(graph.sure) else None
    direct = pack(*graph.direct.T)
    saved = Costs._make(np.zeros(len(direct), np.int64) for _ in Costs._fields)
    for starts in walker.batches(sources):
        visits = walker.walk(starts)
        is_counted = prices.counts_externals[visits.starts] | ~graph.is_external[visits.files]
        if sure:
            is_counted &= among(visits.packed(), sure.walk(starts).packed())
        weights = [weight * is_counted for weight in graph.weigh(visits)]

        steps = walker.steps(starts, visits)
        dominators = nearest_dominators(steps, visits.depths)
        add_dominated(weights, dominators, visits.depths)
        lost = with_one_way_in(steps, dominators, visits.depths)
        includes = find(pack(visits.files[dominators[lost]], visits.files[lost]), direct)
        lost, includes = lost[includes != NONE], includes[includes != NONE]
        for total, weight in zip(saved, weights, strict=True):
            np.add.at(total, includes, weight[lost])
    return saved
