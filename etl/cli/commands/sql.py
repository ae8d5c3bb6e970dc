"""The command that runs the user's own SQL, or a recipe of the cookbook."""

import sys

import click

from etl.cli.options import format_option, with_database
from etl.cli.output import Output, show, text_of
from etl.cli.standard_output import spooled
from etl.database.address import Database
from etl.database.reading import reading
from etl.errors import EtlError
from etl.query.sql.own_sql import run_own_sql
from etl.query.sql.recipes import find_recipe, recipes, run_recipe
from etl.wording.recipes import recipe_notes


@click.command()
@click.argument("query", required=False)
@click.option(
    "--recipe",
    metavar="[NAME]",
    is_flag=False,
    flag_value="",
    help="Run a ready-made query in place of your own. Without a name, list them.",
)
@click.option(
    "-p", "--param", "pairs", metavar="NAME=VALUE", multiple=True, help="The value of a :NAME."
)
@format_option()
@with_database
def sql(
    database: Database, query: str | None, recipe: str | None, pairs: tuple[str, ...], form: str
) -> None:
    """Run one read-only SQL query. With - it is read from standard input.

    \b
    Example:
      etl sql "SELECT file FROM file_summary WHERE header_count > :n" -p n=100
      etl sql --recipe sources_to_rebuild -p header=config.h
    """
    given = dict(map(_name_and_value, pairs))
    if query is not None and recipe is None:
        _stream(database, _read_query() if query == "-" else query, given, form)
    elif recipe is not None and query is None:
        show(_answer(database, recipe, given) if recipe else _list_of_recipes(), form)
    else:
        raise click.UsageError("Give either a query or --recipe.")


def _list_of_recipes() -> Output:
    rows = [(r.name, ", ".join(r.parameters), r.question) for r in recipes().values()]
    return Output(["recipe", "parameters", "question"], rows)


def _answer(database: Database, name: str, given: dict[str, str]) -> Output:
    recipe = find_recipe(name)
    with reading(database) as session:
        columns, rows, caveats = run_recipe(session, recipe, given)
    return Output(columns, rows, recipe_notes(caveats))


def _stream(database: Database, query: str, given: dict[str, str], form: str) -> None:
    with (
        spooled() as spool,
        reading(database) as session,
        run_own_sql(session, query, given) as (columns, rows),
    ):
        for piece in text_of(Output(columns, rows), form):
            spool.write(piece)


def _name_and_value(pair: str) -> tuple[str, str]:
    name, equals_sign, value = pair.partition("=")
    if not equals_sign:
        raise EtlError(f"-p takes NAME=VALUE, and '{pair}' has no = in it.")
    return name.removeprefix(":"), value


def _read_query() -> str:
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise EtlError("The query on standard input is not in UTF-8. Save it as that.") from None


COMMANDS = [sql]
