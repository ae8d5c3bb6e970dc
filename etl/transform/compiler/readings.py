"""A build's readings as arrays, with numbers for paths, and sums over lists of them."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from etl.records.arrays import Ints
from etl.records.compiler import Reading
from etl.transform.graph.digraph import pack, unpack


class Sizes(NamedTuple):
    """Columns with an entry per list of readings and file in it, sorted by both."""

    lists: Ints  # the place of the list
    files: Ints
    lines: Ints  # a file without a guard costs its lines each time it is read


class Readings:
    """Columns with an entry per reading of `Build.readings`."""

    def __init__(self, readings: Sequence[Reading], numbers: Mapping[str, int]) -> None:
        self.files: Ints = np.array([numbers[reading.file] for reading in readings], np.int32)
        self.lines: Ints = np.array([reading.line_count for reading in readings], np.int64)
        self.headers = [
            {numbers[include.header] for include in reading.includes if include.header}
            for reading in readings
        ]

    def sizes(self, lists: Sequence[Sequence[int]]) -> Sizes:
        """Takes lists of readings, and gives the lines of each file in each."""
        places, readings = flattened(lists)
        pairs, lines = reduce_by(np.add, pack(places, self.files[readings]), self.lines[readings])
        ends = unpack(pairs)
        return Sizes(ends[:, 0], ends[:, 1], lines)


def flattened(lists: Sequence[Sequence[int]]) -> tuple[Ints, Ints]:
    """Gives for each value of these lists the place of its list, and the value."""
    places = np.repeat(np.arange(len(lists)), list(map(len, lists)))
    return places, np.fromiter(chain.from_iterable(lists), np.int32, len(places))


def reduce_by(function: np.ufunc, keys: Ints, values: Ints) -> tuple[Ints, Ints]:
    """Gives the distinct keys in order, and for each its values' sum, maximum or the like."""
    order = np.argsort(keys)
    keys = keys[order]
    firsts = np.flatnonzero(np.diff(keys, prepend=-1))
    return keys[firsts], function.reduceat(values[order], firsts)
