"""Directed graphs over file numbers, with edges as an array of (includer, included) rows."""

from collections.abc import Iterable

import numpy as np
import rustworkx as rx

from etl.records.arrays import Flags, Ints


def as_edges(pairs: Iterable[tuple[int, int]]) -> Ints:
    return np.array(list(pairs), np.int32).reshape(-1, 2)


def pack(starts: Ints, ends: Ints) -> Ints:
    """One sortable number for each pair."""
    return starts.astype(np.int64) << 32 | ends


def unpack(packed: Ints) -> Ints:
    """A view of the two halves of each number, with no copy."""
    return packed.astype("<i8", copy=False).view("<i4").reshape(-1, 2)[:, ::-1]


def among(packed: Ints, sorted_packed: Ints) -> Flags:
    if len(sorted_packed) == 0:
        return np.zeros(len(packed), np.bool_)
    nearest = np.searchsorted(sorted_packed, packed).clip(max=len(sorted_packed) - 1)
    found: Flags = sorted_packed[nearest] == packed
    return found


def union(*edges: Ints) -> Ints:
    """Sorted, and without repeats."""
    packed = np.sort(pack(*np.concatenate(edges).T))
    return unpack(packed[np.diff(packed, prepend=-1) != 0])


def flags(size: int, chosen: Iterable[int] | Ints) -> Flags:
    result = np.zeros(size, np.bool_)
    result[chosen if isinstance(chosen, np.ndarray) else list(chosen)] = True
    return result


def digraph(size: int, edges: Ints) -> "rx.PyDiGraph[None, None]":
    graph: rx.PyDiGraph[None, None] = rx.PyDiGraph()
    graph.add_nodes_from([None] * size)
    graph.extend_from_edge_list(list(zip(*edges.T.tolist(), strict=True)))
    return graph


def reaching(targets: Flags, edges: Ints) -> Flags:
    """The targets, and every file with a path to one."""
    if not targets.any():
        return targets
    layers = rx.bfs_layers(digraph(len(targets), edges[:, ::-1]), np.flatnonzero(targets).tolist())
    return flags(len(targets), (file for layer in layers for file in layer))


def cycles(size: int, edges: Ints) -> list[list[int]]:
    """The groups of files that pull each other in. A file that includes itself is one."""
    loops = set(edges[edges[:, 0] == edges[:, 1], 0].tolist())
    groups = rx.strongly_connected_components(digraph(size, edges))
    return [group for group in groups if len(group) > 1 or group[0] in loops]
