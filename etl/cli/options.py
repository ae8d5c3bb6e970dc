"""The options that commands share, and the printing of an answer."""

import functools
from collections.abc import Callable
from typing import Any

import click

from etl.cli.render import printable, render
from etl.database.address import ADDRESS_VARIABLE, DEFAULT_ADDRESS, SCHEMA_VARIABLE, Database
from etl.database.reading import reading
from etl.query.answer import Answer
from etl.query.snapshot import LoadedSnapshot

Command = Callable[..., Any]
FORMATS = ("table", "csv", "json")


def with_database(command: Command) -> Command:
    """Adds --db and --schema. The command gets a `Database` first."""

    @click.option(
        "--db",
        metavar="PATH|URL",
        default=DEFAULT_ADDRESS,
        envvar=ADDRESS_VARIABLE,
        help=f"A SQLite file or a postgresql:// URL. Default: ${ADDRESS_VARIABLE}, "
        f"or else {DEFAULT_ADDRESS}.",
    )
    @click.option(
        "--schema",
        metavar="NAME",
        envvar=SCHEMA_VARIABLE,
        help=f"The Postgres schema to use. Default: ${SCHEMA_VARIABLE}, or else the role's own.",
    )
    @functools.wraps(command)
    def wrapper(db: str, schema: str | None, **options: Any) -> Any:
        return command(Database(db, schema), **options)

    return wrapper


def with_snapshot(command: Command) -> Command:
    """Adds --db, --schema and --snapshot. The command gets a `LoadedSnapshot` first."""

    @with_database
    @click.option(
        "--snapshot", metavar="NAME", help="The snapshot to ask, if the database holds several."
    )
    @functools.wraps(command)
    def wrapper(database: Database, snapshot: str | None, **options: Any) -> Any:
        with reading(database) as session:
            return command(LoadedSnapshot(session, snapshot), **options)

    return wrapper


def format_option(*forms: str) -> Callable[[Command], Command]:
    choices = (*forms, *FORMATS)
    return click.option(
        "--format",
        "form",
        type=click.Choice(choices),
        default=choices[0],
        show_default=True,
        help="The form of the output.",
    )


externals_option = click.option(
    "--external/--no-external",
    "externals",
    default=True,
    help="Count or leave out headers from outside the project, such as <vector>.",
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


def show(answer: Answer, form: str) -> None:
    """Notes go with a table. Beside any other form they go to standard error."""
    click.echo(render(answer, form), nl=False)
    if form == "table" and answer.notes and answer.lines != []:
        click.echo()
    show_notes(answer, to_error=form != "table")


def show_notes(answer: Answer, *, to_error: bool) -> None:
    for note in answer.notes:
        click.echo(printable(note), err=to_error)
