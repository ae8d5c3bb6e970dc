"""The command that ranks `#include` lines by what deleting them would save."""

import click

from etl.cli.options import (
    by_option,
    limit_option,
    snapshot_option,
    with_database,
    with_output,
    with_scope,
)
from etl.cli.output import Output, is_for_people, output_of
from etl.cli.render import place
from etl.database.address import Database
from etl.query import rankings
from etl.query.rankings import Cut, Scope
from etl.query.results import Result
from etl.query.snapshot import open_snapshot

_COLUMNS = ["file", "header", "saved_inclusions", "saving", "completeness"]
_COLUMNS += ["line", "condition", "saved_lines", "lines_percent"]


@click.command()
@click.option(
    "--verify",
    is_flag=True,
    help="Try each line with the compiler, in a scratch copy. This RUNS the commands of the "
    "compile_commands.json that the snapshot was loaded from.",
)
@click.option(
    "-o", "--output", "patch", metavar="FILE", help="With --verify, the patch file to write."
)
@by_option("headers")
@limit_option
@with_scope
@with_output()
@with_database
@snapshot_option
def cuts(
    database: Database,
    snapshot: str | None,
    verify: bool,
    patch: str | None,
    by_lines: bool | None,
    most: int,
    scope: Scope,
    form: str,
) -> Output:
    """List the #include lines whose removal saves the most, or prove which can go.

    The saving is what all sources together no longer read when that line goes, with any repeats
    of it in the same file: in lines, and in (source, header) pairs. --only and --exclude go by
    the file that holds the line.

    Only your compiler can say whether a line is needed, and --verify asks it. Each listed line is
    then deleted, moved into the few sources that need it, or kept. Your files are not touched:
    the changes go into one patch for `git apply`. Ctrl-C keeps what has been proved.

    \b
    Example:
      etl cuts --limit 5
      etl cuts --by headers --exclude test/
      etl cuts --verify --limit 50 -o cuts.patch
    """
    if patch is not None and not verify:
        raise click.UsageError("-o writes the patch that --verify makes, so add --verify.")
    if patch == "-":
        raise click.UsageError("The verdicts go to standard output, so -o needs a file's name.")
    if verify:
        from etl.cli.commands.verify import verified_cuts
        from etl.trials.cuts.candidates import request_for

        with open_snapshot(database, snapshot) as opened:
            request = request_for(opened, scope, most=most, by_lines=by_lines)
        return verified_cuts(request, patch, form)
    with open_snapshot(database, snapshot) as opened:
        result = rankings.cuts(opened, scope, most=most, by_lines=by_lines)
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
