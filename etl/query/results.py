"""What a question gives: its rows, and how far they can be trusted."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from etl.query.caveats import Caveat
from etl.query.snapshot import Completeness

Row = TypeVar("Row", covariant=True)


class Result(NamedTuple, Generic[Row]):
    """The rows of an answer, with the completeness of the least sure file that it rests on."""

    rows: Sequence[Row]
    completeness: Completeness
    caveats: list[Caveat]
