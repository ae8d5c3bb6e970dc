"""The commands that run the stages."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from etl.cli.options import expand_wildcards, with_database
from etl.cli.output_files import output_file
from etl.cli.wording.summary import summarise
from etl.database.address import Database
from etl.database.reading import reading
from etl.errors import EtlError
from etl.safe_text import printable

if TYPE_CHECKING:
    from etl.records.snapshot import Options

_paths = click.argument(
    "paths",
    metavar="PATH...",
    nargs=-1,
    required=True,
    type=click.Path(path_type=Path),
    callback=expand_wildcards,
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
_root = click.option(
    "--root",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="For a compilation database: the folder that holds the project's own files, and that "
    "their names start from. Default: the top of its git repository, or else of its sources.",
)


def _options(given: dict[str, Any]) -> "Options":
    from etl.records.snapshot import Options

    return Options(**given)


@contextmanager
def _progress(label: str, steps: int) -> Iterator[Callable[[int], None]]:
    hidden = not (steps and sys.stderr.isatty())
    bar: Any = click.progressbar(length=steps, label=label, file=sys.stderr, hidden=hidden)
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
@_root
@_direction
@_strip_prefix
def load(
    database: Database,
    paths: tuple[Path, ...],
    root: Path | None,
    snapshot: str | None,
    strict: bool,
    **given: Any,
) -> None:
    """Extract, transform and load Doxygen's output or a compilation database.

    A PATH is Doxygen's output, as a folder, a file or a zip or tar archive; or a
    compile_commands.json; or an earlier stage's output (- for standard input). Each site or build
    becomes one snapshot.

    For a compile_commands.json this RUNS the programs that the file names, to preprocess each
    source. Load only one that you would also build.

    \b
    Example:
      etl load docs/html --snapshot v2.1
      etl load build/compile_commands.json
    """
    from etl.extract.inputs import Inputs
    from etl.pipeline import run_load

    if snapshot is not None and not snapshot.strip():
        raise EtlError("--snapshot needs a name.")
    loaded = run_load(Inputs(paths, root), _options(given), database, snapshot, strict, _progress)
    with reading(database) as session:
        for line in summarise(session, loaded):
            click.echo(printable(line))


@click.command()
@_paths
@_output
@_root
def extract(paths: tuple[Path, ...], output: str, root: Path | None) -> None:
    """Read the input, and write what it says as JSON Lines.

    For a compile_commands.json this RUNS the programs that the file names. The later stages then
    need neither the compiler nor the sources.

    \b
    Example:
      etl extract seeds/ -o documents.jsonl
      etl extract build/compile_commands.json -o build.jsonl
    """
    from etl.extract.inputs import Inputs
    from etl.pipeline import run_extract

    with output_file(output) as stream:
        run_extract(Inputs(paths, root), stream, _progress)


@click.command()
@_paths
@_output
@_root
@_direction
@_strip_prefix
def transform(paths: tuple[Path, ...], output: str, root: Path | None, **given: Any) -> None:
    """Work out the table rows, and write them as JSON Lines.

    For a compile_commands.json this RUNS the programs that the file names.

    \b
    Example:
      etl transform documents.jsonl -o rows.jsonl
      etl load rows.jsonl
    """
    from etl.extract.inputs import Inputs
    from etl.pipeline import run_transform

    with output_file(output) as stream:
        run_transform(Inputs(paths, root), _options(given), stream, _progress)


COMMANDS = [load, extract, transform]
