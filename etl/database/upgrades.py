"""Creates and upgrades the schema: tables by Alembic, then the views and comments over them."""

from collections.abc import Collection
from importlib.resources import files

import sqlalchemy as sa

from etl.database import bundled_sql
from etl.database.address import REVISION, Database
from etl.database.descriptions import describe_column, describe_relation
from etl.database.grants import copy_access
from etl.database.revisions import OLDER_REVISIONS, require_known
from etl.database.tables import metadata
from etl.database.writing import is_postgres, lock, writing
from etl.errors import EtlError

_COLUMNS = """
    SELECT name, attname
    FROM unnest(CAST(:names AS TEXT[])) AS name
    INNER JOIN pg_attribute ON attrelid = to_regclass(name) AND attnum > 0 AND NOT attisdropped
"""


def upgrade_database(database: Database) -> None:
    """Brings a database up to date. Unlike a load, it creates none."""
    if database.path and not database.path.exists():
        raise EtlError(f"{database} does not exist.")
    with writing(database) as connection:
        with connection.begin():
            if _revision(connection) is None:
                raise EtlError(f"Nothing has been loaded into {database}.")
        ensure_schema(connection, database)


def ensure_schema(connection: sa.Connection, database: Database) -> None:
    """Creates or upgrades the schema, and leaves a note of an upgrade in `database.notes`.

    It takes one transaction of its own, so that loaders wait for each other only this long.
    """
    with connection.begin():
        revision = _revision(connection)
        if revision == REVISION:
            return
        from alembic import command
        from alembic.config import Config

        config = Config(attributes={"connection": connection, "database": database})
        config.set_main_option("script_location", str(files("etl.migrations")).replace("%", "%%"))
        command.upgrade(config, "head")
    if revision:
        note = f"Upgraded {database}, which an older version wrote."
        if revision == "etl_0001":
            note += " Files that were exact are likely until their snapshot is loaded again."
        database.notes.append(note)


def _revision(connection: sa.Connection) -> str | None:
    inspector = sa.inspect(connection)
    if not inspector.has_table("alembic_version", inspector.default_schema_name):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def prepare_migration(connection: sa.Connection, database: Database) -> str | None:
    """Takes the lock, and gives the revision that the database has, or None if it is empty.

    Refuses a database that is newer, or in which someone else has taken a name that we need.
    """
    lock(connection)
    if database.schema and not sa.inspect(connection).has_schema(database.schema):
        connection.execute(sa.schema.CreateSchema(database.schema))

    revision = _revision(connection)
    if revision is not None:
        require_known(database, revision)
    inspector = sa.inspect(connection)
    schema = inspector.default_schema_name
    present = [*inspector.get_table_names(schema), *inspector.get_view_names(schema)]
    needed = _relations_to_add(revision)
    if taken := ", ".join(sorted(name for name in present if name.lower() in needed)):
        advice = "Rename yours" if revision else "Choose another place with --db or --schema"
        raise EtlError(f"{database} already has {taken}, which this program needs. {advice}.")
    return revision


def _relations_to_add(revision: str | None) -> set[str]:
    ours = {*metadata.tables, *bundled_sql.read_all("views")}
    if revision is None:
        return ours
    return ours - OLDER_REVISIONS.get(revision, ours)


def finish_migration(connection: sa.Connection, old_revision: str | None) -> None:
    """Installs the views. On Postgres, whoever could use the old relations can use the new."""
    install_views(connection)
    if is_postgres(connection) and old_revision:
        for name in _relations_to_add(old_revision):
            model = "pull_ins" if name in metadata.tables else "transitive_includes"
            copy_access(connection, model, name)


def install_views(connection: sa.Connection) -> None:
    """Creates or replaces the bundled views, and on Postgres sets all comments.

    Postgres replaces a view in place, which keeps its grants and the views built on it. So a
    view can only gain columns, and only at its end.
    """
    views = bundled_sql.read_all("views")
    for name, query in views.items():
        if is_postgres(connection):
            connection.exec_driver_sql(f"CREATE OR REPLACE VIEW {name} AS\n{query}")
        else:
            connection.exec_driver_sql(f"DROP VIEW IF EXISTS {name}")
            connection.exec_driver_sql(f"CREATE VIEW {name} AS\n{query}")
    if is_postgres(connection):
        _set_comments(connection, views)


def _set_comments(connection: sa.Connection, views: Collection[str]) -> None:
    comments = {f"TABLE {name}": describe_relation(name) for name in metadata.tables}
    comments |= {f"VIEW {name}": describe_relation(name) for name in views}
    ours = {"names": [*metadata.tables, *views]}
    for relation, column in connection.execute(sa.text(_COLUMNS), ours):
        # A user may have added a column of their own to a table.
        if relation in views or column in metadata.tables[relation].c:
            comments[f'COLUMN {relation}."{column}"'] = describe_column(relation, column)
    quoted = {
        target: text.replace("'", "''").replace("%", "%%") for target, text in comments.items()
    }
    connection.exec_driver_sql(
        "; ".join(f"COMMENT ON {target} IS '{text}'" for target, text in quoted.items())
    )
