"""What a question gives: its rows, and how far they can be trusted."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar, get_args

from etl.query.caveats import Caveat, Completeness

Row = TypeVar("Row", covariant=True)


class Result(NamedTuple, Generic[Row]):
    """The rows of an answer, with the completeness of the least sure file that it rests on."""

    rows: Sequence[Row]
    completeness: Completeness
    caveats: list[Caveat]


def least_sure(*values: Completeness) -> Completeness:
    """Gives the value that promises least."""
    return max(values, key=get_args(Completeness).index)
