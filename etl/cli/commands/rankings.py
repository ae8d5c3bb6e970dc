"""The commands that ask about a whole project."""

import click

from etl.cli.options import (
    by_option,
    limit_option,
    with_globs,
    with_output,
    with_scope,
    with_snapshot,
)
from etl.cli.output import Output, is_for_people, output_of
from etl.query import rankings
from etl.query.rankings import CycleMember, DirectoryPair, Scope
from etl.query.snapshot import LoadedSnapshot


@click.command()
@by_option("sources")
@limit_option
@with_scope
@with_output()
@with_snapshot
def top(
    snapshot: LoadedSnapshot, by_lines: bool | None, most: int, scope: Scope, form: str
) -> Output:
    """List the headers that cost the build most.

    By lines, a header costs its own lines once for each source that pulls it in. By sources, it
    costs the number of sources that a change to it rebuilds.

    \b
    Example:
      etl top --no-external --limit 10
      etl top --by sources --exclude third_party/
    """
    result = rankings.top(snapshot, scope, most=most, by_lines=by_lines)
    counts, sizes = ["source_count", "source_percent", "includer_count"], []
    if snapshot.totals.has_sizes or not is_for_people(form):
        sizes = ["total_lines", "lines_percent"]
    if not is_for_people(form):
        figures = [*counts, "completeness", *sizes]
    else:
        figures = counts + sizes if by_lines is False else sizes + counts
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
