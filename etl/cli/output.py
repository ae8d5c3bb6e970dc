"""What a command has to say, and printing it in the form that the user chose."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import click

from etl.query.results import Result
from etl.safe_text import printable, shareable
from etl.wording.notes import in_words
from etl.wording.tables import (
    Rows,
    csv_chunks,
    json_chunks,
    markdown_table,
    markdown_text,
    table_lines,
)

INTERRUPTED_STATUS = 130
FORMATS = ("table", "csv", "json", "markdown")


class Output(NamedTuple):
    """A command's answer, ready to print. It holds nothing of the database."""

    columns: Sequence[str] = ()
    rows: Rows = ()
    notes: Sequence[str] = ()  # plain sentences
    lines: Sequence[str] | None = None  # if given, printed in place of the rows
    status: int = 0  # the exit status


def is_for_people(form: str) -> bool:
    """Whether a form is read by people, so that its layout is free and notes are part of it."""
    return form in ("table", "markdown")


def output_of(result: Result[object], columns: Sequence[str]) -> Output:
    """Gives the named fields of a result's rows. `completeness` is that of the whole result."""
    rows = [
        [result.completeness if name == "completeness" else cell(row, name) for name in columns]
        for row in result.rows
    ]
    return Output(columns, rows, in_words(result.caveats))


def cell(row: object, column: str) -> object:
    """Gives a field of a row. No measured figure is worth more than three decimals."""
    value = getattr(row, column)
    if column.startswith("is_") and value is not None:
        return bool(value)  # SQLite has only 0 and 1
    return round(value, 3) if isinstance(value, float) else value


def known_columns(rows: Sequence[object], columns: Sequence[str]) -> list[str]:
    """Gives those of the fields that some row has a value for. People are spared the others."""
    return [name for name in columns if any(getattr(row, name) is not None for row in rows)]


def table_in(form: str, columns: Sequence[str], rows: Rows) -> Iterator[str]:
    """Gives the lines of a table for people: in Markdown, or else as plain text."""
    return markdown_table(columns, rows) if form == "markdown" else table_lines(columns, rows)


def preformatted(form: str, lines: Sequence[str], language: str = "text") -> Sequence[str]:
    """Gives lines whose layout matters. In Markdown they go in a fence that none can close."""
    if form != "markdown" or not lines:
        return lines
    longest = max(map(len, re.findall("`+", "\n".join(lines))), default=0)
    fence = "`" * max(3, longest + 1)
    return [f"{fence}{language}", *map(shareable, lines), fence]


def text_of(output: Output, form: str) -> Iterator[str]:
    """Gives, in pieces, what goes to standard output."""
    lines: Iterable[str]
    if output.lines is not None:
        lines = map(printable, output.lines)
    elif is_for_people(form):
        lines = table_in(form, output.columns, output.rows)
    else:
        yield from (csv_chunks if form == "csv" else json_chunks)(output.columns, output.rows)
        return
    yield from (f"{line}\n" for line in lines)

    if is_for_people(form) and output.notes:
        if output.lines is None or output.lines:
            yield "\n"
        for note in output.notes:
            yield f"- {_markdown_note(note)}\n" if form == "markdown" else f"{printable(note)}\n"


def show(output: Output, form: str) -> None:
    """Prints an answer. Beside a form that programs read, its notes go to standard error."""
    sys.stdout.writelines(text_of(output, form))
    sys.stdout.flush()
    if not is_for_people(form):
        for note in output.notes:
            click.echo(printable(note), err=True)


def _markdown_note(note: str) -> str:
    """A note mixes our words with file names, so each word is made safe on its own."""
    words = re.findall(r"`etl [a-z -]+`(?!\S)|\S+", shareable(note))
    return " ".join(
        word if word.startswith("`etl ") else markdown_text(word, may_start_line=at == 0)
        for at, word in enumerate(words)
    )
