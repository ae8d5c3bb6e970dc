"""Every include that could exist besides the known ones. Savings are counted as if they all did,
so that deleting a line saves at least what is promised."""

import numpy as np

from etl.records.arrays import NONE, Flags
from etl.transform.doxygen.maps.columns import MapColumns
from etl.transform.doxygen.maps.deduction import Deduced
from etl.transform.doxygen.maps.trust import Trust
from etl.transform.doxygen.statements import Statements
from etl.transform.facts import Unseen
from etl.transform.graph.digraph import as_edges, flags, union

# Each further map can only narrow a file's candidates, so stopping early is safe.
_MAPS_PER_FILE = 6


def unseen_includes(
    statements: Statements,
    deduced: Deduced,
    trust: Trust,
    is_reliable: Flags,
    blanks_hide_files: bool,
) -> Unseen:
    """Gives the includes that the maps leave room for, and the files that they do not limit."""
    maps = statements.maps
    needs_bound = ~trust.knows_includes
    unsolved = maps.select(~maps.is_reverse & (needs_bound & ~deduced.is_solved)[maps.roots])
    any_box = np.column_stack([unsolved.per_box(unsolved.roots), unsolved.files])
    candidates = _of_open_files(
        maps.select(~maps.is_reverse & trust.is_whole & is_reliable), trust.is_open
    )

    is_unbounded = trust.has_loss | (trust.is_open & ~flags(len(needs_bound), candidates))
    if blanks_hide_files or trust.has_loss.any():
        # A blank box may then be a project file, which could include anything.
        is_unbounded |= ~statements.has_list & (statements.blank_counts > 0)
    includes = union(
        deduced.candidates[needs_bound[deduced.candidates[:, 0]]],
        any_box[unsolved.files != NONE],
        as_edges((file, header) for file, headers in candidates.items() for header in headers),
    )
    return Unseen(
        includes=includes,
        may_include_anything=np.flatnonzero(is_unbounded & statements.in_use),
        may_include_externals=np.flatnonzero(~trust.knows_externals & statements.in_use),
    )


def _of_open_files(maps: MapColumns, is_open: Flags) -> dict[int, set[int]]:
    """What a file without a graph includes is in every whole graph that shows the file."""
    boxes = np.flatnonzero((maps.files != NONE) & is_open[maps.files])
    starts = maps.starts
    holders = maps.holding(boxes)
    order = np.lexsort([maps.sizes[holders], maps.files[boxes]])
    files = maps.files[boxes[order]]
    ranks = np.arange(len(files)) - np.searchsorted(files, files)  # 0 for a file's smallest map
    chosen = order[ranks < _MAPS_PER_FILE]

    candidates: dict[int, set[int]] = {}
    for box, holder in zip(boxes[chosen].tolist(), holders[chosen].tolist(), strict=True):
        span = slice(starts[holder], starts[holder] + maps.sizes[holder])
        file = int(maps.files[box])
        if candidates.get(file) != set():
            in_this_map = set(maps.files[span][_could_be_children(maps, box, span)].tolist())
            candidates[file] = (candidates.get(file, in_this_map) & in_this_map) - {NONE}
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
