"""The words for changes in size, which `etl diff` and `etl check` share."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from etl.phrases import counted, share
from etl.query.compare.blame import Cause, Edit
from etl.query.measures import Measure
from etl.wording.includes import place
from etl.wording.tables import markdown_table

# GitHub refuses a comment of more than 65,536 characters. The rest is for headings and notes.
_MOST_TABLE_BYTES = 50_000


class Section(NamedTuple):
    """A titled list. An empty one is not shown."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]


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
    weight = weight_text(sign * cause.weight, measure, whole) if cause.weight else "size unknown"
    return [cause_text(cause), weight, counted(cause.source_count, "source")]


def edit_cells(edit: Edit, whole: int) -> list[str]:
    """Gives a file whose own length changed, what that adds to the build, and the two lengths."""
    lengths = f"{edit.before:,} to {edit.after:,} lines long"
    return [edit.file, weight_text(edit.weight, "lines", whole), lengths]


def weight_text(weight: int, measure: Measure, whole: int) -> str:
    """Gives "+1,800 lines (+15.00%)"."""
    text = "+-"[weight < 0] + counted(abs(weight), measure)
    return f"{text} ({share(weight, whole):+.2f}%)" if whole else text


def laid_out(form: str, sections: Sequence[Section], most: int) -> Iterator[str]:
    """Gives their lines. In Markdown each has at most `most` rows, and all fit in a comment."""
    sections = [section for section in sections if section.rows]
    for title, columns, rows in sections:
        if form != "markdown":
            yield from ("", f"{title}:", *(f"  {'  '.join(row).rstrip()}" for row in rows))
            continue
        table = list(markdown_table(columns, rows[:most]))
        ends = accumulate(len(line.encode()) + 1 for line in table)
        table = table[: sum(end <= _MOST_TABLE_BYTES / len(sections) for end in ends)]
        yield from ("", f"**{title}**", "", *table)
        if more := len(rows) - len(table[2:]):
            yield from ("", f"And {more:,} more.")
