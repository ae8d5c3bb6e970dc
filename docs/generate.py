"""Writes the two reference pages from the real help and the real schema. Run `make docs`."""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import click
import sqlalchemy as sa

from etl.cli import cli
from etl.database import bundled_sql
from etl.database.address import Database
from etl.database.descriptions import PUBLIC_TABLES, describe_column, describe_relation
from etl.database.upgrades import ensure_schema
from etl.database.writing import writing

FOLDER = Path(__file__).parent
_NOTICE = "<!-- Written by `make docs`. Change {}, not this page. -->"
_USES_OF_A_SHARED_OPTION = 3


def pages() -> dict[Path, str]:
    texts = {"commands.md": _commands(), "schema.md": _schema()}
    return {FOLDER / name: "\n\n".join(blocks) + "\n" for name, blocks in texts.items()}


def _commands() -> Iterator[str]:
    yield _NOTICE.format("the help in etl/cli")
    yield "# Commands"
    yield (
        "The exit status is 0 on success, 1 if `etl check` fails, 2 on an error and 130 after "
        "Ctrl-C.\n[Asking](asking.md) explains the answers."
    )
    root = click.Context(cli, info_name="etl", terminal_width=96, **cli.context_settings)
    contexts = [click.Context(command, root, name) for name, command in cli.commands.items()]
    uses = Counter(record for context in contexts for record in _options(context))
    shared = [record for record, count in uses.items() if count >= _USES_OF_A_SHARED_OPTION]
    yield "## Shared options"
    yield _fenced(root, lambda text: text.write_dl(shared))
    for context in contexts:
        yield f"## etl {context.info_name}"
        yield _fenced(root, partial(_write_help, context, shared))


def _options(context: click.Context) -> list[tuple[str, str]]:
    options = (option for option in context.command.params if isinstance(option, click.Option))
    return [record for option in options if (record := option.get_help_record(context))]


def _write_help(
    context: click.Context, shared: list[tuple[str, str]], text: click.HelpFormatter
) -> None:
    """Writes what `--help` does, but only the names of the shared options."""
    context.command.format_usage(context, text)
    context.command.format_help_text(context, text)
    options = _options(context)
    if own := [record for record in options if record not in shared]:
        with text.section("Options"):
            text.write_dl(own)
    if names := [record[0].split()[0] for record in options if record in shared]:
        text.write_paragraph()
        text.write_text(f"Also: {' '.join(names)}")


def _fenced(context: click.Context, write: Callable[[click.HelpFormatter], None]) -> str:
    text = context.make_formatter()
    write(text)
    return f"```text\n{text.getvalue()}```"


def _schema() -> Iterator[str]:
    yield _NOTICE.format("sql/descriptions.toml or a view's first comment")
    yield "# Schema"
    yield (
        "These views and tables are the public contract, and are the same on SQLite and Postgres."
        "\nOther tables are storage behind the views. Files never match across snapshots by id; "
        "join on `path`."
    )
    with tempfile.TemporaryDirectory() as scratch:
        database = Database(f"{scratch}/empty.db")
        with writing(database) as connection:
            ensure_schema(connection, database)
            inspector = sa.inspect(connection)
            yield "## Views"
            for view in bundled_sql.read_all("views"):
                yield from _relation(inspector, view)
            yield "## Tables"
            yield "\n".join(["```mermaid", "erDiagram", *_relationships(inspector), "```"])
            for table in PUBLIC_TABLES:
                yield from _relation(inspector, table)


def _relationships(inspector: sa.Inspector) -> Iterator[str]:
    for table in PUBLIC_TABLES:
        optional = {column["name"] for column in inspector.get_columns(table) if column["nullable"]}
        keys = {k["constrained_columns"][0]: k for k in inspector.get_foreign_keys(table)}
        for column, key in sorted(keys.items()):
            line = "|o--o{" if column in optional else "||--o{"
            yield f"    {key['referred_table']} {line} {table} : {column}"


def _relation(inspector: sa.Inspector, name: str) -> Iterator[str]:
    yield f"### {name}"
    yield describe_relation(name)
    rows = (
        f"| `{c['name']}` | {str(c['type']).lower()} | {describe_column(name, c['name'])} |"
        for c in inspector.get_columns(name)
    )
    yield "\n".join(["| Column | Type | Meaning |", "|---|---|---|", *rows])


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
