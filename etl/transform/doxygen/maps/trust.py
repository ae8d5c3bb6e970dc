"""Which maps may be truncated, and whose lists may therefore be short."""

from typing import NamedTuple

import numpy as np

from etl.records.arrays import NONE, Flags, Ints
from etl.transform.doxygen.maps.columns import MapColumns
from etl.transform.doxygen.statements import Statements
from etl.transform.graph.digraph import flags, unpack
from etl.transform.graph.walks import nearest_targets, reaching


class Trust(NamedTuple):
    """How much of each map, and of each file's includes, the site shows."""

    is_whole: Flags  # per map: it is not truncated

    # An entry per file.
    knows_includes: Flags  # all its includes of project files are stated, or in its listing
    knows_externals: Flags  # all its includes of externals are stated
    is_open: Flags  # it has no listing, list or graph that would limit what it includes
    has_loss: Flags  # there is a sign that something it includes went unseen
    is_partial: Flags  # it has a loss or reaches one, or is in `short_through`

    # The files whose list may be short, each with the open or truncated file that is to blame.
    short_through: dict[int, int]


def judge(statements: Statements, edges: Ints, pairs: Ints, has_blank_parent: Flags) -> Trust:
    """Takes the known edges and their packed closure, and tells how far each file is known."""
    maps, size = statements.maps, len(statements.in_use)
    is_whole = _whole_maps(statements, pairs)
    is_listed = statements.has_list | statements.has_listing | statements.is_external
    whole_boxes = _boxes_with_all_edges(maps, is_whole)
    labelled_boxes = whole_boxes & maps.boxes_of(maps.marks_truncation)
    knows_includes = is_listed | flags(size, maps.files[whole_boxes])

    def own_map(chosen: Flags | bool = True) -> Flags:
        """The files whose include map is among the chosen."""
        return flags(size, maps.roots[~maps.is_reverse & chosen])

    # A file without a graph may have no includes, or too many to draw.
    is_open = ~knows_includes & ~own_map()
    # A truncated graph is made whole by its members' own graphs, but an unlinked box has none.
    has_unlinked = maps.tally((maps.files == NONE) | statements.is_external[maps.files]) > 0
    may_be_short = is_open | (own_map(~is_whole & has_unlinked) & ~is_listed)
    # That doubt spreads to includers, until one has a whole graph. A loss spreads to all.
    has_loss = flags(size, statements.losses) | has_blank_parent
    uncovered_edges = edges[~own_map(is_whole)[edges[:, 0]]]
    short_through = nearest_targets(np.flatnonzero(may_be_short).tolist(), uncovered_edges)
    return Trust(
        is_whole=is_whole,
        knows_includes=knows_includes,
        knows_externals=is_listed | flags(size, maps.files[labelled_boxes]),
        is_open=is_open,
        has_loss=has_loss,
        is_partial=flags(size, short_through) | reaching(has_loss, edges),
        short_through=short_through,
    )


def _boxes_with_all_edges(maps: MapColumns, is_whole: Flags) -> Flags:
    """An include graph with edges has all of its root's, and of each box that hides no children."""
    boxes = maps.boxes_of(is_whole | maps.marks_truncation) & ~maps.hides_children
    boxes[maps.starts[maps.has_root]] = True
    boxes &= maps.boxes_of(~maps.is_reverse & maps.has_edges) & (maps.files != NONE)
    return boxes


def _whole_maps(statements: Statements, pairs: Ints) -> Flags:
    """A map does not say that it is truncated, but all that hit the node limit are the largest."""
    maps, size = statements.maps, len(statements.in_use)
    files, headers = unpack(pairs).T
    in_project = ~statements.is_external[headers]
    known = np.where(
        maps.is_reverse,
        np.bincount(headers, minlength=size)[maps.roots],
        np.bincount(files[in_project], minlength=size)[maps.roots],
    )
    shown = maps.tally((maps.files != NONE) & ~statements.is_external[maps.files]) - maps.has_root
    skips_numbers = maps.tally(maps.numbers > maps.per_box(maps.sizes)) > 0
    is_truncated: Flags = (maps.tally(maps.hides_children) > 0) | skips_numbers | (known > shown)

    is_smaller: Flags = maps.has_root & (maps.sizes < maps.sizes.max(initial=0))
    if (is_truncated & is_smaller).any():  # a depth limit, under which any graph may be truncated
        return ~is_truncated & maps.marks_truncation
    return ~is_truncated & (maps.marks_truncation | is_smaller)
