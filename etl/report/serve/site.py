"""Datasette over one of our databases, which may be loaded into or replaced while it is served."""

import asyncio
import sqlite3
import threading
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, TypeVar

from datasette import Request, handle_exception
from datasette.app import Datasette
from datasette.database import Database as DatasetteDatabase

from etl.database.address import Database
from etl.database.reading import Session, reading

Outcome = TypeVar("Outcome")

# Where rich is installed, Datasette would print a long traceback for every mistyped address.
handle_exception.rich = None

_SETTINGS = {
    # A page must show the latest load.
    "default_cache_ttl": 0,
    # Suggesting facets counts all rows of a view, and fails the page if that takes a second.
    "suggest_facets": False,
    # This hides the box "stream all rows". Our downloads always have all rows.
    "allow_csv_stream": False,
}


class Site(Datasette):  # type: ignore[misc]
    """Takes the database, and the metadata that describes it under `name`."""

    def __init__(self, database: Database, name: str, metadata: dict[str, Any]) -> None:
        templates = str(Path(__file__).with_name("templates"))
        super().__init__(metadata=metadata, settings=_SETTINGS, template_dir=templates)
        self.remove_database("_memory")
        self.served = self.add_database(_FreshlyOpened(self, database), name)
        self.database = database

    async def work_for(self, request: Request, work: Callable[[Session], Outcome]) -> Outcome:
        """Runs `work` in a thread, with no time limit, for as long as the browser waits for it."""
        is_unwanted = threading.Event()

        def run() -> Outcome:
            with reading(self.database) as session:
                session.stop_when(is_unwanted.is_set)
                return work(session)

        job = asyncio.create_task(asyncio.to_thread(run))
        leaving = asyncio.create_task(_until_disconnected(request))
        try:
            await asyncio.wait([job, leaving], return_when=asyncio.FIRST_COMPLETED)
        finally:
            leaving.cancel()
            is_unwanted.set()
        return await job


async def _until_disconnected(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


class _FreshlyOpened(DatasetteDatabase):  # type: ignore[misc]
    """Opens the file for each query.

    Datasette would keep it open, and so go on showing a file that was deleted and made again. It
    would also take a # or ? in the path for part of a URL.
    """

    def __init__(self, site: Site, database: Database) -> None:
        super().__init__(site, path=str(database.path))
        self._database = database

    async def execute_fn(self, fn: Callable[[sqlite3.Connection], Outcome]) -> Outcome:
        def run() -> Outcome:
            with closing(self._database.connect()) as connection:
                connection.execute("PRAGMA query_only = ON")
                self.ds._prepare_connection(connection, self.name)
                return fn(connection)

        return await asyncio.to_thread(run)

    async def foreign_keys_for_table(self, table: str) -> list[Any]:
        """Datasette would show a name in each key's place, but filter and sort by the id."""
        return []
