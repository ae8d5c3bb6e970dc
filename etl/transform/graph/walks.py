"""Breadth-first walks from many files at once.

One walk in Python costs a loop turn per include. Here a batch of walks takes each step together,
as a few numpy calls. A *visit* is one walk's arrival at one file.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from etl.records.arrays import NONE, Flags, Ints
from etl.transform.facts import NO_TRIPLES
from etl.transform.graph.digraph import among, find, flags, pack, union

# A batch has a table with a cell per walk and file. One this small stays in the processor's cache.
_CELLS_PER_BATCH = 1 << 21


class Visits(NamedTuple):
    """Columns with an entry per visit, sorted by start and then by file."""

    starts: Ints  # the file that the walk began at
    files: Ints
    depths: Ints  # 0 for the start itself

    def packed(self) -> Ints:
        """Gives each visit as a packed (start, file) pair."""
        return pack(self.starts, self.files)

    def where(self, is_kept: Flags) -> "Visits":
        """Gives only the flagged visits."""
        return Visits._make(column[is_kept] for column in self)


class Steps(NamedTuple):
    """Every edge of a batch of walks, as the places of the visits that it leads from and to."""

    origins: Ints
    targets: Ints

    def shortest_parents(self, depths: Ints) -> Ints:
        """Gives the visit before each on a shortest chain. The start of a walk has itself."""
        parents = np.arange(len(depths))
        shortest = np.flatnonzero(depths[self.origins] < depths[self.targets])
        parents[self.targets[shortest]] = self.origins[shortest]
        return parents


class Walker:
    """Walks along sorted edges. A (start, file, header) row of `omitted` is closed to one walk."""

    def __init__(self, size: int, edges: Ints, omitted: Ints) -> None:
        self._size = size
        self._headers = np.ascontiguousarray(edges[:, 1])
        self._degrees = np.bincount(edges[:, 0], minlength=size)
        self._first_edges = np.cumsum(self._degrees) - self._degrees
        omitted_edges = find(pack(omitted[:, 1], omitted[:, 2]), pack(*edges.T))
        self._omitted = np.sort(pack(omitted[:, 0], omitted_edges))
        self._is_ever_omitted = flags(len(edges), omitted_edges[omitted_edges != NONE])
        self._walks_per_batch = max(_CELLS_PER_BATCH // max(size, 1), 1)

    @cached_property
    def _table(self) -> Ints:
        """The cell of a visit is walk * size + file. Between calls, every cell holds NONE."""
        return np.full(self._walks_per_batch * self._size, NONE, np.int32)

    def batches(self, starts: Ints) -> Iterator[Ints]:
        """Splits sorted files into batches that are small enough to walk from at once."""
        for first in range(0, len(starts), self._walks_per_batch):
            yield starts[first : first + self._walks_per_batch]

    def walk(self, starts: Ints) -> Visits:
        """Gives all that each file of a batch reaches, with the length of the shortest chain."""
        table = self._table
        layer = np.arange(len(starts)) * self._size + starts
        layers: list[Ints] = []
        while len(layer):
            table[layer] = len(layers)
            layers.append(layer)
            _, cells = self._follow(starts, layer)
            cells = cells[table[cells] == NONE]
            # Several includes can lead to one cell. Of what they write there, one value stays.
            marks = np.arange(len(cells), dtype=np.int32)
            table[cells] = marks
            layer = cells[table[cells] == marks]

        cells = np.sort(np.concatenate(layers).astype(np.int32))
        walks, files = np.divmod(cells, self._size)
        visits = Visits(starts[walks].astype(np.int32), files, table[cells])
        table[cells] = NONE
        return visits

    def steps(self, starts: Ints, visits: Visits) -> Steps:
        """Gives the edges between the visits of a batch."""
        cells = np.searchsorted(starts, visits.starts) * self._size + visits.files
        self._table[cells] = np.arange(len(cells))
        origins, targets = self._follow(starts, cells)
        targets = self._table[targets].astype(np.int64)  # the type that numpy indexes fastest by
        self._table[cells] = NONE
        return Steps(origins, targets)

    def nearest_starts(self, starts: Ints) -> Ints:
        """Walks from all starts as one. Gives for each file the first that reaches it, or NONE."""
        nearest = np.full(self._size, NONE)
        nearest[layer := starts] = starts
        while len(layer):
            origins, files = self._follow(starts, layer)
            new = np.flatnonzero(nearest[files] == NONE)
            firsts = new[np.sort(np.unique(files[new], return_index=True)[1])]
            nearest[files[firsts]] = nearest[layer[origins[firsts]]]
            layer = files[firsts]
        return nearest

    def _follow(self, starts: Ints, cells: Ints) -> tuple[Ints, Ints]:
        """Follows every edge out of these cells. Gives the place in `cells` of the one that each
        edge leaves, and the cell that it enters."""
        walks, files = np.divmod(cells, self._size)
        degrees = self._degrees[files]
        origins = np.repeat(np.arange(len(cells)), degrees)
        earlier_edges = np.cumsum(degrees) - degrees
        edges = (self._first_edges[files] - earlier_edges)[origins] + np.arange(len(origins))
        if len(self._omitted):
            is_open = ~self._is_ever_omitted[edges]
            unsure = np.flatnonzero(~is_open)
            pairs = pack(starts[walks[origins[unsure]]], edges[unsure])
            is_open[unsure] = ~among(pairs, self._omitted)
            origins, edges = origins[is_open], edges[is_open]
        return origins, (cells - files)[origins] + self._headers[edges]


def nearest_targets(targets: Sequence[int], edges: Ints) -> dict[int, int]:
    """Gives, for each file that is a target or has a chain to one, the nearest target."""
    if not targets:
        return {}
    walker = Walker(max(*targets, edges.max(initial=0)) + 1, union(edges[:, ::-1]), NO_TRIPLES)
    nearest = walker.nearest_starts(np.array(targets))
    files = np.flatnonzero(nearest != NONE)
    return dict(zip(files.tolist(), nearest[files].tolist(), strict=True))


def reaching(is_target: Flags, edges: Ints) -> Flags:
    """Flags the targets, and every file with a chain to one."""
    return flags(len(is_target), nearest_targets(np.flatnonzero(is_target).tolist(), edges))
