"""The commands that change a database without loading anything: `drop` and `upgrade`."""

import click

from etl.cli.options import with_database
from etl.database.address import Database
from etl.database.reading import reading
from etl.query.snapshot import LoadedSnapshot
from etl.safe_text import printable


@click.command()
@click.argument("snapshots", metavar="SNAPSHOT...", nargs=-1, required=True)
@with_database
def drop(database: Database, snapshots: tuple[str, ...]) -> None:
    """Delete snapshots, and give their space back.

    \b
    Example:
      etl drop v1.0 v1.1
    """
    from etl.load.snapshots import drop_snapshots

    with reading(database) as session:
        names = [LoadedSnapshot(session, name).name for name in dict.fromkeys(snapshots)]
    drop_snapshots(database, names)
    click.echo(printable(f"Dropped {', '.join(names)}."))


@click.command()
@with_database
def upgrade(database: Database) -> None:
    """Bring a database that an older version wrote up to date.

    The upgrade is all or nothing. It keeps every row, your own views and your grants. Older
    versions cannot read the database afterwards. On Postgres, run it as the tables' owner.

    \b
    Example:
      etl upgrade --db postgresql://db.example.com/builds
    """
    from etl.database.upgrades import upgrade_database

    upgrade_database(database)
    click.echo(printable(f"{database} is up to date."))


COMMANDS = [drop, upgrade]
