"""Throw-away databases for the benchmark to load into."""

import uuid
from pathlib import Path

from etl.database.address import Database


class Databases:
    """Makes SQLite files in a folder or, given a server's URL, Postgres databases."""

    def __init__(self, folder: Path, postgres_url: str | None = None) -> None:
        self._folder, self._url = folder, postgres_url
        self._names: list[str] = []
        self.is_sqlite = postgres_url is None

    def new(self) -> str:
        """Gives the address of an empty database."""
        self._names.append(name := f"benchmark_{uuid.uuid4().hex}")
        if not self._url:
            return str(self._folder / name)
        self._on_server(f"CREATE DATABASE {name}")
        return f"{self._url.rpartition('/')[0]}/{name}"

    def drop_all(self) -> None:
        """Deletes all that were made."""
        while self._names:
            if self._url:
                self._on_server(f"DROP DATABASE {self._names.pop()}")
            else:
                (self._folder / self._names.pop()).unlink(missing_ok=True)

    def _on_server(self, statement: str) -> None:
        with Database(str(self._url)).connect() as connection:
            connection.autocommit = True
            connection.execute(statement)
