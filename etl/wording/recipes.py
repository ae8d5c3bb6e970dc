"""The notes on a recipe's answer, which may come from several snapshots."""

from collections.abc import Iterable

from etl.query.caveats import Caveat
from etl.wording.notes import in_words


def recipe_notes(caveats: Iterable[Caveat]) -> list[str]:
    """Gives a sentence or two for each caveat."""
    return in_words(caveats)
