"""Rows as a table, Markdown, CSV or JSON. Users' text stays text in each.

Rows are turned into text as they come, so that an answer need not fit in memory.
"""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from itertools import chain, islice
from typing import TypeAlias

from etl.safe_text import printable, shareable, spreadsheet_text

Rows: TypeAlias = Iterable[Sequence[object]]

NO_ROWS = "(no rows)"
_ROWS_MEASURED = 50_000  # for the widths of a table's columns
_ROWS_PER_CHUNK = 2_000
# What Markdown, HTML or a forge's mentions, emoji and links could act on. An underscore inside a
# word, and a dot that does not follow "www", are harmless.
_MARKDOWN_ACTIVE = re.compile(
    r"[\\`*\[\]<>|~&#@$!]|:(?=\S*:|//)|(?<![^\W_])_|_(?![^\W_])|(?<=www)\."
)
_OPENS_A_BLOCK = re.compile(r"\s|[-+=]|\d+[.)](?!\S)")  # such as a list


def table_lines(columns: Sequence[str], rows: Rows) -> Iterator[str]:
    """Gives the lines of a table with aligned columns, and numbers to the right."""
    rows = iter(rows)
    first = list(islice(rows, _ROWS_MEASURED))
    if not first:
        yield NO_ROWS
        return
    titles = [printable(column) for column in columns]
    cells = [[_text(value) for value in row] for row in first]
    widths = [max(map(len, column)) for column in zip(titles, *cells, strict=True)]
    layout = "  ".join(
        f"{{:{'>' if is_number else '<'}{width or ''}}}"
        for is_number, width in zip(_numeric_columns(first), widths, strict=True)
    )
    rules = ["-" * width for width in widths]
    for line in chain([titles, rules], cells, (map(_text, row) for row in rows)):
        yield layout.format(*line).rstrip()


def markdown_text(text: str, *, may_start_line: bool = True) -> str:
    """Gives Markdown that shows this text, less any home folder, in a sentence or a cell.

    Text that Markdown or a forge could act on becomes a code span. An escape would not do: GitHub
    finds mentions and links after it has undone escapes.
    """
    text = shareable(text)
    if not (_MARKDOWN_ACTIVE.search(text) or (may_start_line and _OPENS_A_BLOCK.match(text))):
        return text
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if text.strip() and (text[0] in "` " or text[-1] in "` ") else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def markdown_table(columns: Sequence[str], rows: Rows) -> Iterator[str]:
    """Gives the lines of a table in GitHub's Markdown."""

    def line(values: Sequence[object]) -> str:
        # A table is split at its bars before anything else is read, even inside a code span.
        cells = (markdown_text(_text(value), may_start_line=False) for value in values)
        return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"

    rows = iter(rows)
    first = list(islice(rows, _ROWS_MEASURED))
    if not first:
        yield NO_ROWS
        return
    yield line(columns)
    yield "|" + "".join("--:|" if is_number else "---|" for is_number in _numeric_columns(first))
    yield from map(line, chain(first, rows))


def csv_chunks(columns: Sequence[str], rows: Rows) -> Iterator[str]:
    """Gives a CSV document in pieces, the first of which is its header line."""
    for chunk in chain(_chunks([columns]), _chunks(rows)):
        text = io.StringIO()
        cells = map(_csv_column, zip(*chunk, strict=True))
        csv.writer(text, lineterminator="\n").writerows(zip(*cells, strict=True))
        yield text.getvalue()


def json_chunks(columns: Sequence[str], rows: Rows) -> Iterator[str]:
    """Gives a JSON array in pieces, with one object on each line."""
    keys = _distinct(columns)
    strict = json.JSONEncoder(default=_plain, allow_nan=False)

    def line(row: Sequence[object]) -> str:
        try:
            return strict.encode(dict(zip(keys, row, strict=True)))
        except ValueError:
            return strict.encode(dict(zip(keys, map(_finite, row), strict=True)))

    opening = "["
    for chunk in _chunks(rows):
        yield opening + ",\n ".join(map(line, chunk))
        opening = ",\n "
    yield "[]\n" if opening == "[" else "]\n"


def _chunks(rows: Rows) -> Iterator[list[Sequence[object]]]:
    rows = iter(rows)
    while chunk := list(islice(rows, _ROWS_PER_CHUNK)):
        yield chunk


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal)


def _numeric_columns(rows: list[Sequence[object]]) -> list[bool]:
    return [any(map(_is_number, values)) for values in zip(*rows, strict=True)]


def _distinct(columns: Sequence[str]) -> list[str]:
    """A query can return two columns of one name, and an object would keep only the last."""
    keys: list[str] = []
    for number, column in enumerate(columns, start=1):
        key = column
        while key in keys or (key != column and key in columns):
            key = f"{key}_{number}"
        keys.append(key)
    return keys


def _finite(value: object) -> object:
    """JSON has no NaN or infinity, so they become the text that Postgres shows for them."""
    if isinstance(value, list):
        return [_finite(item) for item in value]
    if isinstance(value, float | Decimal) and not math.isfinite(value):
        return str(Decimal(value))
    return value


def _plain(value: object) -> object:
    if isinstance(value, Decimal):
        return int(value) if value.is_finite() and value == int(value) else float(value)
    if isinstance(value, datetime) and value.tzinfo:
        return f"{value.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"
    return value.hex() if isinstance(value, bytes) else str(value)


def _text(value: object) -> str:
    if isinstance(value, str):
        return printable(value)
    if type(value) is int:
        return str(value)
    return "" if value is None else printable(str(_plain(value)))


def _csv_column(values: Sequence[object]) -> Sequence[object]:
    """Most columns need no change, and finding that out at once makes an export twice as fast."""
    if set(map(type, values)) <= {str, int, type(None)}:
        texts = (value for value in set(values) if isinstance(value, str))
        if all(spreadsheet_text(text) == text for text in texts):
            return values
    return [spreadsheet_text(v) if isinstance(v, str) else _text(v) for v in values]
