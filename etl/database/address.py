"""Where the database is, and how to connect. It imports no SQLAlchemy, so that asking is quick."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from etl.errors import EtlError

DEFAULT_ADDRESS = "includes.db"
ADDRESS_VARIABLE = "ETL_DATABASE_URL"
SCHEMA_VARIABLE = "ETL_DATABASE_SCHEMA"

# The newest migration, which a test checks. Knowing it here saves importing Alembic.
REVISION = "etl_0002"

_BUSY_SECONDS = 30
_POSTGRES_DEFAULTS: dict[str, Any] = {
    "connect_timeout": 10,
    "client_encoding": "utf8",
    "application_name": "etl",
}
_URL = re.compile(r"([A-Za-z][\w.-]*)(?:\+\w+)?://(.*)", re.DOTALL)
_HOLDS_PASSWORD = re.compile(r"^[\w.-]{2,}:.*@|password\s*=", re.IGNORECASE)
_SCHEMA_NAME = re.compile(r"[A-Za-z_][\w-]{0,62}", re.ASCII)


class Database:
    """A SQLite file if `path` is set, otherwise a Postgres database."""

    def __init__(self, address: str, schema: str | None = None) -> None:
        self.schema = schema
        self.notes: list[str] = []  # for the user, on what a command did besides its job
        self.path: Path | None = None
        self._parameters: dict[str, Any] = {}
        url = _URL.fullmatch(address.strip())
        if url and url[1].lower() in ("postgres", "postgresql"):
            self._parameters = _postgres_parameters(url[2])
        elif url and url[1].lower() == "sqlite":
            self.path = Path(os.path.expanduser(url[2].removeprefix("/")))
        elif url or _HOLDS_PASSWORD.search(address):
            raise EtlError("--db takes a SQLite path, or a URL that starts with postgresql://.")
        else:
            self.path = Path(os.path.expanduser(address))

        if self.path and (self.path.is_dir() or self.path.name == ":memory:"):
            raise EtlError(f"--db needs the name of a file, and '{address}' is not one.")
        if schema and self.path:
            raise EtlError(f"--schema and ${SCHEMA_VARIABLE} are for Postgres, not for SQLite.")
        if schema and not _SCHEMA_NAME.fullmatch(schema):
            raise EtlError("--schema takes up to 63 letters, digits, underscores and hyphens.")

    def __str__(self) -> str:
        if self.path:
            return str(self.path)
        host, port, name = (self._parameters.get(key, "") for key in ("host", "port", "dbname"))
        place = f"{host}:{port}/{name}" if port else f"{host}/{name}"
        return f"postgresql://{place}" + (f" (schema {self.schema})" if self.schema else "")

    def connect(self, *, create: bool = False) -> Any:
        """A driver's connection with no transaction open."""
        if self.path:
            if create and not os.access(self.path.parent, os.W_OK):  # its journal goes there too
                raise EtlError(f"The folder of {self.path} does not exist, or is read-only.")
            # Even a reader opens for writing, so that it can roll back what a killed load left.
            uri = f"{self.path.absolute().as_uri()}?mode={'rwc' if create else 'rw'}"
            return sqlite3.connect(uri, uri=True, timeout=_BUSY_SECONDS, isolation_level=None)
        import psycopg

        connection = psycopg.connect(**(_POSTGRES_DEFAULTS | self._parameters))
        if self.schema:
            connection.execute("SELECT set_config('search_path', %s, false)", [f'"{self.schema}"'])
            connection.commit()
        return connection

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

    def refuse_revision(self, revision: str) -> EtlError:
        return EtlError(
            f"{self} has schema revision {revision}, which this version does not know. It was "
            "written by a newer version, or by another program. Upgrade, or choose another "
            "place with --db or --schema."
        )


def _postgres_parameters(rest: str) -> dict[str, Any]:
    """The password is split off here, at the last "@", so libpq can never quote part of it."""
    import psycopg.conninfo

    credentials, _, place = rest.rpartition("@")
    user, _, password = credentials.partition(":")
    try:
        parameters: dict[str, Any] = psycopg.conninfo.conninfo_to_dict(f"postgresql://{place}")
    except (psycopg.Error, UnicodeError):
        parameters = {"port": "?"}
    is_split_in_query = re.search(r"\?\w+=", credentials)
    if is_split_in_query or not re.fullmatch(r"[\d,]*", parameters.get("port", "")):
        raise EtlError(
            "The URL is not of the form postgresql://user:password@host:port/database. "
            "After a ?, write @ as %40."
        )
    given = {"user": unquote(user), "password": unquote(password)}
    return parameters | {name: value for name, value in given.items() if value}
