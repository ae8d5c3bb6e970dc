"""Where the database is, and how to connect. It imports no SQLAlchemy, so that asking is quick."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

from etl.database import postgres_address
from etl.errors import EtlError

DEFAULT_ADDRESS = "includes.db"
ADDRESS_VARIABLE = "ETL_DATABASE_URL"
SCHEMA_VARIABLE = "ETL_DATABASE_SCHEMA"

# The newest migration, which a test checks. Knowing it here saves importing Alembic.
REVISION = "etl_0003"

LOWEST_SQLITE = "3.36"
LOWEST_POSTGRES = 12

_BUSY_SECONDS = 30.0
_CONNECT_SECONDS = 10
_URL = re.compile(r"([A-Za-z][\w.-]*)(?:\+\w+)?://(.*)", re.DOTALL)
_SETTINGS = re.compile(r"\s*[a-z_]+\s*=")
_FILE_WITH_EQUALS_SIGN = re.compile(r"\S+\.(db|sqlite3?)")
# Taken for a path, these would make a stray file, perhaps with a password in its name.
_NO_PATH = re.compile(r"^(file|jdbc|sqlite|postgres\w*):|^[\w.-]{2,}:.*@|password\s*=", re.I)
_SCHEMA_NAME = re.compile(r"[A-Za-z_][\w-]{0,62}", re.ASCII)

# The first schema on the search path that holds our tables, or else the one for new tables.
_OUR_SCHEMA = """
    SELECT coalesce(
        (SELECT name FROM unnest(current_schemas(false)) WITH ORDINALITY AS path (name, place)
         WHERE to_regclass(quote_ident(name) || '.alembic_version') IS NOT NULL
             AND to_regclass(quote_ident(name) || '.pull_ins') IS NOT NULL
         ORDER BY place LIMIT 1),
        current_schema
    ), current_setting('search_path')
"""


class Database:
    """A SQLite file if `path` is set, otherwise a Postgres database."""

    def __init__(self, address: str, schema: str | None = None) -> None:
        """Takes --db and --schema, and refuses what names no database. It does not connect."""
        self.schema = schema
        self.path: Path | None = None
        self.notes: list[str] = []  # for the user, on what a command did besides its job
        self._busy_seconds = _BUSY_SECONDS
        self._postgres = postgres_address.PostgresAddress({})
        self._read(address)
        if self.path and (self.path.is_dir() or self.path.name == ":memory:"):
            raise EtlError(f"--db needs the name of a file, and '{address}' is not one.")
        if schema and self.path:
            raise EtlError(f"--schema and ${SCHEMA_VARIABLE} are for Postgres, not for SQLite.")
        if schema and not _SCHEMA_NAME.fullmatch(schema):
            raise EtlError("--schema takes up to 63 letters, digits, underscores and hyphens.")

    def _read(self, address: str) -> None:
        url = _URL.fullmatch(address.strip())
        is_settings = _SETTINGS.match(address)
        if url and url[1].lower() in ("postgres", "postgresql"):
            self._postgres = postgres_address.from_url(url[2])
        elif url and url[1].lower() == "sqlite":
            self._read_sqlite_url(url[2])
        elif is_settings and (settings := postgres_address.from_settings(address)):
            self._postgres = settings
        elif is_settings and not _FILE_WITH_EQUALS_SIGN.fullmatch(address):
            raise EtlError(
                "--db has a setting that libpq does not take. For a SQLite file of that name, "
                "put ./ before it."
            )
        elif url or _NO_PATH.search(address):
            raise EtlError(
                "--db takes a SQLite path, a URL that starts with postgresql://, or libpq's "
                "settings, such as service=prod."
            )
        else:
            self.path = Path(os.path.expanduser(address))

    def _read_sqlite_url(self, after_scheme: str) -> None:
        path, _, options = after_scheme.removeprefix("/").partition("?")
        self.path = Path(os.path.expanduser(path))
        if timeout := re.fullmatch(r"timeout=(\d{1,6}(\.\d+)?)", options):
            self._busy_seconds = float(timeout[1])
        elif options:
            raise EtlError("The only option of a sqlite:// URL is ?timeout=SECONDS.")

    def __str__(self) -> str:
        """Gives the database's name for messages, which never holds a password."""
        return str(self.path or self._postgres) + (f" (schema {self.schema})" * bool(self.schema))

    def connect(self, *, create: bool = False) -> Any:
        """Gives a driver's connection with no transaction open. See also `use_schema`."""
        return self._connect_sqlite(self.path, create) if self.path else self._connect_postgres()

    def _connect_sqlite(self, path: Path, create: bool) -> sqlite3.Connection:
        if sqlite3.sqlite_version_info < tuple(map(int, LOWEST_SQLITE.split("."))):
            raise EtlError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and {LOWEST_SQLITE} or later "
                "is needed. Use a newer Python, or Postgres."
            )
        if create and not os.access(path.parent, os.W_OK):  # its journal goes there too
            raise EtlError(f"The folder of {path} does not exist, or is read-only.")
        # Even a reader opens for writing, so that it can roll back what a killed load left.
        uri = f"{sqlite_uri(path.absolute())}?mode={'rwc' if create else 'rw'}"
        return sqlite3.connect(uri, uri=True, timeout=self._busy_seconds, isolation_level=None)

    def _connect_postgres(self) -> Any:
        import psycopg

        parameters: dict[str, Any] = {"fallback_application_name": "etl"}
        if "PGCONNECT_TIMEOUT" not in os.environ:
            parameters["connect_timeout"] = _CONNECT_SECONDS
        parameters |= postgres_address.service_settings(self._postgres.parameters)
        parameters |= self._postgres.parameters | {"client_encoding": "utf8"}
        try:
            # A prepared statement outlasts its transaction, and so breaks behind PgBouncer.
            connection = psycopg.connect(**parameters, prepare_threshold=None)
        except psycopg.Error:
            if self._postgres.is_ambiguous:
                raise EtlError(
                    "Cannot connect. The cause is not shown, because the URL's last @ may end a "
                    "password or be part of the database's name. Write any other @ as %40."
                ) from None
            raise
        if connection.info.server_version < LOWEST_POSTGRES * 10_000:
            connection.close()
            raise EtlError(f"{self} is too old: Postgres {LOWEST_POSTGRES} or later is needed.")
        return connection

    def use_schema(self, connection: Any, *, alone: bool = False) -> str | None:
        """Puts our schema first on a Postgres connection's search path, and gives its name.

        Call it in each transaction. The setting ends with it, because behind PgBouncer the
        connection then goes to another client. With `alone` or --schema no other schema follows.
        """
        schema, others = self.schema, None
        if not schema:
            schema, others = connection.execute(_OUR_SCHEMA).fetchone()
        if schema:
            path = "concat_ws(', ', quote_ident(%s), %s::text)"
            statement = f"SELECT set_config('search_path', {path}, true)"
            connection.execute(statement, [schema, None if alone else others])
        return schema

    @contextmanager
    def explaining_errors(self) -> Iterator[None]:
        """Turns the driver's errors, bare or wrapped by SQLAlchemy, into one line."""
        try:
            yield
        except Exception as error:
            cause = getattr(error, "orig", error)
            if not type(cause).__module__.startswith(("sqlite3", "psycopg")):
                raise
            reason = str(cause).strip().partition("\n")[0]
            if reason == "database is locked":
                reason = "the database is busy with another program; try again when that is done"
            raise EtlError(f"{self}: {reason}") from None


def sqlite_uri(path: PurePath) -> str:
    """Takes an absolute path, and gives its URI for SQLite.

    `as_uri` would make the server of a Windows UNC path the URI's host, which SQLite refuses.
    """
    text = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{text}" if text.startswith("/") else f"file:///{text}"
