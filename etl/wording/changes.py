"""The words for changes in size, which `etl diff` and `etl check` share."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from etl.phrases import counted, share
from etl.query.compare.blame import Cause, Edit
from etl.query.measures import Measure
from etl.wording.includes import place
from etl.wording.tables import markdown_table


def change_text(before: int, after: int, *, with_percent: bool = False) -> str:
    """Gives "15 -> 18 (+3)", or with the percentage "15 -> 18 (+3, +20.00%)"."""
    percent = f", {share(after - before, before):+.2f}%" if with_percent and before else ""
    return f"{before:,} -> {after:,} ({after - before:+,}{percent})"


def cause_text(cause: Cause) -> str:
    """Gives "a.h:3 -> b.h", with the condition of the line if it has one."""
    text = f"{place(cause.file, cause.line)} -> {cause.header}"
    return f"{text} (if {cause.condition})" if cause.condition else text


def cause_cells(cause: Cause, measure: Measure, whole: int, sign: int = 1) -> list[str]:
    """Gives an include, what it adds to a build of size `whole`, and to how many sources."""
    weight = _weight_text(sign * cause.weight, measure, whole) if cause.weight else "size unknown"
    return [cause_text(cause), weight, counted(cause.source_count, "source")]


def edit_cells(edit: Edit, whole: int) -> list[str]:
    """Gives a file whose own length changed, what that adds to the build, and the two lengths."""
    lengths = f"{edit.before:,} to {edit.after:,} lines long"
    return [edit.file, _weight_text(edit.weight, "lines", whole), lengths]


def _weight_text(weight: int, measure: Measure, whole: int) -> str:
    text = "+-"[weight < 0] + counted(abs(weight), measure)
    return f"{text} ({share(weight, whole):+.2f}%)" if whole else text


def section(
    form: str, title: str, columns: Sequence[str], rows: Iterable[Sequence[str]], most: int
) -> Iterator[str]:
    """Gives a titled list, or nothing if it is empty.

    In Markdown it is a table of at most `most` rows, because a forge limits a comment's length.
    """
    rows = iter(rows)
    first = list(islice(rows, most))
    if not first:
        return
    if form == "markdown":
        yield from ("", f"**{title}**", "", *markdown_table(columns, first))
        if more := sum(1 for _ in rows):
            yield from ("", f"And {more:,} more.")
    else:
        yield from ("", f"{title}:")
        yield from [f"  {text.rstrip()}" for text in map("  ".join, chain(first, rows))]
