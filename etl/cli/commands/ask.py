"""The commands that ask about one file.

People are shown possible includes, apart from the sure ones. CSV and JSON hold them only with
--possible, so that a program never takes one for sure without having asked for them.
"""

import click

from etl.cli.options import externals_option, with_output, with_snapshot
from etl.cli.output import Output
from etl.cli.wording import answers
from etl.query import hierarchy, pull_ins
from etl.query.names import find_file, find_includer
from etl.query.snapshot import LoadedSnapshot

_possible_option = click.option(
    "--possible/--no-possible",
    default=None,
    help="Show or leave out what would be included under other macros or include paths. "
    "Default: shown, except in CSV and JSON.",
)


def _shows_possible(choice: bool | None, form: str) -> bool:
    return form not in ("csv", "json") if choice is None else choice


@click.command()
@click.argument("file")
@click.option("--tree", is_flag=True, help="Show each header under the file that includes it.")
@externals_option
@_possible_option
@with_output()
@with_snapshot
def headers(
    snapshot: LoadedSnapshot,
    file: str,
    tree: bool,
    externals: bool,
    possible: bool | None,
    form: str,
) -> Output:
    """List the headers that FILE pulls in, directly or not.

    FILE is any unique tail of a path.

    \b
    Example:
      etl headers aclCommon/BaseMemoryManager.cpp --tree
    """
    found, possible = find_includer(snapshot, file), _shows_possible(possible, form)
    if tree:
        branches = hierarchy.tree(snapshot, found, externals=externals)
        return answers.tree(found.file.label, branches, form, possible)
    result = pull_ins.headers(snapshot, found, externals=externals)
    return answers.pull_ins("header", result, form, possible)


@click.command()
@click.argument("header")
@click.option("--sources", "sources_only", is_flag=True, help="List translation units only.")
@_possible_option
@with_output()
@with_snapshot
def includers(
    snapshot: LoadedSnapshot, header: str, sources_only: bool, possible: bool | None, form: str
) -> Output:
    """List the files that pull in HEADER, directly or not.

    \b
    Example:
      etl includers Types.hpp
    """
    result = pull_ins.includers(snapshot, find_file(snapshot, header), sources_only=sources_only)
    return answers.pull_ins("file", result, form, _shows_possible(possible, form))


@click.command()
@click.argument("file")
@click.argument("header")
@_possible_option
@with_output()
@with_snapshot
def why(
    snapshot: LoadedSnapshot, file: str, header: str, possible: bool | None, form: str
) -> Output:
    """Show the shortest chain of includes from FILE to HEADER.

    \b
    Example:
      etl why BaseMemoryManager.cpp Profiling.hpp
    """
    start, end = find_includer(snapshot, file), find_file(snapshot, header)
    result = hierarchy.why(snapshot, start, end)
    return answers.why(start.file, end.file, result, form, _shows_possible(possible, form))


@click.command()
@click.argument("file")
@click.option("--reverse", is_flag=True, help="Draw what pulls FILE in.")
@click.option("--depth", type=click.IntRange(1), metavar="N", help="Stop after N includes.")
@externals_option
@_possible_option
@with_output("dot", "mermaid")
@with_snapshot
def graph(
    snapshot: LoadedSnapshot,
    file: str,
    reverse: bool,
    depth: int | None,
    externals: bool,
    possible: bool | None,
    form: str,
) -> Output:
    """Draw the include graph of FILE.

    A dashed arrow stands for a pull-in whose chain is unknown. An arrow with a label is a
    possible include, and the label is its condition.

    \b
    Example:
      etl graph BaseMemoryManager.cpp --depth 3 | dot -Tsvg > graph.svg
    """
    root = find_file(snapshot, file) if reverse else find_includer(snapshot, file)
    possible = _shows_possible(possible, form)
    result = hierarchy.graph(
        snapshot, root, reverse=reverse, depth=depth, externals=externals, possible=possible
    )
    return answers.graph(root.file.label, result, form)


COMMANDS = [headers, includers, why, graph]
