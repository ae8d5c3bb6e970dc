"""A read-only look at the database. All its queries see the same state, even during a load."""

import re
import sqlite3
from collections import namedtuple
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from typing import Any, NamedTuple, TypeVar

from etl.database import bundled_sql
from etl.database.address import REVISION, Database
from etl.errors import EtlError

Record = TypeVar("Record", bound=NamedTuple)


class Table(NamedTuple):
    columns: list[str]
    rows: list[Any]


class Session:
    def __init__(self, database: Database, connection: Any) -> None:
        self.database = database
        self._connection = connection

    def run(self, statement: str, /, **parameters: object) -> Table:
        """Runs one statement. Its parameters are written `:name`."""
        if self.database.path:
            cursor = self._connection.execute(statement, parameters)
        else:
            if parameters:
                names = "|".join(map(re.escape, parameters))
                statement = re.sub(
                    rf"(?<![:\w]):({names})\b", r"%(\1)s", statement.replace("%", "%%")
                )
            # Only a lone statement can be prepared, so none can follow a COMMIT and write.
            cursor = self._connection.execute(statement, parameters or None, prepare=True)
        if cursor.description is None:
            return Table([], [])
        return Table([column[0] for column in cursor.description], cursor.fetchall())

    def ask(self, query: str, **parameters: object) -> Table:
        """Runs a file of `sql/queries`. The rows have the columns as attributes."""
        columns, rows = self.run(bundled_sql.read("queries", query), **parameters)
        return Table(columns, list(map(_row_type(tuple(columns))._make, rows)))

    def fetch(self, record: type[Record], query: str, **parameters: object) -> list[Record]:
        """Runs a file of `sql/queries`, whose columns are the fields of `record`, in order."""
        columns, rows = self.run(bundled_sql.read("queries", query), **parameters)
        assert tuple(columns) == record._fields, f"{query}.sql does not give a {record.__name__}"
        return list(map(record._make, rows))

    def revision(self) -> str | None:
        if self.database.path:
            tables = "sqlite_master WHERE name = 'alembic_version'"
        else:
            tables = "pg_tables WHERE tablename = 'alembic_version' AND schemaname = current_schema"
        if not self.run(f"SELECT 1 FROM {tables}").rows:
            return None
        versions = self.run("SELECT version_num FROM alembic_version").rows
        return str(versions[0][0]) if versions else None


@cache
def _row_type(columns: tuple[str, ...]) -> Any:
    return namedtuple("Row", columns)


@contextmanager
def _opened(database: Database) -> Iterator[Session]:
    with database.explaining_errors(), closing(database.connect()) as connection:
        if database.path:
            connection.executescript("PRAGMA query_only = ON; BEGIN")
            connection.set_authorizer(_deny_other_files)
        else:
            connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        yield Session(database, connection)


def _deny_other_files(action: int, *_: object) -> int:
    return sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_ATTACH else sqlite3.SQLITE_OK


@contextmanager
def reading(database: Database) -> Iterator[Session]:
    if database.path and not database.path.exists():
        raise EtlError(f"{database} does not exist. Run `etl load PATH` first, or pass --db.")
    with _opened(database) as session:
        revision = session.revision()
        if revision is None:
            raise EtlError(f"Nothing has been loaded into {database}. Run `etl load PATH` first.")
        if revision != REVISION:
            raise database.refuse_revision(revision)
        yield session


def loaded_fingerprints(database: Database, *, flawless_only: bool) -> dict[str, str]:
    """The names of the snapshots, by fingerprint."""
    if database.path and not database.path.exists():
        return {}
    with _opened(database) as session:
        rows = session.ask("snapshots").rows if session.revision() == REVISION else []
    return {r.fingerprint: r.snapshot for r in rows if not (flawless_only and r.problem_count)}
