"""Which box each box hangs from, in a map that has no edges.

A box's *parent* is the lowest-numbered box with an arrow to it. Doxygen numbers the boxes in a
depth-first walk, and Graphviz leaves two traces of the arrows:

1. A box is drawn above all that the walk reached through it. So a parent lies above every box
   that is numbered after it, up to and including its child.
2. Areas are written parent by parent, and each parent's children by number. So along the file the
   parent's number never falls, and it rises wherever the box's own number falls.

All maps are solved side by side, one area position at a time, which numpy makes quick.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from etl.records.arrays import NONE, Flags, Ints
from etl.transform.doxygen.maps.columns import MapColumns
from etl.transform.graph.digraph import flags

# The two orders of the same things. A box is a place in `MapColumns`, where each map's areas are
# in the order of the file. A node is the place that it would have if they were sorted by number.
Boxes: TypeAlias = Ints
Nodes: TypeAlias = Ints

# Takes would-be parents and their children, and flags the pairs that nothing else rules out.
Allowed: TypeAlias = Callable[[Boxes, Boxes], Flags]


class Parents(NamedTuple):
    """Per box, its lowest- and highest-numbered candidate. Where they agree, that is the parent."""

    lowest: Boxes
    highest: Boxes
    fits: Flags  # per map: every box has a candidate. If not, the map breaks the rules


def find_parents(maps: MapColumns, allowed: Allowed | None = None) -> Parents:
    """Narrows down every box's parent. Each map must be numbered 1 to n, with its root first."""
    search = _Search(maps, allowed)
    nodes = search.node_of_box
    # The least by which a box's parent exceeds that of the box before it.
    rises = np.diff(nodes, prepend=0) < 0
    rounds = _boxes_by_position(maps)

    lowest: Nodes = maps.per_box(maps.starts).astype(np.int32)
    for boxes in rounds:
        floors = lowest[boxes - 1] + rises[boxes]
        search.choose(boxes, floors, nodes[boxes], lowest, wants_highest=False)

    highest: Nodes = nodes.copy()
    ceilings: Nodes = nodes.copy()
    for boxes in reversed(rounds):
        search.choose(boxes, lowest[boxes], ceilings[boxes], highest, wants_highest=True)
        ceilings[boxes - 1] = highest[boxes] - rises[boxes]

    is_misplaced_root = (maps.numbers == 1) != flags(len(nodes), maps.starts)
    fits = maps.tally(search.is_orphan | is_misplaced_root) == 0
    return Parents(search.box_of_node[lowest], search.box_of_node[highest], fits)


def _boxes_by_position(maps: MapColumns) -> list[Boxes]:
    """Gives the second box of every map, then the third of those that have one, and so on."""
    largest_first = np.argsort(-maps.sizes)
    starts, sizes = maps.starts[largest_first], maps.sizes[largest_first]
    positions = np.arange(1, sizes.max(initial=0))
    map_counts = np.searchsorted(-sizes, -positions)
    return [starts[:count] + at for at, count in zip(positions, map_counts, strict=True)]


class _Search:
    """Goes through the candidates that the first rule leaves to each box."""

    def __init__(self, maps: MapColumns, allowed: Allowed | None) -> None:
        self._allowed = allowed
        self.node_of_box: Nodes = (maps.per_box(maps.starts) + maps.numbers - 1).astype(np.int32)
        self.box_of_node: Boxes = np.empty_like(self.node_of_box)
        self.box_of_node[self.node_of_box] = np.arange(len(self.node_of_box))
        self.is_orphan: Flags = np.zeros(len(self.node_of_box), np.bool_)  # per box
        self._above = _nearest_above(
            maps.starts, maps.tops[self.box_of_node], maps.bottoms[self.box_of_node]
        )

    def choose(
        self, boxes: Boxes, floors: Nodes, ceilings: Nodes, chosen: Nodes, *, wants_highest: bool
    ) -> None:
        """Sets `chosen[box]` to the box's lowest or highest candidate within its bounds."""
        searching = np.arange(len(boxes))  # places in `boxes`
        candidates: Nodes = self._above[self.node_of_box[boxes]]
        is_orphan = np.ones(len(boxes), np.bool_)
        while (is_high_enough := candidates >= floors[searching]).any():
            searching, candidates = searching[is_high_enough], candidates[is_high_enough]
            parents, children = self.box_of_node[candidates], boxes[searching]
            fits = (candidates <= ceilings[searching]) & (parents < children)
            if self._allowed:
                fits &= self._allowed(parents, children)
            chosen[children[fits]] = candidates[fits]
            is_orphan[searching[fits]] = False
            if wants_highest:
                searching, candidates = searching[~fits], candidates[~fits]
            candidates = self._above[candidates]
        self.is_orphan[boxes[is_orphan]] = True


def _nearest_above(roots: Nodes, tops: Ints, bottoms: Ints) -> Nodes:
    """Gives, per node, the last earlier node that lies above it. Following that from a node, again
    and again, meets all its candidates from the highest number down."""
    nodes = np.arange(len(tops), dtype=np.int32)
    above = nodes - 1
    above[roots] = NONE
    while len(nodes):
        nodes = nodes[above[nodes] != NONE]
        nodes = nodes[bottoms[above[nodes]] > tops[nodes]]
        above[nodes] = above[above[nodes]]
    return above
