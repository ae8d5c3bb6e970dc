"""From facts to answers: deduce, close, judge."""

from typing import NamedTuple

import numpy as np

from etl.records.arrays import NONE, Flags, Ints
from etl.transform.doxygen.maps.deduction import deduce
from etl.transform.doxygen.maps.layout import check_layout
from etl.transform.doxygen.maps.trust import judge
from etl.transform.doxygen.maps.unseen import unknown_includes
from etl.transform.doxygen.statements import Statements as Facts
from etl.transform.graph.closure import close
from etl.transform.graph.digraph import among, cycles, pack, reaching, union, unpack
from etl.transform.graph.savings import CostModel


class Answers(NamedTuple):
    direct: Ints
    is_stated: Flags  # per direct include
    pairs: Ints  # packed (file, header), sorted
    depths: Ints
    cycles: list[list[int]]
    is_exact: Flags  # per file
    is_partial: Flags
    unnamed_counts: Ints
    cost_model: CostModel


def answer(facts: Facts) -> Answers:
    follows_walk, has_cycle = check_layout(facts)
    deduced = deduce(facts, follows_walk)
    has_blank = facts.maps.tally(facts.maps.files == NONE) > 0
    # With HIDE_UNDOC_RELATIONS=NO blanks can be project files, and so unseen members of a cycle.
    blanks_hide_files = bool(
        deduced.has_blank_parent.any() or (has_blank & facts.maps.is_reverse).any()
    )
    if blanks_hide_files and (has_blank & has_cycle).any():
        follows_walk &= ~(has_blank & has_cycle)
        deduced = deduce(facts, follows_walk)._replace(has_blank_parent=deduced.has_blank_parent)

    direct = union(facts.stated, deduced.forced)
    pairs, depths, gaps = close(direct, facts)
    edges = union(direct, gaps)
    trust = judge(facts, edges, pairs, deduced.has_blank_parent)

    unknown = unknown_includes(facts, deduced, trust, follows_walk, blanks_hide_files)
    possible = union(edges, unknown.possible)
    cost_model = CostModel(
        direct=direct,
        possible=possible,
        pairs=pairs,
        is_external=facts.is_external,
        sources=np.flatnonzero(facts.is_source & ~reaching(unknown.is_unbounded, possible)),
        counts_externals=~reaching(~trust.knows_externals, possible),
    )
    return Answers(
        direct=direct,
        is_stated=among(pack(*direct.T), pack(*facts.stated.T)),
        pairs=pairs,
        depths=depths,
        cycles=cycles(len(facts.in_use), edges),
        is_exact=trust.is_exact,
        is_partial=trust.is_partial,
        unnamed_counts=_unnamed_counts(facts, pairs),
        cost_model=cost_model,
    )


def _unnamed_counts(facts: Facts, pairs: Ints) -> Ints:
    """A list can name a file's externals without telling which blank box is which."""
    maps, size = facts.maps, len(facts.in_use)
    files, headers = unpack(pairs).T
    unplaced = np.bincount(files[facts.is_external[headers]], minlength=size)
    placed = maps.tally((maps.files != NONE) & facts.is_external[maps.files])
    unplaced[maps.roots[~maps.is_reverse]] -= placed[~maps.is_reverse]
    return np.where(facts.is_sealed, 0, (facts.blank_counts - unplaced).clip(0))
