"""The change that deletes an include."""

from collections.abc import Collection, Sequence

from etl.records.listing import Directive
from etl.trials.changes.change import Change
from etl.trials.changes.source_text import SourceText


def cut(source: SourceText, lines: Sequence[Directive], spellings: Collection[str]) -> Change:
    """Takes a file, its lines that include one header, and how the compiler spelled those."""
    return Change(
        edits=tuple((source.path, source.deletion(line)) for line in lines),
        includes=frozenset((source.path, spelling) for spelling in spellings),
    )
