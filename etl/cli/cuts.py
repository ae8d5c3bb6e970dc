"""The command that ranks `#include` lines by what deleting them would save."""

import click

from etl.cli.options import by_option, limit_option, with_output, with_scope, with_snapshot
from etl.cli.output import Output, is_for_people, output_of
from etl.cli.render import place
from etl.query import rankings
from etl.query.rankings import Cut, Scope
from etl.query.results import Result
from etl.query.snapshot import LoadedSnapshot

_COLUMNS = ["file", "header", "saved_inclusions", "saving", "completeness"]
_COLUMNS += ["line", "condition", "saved_lines", "lines_percent"]


@click.command()
@by_option("headers")
@limit_option
@with_scope
@with_output()
@with_snapshot
def cuts(
    snapshot: LoadedSnapshot, by_lines: bool | None, most: int, scope: Scope, form: str
) -> Output:
    """List the #include lines whose removal saves the most.

    The saving is what all sources together no longer read when that line goes, with any repeats
    of it in the same file: in lines, and in (source, header) pairs. Only your compiler can say
    whether the line is needed. --only and --exclude go by the file that holds the line.

    \b
    Example:
      etl cuts --limit 5
      etl cuts --by headers --exclude test/
    """
    result = rankings.cuts(snapshot, scope, most=most, by_lines=by_lines)
    return _table(result) if is_for_people(form) else output_of(result, _COLUMNS)


def _table(result: Result[Cut]) -> Output:
    """People get `file:line`, and no column that would be empty."""
    rows = [cut._replace(file=place(cut.file, cut.line)) for cut in result.rows]
    columns = ["file", "header", "saved_lines", "lines_percent", "saved_inclusions", "saving"]
    columns = [
        name
        for name in [*columns, "condition"]
        if any(getattr(row, name) is not None for row in rows)
    ]
    return output_of(result._replace(rows=rows), columns)


COMMANDS = [cuts]
