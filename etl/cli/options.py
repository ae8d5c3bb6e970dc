"""The options that commands share."""

import functools
import glob
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from etl.cli.output import FORMATS, Output, show
from etl.database.address import ADDRESS_VARIABLE, DEFAULT_ADDRESS, SCHEMA_VARIABLE, Database
from etl.query.rankings import Scope
from etl.query.snapshot import open_snapshot
from etl.safe_text import printable

Command = Callable[..., Any]


def with_database(command: Command) -> Command:
    """Adds --db and --schema. The command gets a `Database` first."""

    @click.option(
        "--db",
        metavar="PATH|URL",
        default=DEFAULT_ADDRESS,
        envvar=ADDRESS_VARIABLE,
        help="A SQLite file, a postgresql:// URL or a libpq string such as service=prod. "
        f"Default: ${ADDRESS_VARIABLE}, or else {DEFAULT_ADDRESS}.",
    )
    @click.option(
        "--schema",
        metavar="NAME",
        envvar=SCHEMA_VARIABLE,
        help=f"The Postgres schema to use. Default: ${SCHEMA_VARIABLE}, or else the role's own.",
    )
    @functools.wraps(command)
    def wrapper(db: str, schema: str | None, **options: Any) -> Any:
        database = Database(db, schema)
        try:
            return command(database, **options)
        finally:
            for note in database.notes:
                click.echo(printable(note), err=True)

    return wrapper


snapshot_option = click.option(
    "--snapshot", metavar="NAME", help="The snapshot to ask, if the database holds several."
)


def with_snapshot(command: Command) -> Command:
    """Adds --db, --schema and --snapshot. The command gets a `LoadedSnapshot` first."""

    @with_database
    @snapshot_option
    @functools.wraps(command)
    def wrapper(database: Database, snapshot: str | None, **options: Any) -> Any:
        with open_snapshot(database, snapshot) as opened:
            return command(opened, **options)

    return wrapper


def format_option(*forms: str) -> Callable[[Command], Command]:
    """Adds --format, with any `forms` beside the usual ones. The first is the default."""
    choices = (*forms, *FORMATS)
    return click.option(
        "--format",
        "form",
        type=click.Choice(choices),
        default=choices[0],
        show_default=True,
        help="The form of the output.",
    )


def with_output(*forms: str) -> Callable[[Command], Command]:
    """Adds --format. The command gets `form`, and returns the `Output` to print.

    Put it above `with_snapshot`: printing then starts once the database is closed, so that a
    slow reader such as `less` never holds up a load.
    """

    def decorate(command: Command) -> Command:
        @format_option(*forms)
        @functools.wraps(command)
        def wrapper(form: str, **options: Any) -> int:
            answer: Output = command(form=form, **options)
            show(answer, form)
            return answer.status

        return wrapper

    return decorate


externals_option = click.option(
    "--external/--no-external",
    "externals",
    default=True,
    help="Count or leave out externals, such as <vector>.",
)
jobs_option = click.option(
    "--jobs",
    type=click.IntRange(1, 1024),
    metavar="N",
    help="How many compilers or other processes work at once. Default: one for each core.",
)
limit_option = click.option(
    "--limit",
    "most",
    type=click.IntRange(1, 10**9),
    metavar="N",
    default=20,
    show_default=True,
    help="How many to list.",
)


def with_globs(command: Command) -> Command:
    """Adds --only and --exclude. The command gets a `Scope` as `scope`."""

    @click.option(
        "--only",
        metavar="GLOB",
        multiple=True,
        help="List only the files that match, as in 'src/**'. Can be repeated.",
    )
    @click.option(
        "--exclude",
        metavar="GLOB",
        multiple=True,
        help="Leave out the files that match, as in third_party/. Can be repeated.",
    )
    @functools.wraps(command)
    def wrapper(
        *given: Any, only: list[str], exclude: list[str], externals: bool = True, **options: Any
    ) -> Any:
        return command(*given, scope=Scope(externals, only, exclude), **options)

    return wrapper


def with_scope(command: Command) -> Command:
    """Like `with_globs`, and also adds --external and --no-external to the `Scope`."""
    return externals_option(with_globs(command))


def rank_option(*choices: str) -> Callable[[Command], Command]:
    """Adds --by, with lines and these other choices. The command gets `by`, or None."""
    return click.option(
        "--by",
        type=click.Choice(["lines", *choices]),
        help=f"What to rank by. Default: lines if known, or else {choices[0]}.",
    )


def expand_wildcards(
    _context: object, _parameter: object, paths: Sequence[Path]
) -> tuple[Path, ...]:
    """A click callback for path arguments. Windows' shells leave `*.map` to the program."""
    expanded: list[Path] = []
    for path in paths:
        # As in those shells, [ is an ordinary character.
        pattern = str(path).replace("[", "[[]")
        matches = [] if os.path.lexists(path) else sorted(glob.glob(pattern))
        expanded += [Path(match) for match in matches] or [path]
    return tuple(expanded)
