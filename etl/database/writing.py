"""The writer's connection and locks."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import sqlalchemy as sa

from etl.database.address import Database

_CACHE_KIB = 131_072
_SORTING_KIB = 8_192
_SQLITE_SETTINGS = (
    # Only a new database takes this. Large pages halve the cost of keeping an index up to date.
    "PRAGMA page_size = 32768",
    f"PRAGMA cache_size = -{_CACHE_KIB}",
    # Up to this much of the changes stay in memory, and until they spill nobody is locked out.
    f"PRAGMA cache_spill = -{_CACHE_KIB}",
    # Lets a migration rebuild a table under a view.
    "PRAGMA legacy_alter_table = ON",
    # Debian's build would otherwise write zeros over every page that a reload frees.
    "PRAGMA secure_delete = FAST",
    "PRAGMA analysis_limit = 1000",
)


@contextmanager
def writing(database: Database) -> Iterator[sa.Connection]:
    """Gives a connection with no transaction open. It creates a SQLite file that is missing."""
    engine = sa.create_engine(
        "sqlite://" if database.path else "postgresql+psycopg://",
        creator=lambda: database.connect(create=True),
        poolclass=sa.NullPool,
        **({} if database.path else {"isolation_level": "READ COMMITTED"}),
    )
    on_begin = _begin_on_sqlite if database.path else partial(_begin_on_postgres, database)
    sa.event.listen(engine, "begin", on_begin)
    with database.explaining_errors(), engine.connect() as connection:
        yield connection


def _begin_on_sqlite(connection: sa.Connection) -> None:
    """Left alone, the driver would run DDL outside the transaction and take its lock too late."""
    for statement in (*_SQLITE_SETTINGS, "BEGIN IMMEDIATE"):
        connection.exec_driver_sql(statement)


def _begin_on_postgres(database: Database, connection: sa.Connection) -> None:
    """With only our schema on the path, no table of another can be taken for one of ours."""
    schema = database.use_schema(connection.connection.driver_connection, alone=True)
    connection.dialect.default_schema_name = schema


def build_sqlite_index(connection: sa.Connection, index: sa.Index) -> None:
    """Creates an index over the rows that its table has.

    SQLite sorts runs of rows as large as its cache. Runs that fit the processor's own cache take a
    quarter less time.
    """
    connection.exec_driver_sql(f"PRAGMA cache_size = -{_SORTING_KIB}")
    index.create(connection)
    connection.exec_driver_sql(f"PRAGMA cache_size = -{_CACHE_KIB}")


def is_postgres(connection: sa.Connection) -> bool:
    """Tells whether the connection is to Postgres, and not to SQLite."""
    return connection.dialect.name == "postgresql"


def lock(connection: sa.Connection, snapshot: str | None = None) -> None:
    """Waits until no other transaction writes this snapshot or, without one, migrates the schema.

    The lock ends with the transaction. SQLite needs none, as it has only one writer at a time.
    """
    if is_postgres(connection):
        subject = ascii(("etl", connection.dialect.default_schema_name, snapshot))
        key = sa.func.hashtextextended(subject, 0)
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(key)))
