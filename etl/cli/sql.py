"""The command that runs the user's own SQL."""

import sys

import click

from etl.cli.options import with_database, with_output
from etl.cli.output import Output
from etl.database.address import Database
from etl.database.reading import reading
from etl.query.own_sql import run_own_sql


@click.command()
@click.argument("query")
@click.option(
    "-p", "--param", "given", metavar="NAME=VALUE", multiple=True, help="The text for a :NAME."
)
@with_output()
@with_database
def sql(database: Database, query: str, given: tuple[str, ...], form: str) -> Output:
    """Run one read-only SQL statement. With - it is read from standard input.

    \b
    Example:
      etl sql "SELECT file, header_count FROM file_summary ORDER BY 2 DESC LIMIT 5"
    """
    statement = sys.stdin.buffer.read().decode("utf-8-sig") if query == "-" else query
    parameters = dict(pair.partition("=")[::2] for pair in given)
    with reading(database) as session, run_own_sql(session, statement, parameters) as stream:
        return Output(stream.columns, list(stream.rows))


COMMANDS = [sql]
