"""Dominators for a whole batch of walks at once.

`savings.py` says what a dominator is, and `walks.py` what a visit is. All arrays here have an
entry per visit, or hold the places of visits.
"""

import numpy as np

from etl.records.arrays import Ints
from etl.transform.graph.digraph import flags
from etl.transform.graph.walks import Steps


def nearest_dominators(steps: Steps, depths: Ints) -> Ints:
    """Gives each visit's nearest dominator. The start of a walk has itself.

    Every dominator lies on any one chain to a header, so the tree of shortest chains is a first
    guess. An edge from elsewhere in the tree is a way round, and lifts its target to the place
    where the two branches meet. When no edge lifts anything, the tree is right.
    """
    origins, targets = steps
    parents = steps.shortest_parents(depths)

    # A short cut that settles most headers: those reached through two of the start's own includes.
    branches = _branches(parents, depths)
    is_shared = flags(len(depths), targets[branches[origins] != branches[targets]])
    parents[is_shared] = parents[branches[is_shared]]

    while len(open_steps := np.flatnonzero((depths[parents] > 0)[targets])):
        origins, targets = origins[open_steps], targets[open_steps]
        meetings = _common_ancestors(origins, parents[targets], parents, depths)
        lifting = np.flatnonzero(meetings != parents[targets])
        if len(lifting) == 0:
            break
        # Of several lifts of one target, the highest is written last.
        lifting = lifting[np.argsort(-depths[meetings[lifting]])]
        parents[targets[lifting]] = meetings[lifting]
    return parents


def _branches(parents: Ints, depths: Ints) -> Ints:
    """Gives each visit's ancestor at depth 1. The start of a walk has itself."""
    branches = np.where(depths > 1, parents, np.arange(len(depths)))
    for _ in range(int(depths.max()).bit_length()):  # each turn doubles the distance climbed
        branches = branches[branches]
    return branches


def _common_ancestors(ones: Ints, others: Ints, parents: Ints, depths: Ints) -> Ints:
    """Gives the lowest visit in the tree that each pair lies at or below."""
    meetings = ones.copy()
    climbing = np.arange(len(ones))
    while len(apart := np.flatnonzero(ones != others)):
        climbing, ones, others = climbing[apart], ones[apart], others[apart]
        is_deeper = depths[ones] >= depths[others]
        ones, others = parents[np.where(is_deeper, ones, others)], np.where(is_deeper, others, ones)
        meetings[climbing] = ones
    return meetings


def add_dominated(weights: list[Ints], dominators: Ints, depths: Ints) -> None:
    """Adds to each header's weights those of all that it dominates, which lie deeper than it."""
    below_headers = np.flatnonzero(depths[dominators] > 0)
    deepest_first = below_headers[np.argsort(-depths[below_headers])]
    for layer in np.split(deepest_first, np.flatnonzero(np.diff(depths[deepest_first])) + 1):
        for weight in weights:
            np.add.at(weight, dominators[layer], weight[layer])


def with_one_way_in(steps: Steps, dominators: Ints, depths: Ints) -> Ints:
    """Gives the visits of the headers that just one edge leads in to.

    In a cycle an edge can come from a file that is itself reached only through the header. That is
    no way in. Climbing the dominators of such a file leads to the header.
    """
    origins, targets = steps
    ways_in = np.bincount(targets, minlength=len(depths))
    ways_in -= np.bincount(targets[origins == targets], minlength=len(depths))
    dominates_others = flags(len(depths), dominators) & (depths > 0)
    suspects = np.flatnonzero((dominates_others & (ways_in > 1))[targets])
    climbers, headers = origins[suspects], targets[suspects]
    while len(deeper := np.flatnonzero(depths[climbers] > depths[headers])):
        climbers, headers = dominators[climbers[deeper]], headers[deeper]
        np.subtract.at(ways_in, headers[climbers == headers], 1)
    return np.flatnonzero((ways_in == 1) & (depths > 0))
