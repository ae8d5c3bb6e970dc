"""The commands that ask about a whole project."""

import click

from etl.cli.options import (
    limit_option,
    rank_option,
    with_globs,
    with_output,
    with_scope,
    with_snapshot,
)
from etl.cli.output import Output, is_for_people, known_columns, output_of
from etl.query import rankings
from etl.query.rankings import CycleMember, DirectoryPair, HeaderOrder, Scope
from etl.query.snapshot import LoadedSnapshot

_TOP_COLUMNS = ["source_count", "source_percent", "includer_count", "completeness", "total_lines"]
_TOP_COLUMNS += ["lines_percent", "brought_lines", "brought_percent", "brought_seconds"]
_TOP_COLUMNS += ["rebuild_lines", "rebuild_seconds", "change_count", "churn"]
# What people are shown of those, as far as the snapshot has it.
_REACH = ["source_count", "source_percent", "includer_count"]
_SHOWN: dict[HeaderOrder, list[str]] = {
    "lines": ["brought_lines", "brought_percent", "brought_seconds", *_REACH],
    "seconds": ["brought_seconds", "brought_lines", "rebuild_seconds", "source_count"],
    "churn": ["churn", "change_count", "rebuild_seconds", "rebuild_lines", "source_count"],
    "own-lines": ["total_lines", "lines_percent", *_REACH],
    "sources": [*_REACH, "total_lines", "lines_percent", "rebuild_seconds"],
}


@click.command()
@rank_option("sources", "seconds", "churn", "own-lines")
@limit_option
@with_scope
@with_output()
@with_snapshot
def top(
    snapshot: LoadedSnapshot, by: HeaderOrder | None, most: int, scope: Scope, form: str
) -> Output:
    """List the headers that cost the build most.

    By lines or seconds, a header costs what it brings: itself and all that it pulls in, over all
    sources. By own-lines, only itself. By sources, what a change to it rebuilds. By churn, that
    rebuild times its number of changes.

    \b
    Example:
      etl top --no-external --limit 10
      etl top --by churn --exclude third_party/
    """
    by = rankings.choose_order(snapshot, by)
    result = rankings.top(snapshot, scope, most=most, by=by)
    figures = known_columns(result.rows, _SHOWN[by]) if is_for_people(form) else _TOP_COLUMNS
    return output_of(result, ["header", "header_kind", *figures])


@click.command()
@with_globs
@with_output()
@with_snapshot
def cycles(snapshot: LoadedSnapshot, scope: Scope, form: str) -> Output:
    """List the files that pull each other in.

    `etl why FILE FILE` shows a way round.

    \b
    Example:
      etl cycles
    """
    return output_of(rankings.cycles(snapshot, scope), _columns(CycleMember._fields, form))


@click.command()
@with_globs
@with_output()
@with_snapshot
def directories(snapshot: LoadedSnapshot, scope: Scope, form: str) -> Output:
    """Count the includes between each pair of directories.

    \b
    Example:
      etl directories --format csv
    """
    return output_of(rankings.directories(snapshot, scope), _columns(DirectoryPair._fields, form))


def _columns(fields: tuple[str, ...], form: str) -> tuple[str, ...]:
    return fields if is_for_people(form) else (*fields, "completeness")


COMMANDS = [top, cycles, directories]
