"""The commands that show a database in a browser."""

import json

import click

from etl.cli.options import rank_option, snapshot_option, with_database, with_scope
from etl.cli.output_files import output_file
from etl.database.address import Database
from etl.errors import EtlError
from etl.query.measures import Measure
from etl.query.rankings import Scope
from etl.query.snapshot import open_snapshot
from etl.safe_text import printable


@click.command()
@with_database
@snapshot_option
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True),
    default="report.html",
    show_default=True,
    help="The file to write, or - for standard output.",
)
@rank_option("headers")
@with_scope
@click.option(
    "--trend/--no-trend",
    "with_trend",
    default=True,
    help="Show or leave out the database's other snapshots of the same project.",
)
def report(
    database: Database,
    snapshot: str | None,
    output: str,
    by: Measure | None,
    scope: Scope,
    with_trend: bool,
) -> None:
    """Write one HTML page about a snapshot. It works offline.

    --no-external starts the page with external headers hidden from its lists; the figures still
    count them. --only and --exclude narrow its rankings, and not its search.

    \b
    Example:
      etl report -o report.html --exclude third_party/
    """
    from etl.report.page.contents import gather
    from etl.report.page.render import render_page

    with open_snapshot(database, snapshot) as opened:
        contents = gather(opened, scope, by=by, with_trend=with_trend)
    with output_file(output) as stream:
        stream.write(render_page(contents).encode())
    if output != "-":
        click.echo(printable(f"Wrote {output}."))


@click.command()
@with_database
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    default=8001,
    show_default=True,
    help="The port on 127.0.0.1. With 0, any free one.",
)
@click.option(
    "--print-metadata",
    is_flag=True,
    help="Print the descriptions and queries for a Datasette of your own, and do not serve.",
)
def serve(database: Database, port: int, print_metadata: bool) -> None:
    """Browse a SQLite database in Datasette, on this machine only.

    \b
    Example:
      etl serve --port 8001
      etl serve --print-metadata > metadata.json
    """
    from etl.report.serve.metadata import datasette_metadata
    from etl.report.serve.server import run_datasette

    if not database.path:
        raise EtlError("Datasette reads only SQLite. Load into a file, and pass that with --db.")
    metadata = datasette_metadata(database, database.path.stem)
    if print_metadata:
        click.echo(json.dumps(metadata, indent=2))
    else:
        run_datasette(database, metadata, port, _announce)


def _announce(url: str) -> None:
    click.echo(f"Serving at {url} until you press Ctrl+C.")


COMMANDS = [report, serve]
