"""Answers as a table, CSV or JSON. File names are the user's text, and stay text in each."""

import csv
import io
import json
import re
from datetime import UTC, datetime
from decimal import Decimal

from etl.query.answer import Answer

# Control characters, and those that break or reorder a line.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r"\s*[=+@-]")


def printable(text: str) -> str:
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def in_utc(moment: datetime | str) -> str:
    """SQLite gives a time as text, and already in UTC."""
    return f"{str(moment if isinstance(moment, str) else moment.astimezone(UTC))[:19]} UTC"


def render(answer: Answer, form: str) -> str:
    if form == "table":
        lines = _table(answer) if answer.lines is None else map(printable, answer.lines)
        return "".join(f"{line}\n" for line in lines)
    columns, rows = answer.columns, answer.rows
    if answer.completeness:
        columns, rows = [*columns, "completeness"], [(*row, answer.completeness) for row in rows]
    if form == "json":
        keys = _distinct(columns)
        records = (json.dumps(dict(zip(keys, row, strict=True)), default=_plain) for row in rows)
        return "[" + ",\n ".join(records) + "]\n"
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(map(_csv_cell, r) for r in [columns, *rows])
    return output.getvalue()


def _distinct(columns: list[str]) -> list[str]:
    """A query can return two columns of one name, and an object would keep only the last."""
    return [f"{c}_{at + 1}" if c in columns[:at] else c for at, c in enumerate(columns)]


def _plain(value: object) -> object:
    if isinstance(value, Decimal):
        return int(value) if value.is_finite() and value == int(value) else float(value)
    if isinstance(value, datetime):
        return in_utc(value) if value.tzinfo else str(value)
    return value.hex() if isinstance(value, bytes) else str(value)


def _text(value: object) -> str:
    if isinstance(value, str):
        return printable(value)
    return "" if value is None else printable(str(_plain(value)))


def _csv_cell(value: object) -> str:
    """A leading apostrophe stops a spreadsheet from running the cell as a formula."""
    return "'" * (isinstance(value, str) and bool(_FORMULA.match(value))) + _text(value)


def _table(answer: Answer) -> list[str]:
    if not answer.rows:
        return ["(no rows)"]
    columns = []
    for name, values in zip(answer.columns, zip(*answer.rows, strict=True), strict=True):
        cells = [printable(name), *map(_text, values)]
        width = max(map(len, cells))
        cells.insert(1, "-" * width)
        is_number = any(isinstance(value, int | float | Decimal) for value in values)
        columns.append([cell.rjust(width) if is_number else cell.ljust(width) for cell in cells])
    return ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]
