"""Every include that could exist besides the known ones. Savings are counted as if they all did,
so that deleting a line saves at least what is promised."""

from typing import NamedTuple

import numpy as np

from etl.records.arrays import NONE, Flags, Ints
from etl.transform.doxygen.maps.deduction import Deduced
from etl.transform.doxygen.maps.trust import Trust
from etl.transform.doxygen.statements import MapColumns, Statements
from etl.transform.graph.digraph import as_edges, flags, union

# Each further map can only narrow a file's candidates, so stopping early is safe.
_MAPS_PER_FILE = 6


class Unknown(NamedTuple):
    possible: Ints
    is_unbounded: Flags  # could include anything


def unknown_includes(
    statements: Statements,
    deduced: Deduced,
    trust: Trust,
    rows_follow_walk: Flags,
    blanks_hide_files: bool,
) -> Unknown:
    maps = statements.maps
    needs_bound = ~trust.knows_includes
    unsolved = maps.select(~maps.is_reverse & (needs_bound & ~deduced.solved)[maps.roots])
    any_box = np.column_stack([np.repeat(unsolved.roots, unsolved.sizes), unsolved.files])
    candidates = _of_open_files(
        maps.select(~maps.is_reverse & trust.is_whole & rows_follow_walk), trust.is_open
    )

    is_unbounded = trust.has_loss | (trust.is_open & ~flags(len(needs_bound), candidates))
    if blanks_hide_files or trust.has_loss.any():
        is_unbounded |= ~statements.has_list & (
            statements.blank_counts > 0
        )  # a blank may be a detour
    possible = union(
        deduced.possible[needs_bound[deduced.possible[:, 0]]],
        any_box[unsolved.files != NONE],
        as_edges((file, header) for file, headers in candidates.items() for header in headers),
    )
    return Unknown(possible, is_unbounded)


def _of_open_files(maps: MapColumns, is_open: Flags) -> dict[int, set[int]]:
    """What a file without a graph includes is in every uncut graph that shows the file."""
    boxes = np.flatnonzero((maps.files != NONE) & is_open[maps.files])
    starts = maps.starts
    owners = maps.holding(boxes)
    order = np.lexsort([maps.sizes[owners], maps.files[boxes]])
    files = maps.files[boxes[order]]
    chosen = order[np.arange(len(files)) - np.searchsorted(files, files) < _MAPS_PER_FILE]

    candidates: dict[int, set[int]] = {}
    for box, owner in zip(boxes[chosen].tolist(), owners[chosen].tolist(), strict=True):
        span = slice(starts[owner], starts[owner] + maps.sizes[owner])
        file = int(maps.files[box])
        if candidates.get(file) != set():
            in_this_map = set(maps.files[span][_could_be_children(maps, box, span)].tolist())
            candidates[file] = candidates.get(file, in_this_map) & in_this_map - {NONE}
    return candidates


def _could_be_children(maps: MapColumns, box: int, span: slice) -> Flags:
    """An edge never joins boxes of one row, and leads to a box that the depth-first walk had met
    before, or met before it next rose to this row."""
    numbers, number = maps.numbers[span], maps.numbers[box]
    is_below: Flags = maps.tops[span] >= maps.bottoms[box]
    is_above: Flags = maps.bottoms[span] <= maps.tops[box]
    if number != NONE:
        is_below &= numbers < numbers[~is_below & (numbers > number)].min(initial=numbers.max() + 1)
        is_above &= numbers < number
    return is_below | is_above
