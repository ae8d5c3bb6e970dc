"""Everything that the documents state, as plain columns. The answers come from these alone."""

from typing import NamedTuple

import numpy as np

from etl.file_kinds import is_c_family, is_source
from etl.records.arrays import NONE, Flags, Ints
from etl.transform.doxygen.catalog import Catalog
from etl.transform.doxygen.current import Current
from etl.transform.doxygen.lists import Lists
from etl.transform.doxygen.maps.placed_map import PlacedMap
from etl.transform.graph.digraph import flags, union


class MapColumns(NamedTuple):
    """A column per property of a map, then a column per property of a box, map after map."""

    roots: Ints
    sizes: Ints
    is_reverse: Flags
    has_root: Flags
    has_edges: Flags
    marks_truncation: Flags

    files: Ints
    numbers: Ints
    tops: Ints
    bottoms: Ints
    hides_children: Flags

    @property
    def starts(self) -> Ints:
        return np.cumsum(self.sizes) - self.sizes

    def holding(self, boxes: Ints) -> Ints:
        """The map that each of these boxes is in."""
        return np.searchsorted(self.starts, boxes, side="right") - 1

    def tally(self, boxes: Flags) -> Ints:
        """How many of these boxes each map has."""
        before = np.searchsorted(np.flatnonzero(boxes), np.append(self.starts, len(boxes)))
        return np.diff(before)

    def select(self, chosen: Flags) -> "MapColumns":
        boxes = np.repeat(chosen, self.sizes)
        split = self._fields.index("files")
        return MapColumns._make(
            [c[chosen] for c in self[:split]] + [c[boxes] for c in self[split:]]
        )

    def pull_ins(self) -> Ints:
        """The (file, header) pair that each named box shows."""
        roots = np.repeat(self.roots, self.sizes)
        return self.oriented(roots, self.files)[
            np.flatnonzero((self.files != NONE) & (self.files != roots))
        ]

    def oriented(self, nearer: Ints, farther: Ints) -> Ints:
        """Per box, (includer, included) from two files, one nearer to the root than the other."""
        reverse = np.repeat(self.is_reverse, self.sizes)
        return np.column_stack(
            [np.where(reverse, farther, nearer), np.where(reverse, nearer, farther)]
        )


class Statements(NamedTuple):
    """A column per property of a file, then the direct includes and the maps."""

    in_use: Flags  # others were met only in stale documents, or are not C or C++
    is_source: Flags
    is_external: Flags
    has_list: Flags  # and every entry of it is certain
    is_sealed: Flags  # lists alone give all that it pulls in
    has_loss: Flags  # there is a sign that something it includes went unseen
    blank_counts: Ints  # boxes of its include map that nothing is known to stand for

    stated: Ints
    maps: MapColumns
    has_every_file: bool


def gather(
    placed_maps: list[PlacedMap], lists: Lists, current: Current, catalog: Catalog
) -> Statements:
    size = len(catalog)
    maps = _as_columns(placed_maps)
    is_external = flags(size, catalog.spellings)
    has_list = flags(size, lists.sure())
    drawn, with_blank_parent = _drawn_edges(placed_maps, is_external)
    stated = union(lists.edges(), drawn[~has_list[drawn[:, 0]]])

    described = [*current.pages, *current.compounds, *(current.indexed or ())]
    described_files = map(catalog.project_file, described)
    in_use = flags(size, [file for file in described_files if is_c_family(catalog.text(file))])
    for files in (stated.ravel(), maps.roots, maps.files[maps.files != NONE]):
        in_use[files] = True

    blank_counts = np.zeros(size, np.int32)
    blank_counts[maps.roots[~maps.is_reverse]] = maps.tally(maps.files == NONE)[~maps.is_reverse]
    sources = flags(size, [file for file in range(size) if is_source(catalog.text(file))])
    losses = lists.unsure | lists.in_doubt | (with_blank_parent - lists.sealed)
    return Statements(
        in_use=in_use,
        is_source=sources & in_use & ~is_external,
        is_external=is_external,
        has_list=has_list,
        is_sealed=flags(size, lists.sealed),
        has_loss=flags(size, losses),
        blank_counts=blank_counts,
        stated=stated,
        maps=maps,
        has_every_file=current.has_every_file,
    )


def _joined(columns: list[Ints]) -> Ints:
    return np.concatenate(columns) if columns else np.zeros(0, np.int32)


def _narrowed(columns: list[Ints]) -> Ints:
    """Halves the largest columns that are sent to a worker, where their values allow it."""
    joined = _joined(columns)
    return joined.astype(np.int16) if np.abs(joined).max(initial=0) < 1 << 14 else joined


def _as_columns(placed_maps: list[PlacedMap]) -> MapColumns:
    maps = [placed.map for placed in placed_maps]
    sizes = np.array([len(map_.links) for map_ in maps], np.int64)
    starts = (np.cumsum(sizes) - sizes).tolist()
    cut = (s + box for s, g in zip(starts, maps, strict=True) for box in g.truncated_boxes or ())
    return MapColumns(
        roots=np.array([placed.root for placed in placed_maps], np.int32),
        sizes=sizes,
        is_reverse=np.array([d.direction == "included-by" for d in placed_maps], np.bool_),
        has_root=np.array([map_.has_root for map_ in maps], np.bool_),
        has_edges=np.array([map_.edges is not None for map_ in maps], np.bool_),
        marks_truncation=np.array([map_.truncated_boxes is not None for map_ in maps], np.bool_),
        files=_joined([placed.files for placed in placed_maps]),
        numbers=_narrowed([map_.numbers for map_ in maps]),
        tops=_narrowed([map_.coords[:, 1] for map_ in maps]),
        bottoms=_narrowed([map_.coords[:, 3] for map_ in maps]),
        hides_children=flags(int(sizes.sum()), cut),
    )


def _drawn_edges(placed_maps: list[PlacedMap], is_external: Flags) -> tuple[Ints, set[int]]:
    """The edges between named files, and the roots under which an unlinked box has children.

    Such a box is a project file with no page. Its label is only a spelling, which another file
    could share, so its includes are not carried over to other graphs.
    """
    found: list[Ints] = [np.zeros((0, 2), np.int32)]
    with_blank_parent = set()
    for placed in placed_maps:
        if placed.map.edges is not None:
            edges = placed.files[placed.map.edges]
            edges = edges if placed.direction == "includes" else edges[:, ::-1]
            from_blank = (edges[:, 0] == NONE) | is_external[edges[:, 0]]
            if placed.direction == "includes" and from_blank.any():
                with_blank_parent.add(placed.root)
            found.append(edges[~from_blank & (edges[:, 1] != NONE)])
    return np.concatenate(found), with_blank_parent
