"""The commands that run the stages."""

import functools
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from etl.cli.options import Command, expand_wildcards, jobs_option, with_database
from etl.cli.output_files import output_file
from etl.cli.wording.summary import summarise
from etl.database.address import Database
from etl.database.reading import reading
from etl.errors import EtlError
from etl.safe_text import printable

if TYPE_CHECKING:
    from etl.extract.inputs import Inputs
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
_TIME_AGO = re.compile(r"(\d{1,4})[ .]?(day|week|month|year)s?([ .]ago)?")
_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}


def _past_date(_context: object, _option: object, text: str | None) -> date | None:
    """A click callback. git itself would take any text that it cannot read for some date."""
    if text is None:
        return None
    today = datetime.now(UTC).date()
    try:
        ago = _TIME_AGO.fullmatch(text)
        day = today - timedelta(int(ago[1]) * _DAYS[ago[2]]) if ago else date.fromisoformat(text)
    except (ValueError, OverflowError):
        raise click.BadParameter("give a date such as 2025-01-31, or '6 months ago'.") from None
    if day > today:
        raise click.BadParameter(f"{day} is in the future.")
    return max(day, date(1970, 1, 2))  # git has no earlier dates


def _with_inputs(command: Command) -> Command:
    """Adds PATH... and the options for a compilation database. The command gets `inputs`."""

    @_paths
    @click.option(
        "--root",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        metavar="FOLDER",
        help="For a build: the folder that holds the project's own files, and that their names "
        "start from. Default: the top of its git repository, or else of its sources.",
    )
    @click.option(
        "--time",
        "timed",
        is_flag=True,
        help="For a build: also compile each source, away from the tree, and store its seconds.",
    )
    @click.option(
        "--changes-since",
        metavar="DATE",
        callback=_past_date,
        help="For a build: count each file's commits in git since 2025-01-31, or '6 months ago'.",
    )
    @click.option("--no-cache", is_flag=True, help="Run every command, and keep no result.")
    @jobs_option
    @functools.wraps(command)
    def wrapper(*given: Any, paths: tuple[Path, ...], no_cache: bool, **options: Any) -> Any:
        from etl.extract.inputs import BuildOptions, Inputs

        chosen = {name: options.pop(name) for name in ("root", "timed", "changes_since", "jobs")}
        inputs = Inputs(paths, BuildOptions(cached=not no_cache, **chosen))
        return command(*given, inputs=inputs, **options)

    return wrapper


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
@with_database
@click.option(
    "--snapshot",
    metavar="NAME",
    help="The snapshot to create or replace. Default: the project's name and version, or else "
    "the folder's name. A default name replaces only an earlier run of the same input.",
)
@click.option("--strict", is_flag=True, help="Fail, and write nothing, if there is any problem.")
@_with_inputs
@_direction
@_strip_prefix
def load(
    database: Database, inputs: "Inputs", snapshot: str | None, strict: bool, **given: Any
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
      etl load build/compile_commands.json --time --changes-since "1 year ago"
    """
    from etl.pipeline import Destination, run_load

    if snapshot is not None and not snapshot.strip():
        raise EtlError("--snapshot needs a name.")
    loaded = run_load(inputs, _options(given), Destination(database, snapshot, strict), _progress)
    with reading(database) as session:
        for line in summarise(session, loaded):
            click.echo(printable(line))


@click.command()
@_output
@_with_inputs
def extract(inputs: "Inputs", output: str) -> None:
    """Read the input, and write what it says as JSON Lines.

    For a compile_commands.json this RUNS the programs that the file names. The later stages then
    need neither the compiler nor the sources.

    \b
    Example:
      etl extract seeds/ -o documents.jsonl
      etl extract build/compile_commands.json -o build.jsonl
    """
    from etl.pipeline import run_extract

    with output_file(output, inputs.paths) as stream:
        run_extract(inputs, stream, _progress)


@click.command()
@_output
@_with_inputs
@_direction
@_strip_prefix
def transform(inputs: "Inputs", output: str, **given: Any) -> None:
    """Work out the table rows, and write them as JSON Lines.

    For a compile_commands.json this RUNS the programs that the file names.

    \b
    Example:
      etl transform documents.jsonl -o rows.jsonl
      etl load rows.jsonl
    """
    from etl.pipeline import run_transform

    with output_file(output, inputs.paths) as stream:
        run_transform(inputs, _options(given), stream, _progress)


COMMANDS = [load, extract, transform]
