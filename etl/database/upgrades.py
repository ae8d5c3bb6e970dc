"""Creates and upgrades the schema: tables by Alembic, then the views and comments over them."""

from importlib.resources import files

import sqlalchemy as sa

from etl.database import bundled_sql
from etl.database.address import REVISION, Database
from etl.database.descriptions import describe_column, describe_relation
from etl.database.tables import AREA_STORAGE, metadata
from etl.database.writing import is_postgres, lock, writing
from etl.errors import EtlError


def ensure_schema(connection: sa.Connection, database: Database) -> None:
    """In a transaction of its own, so that loaders wait for each other only this long."""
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
        database.notes.append(
            f"Upgraded {database}, which an older version wrote. Its snapshots keep their rows; "
            "load them again to have them checked against the source listings."
        )


def upgrade_database(database: Database) -> None:
    """Brings a database up to date. It creates none."""
    if database.path and not database.path.exists():
        raise EtlError(f"{database} does not exist.")
    with writing(database) as connection:
        with connection.begin():
            if _revision(connection) is None:
                raise EtlError(f"Nothing has been loaded into {database}.")
        ensure_schema(connection, database)


def _revision(connection: sa.Connection) -> str | None:
    inspector = sa.inspect(connection)
    if not inspector.has_table("alembic_version", inspector.default_schema_name):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def prepare_migration(connection: sa.Connection, database: Database, known: set[str]) -> None:
    """Refuses a database that is newer, or someone else's."""
    lock(connection, "migration")
    if database.schema and not sa.inspect(connection).has_schema(database.schema):
        connection.execute(sa.schema.CreateSchema(database.schema))
    if database.schema:
        connection.dialect.default_schema_name = database.schema

    revision = _revision(connection)
    if revision is not None and revision not in known:
        raise database.refuse_revision(revision)
    if revision is None:
        inspector = sa.inspect(connection)
        schema = inspector.default_schema_name
        present = [*inspector.get_table_names(schema), *inspector.get_view_names(schema)]
        ours = {*metadata.tables, AREA_STORAGE, *bundled_sql.read_all("views")}
        if taken := sorted(name for name in present if name.lower() in ours):
            raise EtlError(
                f"{database} already has {', '.join(taken)}, which this program did not create. "
                "Choose another place with --db or --schema."
            )


def install_views(connection: sa.Connection) -> None:
    """Postgres replaces a view in place, which keeps its grants and the views built on it."""
    views = bundled_sql.read_all("views")
    for name, query in views.items():
        if is_postgres(connection):
            connection.exec_driver_sql(f"CREATE OR REPLACE VIEW {name} AS\n{query}")
        else:
            connection.exec_driver_sql(f"DROP VIEW IF EXISTS {name}")
            connection.exec_driver_sql(f"CREATE VIEW {name} AS\n{query}")
    if is_postgres(connection):
        for name in [*metadata.tables, AREA_STORAGE, *views]:
            _comment(connection, name, "VIEW" if name in views else "TABLE")


def _comment(connection: sa.Connection, relation: str, kind: str) -> None:
    comments = {f"{kind} {relation}": describe_relation(relation)}
    for column in connection.exec_driver_sql(f"SELECT * FROM {relation} LIMIT 0").keys():  # noqa: SIM118
        comments[f'COLUMN {relation}."{column}"'] = describe_column(relation, column)
    quoted = {
        target: text.replace("'", "''").replace("%", "%%") for target, text in comments.items()
    }
    connection.exec_driver_sql(
        "; ".join(f"COMMENT ON {t} IS '{text}'" for t, text in quoted.items())
    )
