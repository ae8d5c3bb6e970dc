"""The lines that each header brings, where every source has a graph of its own.

A walk from each header of each source would take too long. Instead each visit gets a word with a
bit for each file that it reaches, made by OR from the words of its includes, lowest files first.
A word has room for 64 of a source's files, so that takes one pass for each 64.
"""

from typing import NamedTuple

import numpy as np

from etl.records.arrays import Floats, Ints
from etl.transform.graph.digraph import condense, sums_at
from etl.transform.graph.include_graph import IncludeGraph
from etl.transform.graph.walks import Steps, Visits

_BITS_OF_BYTES = (np.arange(256) >> np.arange(8)[:, None] & 1).astype(np.float64)


class Brought(NamedTuple):
    """Columns with an entry per file, summed over sources."""

    lines: Floats
    project_lines: Floats
    seconds: Floats


class _Layer(NamedTuple):
    """The steps that leave files of one height, grouped by the visit that they leave."""

    origins: Ints  # each once
    firsts: Ints  # where each origin's steps begin in `targets`
    targets: Ints
    is_in_cycles: bool


def heights_of(size: int, edges: Ints) -> Ints:
    """Gives each file a number above those of all that it includes, but alike within a cycle."""
    group_of, children = condense(size, edges)
    heights: list[int] = []
    for of_group in children:
        heights.append(max((heights[child] + 1 for child in of_group), default=0))
    return np.array(heights, np.int32)[group_of]


def brought(
    graph: IncludeGraph, heights: Ints, visits: Visits, steps: Steps, lines: Ints
) -> Brought:
    """Takes walks from sources, with each visit's lines. Gives what each header brings to them."""
    layers = _layers(steps, heights[visits.files])
    walks = np.cumsum(np.diff(visits.starts, prepend=visits.starts[0]) != 0)
    is_external = graph.is_external[visits.files]
    own = _reached_lines(walks, layers, lines * ~is_external)
    every = own + _reached_lines(walks, layers, lines * is_external)

    is_header = visits.depths != 0
    parse_counts = graph.parse_counts[visits.starts] * is_header
    seconds_per_line = graph.seconds_per_line[visits.starts] * is_header
    amounts = every * parse_counts, own * parse_counts, every * seconds_per_line
    return Brought._make(sums_at(visits.files, amount, graph.size) for amount in amounts)


def _layers(steps: Steps, heights: Ints) -> list[_Layer]:
    """Of one height, the steps to lower files come first, and then those within cycles."""
    ranks = 2 * heights[steps.origins] + (heights[steps.origins] == heights[steps.targets])
    # In its smallest type a rank is sorted by its digits, which is several times as fast.
    order = np.argsort(ranks.astype(np.min_scalar_type(ranks.max(initial=0))), kind="stable")
    layers = []
    for places in np.split(order, np.flatnonzero(np.diff(ranks[order], prepend=-1)))[1:]:
        origins = steps.origins[places]
        firsts = np.flatnonzero(np.diff(origins, prepend=-1))
        is_in_cycles = bool(ranks[places[0]] % 2)
        layers.append(_Layer(origins[firsts], firsts, steps.targets[places], is_in_cycles))
    return layers


def _reached_lines(walks: Ints, layers: list[_Layer], lines: Ints) -> Floats:
    """Gives for each visit the sum of `lines` over the visits that it reaches, itself included."""
    sized = np.flatnonzero(lines)
    places_in_walk = np.arange(len(sized)) - np.searchsorted(walks[sized], walks[sized])
    passes, bits = np.divmod(places_in_walk, 64)
    sums = np.zeros(len(lines))
    for number in range(passes.max(initial=-1) + 1):
        chosen, their_bits = sized[passes == number], bits[passes == number]
        words = np.zeros(len(lines), "<i8")
        words[chosen] = 1 << their_bits
        _spread(words, layers)
        lines_by_bit = np.zeros((walks[-1] + 1, 64))
        lines_by_bit[walks[chosen], their_bits] = lines[chosen]
        reaching = np.flatnonzero(words)
        sums[reaching] += _weigh(words[reaching], walks[reaching], lines_by_bit)
    return sums


def _spread(words: Ints, layers: list[_Layer]) -> None:
    for origins, firsts, targets, is_in_cycles in layers:
        while True:
            before = words[origins]
            words[origins] = after = before | np.bitwise_or.reduceat(words[targets], firsts)
            if not is_in_cycles or np.array_equal(before, after):
                break


def _weigh(words: Ints, walks: Ints, lines_by_bit: Floats) -> Floats:
    """Sums the lines of each word's bits, a byte at a time, by a table of all 256 for each walk."""
    sums = np.zeros(len(words))
    rows = walks * 256
    for place, values in enumerate(words.view(np.uint8).reshape(-1, 8).T):
        table = lines_by_bit[:, 8 * place : 8 * place + 8] @ _BITS_OF_BYTES
        sums += table.ravel()[rows + values]
    return sums
