"""What a site's maps add to its stated includes, and what they leave open."""

from typing import NamedTuple

import numpy as np

from etl.records.arrays import NONE, Flags, Ints
from etl.transform.doxygen.maps.deduction import Deduced, deduce
from etl.transform.doxygen.maps.layout import check_layout
from etl.transform.doxygen.maps.trust import Trust, judge
from etl.transform.doxygen.maps.unseen import unseen_includes
from etl.transform.doxygen.statements import Statements
from etl.transform.facts import NO_EDGES, NO_FILES, Unseen
from etl.transform.graph.closure import all_pairs
from etl.transform.graph.digraph import among, pack, union, unpack


class MapEvidence(NamedTuple):
    """What the maps add to the stated includes. The first three fields are as in `Facts`."""

    deduced: Ints
    reaches: Ints
    unseen: Unseen
    trust: Trust


class _Deduction(NamedTuple):
    deduced: Deduced
    is_reliable: Flags  # per map: its rows follow Doxygen's walk
    blanks_hide_files: bool


def weigh_maps(statements: Statements) -> MapEvidence:
    """Gives the includes and pull-ins that only maps show, and how far each file is known."""
    size, has_maps = len(statements.in_use), len(statements.maps.roots) > 0
    deduced, is_reliable, blanks_hide_files = _deduce_safely(statements)
    direct = union(statements.stated, deduced.includes)

    # The pairs are only held against the maps, so a site without maps need not list them.
    pairs = all_pairs(size, direct) if has_maps else pack(NO_FILES, NO_FILES)
    shown = statements.maps.pull_ins()
    shown = shown[~statements.is_sealed[shown[:, 0]]]
    reaches = union(shown[~among(pack(*shown.T), pairs)])
    edges = union(direct, reaches)
    if len(reaches):
        pairs = all_pairs(size, edges)

    trust = judge(statements, edges, pairs, deduced.has_blank_parent)
    return MapEvidence(
        deduced=deduced.includes,
        reaches=reaches,
        unseen=unseen_includes(statements, deduced, trust, is_reliable, blanks_hide_files),
        trust=trust,
    )


def _deduce_safely(statements: Statements) -> _Deduction:
    """With HIDE_UNDOC_RELATIONS=NO a blank box can be a project file, and so an unseen member of
    a cycle. Once a site shows such boxes, its maps with a blank and a cycle are set aside."""
    maps = statements.maps
    is_reliable, has_cycle = check_layout(statements)
    deduced = deduce(statements, is_reliable)
    has_blank = maps.tally(maps.files == NONE) > 0
    blanks_hide_files = bool(deduced.has_blank_parent.any() or (has_blank & maps.is_reverse).any())
    if blanks_hide_files and (has_blank & has_cycle).any():
        is_reliable &= ~(has_blank & has_cycle)
        deduced = deduce(statements, is_reliable)._replace(
            has_blank_parent=deduced.has_blank_parent
        )
    return _Deduction(deduced, is_reliable, blanks_hide_files)


def count_unnamed(statements: Statements, edges: Ints, is_whole: Flags) -> Ints:
    """Gives (file, count) rows: the blank boxes of its map, less the externals that the edges name.

    A file whose includes are all known has none.
    """
    maps, is_external = statements.maps, statements.is_external
    is_named = is_whole | statements.is_sealed
    if not statements.blank_counts[~is_named].any():
        return NO_EDGES
    to_externals = is_external[edges[:, 1]].any()
    files, headers = (unpack(all_pairs(len(is_named), edges)) if to_externals else NO_EDGES).T
    without_box = np.bincount(files[is_external[headers]], minlength=len(is_external))
    with_box = maps.tally((maps.files != NONE) & is_external[maps.files])
    without_box[maps.roots[~maps.is_reverse]] -= with_box[~maps.is_reverse]
    counts = np.where(is_named, 0, (statements.blank_counts - without_box).clip(0))
    return np.column_stack([np.flatnonzero(counts), counts[counts > 0]])
