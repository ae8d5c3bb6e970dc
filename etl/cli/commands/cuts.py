"""The command that ranks `#include` lines by what deleting them would save."""

import click

from etl.cli.options import (
    jobs_option,
    limit_option,
    rank_option,
    snapshot_option,
    with_database,
    with_output,
    with_scope,
)
from etl.cli.output import Output, is_for_people, known_columns, output_of
from etl.database.address import Database
from etl.query import rankings
from etl.query.measures import Measure
from etl.query.rankings import Cut, Scope
from etl.query.results import Result
from etl.query.snapshot import open_snapshot
from etl.wording.includes import place

_COLUMNS = ["file", "header", "saved_inclusions", "saving", "completeness"]
_COLUMNS += ["line", "condition", "saved_lines", "lines_percent", "saved_seconds", "repeats"]
_ALL = 10**9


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
@jobs_option
@click.option(
    "--keep",
    metavar="GLOB",
    multiple=True,
    help="Leave out the lines that include a header which matches, as in '*.def'. Can be repeated.",
)
@rank_option("headers", "seconds")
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
    jobs: int | None,
    keep: list[str],
    by: Measure | None,
    most: int,
    scope: Scope,
    form: str,
) -> Output:
    """List the #include lines whose removal saves the most, or prove which can go.

    The saving is what all sources together no longer read when that line goes, with any repeats
    of it in the same file: in lines, in (source, header) pairs, and after `etl load --time` in
    seconds. --only and --exclude go by the file that holds the line, and --keep by its header.

    Only your compiler can say whether a line is needed, and --verify asks it. Each line is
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
            # Only a file's text shows whether its line is worth a trial, and counts for --limit.
            ranking = rankings.cuts(opened, scope, most=_ALL, by=by, keep=keep).rows
            request = request_for(opened, ranking, most=most, jobs=jobs)
        return verified_cuts(request, patch, form)
    with open_snapshot(database, snapshot) as opened:
        result = rankings.cuts(opened, scope, most=most, by=by, keep=keep)
    return _for_people(result) if is_for_people(form) else _for_programs(result)


def _for_people(result: Result[Cut]) -> Output:
    """People get `file:line` with any repeats, as in a.h:3,9, and no column that would be empty."""
    rows = [
        cut._replace(file=",".join([place(cut.file, cut.line), *map(str, cut.repeats)]))
        for cut in result.rows
    ]
    columns = ["file", "header", "saved_seconds", "saved_lines", "lines_percent"]
    columns += ["saved_inclusions", "saving", "condition"]
    return output_of(result._replace(rows=rows), known_columns(rows, columns))


def _for_programs(result: Result[Cut]) -> Output:
    output = output_of(result, _COLUMNS)
    repeats = (" ".join(map(str, cut.repeats)) or None for cut in result.rows)
    rows = [[*row[:-1], text] for row, text in zip(output.rows, repeats, strict=True)]
    return output._replace(rows=rows)


COMMANDS = [cuts]
