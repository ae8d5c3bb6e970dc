"""The commands that ask about a whole project."""

from pathlib import Path

import click

from etl.cli.options import (
    externals_option,
    format_option,
    limit_option,
    show,
    with_database,
    with_snapshot,
)
from etl.database.address import Database
from etl.database.reading import reading
from etl.query.diff import diff as compare
from etl.query.snapshot import LoadedSnapshot


@click.command()
@click.argument("old")
@click.argument("new")
@with_database
@limit_option
@externals_option
@format_option()
def diff(database: Database, old: str, new: str, most: int, externals: bool, form: str) -> None:
    """Show what changed from snapshot OLD to snapshot NEW.

    All added and removed files and includes are listed. --limit applies to the files whose header
    count grew or shrank.

    \b
    Example:
      etl diff v2.0 v2.1
    """
    with reading(database) as session:
        before, after = LoadedSnapshot(session, old), LoadedSnapshot(session, new)
        show(compare(before, after, externals=externals, most=most), form)


@click.command()
@click.argument("rules", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@with_snapshot
@click.option("--allow-unsettled", is_flag=True, help="Pass if the data shows no certain breach.")
@format_option()
def check(snapshot: LoadedSnapshot, rules: Path, allow_unsettled: bool, form: str) -> int:
    """Hold a snapshot to the RULES in a TOML file.

    Exits with 1 if a rule is breached, or if the data is too incomplete to settle it.

    \b
    Example:
      etl check rules.toml
    """
    from etl.query.check import BREACH, check
    from etl.query.rules import read_rules

    answer = check(snapshot, read_rules(rules))
    show(answer, form)
    return int(any(row.status == BREACH or not allow_unsettled for row in answer.rows))


COMMANDS = [diff, check]
