"""Which maps are drawn as the depth-first walk went, so that their rows mean something.

Graphviz turns some edges of a cycle upwards. Mostly those are the ones that lead back in Doxygen's
walk, but its own walk can take another order, and then a box lies above the one it was reached by.
"""

from typing import NamedTuple

import numpy as np

from etl.records.arrays import NONE, Flags, Ints
from etl.transform.doxygen.statements import Statements
from etl.transform.graph.digraph import cycles, flags, group_numbers, union


class Layout(NamedTuple):
    """What the cycles of each map do to its rows. Both fields have an entry per map."""

    is_reliable: Flags  # within each known cycle, a higher number is always on a lower row
    has_cycle: Flags


def check_layout(statements: Statements) -> Layout:
    """Tells which maps show a known cycle, and whether it is drawn in the order of the walk."""
    maps = statements.maps
    # One entry more than there are files, which the NONE of a blank box then picks.
    cycle_of = group_numbers(len(statements.in_use) + 1, _known_cycles(statements))

    boxes = np.flatnonzero(cycle_of[maps.files] != NONE)
    in_map = maps.holding(boxes)
    order = np.lexsort([maps.numbers[boxes], cycle_of[maps.files[boxes]], in_map])
    boxes, in_map = boxes[order], in_map[order]
    is_same_cycle = (np.diff(in_map) == 0) & (np.diff(cycle_of[maps.files[boxes]]) == 0)
    is_not_lower = maps.tops[boxes[1:]] < maps.bottoms[boxes[:-1]]
    out_of_order = in_map[1:][is_same_cycle & is_not_lower]
    return Layout(~flags(len(maps.sizes), out_of_order), flags(len(maps.sizes), in_map))


def _known_cycles(statements: Statements) -> list[list[int]]:
    size = len(statements.in_use)
    edges: Ints = np.concatenate([statements.stated, statements.maps.pull_ins()])
    # A file on a cycle both includes and is included. Dropping the others first saves time.
    for _ in range(3):
        files, headers = edges.T
        is_includer, is_included = flags(size, files), flags(size, headers)
        edges = edges[is_included[files] & is_includer[headers]]
    return cycles(size, union(edges))
