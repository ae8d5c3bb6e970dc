"""Direct includes that a map without edges forces.

Call a box's lowest-numbered includer its owner. Nodes are numbered depth-first and drawn above
all that was reached through them, so an owner lies above every node numbered after it, up to and
including the box. Areas are written owner by owner, so owners never decrease along the file, and
strictly increase where the number drops. A box with one candidate left has a forced include.
An unlinked box stays a candidate: with HIDE_UNDOC_RELATIONS=NO it has children.

All maps are solved side by side, one area position at a time, which numpy makes quick.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from etl.records.arrays import NONE, Flags, Ints
from etl.transform.doxygen.statements import MapColumns, Statements
from etl.transform.graph.digraph import among, flags, pack, union, unpack

# Rows of a picture that was scaled down further than this can blur into each other.
_LEAST_BOX_HEIGHT = 8
_BOXES_AT_ONCE = 1_500_000

# Given owners and boxes, as indexes into the box columns: which pairs are not ruled out.
_Allowed = Callable[[Ints, Ints], Flags]


class Deduced(NamedTuple):
    forced: Ints
    solved: Flags  # the files whose own include map fits the rules
    possible: Ints  # every include that a solved file could have
    has_blank_parent: Flags  # the files in whose include map an unlinked box has children


class _Owners(NamedTuple):
    lowest: Ints  # per box, as an index into the box columns
    highest: Ints
    fits: Flags  # per map


def deduce(statements: Statements, rows_follow_walk: Flags) -> Deduced:
    size = len(statements.in_use)
    maps = statements.maps.select(
        rows_follow_walk & _is_bare(statements.maps) & ~_is_settled(statements)
    )
    parts = np.cumsum(maps.sizes) // _BOXES_AT_ONCE
    first = [_solve(maps.select(parts == part), size) for part in range(parts.max(initial=0) + 1)]

    # An owner's own map must allow the box as a child too, which settles more of the roots.
    unsettled = np.concatenate([result.unsettled for result in first])
    children = np.sort(np.concatenate([result.root_children for result in first]))
    is_solved = flags(2 * size, np.concatenate([result.solved for result in first]))
    again = maps.select(unsettled)
    second = _solve(again, size, _allowed_by(again, children, is_solved))

    is_redone = flags(2 * size, second.solved)
    children = np.concatenate([children[~is_redone[unpack(children)[:, 0]]], second.root_children])
    possible = unpack(children)
    forced = union(second.forced, *(result.forced for result in first))

    # A cycle that no map reveals can bend the rules. Its false includes are denied by other maps.
    files, headers = forced.T
    is_denied = statements.has_list[files] | statements.is_external[files]
    for sides, ends in ((files, headers), (headers + size, files)):
        is_denied |= is_solved[sides] & ~among(pack(sides, ends), np.sort(children))
    return Deduced(
        forced=forced[~is_denied],
        solved=is_solved[:size],
        possible=possible[(possible[:, 0] < size) & (possible[:, 1] < size)],
        has_blank_parent=flags(size, np.concatenate([r.blank_parents for r in (*first, second)])),
    )


def _is_bare(maps: MapColumns) -> Flags:
    """Every box is there, numbered 1 to n from the root: the maps of Doxygen 1.8.15 to 1.9.6."""
    in_range = (maps.numbers >= 1) & (maps.numbers <= np.repeat(maps.sizes, maps.sizes))
    legible = maps.bottoms - maps.tops >= _LEAST_BOX_HEIGHT
    slots = np.repeat(maps.starts, maps.sizes) + maps.numbers - 1
    taken = flags(len(maps.numbers), slots[in_range & legible])
    return maps.has_root & ~maps.has_edges & np.equal(maps.tally(taken), maps.sizes)


def _is_settled(statements: Statements) -> Flags:
    maps = statements.maps
    is_open = (maps.files != NONE) & ~(statements.has_list | statements.is_external)[maps.files]
    return np.equal(maps.tally(is_open), 0)


class _Solution(NamedTuple):
    """A root goes by its side: its file, plus the number of files if the map is reverse."""

    forced: Ints
    solved: Ints  # sides
    root_children: Ints  # packed (side, file that could be a child); a blank counts as one past
    unsettled: Flags  # per map: its root could have more named children than are forced
    blank_parents: Ints


def _sides(files: Ints, is_reverse: Flags, size: int) -> Ints:
    return files + size * is_reverse


def _solve(maps: MapColumns, size: int, allowed: _Allowed | None = None) -> _Solution:
    lowest, highest, fits = _owners(maps, allowed)
    root_boxes = np.repeat(maps.starts, maps.sizes)
    valid = np.repeat(fits, maps.sizes) & (np.arange(len(lowest)) != root_boxes)
    is_forced = valid & (lowest == highest)
    owners, named = maps.files[lowest], maps.files != NONE
    sides = _sides(maps.roots, maps.is_reverse, size)
    could_be_child = valid & (lowest == root_boxes)
    children = np.where(named, maps.files, size)[could_be_child]
    return _Solution(
        forced=union(maps.oriented(owners, maps.files)[is_forced & named & (owners != NONE)]),
        solved=sides[fits],
        root_children=pack(np.repeat(sides, maps.sizes)[could_be_child], children),
        unsettled=maps.tally(could_be_child & named & ~is_forced) > 0,
        blank_parents=maps.roots[(maps.tally(is_forced & (owners == NONE)) > 0) & ~maps.is_reverse],
    )


def _allowed_by(maps: MapColumns, children: Ints, is_solved: Flags) -> _Allowed:
    size = len(is_solved) // 2
    sides = _sides(maps.files, np.repeat(maps.is_reverse, maps.sizes), size)
    is_bound = (maps.files != NONE) & is_solved[sides]

    def allowed(owners: Ints, boxes: Ints) -> Flags:
        files = maps.files[boxes]
        # A box that is blank here may have a name in the owner's own map.
        is_free: Flags = ~is_bound[owners] | (files == NONE)
        return is_free | among(pack(sides[owners], files), children)

    return allowed


def _nearest_above(maps: MapColumns) -> Ints:
    """Per box, the highest-numbered earlier box that lies above it. Following this from a box
    visits all its candidate owners. Boxes must be in number order."""
    boxes = np.arange(len(maps.files), dtype=np.int32)
    above = boxes - 1
    above[maps.starts] = NONE
    while len(boxes):
        boxes = boxes[above[boxes] != NONE]
        boxes = boxes[maps.bottoms[above[boxes]] > maps.tops[boxes]]
        above[boxes] = above[above[boxes]]
    return above


def _owners(maps: MapColumns, allowed: _Allowed | None) -> _Owners:
    starts = maps.starts
    nodes = (np.repeat(starts, maps.sizes) + maps.numbers - 1).astype(np.int32)  # by box
    boxes_of = np.empty_like(nodes)  # by node
    boxes_of[nodes] = np.arange(len(nodes))
    above = _nearest_above(maps._replace(tops=maps.tops[boxes_of], bottoms=maps.bottoms[boxes_of]))
    # Both have one entry past the end, for the last box to look ahead to.
    drops = np.pad(np.diff(nodes) < 0, 1)
    highest = np.pad(nodes, (0, 1))
    lowest = np.repeat(starts, maps.sizes).astype(np.int32)
    failed = (maps.numbers == 1) != flags(len(nodes), starts)

    def narrow(boxes: Ints, floor: Ints, ceiling: Ints, found: Ints, *, take_first: bool) -> None:
        """Climb through each box's candidates, from the highest down to `floor`."""
        climbers, owners = np.arange(len(boxes)), above[nodes[boxes]]
        missed = np.ones(len(boxes), np.bool_)
        while (inside := owners >= floor[climbers]).any():
            climbers, owners = climbers[inside], owners[inside]
            fits = (owners <= ceiling[climbers]) & (boxes_of[owners] < boxes[climbers])
            if allowed:
                fits &= allowed(boxes_of[owners], boxes[climbers])
            found[boxes[climbers[fits]]] = owners[fits]
            missed[climbers[fits]] = False
            if take_first:
                climbers, owners = climbers[~fits], owners[~fits]
            owners = above[owners]
        failed[boxes[missed]] = True

    by_size = np.argsort(-maps.sizes)
    firsts, sizes = starts[by_size], maps.sizes[by_size]
    positions = range(1, int(sizes.max(initial=0)))
    counts = np.searchsorted(-sizes, [-position for position in positions]).tolist()
    for position, count in zip(positions, counts, strict=True):
        boxes = firsts[:count] + position
        narrow(boxes, lowest[boxes - 1] + drops[boxes], nodes[boxes], lowest, take_first=False)
    for position, count in reversed(list(zip(positions, counts, strict=True))):
        boxes = firsts[:count] + position
        is_last = sizes[:count] == position + 1
        ceiling = np.where(is_last, nodes[boxes], highest[boxes + 1] - drops[boxes + 1])
        narrow(boxes, lowest[boxes], ceiling, highest, take_first=True)
    return _Owners(boxes_of[lowest], boxes_of[highest[:-1]], maps.tally(failed) == 0)
