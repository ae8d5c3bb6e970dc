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
from etl.database.upgrades import install_views, prepare_migration
from etl.database.writing import writing
from etl.errors import EtlError


def migrate(connection: sa.Connection, database: Database) -> None:
    def after_step(ctx: Any, step: MigrationInfo, heads: Any, run_args: Any) -> None:
        if step.is_upgrade and step.up_revision_id == context.script.get_current_head():
            install_views(connection)

    prepare_migration(connection, database, {s.revision for s in context.script.walk_revisions()})
    for table in metadata.tables.values():  # as `install_views` sets them
        table.comment = describe_relation(table.name)
        for column in table.columns:
            column.comment = describe_column(table.name, column.name)
    context.configure(
        connection=connection,
        target_metadata=metadata,
        include_name=lambda name, kind, _: kind != "table" or name in metadata.tables,
        on_version_apply=after_step,
        render_as_batch=True,
        transactional_ddl=True,
    )
    context.run_migrations()


def migrate_from_command_line() -> None:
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
