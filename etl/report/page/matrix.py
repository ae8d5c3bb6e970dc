"""The directory matrix, reduced to what fits on a page."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from etl.query.rankings import DirectoryPair

_MOST_DIRECTORIES = 20
_SHADES = 4


class Cell(NamedTuple):
    """The includes from one directory into another."""

    includes: int
    shade: int  # 0 for no include
    is_mutual: bool  # the two directories include each other


class Matrix(NamedTuple):
    """The directories that are shown, and how many there are in all."""

    rows: dict[str, list[Cell]]  # the columns are the same directories, in the same order
    directory_count: int


def directory_matrix(dependencies: Iterable[DirectoryPair]) -> Matrix:
    """Takes the rows of `etl directories`, and keeps those with the most includes in and out."""
    counts = Counter({(start, end): count for start, end, count in dependencies})
    crossings: Counter[str] = Counter()
    for (start, end), count in counts.items():
        for directory in (start, end):
            crossings[directory] += count if start != end else 0
    shown = sorted(directory for directory, _ in crossings.most_common(_MOST_DIRECTORIES))
    largest = max((counts[start, end] for start in shown for end in shown), default=0)

    def cell(start: str, end: str) -> Cell:
        count = counts[start, end]
        if not count:
            return Cell(0, 0, False)
        shade = math.ceil(_SHADES * math.log1p(count) / math.log1p(largest))
        return Cell(count, shade, start != end and counts[end, start] > 0)

    return Matrix({start: [cell(start, end) for end in shown] for start in shown}, len(crossings))
