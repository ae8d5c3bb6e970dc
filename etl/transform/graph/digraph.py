"""Directed graphs over file numbers. Edges are an array with one (file, header) row each."""

from collections.abc import Iterable

import numpy as np
import rustworkx as rx

from etl.records.arrays import NONE, Flags, Floats, Ints


def as_edges(pairs: Iterable[tuple[int, int]]) -> Ints:
    """Gives (file, header) pairs as an array, which has two columns even if it is empty."""
    return np.array(list(pairs), np.int32).reshape(-1, 2)


def pack(files: Ints, headers: Ints) -> Ints:
    """Gives one number for each pair, so that pairs can be sorted and searched."""
    return files.astype(np.int64) << 32 | headers


def unpack(packed: Ints) -> Ints:
    """Gives packed pairs as edges again, without copying them."""
    return packed.astype("<i8", copy=False).view("<i4").reshape(-1, 2)[:, ::-1]


def find(wanted: Ints, sorted_values: Ints) -> Ints:
    """Gives the place of each wanted value among the sorted ones, or NONE if it is not there."""
    if len(sorted_values) == 0:
        return np.full(len(wanted), NONE)
    places = np.searchsorted(sorted_values, wanted).clip(max=len(sorted_values) - 1)
    return np.where(sorted_values[places] == wanted, places, NONE)


def among(wanted: Ints, sorted_values: Ints) -> Flags:
    """Tells for each wanted value whether it is one of the sorted ones."""
    return np.not_equal(find(wanted, sorted_values), NONE)


def union(*edges: Ints) -> Ints:
    """Gives all these edges in one array, sorted and without repeats."""
    packed = np.sort(pack(*np.concatenate(edges).T))
    return unpack(packed[np.diff(packed, prepend=-1) != 0])


def sums_at(places: Ints, amounts: Ints | Floats | Flags, size: int) -> Floats:
    """Gives `size` sums, to which each amount is added at its place."""
    return np.bincount(places, amounts, size).astype(np.float64, copy=False)


def flags(size: int, chosen: Iterable[int] | Ints) -> Flags:
    """Gives `size` flags, of which the chosen ones are set."""
    result = np.zeros(size, np.bool_)
    result[chosen if isinstance(chosen, np.ndarray) else list(chosen)] = True
    return result


def as_tuples(edges: Ints) -> list[tuple[int, int]]:
    """Gives edges in the form that rustworkx takes."""
    return list(zip(*edges.T.tolist(), strict=True))


def digraph(size: int, edges: Ints) -> "rx.PyDiGraph[None, None]":
    """Gives a rustworkx graph of the files 0 to `size` - 1."""
    graph: rx.PyDiGraph[None, None] = rx.PyDiGraph()
    graph.add_nodes_from([None] * size)
    graph.extend_from_edge_list(as_tuples(edges))
    return graph


def cycles(size: int, edges: Ints) -> list[list[int]]:
    """Gives the groups of files that pull each other in. A file that includes itself is one."""
    loops = set(edges[edges[:, 0] == edges[:, 1], 0].tolist())
    groups = rx.strongly_connected_components(digraph(size, edges))
    return [group for group in groups if len(group) > 1 or group[0] in loops]


def condense(size: int, edges: Ints) -> tuple[Ints, list[list[int]]]:
    """Takes files that pull each other in as one group, and so leaves a graph without cycles.

    Gives each file's group, and each group's children. A child has a lower number than its parent.
    """
    groups = rx.strongly_connected_components(digraph(size, edges))
    group_of = group_numbers(size, groups) - 1
    children: list[list[int]] = [[] for _ in groups]
    for group, child in as_tuples(union(group_of[edges])):
        if child != group:
            children[group].append(child)
    return group_of, children


def group_numbers(size: int, groups: Iterable[list[int]]) -> Ints:
    """Gives each file the number of its group, from 1, or NONE if it is in none."""
    numbers = np.full(size, NONE)
    for number, group in enumerate(groups, start=1):
        numbers[group] = number
    return numbers
