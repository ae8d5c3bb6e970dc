"""The writer's connection and locks."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from etl.database.address import Database

_SQLITE_SETTINGS = (
    # Changes stay in memory up to this many KiB, and until they spill readers are not locked out.
    "PRAGMA cache_size = -131072",
    # Only a new database takes this. Large pages halve the cost of keeping an index up to date.
    "PRAGMA page_size = 32768",
    # Lets a migration rebuild a table under a view.
    "PRAGMA legacy_alter_table = ON",
    # Debian's build would otherwise write zeros over every page that a reload frees.
    "PRAGMA secure_delete = FAST",
    "PRAGMA analysis_limit = 1000",
)


@contextmanager
def writing(database: Database) -> Iterator[sa.Connection]:
    engine = sa.create_engine(
        "sqlite://" if database.path else "postgresql+psycopg://",
        creator=lambda: database.connect(create=True),
        poolclass=sa.NullPool,
        **({} if database.path else {"isolation_level": "READ COMMITTED"}),
    )
    if database.path:
        sa.event.listen(engine, "begin", _begin_on_sqlite)
    with database.explaining_errors(), engine.connect() as connection:
        yield connection


def _begin_on_sqlite(connection: sa.Connection) -> None:
    """Left alone, the driver would run DDL outside the transaction and take its lock too late."""
    for statement in (*_SQLITE_SETTINGS, "BEGIN IMMEDIATE"):
        connection.exec_driver_sql(statement)


def is_postgres(connection: sa.Connection) -> bool:
    return connection.dialect.name == "postgresql"


def lock(connection: sa.Connection, *subject: str | None) -> None:
    """Waits until no other transaction holds this subject. SQLite has only one writer anyway."""
    if is_postgres(connection):
        digest = hashlib.sha256(ascii(("etl", *subject)).encode()).digest()
        key = sa.cast(int.from_bytes(digest[:8], signed=True), sa.BigInteger)
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(key)))
