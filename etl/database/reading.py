"""A read-only look at the database. All its queries see the same state, even during a load."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import lru_cache
from threading import current_thread, main_thread
from typing import Any, NamedTuple, TypeVar

from etl.database import bundled_sql
from etl.database.address import REVISION, Database
from etl.database.revisions import require_known
from etl.database.statements import Statement
from etl.errors import EtlError

Record = TypeVar("Record", bound=NamedTuple)

_ROWS_PER_FETCH = 5_000
_STEPS_BETWEEN_CHECKS = 100_000


class Table(NamedTuple):
    """The result of a statement whose columns are not known beforehand."""

    columns: list[str]
    rows: list[Any]


class Stream(NamedTuple):
    """Like a `Table`, but the rows come from the database as they are used."""

    columns: list[str]
    rows: Iterator[tuple[object, ...]]


class Session:
    """An open, read-only transaction."""

    def __init__(self, database: Database, connection: Any) -> None:
        self.database = database
        self._connection = connection

    def run(self, statement: str, /, **parameters: object) -> Table:
        """Runs one of our own statements. Its parameters are written `:name`."""
        if not self.database.path:
            statement = _for_psycopg(statement)
        cursor = self._connection.execute(statement, parameters)
        return Table(_columns(cursor), cursor.fetchall())

    def fetch(
        self, record: type[Record], query: str, chosen: str | None = None, /, **parameters: object
    ) -> list[Record]:
        """Runs a file of `sql/queries`, whose columns are the fields of `record`, in order.

        `chosen` names another, whose rows the query reads as the table `chosen_files`.
        """
        statement = bundled_sql.read("queries", query)
        if chosen:
            statement = f"WITH chosen_files AS ({bundled_sql.read('queries', chosen)})\n{statement}"
        columns, rows = self.run(statement, **parameters)
        assert tuple(columns) == record._fields, f"{query}.sql does not give a {record.__name__}"
        return list(map(record._make, rows))

    @contextmanager
    def stream(self, query: str, parameters: Mapping[str, object]) -> Iterator[Stream]:
        """Runs a query whose result may not fit in memory. Use the rows inside the block."""
        if self.database.path:
            cursor = self._connection.cursor()
        else:
            # A cursor with a name stays on the server. Its plan must suit reading all the rows.
            self._connection.execute("SET LOCAL cursor_tuple_fraction = 1")
            cursor = self._connection.cursor("answer")
            cursor.itersize = _ROWS_PER_FETCH
            query = _for_psycopg(query)
        with closing(cursor):
            cursor.execute(query, parameters)
            yield Stream(_columns(cursor), iter(cursor))

    def stop_when(self, should_stop: Callable[[], bool]) -> None:
        """On SQLite, calls the function often during a query, which fails once it gives True."""
        self._connection.set_progress_handler(should_stop, _STEPS_BETWEEN_CHECKS)

    def revision(self) -> str | None:
        """Gives the last migration that the database has had, or None if it is not ours yet."""
        if self.database.path:
            tables = "sqlite_master WHERE name = 'alembic_version'"
        else:
            tables = "pg_tables WHERE tablename = 'alembic_version' AND schemaname = current_schema"
        if not self.run(f"SELECT 1 FROM {tables}").rows:
            return None
        versions = self.run("SELECT version_num FROM alembic_version").rows
        return str(versions[0][0]) if versions else None


@lru_cache
def _for_psycopg(statement: str) -> str:
    return Statement(statement, postgres=True).for_psycopg()


def _columns(cursor: Any) -> list[str]:
    return [column[0] for column in cursor.description or ()]


@contextmanager
def _opened(database: Database) -> Iterator[Session]:
    with database.explaining_errors(), closing(database.connect()) as connection:
        session = Session(database, connection)
        if database.path:
            connection.executescript("PRAGMA query_only = ON; BEGIN")
            connection.set_authorizer(_deny_other_files)
            session.stop_when(lambda: False)  # Ctrl-C is noticed only while Python code runs
        else:
            connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            database.use_schema(connection)
        try:
            yield session
        except sqlite3.OperationalError as error:
            # SQLite reports Ctrl-C, which only the main thread gets, as an error of its own.
            if str(error) == "interrupted" and current_thread() is main_thread():
                raise KeyboardInterrupt from None
            raise
        connection.rollback()  # or PgBouncer would have to throw the server's connection away


def _deny_other_files(action: int, *_: object) -> int:
    return sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_ATTACH else sqlite3.SQLITE_OK


@contextmanager
def reading(database: Database) -> Iterator[Session]:
    """Opens a loaded database for questions. A SQLite file of an older version is upgraded."""
    if database.path and not database.path.exists():
        raise EtlError(f"{database} does not exist. Run `etl load PATH` first, or pass --db.")
    with _opened(database) as session:
        revision = session.revision()
        if revision == REVISION:
            yield session
            return
    if revision is None:
        raise EtlError(f"Nothing has been loaded into {database}. Run `etl load PATH` first.")
    _make_current(database, revision)
    with _opened(database) as session:
        yield session


def _make_current(database: Database, revision: str) -> None:
    """Upgrades a writable SQLite file that has an older revision, and refuses any other database.

    A Postgres database is shared, and its other users may still run the older version.
    """
    require_known(database, revision)
    path = database.path
    if not (path and os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)):
        how = "on a copy that you can write to" if path else "as the role that owns its tables"
        raise EtlError(f"{database} was written by an older version. Run `etl upgrade` {how}.")
    from etl.database.upgrades import upgrade_database  # SQLAlchemy is slow to import

    upgrade_database(database)


def loaded_fingerprints(database: Database, *, flawless_only: bool) -> dict[str, str]:
    """Gives the names of the snapshots by their fingerprints: all, or those without problems."""
    if database.path and not database.path.exists():
        return {}
    with _opened(database) as session:
        if session.revision() != REVISION:
            return {}
        rows = session.run("SELECT fingerprint, name, problem_count FROM snapshots").rows
    return {key: name for key, name, problems in rows if not (flawless_only and problems)}
