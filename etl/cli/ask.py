"""The commands that ask about one file, or about the database."""

import sys

import click

from etl.cli.options import (
    FORMATS,
    externals_option,
    format_option,
    show,
    show_notes,
    with_database,
    with_snapshot,
)
from etl.database.address import Database
from etl.database.reading import reading
from etl.query import chains, diagrams, questions
from etl.query.answer import Answer
from etl.query.snapshot import LoadedSnapshot


@click.command()
@click.argument("file")
@with_snapshot
@click.option("--tree", is_flag=True, help="Show each header under the file that includes it.")
@externals_option
@format_option()
def headers(snapshot: LoadedSnapshot, file: str, tree: bool, externals: bool, form: str) -> None:
    """List the headers that FILE pulls in, directly or not.

    FILE is any unique tail of a path.

    \b
    Example:
      etl headers aclCommon/BaseMemoryManager.cpp --tree
    """
    question = chains.tree if tree else questions.headers
    show(question(snapshot, file, externals=externals), form)


@click.command()
@click.argument("header")
@with_snapshot
@click.option("--sources", "sources_only", is_flag=True, help="List translation units only.")
@format_option()
def includers(snapshot: LoadedSnapshot, header: str, sources_only: bool, form: str) -> None:
    """List the files that pull in HEADER, directly or not.

    \b
    Example:
      etl includers Types.hpp
    """
    show(questions.includers(snapshot, header, sources_only=sources_only), form)


@click.command()
@click.argument("file")
@click.argument("header")
@with_snapshot
@format_option()
def why(snapshot: LoadedSnapshot, file: str, header: str, form: str) -> None:
    """Show the shortest chain of includes from FILE to HEADER.

    \b
    Example:
      etl why BaseMemoryManager.cpp Profiling.hpp
    """
    show(chains.why(snapshot, file, header), form)


@click.command()
@click.argument("file")
@with_snapshot
@click.option("--reverse", is_flag=True, help="Draw what pulls FILE in.")
@click.option("--depth", type=click.IntRange(1), metavar="N", help="Stop after N includes.")
@externals_option
@format_option("dot", "mermaid")
def graph(
    snapshot: LoadedSnapshot,
    file: str,
    reverse: bool,
    depth: int | None,
    externals: bool,
    form: str,
) -> None:
    """Draw the include graph of FILE.

    A dashed arrow stands for a pull-in whose chain is unknown.

    \b
    Example:
      etl graph BaseMemoryManager.cpp --depth 3 | dot -Tsvg > graph.svg
    """
    root, answer = diagrams.graph(snapshot, file, reverse=reverse, depth=depth, externals=externals)
    if form in FORMATS:
        show(answer, form)
    else:
        draw = diagrams.as_dot if form == "dot" else diagrams.as_mermaid
        click.echo("\n".join(draw(root, answer)))
        show_notes(answer, to_error=True)


@click.command()
@click.argument("query")
@with_database
@click.option(
    "-p", "--param", "given", metavar="NAME=VALUE", multiple=True, help="The text for a :NAME."
)
@format_option()
def sql(database: Database, query: str, given: tuple[str, ...], form: str) -> None:
    """Run one read-only SQL statement. With - it is read from standard input.

    \b
    Example:
      etl sql "SELECT file, header_count FROM file_summary ORDER BY 2 DESC LIMIT 5"
      etl sql - -p snapshot=seeds < sql/cookbook/heaviest_sources.sql
    """
    statement = sys.stdin.buffer.read().decode("utf-8-sig") if query == "-" else query
    with reading(database) as session:
        table = session.run(statement, **dict(pair.partition("=")[::2] for pair in given))
    show(Answer(*table), form)


@click.command()
@with_database
@format_option()
def snapshots(database: Database, form: str) -> None:
    """List the snapshots.

    \b
    Example:
      etl snapshots --format json
    """
    with reading(database) as session:
        show(questions.snapshots(session), form)


@click.command()
@with_snapshot
@format_option()
def problems(snapshot: LoadedSnapshot, form: str) -> None:
    """List what a load left out or has doubts about.

    \b
    Example:
      etl problems
    """
    show(Answer(*snapshot.ask("problems")), form)


COMMANDS = [headers, includers, why, graph, sql, snapshots, problems]
