"""The commands that list what a database holds."""

import click

from etl.cli.options import with_database, with_output, with_snapshot
from etl.cli.output import Output, cell, is_for_people
from etl.database.address import Database
from etl.database.reading import reading
from etl.query.caveats import about_includes_of, about_measured_seconds, about_missing_files
from etl.query.rankings import Scope, files_in_scope
from etl.query.snapshot import LoadedSnapshot, Problem, list_snapshots
from etl.wording.notes import in_words

_SNAPSHOT_COLUMNS = ["snapshot", "file_count", "partial_file_count", "include_count", "pair_count"]
_SNAPSHOT_COLUMNS += ["problem_count", "loaded_at", "source", "input_kind", "total_lines"]
_COUNT_COLUMNS = ["header_count", "possible_count", "includer_count", "total_lines"]
_DOUBT_COLUMNS = ["completeness", "doubt", "further_doubt"]
_MORE_FILE_COLUMNS = ["remedy", "path", "direct_count", "project_header_count", "unnamed_count"]
_MORE_FILE_COLUMNS += ["source_count", "line_count"]
_MEASURED_COLUMNS = ["compile_seconds", "header_seconds", "is_estimate", "change_count"]


@click.command()
@click.argument("globs", metavar="[GLOB]...", nargs=-1)
@click.option("--external", "externals", is_flag=True, help="List external headers too.")
@with_output()
@with_snapshot
def files(snapshot: LoadedSnapshot, globs: list[str], externals: bool, form: str) -> Output:
    """List the project's files, with their counts and doubts.

    A GLOB is written as in .gitignore. An external that a GLOB matches is listed if no file of
    the project matches.

    \b
    Example:
      etl files
      etl files '*.cpp' '!test/'
    """
    chosen, _, caveats = files_in_scope(snapshot, Scope(only=globs))
    own = [file for file in chosen if file.kind != "external"]
    if own and not externals:
        chosen = own
    caveats += about_missing_files(snapshot)
    caveats += about_includes_of(snapshot, (file.kind for file in chosen))
    caveats += about_measured_seconds(chosen)

    columns = _COUNT_COLUMNS + _DOUBT_COLUMNS + _MORE_FILE_COLUMNS + _MEASURED_COLUMNS
    if is_for_people(form):
        columns = [*_COUNT_COLUMNS, *_MEASURED_COLUMNS, *_DOUBT_COLUMNS]
        columns = [name for name in columns if any(getattr(file, name) for file in chosen)]
    rows = [[file.label, file.kind, *(cell(file, name) for name in columns)] for file in chosen]
    return Output(["file", "file_kind", *columns], rows, in_words(caveats))


@click.command()
@with_output()
@with_database
def snapshots(database: Database, form: str) -> Output:
    """List the snapshots, in the order of releases: 1.8 before 1.13.

    \b
    Example:
      etl snapshots --format json
    """
    with reading(database) as session:
        listed = list_snapshots(session)
    rows = [[getattr(totals, name) for name in _SNAPSHOT_COLUMNS] for totals in listed]
    return Output(_SNAPSHOT_COLUMNS, rows)


@click.command()
@with_output()
@with_snapshot
def problems(snapshot: LoadedSnapshot, form: str) -> Output:
    """List what a load left out or has doubts about.

    \b
    Example:
      etl problems
    """
    return Output(Problem._fields, snapshot.problems())


COMMANDS = [files, snapshots, problems]
