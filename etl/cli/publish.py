"""The commands that show a database in a browser."""

import json

import click

from etl.cli.options import externals_option, with_database, with_snapshot
from etl.cli.output_files import output_file
from etl.cli.render import printable
from etl.database.address import Database
from etl.errors import EtlError
from etl.query.snapshot import LoadedSnapshot


@click.command()
@with_snapshot
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True),
    default="report.html",
    show_default=True,
    help="The file to write, or - for standard output.",
)
@externals_option
def report(snapshot: LoadedSnapshot, output: str, externals: bool) -> None:
    """Write one HTML page about a snapshot. It works offline.

    The page has a switch for external headers, and --no-external makes it start switched off.

    \b
    Example:
      etl report -o report.html
    """
    from etl.report.page.render import render_page

    with output_file(output) as stream:
        stream.write(render_page(snapshot, externals=externals).encode())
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
    from etl.report.serve.server import datasette_metadata, run_datasette

    if not database.path:
        raise EtlError("Datasette reads only SQLite. Load into a file, and pass that with --db.")
    metadata = datasette_metadata(database, database.path.stem)
    if print_metadata:
        click.echo(json.dumps(metadata, indent=2))
    else:
        run_datasette(database.path, metadata, port, _announce)


def _announce(url: str) -> None:
    click.echo(f"Serving at {url} until you press Ctrl+C.")


COMMANDS = [report, serve]
