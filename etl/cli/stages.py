"""The commands that run the stages."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from etl.cli import maintain
from etl.cli.options import with_database
from etl.cli.output_files import output_file
from etl.cli.render import printable
from etl.cli.summary import summarise
from etl.database.address import Database
from etl.database.reading import reading
from etl.errors import EtlError

if TYPE_CHECKING:
    from etl.records.snapshot import Options

_paths = click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
_output = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True),
    default="-",
    help="The JSON Lines file to write. Default: standard output.",
)
_direction = click.option(
    "--direction",
    type=click.Choice(["includes", "included-by"]),
    help="How to read a map that has lost its name, where nothing else tells.",
)
_strip_prefix = click.option(
    "--strip-prefix",
    "strip_prefixes",
    metavar="FOLDER",
    multiple=True,
    help="Remove this leading folder from paths. Can be repeated.",
)


def _options(given: dict[str, Any]) -> "Options":
    from etl.records.snapshot import Options

    return Options(**given)


@contextmanager
def _progress(documents: int) -> Iterator[Callable[[int], None]]:
    hidden = not (documents and sys.stderr.isatty())
    bar: Any = click.progressbar(length=documents, label="Reading", file=sys.stderr, hidden=hidden)
    with bar:
        yield bar.update


@click.command()
@_paths
@with_database
@click.option(
    "--snapshot",
    metavar="NAME",
    help="The snapshot to create or replace. Default: the project's name and version, or else "
    "the folder's name. A default name replaces only an earlier run of the same input.",
)
@click.option("--strict", is_flag=True, help="Fail, and write nothing, if there is any problem.")
@_direction
@_strip_prefix
def load(
    database: Database, paths: tuple[Path, ...], snapshot: str | None, strict: bool, **given: Any
) -> None:
    """Extract, transform and load Doxygen's output.

    A PATH is a folder, a file, a zip or tar archive, or an earlier stage's output (- for standard
    input). Each site in it becomes one snapshot.

    \b
    Example:
      etl load docs/html --snapshot v2.1
    """
    from etl.pipeline import run_load

    if snapshot is not None and not snapshot.strip():
        raise EtlError("--snapshot needs a name.")
    loaded = run_load(paths, _options(given), database, snapshot, strict, _progress)
    with reading(database) as session:
        for line in summarise(session, loaded):
            click.echo(printable(line))


@click.command()
@_paths
@_output
def extract(paths: tuple[Path, ...], output: str) -> None:
    """Read the documents, and write what they say as JSON Lines.

    \b
    Example:
      etl extract seeds/ -o documents.jsonl
    """
    from etl.pipeline import run_extract

    with output_file(output) as stream:
        run_extract(paths, stream, _progress)


@click.command()
@_paths
@_output
@_direction
@_strip_prefix
def transform(paths: tuple[Path, ...], output: str, **given: Any) -> None:
    """Work out the table rows, and write them as JSON Lines.

    \b
    Example:
      etl transform documents.jsonl -o rows.jsonl
      etl load rows.jsonl
    """
    from etl.pipeline import run_transform

    with output_file(output) as stream:
        run_transform(paths, _options(given), stream, _progress)


COMMANDS = [load, extract, transform, *maintain.COMMANDS]
