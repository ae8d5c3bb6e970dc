"""Runs the migrations, on the loader's connection or for the `alembic` command."""

import os
import sys
from typing import Any

import sqlalchemy as sa
from alembic import context
from alembic.runtime.migration import MigrationInfo

from etl.database.address import ADDRESS_VARIABLE, DEFAULT_ADDRESS, SCHEMA_VARIABLE, Database
from etl.database.descriptions import describe_column, describe_relation
from etl.database.tables import metadata
from etl.database.upgrades import finish_migration, prepare_migration
from etl.database.writing import is_postgres, writing
from etl.errors import EtlError


def migrate(connection: sa.Connection, database: Database) -> None:
    """Runs the migrations that Alembic was asked for, inside the caller's transaction."""
    old_revision = prepare_migration(connection, database)

    def after_step(ctx: Any, step: MigrationInfo, heads: Any, run_args: Any) -> None:
        if step.is_upgrade and step.up_revision_id == context.script.get_current_head():
            finish_migration(connection, old_revision)

    def is_compared(item: Any, name: Any, kind: str, reflected: bool, other: Any) -> bool:
        """`alembic check` does not know of `ddl_if`, which keeps these keys off Postgres."""
        is_key_of_areas = kind == "foreign_key_constraint" and item.table.name == "areas"
        return reflected or not (is_key_of_areas and is_postgres(connection))

    for table in metadata.tables.values():  # as `install_views` sets them
        table.comment = describe_relation(table.name)
        for column in table.columns:
            column.comment = describe_column(table.name, column.name)
    context.configure(
        connection=connection,
        target_metadata=metadata,
        include_name=lambda name, kind, _: kind != "table" or name in metadata.tables,
        include_object=is_compared,
        on_version_apply=after_step,
        render_as_batch=True,
        transactional_ddl=True,
    )
    context.run_migrations()


def migrate_from_command_line() -> None:
    """Serves the `alembic` command, which takes the database from the environment."""
    try:
        address = os.environ.get(ADDRESS_VARIABLE) or DEFAULT_ADDRESS
        database = Database(address, os.environ.get(SCHEMA_VARIABLE))
        with writing(database) as connection, connection.begin():
            migrate(connection, database)
    except EtlError as error:
        sys.exit(f"Error: {error}")


if context.config.attributes:
    migrate(**context.config.attributes)
else:
    migrate_from_command_line()
