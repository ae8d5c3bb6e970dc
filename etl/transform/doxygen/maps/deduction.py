"""The direct includes that a map without edges leaves no choice about.

`parents.py` narrows down which box each box hangs from. One candidate left is an include. A blank
box stays a candidate, because with HIDE_UNDOC_RELATIONS=NO it can have children.
"""

from typing import NamedTuple

import numpy as np

from etl.records.arrays import NONE, Flags, Ints
from etl.transform.doxygen.maps.columns import MapColumns
from etl.transform.doxygen.maps.parents import Allowed, Boxes, find_parents
from etl.transform.doxygen.statements import Statements
from etl.transform.graph.digraph import among, flags, pack, union

# Rows of a picture that was scaled down further than this can blur into each other.
_LEAST_BOX_HEIGHT = 8
_BOXES_AT_ONCE = 1_500_000


class Deduced(NamedTuple):
    """What the layout of the maps proves, and what it leaves open."""

    includes: Ints
    is_solved: Flags  # per file: its own include map fits the rules
    candidates: Ints  # every include that a solved file could have
    has_blank_parent: Flags  # per file: in its own include map, a blank box has children


class _Solution(NamedTuple):
    """What maps of one direction give. An arrow is a (parent, child) pair of files."""

    arrows: Ints
    solved: Ints  # the roots of the maps that fit the rules
    root_arrows: Ints  # sorted; every arrow to a named box that a solved root could have
    with_blank_parent: Ints  # roots
    is_unsettled: Flags  # per map: its root could have more named children than it surely has

    def allows(self, arrows: Ints) -> Flags:
        """Flags the arrows that the parent's own map, if it is solved, does not rule out."""
        is_free = ~np.isin(arrows[:, 0], self.solved)
        return is_free | among(pack(*arrows.T), pack(*self.root_arrows.T))


def deduce(statements: Statements, is_reliable: Flags) -> Deduced:
    """Gives what the reliable maps prove of the files that have no list."""
    size, maps = len(statements.in_use), statements.maps
    is_known = statements.has_list | statements.is_external
    shows_unknown_file = maps.tally((maps.files != NONE) & ~is_known[maps.files]) > 0
    is_wanted = is_reliable & _is_bare(maps) & shows_unknown_file
    forward = _solve_together(maps.select(is_wanted & ~maps.is_reverse), size)
    reverse = _solve_together(maps.select(is_wanted & maps.is_reverse), size)

    # A cycle that no map reveals can bend the rules. Other maps then deny the false includes.
    includes = union(forward.arrows, reverse.arrows[:, ::-1])
    is_allowed = forward.allows(includes) & reverse.allows(includes[:, ::-1])
    return Deduced(
        includes=includes[is_allowed & ~is_known[includes[:, 0]]],
        is_solved=flags(size, forward.solved),
        candidates=forward.root_arrows,
        has_blank_parent=flags(size, forward.with_blank_parent),
    )


def _is_bare(maps: MapColumns) -> Flags:
    """Every box is there, numbered 1 to n from the root: the maps of Doxygen 1.8.15 to 1.9.6."""
    in_range = (maps.numbers >= 1) & (maps.numbers <= maps.per_box(maps.sizes))
    is_legible = maps.bottoms - maps.tops >= _LEAST_BOX_HEIGHT
    nodes = maps.per_box(maps.starts) + maps.numbers - 1
    is_taken = flags(len(maps.numbers), nodes[in_range & is_legible])
    return maps.has_root & ~maps.has_edges & np.equal(maps.tally(is_taken), maps.sizes)


def _solve_together(maps: MapColumns, size: int) -> _Solution:
    """Solves each map alone. Then it solves the unsettled ones again, now that a parent's own map
    must allow the child too."""
    parts = np.cumsum(maps.sizes) // _BOXES_AT_ONCE
    solutions = [_solve(maps.select(parts == part)) for part in range(parts.max(initial=0) + 1)]
    alone = _Solution._make(map(np.concatenate, zip(*solutions, strict=True)))
    alone = alone._replace(root_arrows=union(alone.root_arrows))

    unsettled = maps.select(alone.is_unsettled)
    again = _solve(unsettled, _allowed_by(alone, unsettled, size))
    kept = alone.root_arrows[~flags(size, again.solved)[alone.root_arrows[:, 0]]]
    return alone._replace(
        arrows=union(alone.arrows, again.arrows),
        root_arrows=union(kept, again.root_arrows),
        with_blank_parent=np.concatenate([alone.with_blank_parent, again.with_blank_parent]),
    )


def _solve(maps: MapColumns, allowed: Allowed | None = None) -> _Solution:
    lowest, highest, fits = find_parents(maps, allowed)
    root_boxes = maps.per_box(maps.starts)
    is_child = maps.boxes_of(fits) & (np.arange(len(lowest)) != root_boxes)
    is_sure = is_child & (lowest == highest)
    is_named, parents = maps.files != NONE, maps.files[lowest]
    may_hang_from_root = is_child & is_named & (lowest == root_boxes)

    def arrows(starts: Ints, is_chosen: Flags) -> Ints:
        return union(np.column_stack([starts[is_chosen], maps.files[is_chosen]]))

    return _Solution(
        arrows=arrows(parents, is_sure & is_named & (parents != NONE)),
        solved=maps.roots[fits],
        root_arrows=arrows(maps.per_box(maps.roots), may_hang_from_root),
        with_blank_parent=maps.roots[maps.tally(is_sure & (parents == NONE)) > 0],
        is_unsettled=maps.tally(may_hang_from_root & ~is_sure) > 0,
    )


def _allowed_by(solution: _Solution, maps: MapColumns, size: int) -> Allowed:
    is_solved = (maps.files != NONE) & flags(size, solution.solved)[maps.files]  # per box
    root_arrows = pack(*solution.root_arrows.T)

    def allowed(parents: Boxes, children: Boxes) -> Flags:
        # A box that is blank here may have a name in the parent's own map.
        is_free: Flags = ~is_solved[parents] | (maps.files[children] == NONE)
        return is_free | among(pack(maps.files[parents], maps.files[children]), root_arrows)

    return allowed
