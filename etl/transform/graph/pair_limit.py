"""Counts (file, header) pairs long before they could be listed, so that a refusal is quick."""

import numpy as np
import rustworkx as rx

from etl import limits
from etl.errors import EtlError
from etl.records.arrays import Ints
from etl.transform.graph.digraph import as_tuples, digraph, group_numbers, union

# Counting this many headers in one pass keeps memory in step with the number of files.
_HEADERS_PER_PASS = 16_384


def count_pairs(size: int, edges: Ints) -> Ints:
    """Gives the number of headers that each file reaches. Refuses a total past the limit.

    Files that pull each other in reach the same headers, and are counted as one group. What a
    group reaches is an integer with a bit per file.
    """
    groups = rx.strongly_connected_components(digraph(size, edges))  # included ones come first
    group_of = group_numbers(size, groups) - 1
    children: list[list[int]] = [[] for _ in groups]
    for group, child in as_tuples(union(group_of[edges])):
        children[group].append(child)
    sizes = np.bincount(group_of, minlength=len(groups))
    counts = np.full(len(groups), -1)  # a file reaches itself, and that is no pair

    for first in range(0, len(groups), _HEADERS_PER_PASS):
        reached: dict[int, int] = {}
        used_bits = 0
        for group in range(first, len(groups)):
            bits = 0
            if group < first + _HEADERS_PER_PASS:
                bits = ((1 << len(groups[group])) - 1) << used_bits
                used_bits += len(groups[group])
            for child in children[group]:
                bits |= reached.get(child, 0)
            if bits:
                reached[group] = bits
        counts[list(reached)] += [bits.bit_count() for bits in reached.values()]
        if counts.clip(0) @ sizes > limits.TRANSITIVE_PAIRS:
            raise EtlError(
                f"This input has more than {limits.TRANSITIVE_PAIRS:,} (file, header) pairs, "
                "possible ones included, which is the limit. Load its parts one by one."
            )
    return counts[group_of]
