"""What the sources lose when one `#include` is cut.

Seen from one source, a file *dominates* a header if every chain to that header passes through it.
Cutting `file -> header` loses something only if that include is the only way in to the header.
The source then loses the header, and all that the header dominates.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import rustworkx as rx

from etl.records.arrays import NONE, Flags, Ints
from etl.transform.facts import Unseen
from etl.transform.graph.digraph import (
    among,
    as_tuples,
    digraph,
    find,
    flags,
    pack,
    reaching,
    union,
)
from etl.transform.graph.include_graph import Costs, IncludeGraph
from etl.transform.graph.walks import Visits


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

        dominators = _nearest_dominators(visits, prices.edges, graph)
        _add_dominated(weights, dominators, visits.depths)
        lost = _with_one_way_in(*walker.edges_between(starts, visits), dominators, visits.depths)
        includes = find(pack(visits.files[dominators[lost]], visits.files[lost]), direct)
        lost, includes = lost[includes != NONE], includes[includes != NONE]
        for total, weight in zip(saved, weights, strict=True):
            np.add.at(total, includes, weight[lost])
    return saved


def _nearest_dominators(visits: Visits, edges: Ints, graph: IncludeGraph) -> Ints:
    """Gives, per visit, the visit of its nearest dominator. A source has itself."""
    # rustworkx pays for the whole graph on every call, so it gets only the files in reach.
    is_reached = flags(graph.size, visits.files)
    node_of = np.cumsum(is_reached) - 1
    is_inside = is_reached[edges[:, 0]] & is_reached[edges[:, 1]]
    part = digraph(int(is_reached.sum()), node_of[edges[is_inside]])
    omitted = graph.omitted[is_reached[graph.omitted].all(axis=1)]

    nodes = node_of[visits.files]
    visit_of = np.empty(part.num_nodes(), np.int64)
    dominators = np.arange(len(nodes))
    firsts = np.flatnonzero(np.diff(visits.starts, prepend=NONE)).tolist()
    for first, end in pairwise([*firsts, len(nodes)]):
        source = visits.starts[first]
        closed = as_tuples(node_of[omitted[omitted[:, 0] == source, 1:]])
        part.remove_edges_from(closed)
        found = rx.immediate_dominators(part, int(node_of[source]))
        part.extend_from_edge_list(closed)
        visit_of[nodes[first:end]] = np.arange(first, end)
        dominated = visit_of[np.fromiter(found.keys(), np.int64, len(found))]
        dominators[dominated] = visit_of[np.fromiter(found.values(), np.int64, len(found))]
    return dominators


def _add_dominated(weights: list[Ints], dominators: Ints, depths: Ints) -> None:
    """Adds to each header's weights those of all that it dominates, which lie deeper than it."""
    below_headers = np.flatnonzero(depths[dominators] > 0)
    deepest_first = below_headers[np.argsort(-depths[below_headers])]
    for layer in np.split(deepest_first, np.flatnonzero(np.diff(depths[deepest_first])) + 1):
        for weight in weights:
            np.add.at(weight, dominators[layer], weight[layer])


def _with_one_way_in(origins: Ints, targets: Ints, dominators: Ints, depths: Ints) -> Ints:
    """Gives the visits of headers that just one of these edges leads in to.

    In a cycle an edge can come from a file that is itself reached only through the header. That
    is no way in. Such a file lies no higher than the header, and its dominators lead up to it.
    """
    ways_in = np.bincount(targets, minlength=len(depths))
    from_dominator = flags(len(depths), targets[origins == dominators[targets]])
    dominates = flags(len(depths), dominators) | flags(len(depths), targets[origins == targets])
    suspects = np.flatnonzero((from_dominator & dominates & (depths > 0))[targets])
    climbers, headers = origins[suspects], targets[suspects]
    while len(headers):
        np.subtract.at(ways_in, headers[climbers == headers], 1)
        is_deeper = depths[climbers] > depths[headers]
        climbers, headers = dominators[climbers[is_deeper]], headers[is_deeper]
    return np.flatnonzero((ways_in == 1) & (depths > 0))
