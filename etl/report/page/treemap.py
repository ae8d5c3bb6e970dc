"""Divides a rectangle into parts whose areas follow their weights."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple


class Box(NamedTuple):
    """A rectangle, in percent of the one that it lies in."""

    left: float = 0
    top: float = 0
    width: float = 100
    height: float = 100


_WHOLE = Box()
_BEST_ASPECT = 2.5  # a wide box has room for a name


def divide(weights: Sequence[int], aspect: float, box: Box = _WHOLE) -> list[Box]:
    """Gives a box for each weight. `aspect` is the whole rectangle's width over its height.

    The weights are positive. They are halved again and again, in the direction that keeps the
    boxes closest to the best shape.
    """
    if len(weights) <= 1:
        return [box] * len(weights)
    total = sum(weights)
    sums = list(accumulate(weights[:-1]))
    first_half = min(sums, key=lambda part: abs(2 * part - total))
    share, count = first_half / total, sums.index(first_half) + 1
    if box.width * aspect >= box.height * _BEST_ASPECT:
        first = box._replace(width=box.width * share)
        second = box._replace(left=box.left + first.width, width=box.width - first.width)
    else:
        first = box._replace(height=box.height * share)
        second = box._replace(top=box.top + first.height, height=box.height - first.height)
    return divide(weights[:count], aspect, first) + divide(weights[count:], aspect, second)
