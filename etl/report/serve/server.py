"""Datasette over a SQLite database, with our descriptions and the cookbook as canned queries."""

import gc
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from etl.database import bundled_sql, tables
from etl.database.address import Database
from etl.database.descriptions import PUBLIC_TABLES, describe_column, describe_relation
from etl.database.reading import Session, reading
from etl.errors import EtlError

_LOOPBACK = "127.0.0.1"
_SETTINGS = {
    # A page must show the latest load. For the same reason the file is not opened as immutable.
    "default_cache_ttl": 0,
    # Suggesting facets counts all rows of a view, and fails the page if that takes a second.
    "suggest_facets": False,
}


def datasette_metadata(database: Database, name: str) -> dict[str, Any]:
    """`name` is what Datasette calls the database: its file name without the extension."""
    with reading(database) as session:
        public = {
            r: _described(session, r) for r in [*bundled_sql.read_all("views"), *PUBLIC_TABLES]
        }
    hidden = {table: {"hidden": True} for table in [*tables.metadata.tables, "alembic_version"]}
    queries = {
        query: {
            "title": query.replace("_", " ").capitalize(),
            "description": bundled_sql.opening_comment(statement),
            "sql": statement,
            "hide_sql": True,
        }
        for query, statement in bundled_sql.read_all("cookbook").items()
    }
    return {
        "title": "Include graphs",
        "databases": {
            name: {
                "description": "Start with the queries, or with the views at the foot of the page.",
                "tables": hidden | public,
                "queries": queries,
            }
        },
    }


def _described(session: Session, relation: str) -> dict[str, Any]:
    columns = session.run(f"SELECT * FROM {relation} LIMIT 0").columns
    return {
        "description": describe_relation(relation),
        "columns": {column: describe_column(relation, column) for column in columns},
    }


def run_datasette(
    path: Path, metadata: dict[str, Any], port: int, announce: Callable[[str], None]
) -> None:
    """Serves until interrupted. `announce` gets the URL once connections are accepted."""
    try:
        import uvicorn
        from datasette.app import Datasette  # type: ignore[import-untyped]
    except ImportError:
        raise EtlError('Datasette is not installed. Run `pip install "datasette<1"`.') from None

    gc.enable()  # `main` turns it off, which suits only a command that ends
    datasette = Datasette([str(path)], metadata=metadata, settings=_SETTINGS)
    server = uvicorn.Server(uvicorn.Config(datasette.app(), log_level="warning"))
    with _listen(port) as listener, suppress(KeyboardInterrupt):
        announce(
            f"http://{_LOOPBACK}:{listener.getsockname()[1]}{datasette.urls.database(path.stem)}"
        )
        server.run([listener])


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, port))
    except OSError:
        raise EtlError(
            f"Port {port} is taken or not allowed. Choose another with --port."
        ) from None
