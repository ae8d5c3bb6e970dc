"""Counts (file, header) pairs long before they could be listed, so that a refusal is quick."""

import numpy as np

from etl import limits
from etl.errors import EtlError
from etl.records.arrays import Ints
from etl.transform.graph.digraph import condense

# Counting this many headers in one pass keeps memory in step with the number of files.
_HEADERS_PER_PASS = 16_384


def count_pairs(size: int, edges: Ints) -> Ints:
    """Gives the number of headers that each file reaches. Refuses a total past the limit.

    Files that pull each other in reach the same headers, and are counted as one group. What a
    group reaches is an integer with a bit per file.
    """
    group_of, children = condense(size, edges)
    sizes = np.bincount(group_of, minlength=len(children))
    group_sizes = sizes.tolist()
    counts = np.full(len(children), -1)  # a file reaches itself, and that is no pair

    for first in range(0, len(children), _HEADERS_PER_PASS):
        reached: dict[int, int] = {}
        used_bits = 0
        for group in range(first, len(children)):
            bits = 0
            if group < first + _HEADERS_PER_PASS:
                bits = ((1 << group_sizes[group]) - 1) << used_bits
                used_bits += group_sizes[group]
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
