"""Where our pages and downloads hook into Datasette."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from datasette import Request, Response, hookimpl
from datasette.views.base import DatasetteError

from etl.database.address import Database
from etl.database.reading import reading
from etl.errors import EtlError
from etl.query.sql.recipes import recipes
from etl.report.serve import downloads, links, questions
from etl.report.serve.site import Site

Application = Callable[[dict[str, Any], Any, Any], Awaitable[None]]


@hookimpl  # type: ignore[untyped-decorator]
def register_routes(datasette: Site) -> list[tuple[str, Callable[..., Any]]]:
    """Gives the addresses that we answer in Datasette's place."""
    home = datasette.urls.database(datasette.served.name)
    start = re.escape(home)
    return [
        ("/$", lambda: Response.redirect(home)),
        (rf"{start}/(?P<recipe>{'|'.join(recipes())})(\.(?P<format>csv|json))?$", questions.answer),
        (rf"{start}/file$", links.file_page),
        (rf"{start}\.csv$", downloads.of_statement),
        (rf"{start}/(?P<table>[^/.]+)(/(?P<key>[^/]+))?\.csv$", downloads.of_table),
    ]


@hookimpl  # type: ignore[untyped-decorator]
def render_cell(datasette: Site, table: str | None, row: Any, column: str) -> Any:
    """Makes names and ids into links."""
    return links.link_for(datasette, dict(row), column) if table else None


@hookimpl  # type: ignore[untyped-decorator]
def extra_template_vars(datasette: Site) -> dict[str, Any]:
    """Gives the functions that our templates call."""
    return {
        "link_for": partial(links.link_for, datasette),
        "snapshot_name": partial(links.snapshot_name, datasette),
    }


@hookimpl  # type: ignore[untyped-decorator]
async def handle_exception(datasette: Site, request: Request, exception: Exception) -> Any:
    """Offers the download when a page runs into the time limit."""
    is_too_slow = isinstance(exception, DatasetteError) and exception.title == "SQL Interrupted"
    if not is_too_slow or request.path.endswith(".json"):
        return None
    context = {"csv_address": f"{request.path}.csv?{request.query_string}"}
    page = await datasette.render_template("too_slow.html", context, request=request)
    return Response.html(page, status=400)


@hookimpl  # type: ignore[untyped-decorator]
def asgi_wrapper(datasette: Site) -> Callable[[Application], Application]:
    """While the database cannot be read, as when it has been deleted, every page says why."""

    def wrap(application: Application) -> Application:
        async def checked(scope: dict[str, Any], receive: Any, send: Any) -> None:
            if scope["type"] == "http":
                try:
                    await asyncio.to_thread(_try_reading, datasette.database)
                except EtlError as error:
                    await Response.text(str(error), status=503).asgi_send(send)
                    return
            await application(scope, receive, send)

        return checked

    return wrap


def _try_reading(database: Database) -> None:
    with reading(database):
        pass
