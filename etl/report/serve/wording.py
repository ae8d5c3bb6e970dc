"""The commands' own ways of putting an answer into text, which the site borrows."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from etl.query.caveats import Caveat


class Wording(NamedTuple):
    """The command that starts the site hands these in, as only `cli/` makes such text."""

    notes: Callable[[Iterable[Caveat]], list[str]]
    csv: Callable[[Sequence[str], Iterable[Sequence[object]]], Iterable[str]]
