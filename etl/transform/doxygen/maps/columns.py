"""All maps of a site as a few arrays, so that numpy can work on them together."""

from typing import NamedTuple

import numpy as np

from etl.records.arrays import NONE, Flags, Ints
from etl.transform.doxygen.maps.placed_map import PlacedMap
from etl.transform.graph.digraph import flags


class MapColumns(NamedTuple):
    """A map goes by its place in the first columns, and a box by its place in the others."""

    # An entry per map.
    roots: Ints
    sizes: Ints
    is_reverse: Flags  # it is an included-by graph
    has_root: Flags
    has_edges: Flags
    marks_truncation: Flags

    # An entry per box, map after map, in the order of the areas.
    files: Ints  # NONE for a blank box, which nothing names
    numbers: Ints
    tops: Ints
    bottoms: Ints
    hides_children: Flags

    @property
    def starts(self) -> Ints:
        """The first box of each map."""
        return np.cumsum(self.sizes) - self.sizes

    def per_box(self, per_map: Ints) -> Ints:
        """Gives each box the value of its map."""
        return np.repeat(per_map, self.sizes)

    def boxes_of(self, is_chosen: Flags) -> Flags:
        """Flags the boxes of the chosen maps."""
        return np.repeat(is_chosen, self.sizes)

    def holding(self, boxes: Ints) -> Ints:
        """Gives the map that each of these boxes is in."""
        return np.searchsorted(self.starts, boxes, side="right") - 1

    def tally(self, is_counted: Flags) -> Ints:
        """Gives the number of flagged boxes in each map."""
        bounds = np.append(self.starts, len(is_counted))
        return np.diff(np.searchsorted(np.flatnonzero(is_counted), bounds))

    def select(self, is_chosen: Flags) -> "MapColumns":
        """Gives the chosen maps alone."""
        boxes, split = self.boxes_of(is_chosen), self._fields.index("files")
        per_map = [column[is_chosen] for column in self[:split]]
        return MapColumns._make(per_map + [column[boxes] for column in self[split:]])

    def pull_ins(self) -> Ints:
        """Gives the (file, header) pair that each named box shows."""
        pairs = np.column_stack([self.per_box(self.roots), self.files])
        is_reverse = self.boxes_of(self.is_reverse)
        pairs[is_reverse] = pairs[is_reverse, ::-1]
        return pairs[np.flatnonzero((self.files != NONE) & (pairs[:, 0] != pairs[:, 1]))]


def as_columns(placed_maps: list[PlacedMap]) -> MapColumns:
    """Joins the maps, in their order."""
    maps = [placed.map for placed in placed_maps]
    sizes = np.array([len(map_.links) for map_ in maps], np.int64)
    starts = (np.cumsum(sizes) - sizes).tolist()
    truncated = (
        start + box
        for start, map_ in zip(starts, maps, strict=True)
        for box in map_.truncated_boxes or ()
    )
    return MapColumns(
        roots=np.array([placed.root for placed in placed_maps], np.int32),
        sizes=sizes,
        is_reverse=np.array([p.direction == "included-by" for p in placed_maps], np.bool_),
        has_root=np.array([map_.has_root for map_ in maps], np.bool_),
        has_edges=np.array([map_.edges is not None for map_ in maps], np.bool_),
        marks_truncation=np.array([map_.truncated_boxes is not None for map_ in maps], np.bool_),
        files=_joined([placed.files for placed in placed_maps]),
        numbers=_narrowed([map_.numbers for map_ in maps]),
        tops=_narrowed([map_.coords[:, 1] for map_ in maps]),
        bottoms=_narrowed([map_.coords[:, 3] for map_ in maps]),
        hides_children=flags(int(sizes.sum()), truncated),
    )


def _joined(columns: list[Ints]) -> Ints:
    return np.concatenate(columns) if columns else np.zeros(0, np.int32)


def _narrowed(columns: list[Ints]) -> Ints:
    """Halves the largest columns that are sent to a worker, where their values allow it."""
    joined = _joined(columns)
    return joined.astype(np.int16) if np.abs(joined).max(initial=0) < 1 << 14 else joined
