"""All that each file pulls in: along direct includes, and along pull-ins that only a map shows."""

from itertools import chain
from typing import NamedTuple

import numpy as np
import rustworkx as rx

from etl import limits
from etl.errors import EtlError
from etl.records.arrays import NONE, Ints
from etl.transform.doxygen.statements import Statements as Facts
from etl.transform.graph.digraph import among, digraph, flags, pack, reaching, union

_PAIRS_AT_ONCE = 500_000
_BITS_AT_ONCE = 8192


class Closure(NamedTuple):
    pairs: Ints  # packed (file, header), sorted
    depths: Ints  # NONE where no chain of direct includes is known
    gaps: Ints  # the pull-ins that maps show and no chain explains


def close(direct: Ints, facts: Facts) -> Closure:
    size = len(facts.in_use)
    pairs, depths = _walk(size, direct, np.unique(direct[:, 0]))
    gaps = _gaps(facts, pairs)
    if len(gaps) == 0:
        return Closure(pairs, depths, gaps)

    edges = union(direct, gaps)
    affected = np.flatnonzero(reaching(flags(size, gaps[:, 0]), edges))
    wider, _ = _walk(size, edges, affected)
    extra = wider[~among(wider, pairs)]
    places = np.searchsorted(pairs, extra)
    return Closure(np.insert(pairs, places, extra), np.insert(depths, places, NONE), gaps)


def _gaps(facts: Facts, explained: Ints) -> Ints:
    shown = facts.maps.pull_ins()
    shown = shown[~facts.is_sealed[shown[:, 0]]]
    return union(shown[~among(pack(*shown.T), explained)])


def _walk(size: int, edges: Ints, starts: Ints) -> tuple[Ints, Ints]:
    """The packed pairs that start at these files, sorted, and their distances."""
    graph = digraph(size, edges)
    total = _count_pairs(graph, starts)
    pairs, depths = np.empty(total, np.int64), np.empty(total, np.int32)
    done = 0
    headers: list[int] = []
    runs: list[int] = []  # (file, depth, length) of each layer, flattened
    for file in starts.tolist():
        layers = rx.bfs_layers(graph, [file])
        for depth in range(1, len(layers)):
            runs += file, depth, len(layers[depth])
        headers += chain.from_iterable(layers[1:])
        if len(headers) >= _PAIRS_AT_ONCE or file == starts[-1]:
            files, distances, lengths = np.array(runs, np.int32).reshape(-1, 3).T
            found = pack(np.repeat(files, lengths), np.array(headers, np.int32))
            order = np.argsort(found)
            pairs[done : done + len(found)] = found[order]
            depths[done : done + len(found)] = np.repeat(distances, lengths)[order]
            done += len(found)
            headers, runs = [], []
    return pairs, depths


def _count_pairs(graph: "rx.PyDiGraph[None, None]", starts: Ints) -> int:
    """Counts with bit sets, far sooner than the pairs can be listed, and so refuses in time."""
    groups = rx.strongly_connected_components(graph)  # those that are included come first
    group_of = {file: group for group, files in enumerate(groups) for file in files}
    children = [
        {group_of[child] for file in files for child in graph.successor_indices(file)}
        for files in groups
    ]
    weights = np.bincount([group_of[file] for file in starts.tolist()], minlength=len(groups))
    ends = np.cumsum([len(files) for files in groups]).tolist()
    total = -len(starts)
    for low in range(0, graph.num_nodes(), _BITS_AT_ONCE):
        reach: dict[int, int] = {}
        for group in range(int(np.searchsorted(ends, low, side="right")), len(groups)):
            first, end = max(ends[group] - len(groups[group]) - low, 0), ends[group] - low
            bits = (1 << min(end, _BITS_AT_ONCE)) - (1 << first) if first < _BITS_AT_ONCE else 0
            for child in children[group]:
                bits |= reach.get(child, 0)
            if bits:
                reach[group] = bits
                total += int(weights[group]) * bits.bit_count()
        if total > limits.TRANSITIVE_PAIRS:
            raise EtlError(
                f"This site has more than {limits.TRANSITIVE_PAIRS:,} (file, header) pairs, which "
                "is the limit. Run Doxygen on its parts, and load them one by one."
            )
    return total
