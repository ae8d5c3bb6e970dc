"""CSV downloads that hold every row, and are guarded against formulas as `--format csv` is.

Each is written to a temporary file before any of it is sent. So a failure is an error page and
never a short file, and a slow browser does not hold the database.
"""

import asyncio
import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import IO, Any
from urllib.parse import quote

from datasette import NotFound, Request
from datasette.filters import Filters
from datasette.utils import (
    InvalidSql,
    derive_named_parameters,
    escape_sqlite,
    tilde_decode,
    urlsafe_components,
    validate_sql_select,
)
from datasette.views.base import DatasetteError

from etl.database.reading import Session, Stream
from etl.errors import EtlError
from etl.report.serve.site import Site
from etl.wording.tables import csv_chunks

# Opens the columns and rows of a download, which can be used until the block ends.
OpenRows = Callable[[Session], AbstractContextManager[Stream]]

_BYTES_PER_PIECE = 1 << 20


async def of_statement(datasette: Site, request: Request, send: Any) -> None:
    """Sends the rows of the user's own SQL."""
    statement = request.args.get("sql", "")
    try:
        validate_sql_select(statement)
    except InvalidSql as error:
        raise DatasetteError(str(error), title="Invalid SQL", status=400) from None
    names = await derive_named_parameters(datasette.served, statement)
    values = {name: request.args.get(name, "") for name in names}
    await send_csv(datasette, request, send, "query", lambda s: s.stream(statement, values))


async def of_table(datasette: Site, request: Request, send: Any) -> None:
    """Sends the rows of a table or view, with the filters, order and columns of its page."""
    table = tilde_decode(request.url_vars["table"])
    if table not in await datasette.served.table_names() + await datasette.served.view_names():
        raise NotFound("Table not found")
    statement, values = await _statement_for(datasette, request, table)
    await send_csv(datasette, request, send, table, lambda s: s.stream(statement, values))


async def send_csv(site: Site, request: Request, send: Any, name: str, open_rows: OpenRows) -> None:
    """Sends the columns and rows that `open_rows` gives, as the file `name`.csv."""
    with tempfile.TemporaryFile() as file:

        def write(session: Session) -> None:
            with open_rows(session) as (columns, rows):
                pieces = iter(csv_chunks(columns, rows))
                if request.args.get("_header") == "off":
                    next(pieces)
                file.writelines(piece.encode() for piece in pieces)
            file.flush()

        try:
            await site.work_for(request, write)
        except EtlError as error:
            message = " ".join([str(error), ", ".join(error.choices)])
            raise DatasetteError(message, status=400) from None
        except OSError as error:
            message = f"The download could not be written to {tempfile.gettempdir()}: {error}"
            raise DatasetteError(message, status=507) from None
        await _send_file(send, file, name)


async def _send_file(send: Any, file: IO[bytes], name: str) -> None:
    headers = {
        "content-type": "text/csv; charset=utf-8",
        "content-disposition": f'attachment; filename="{quote(name)}.csv"',
        # With the length, a browser can tell a download that broke off from a whole one.
        "content-length": str(file.tell()),
        "cache-control": "no-cache",
    }
    encoded = [(key.encode(), value.encode()) for key, value in headers.items()]
    await send({"type": "http.response.start", "status": 200, "headers": encoded})
    file.seek(0)
    while piece := await asyncio.to_thread(file.read, _BYTES_PER_PIECE):
        await send({"type": "http.response.body", "body": piece, "more_body": True})
    await send({"type": "http.response.body", "body": b""})


async def _statement_for(site: Site, request: Request, table: str) -> tuple[str, dict[str, Any]]:
    """Reads the address as Datasette does, but for its limits on the number of rows."""
    given = request.args
    columns, keys = await site.served.table_columns(table), await site.served.primary_keys(table)
    sort = given.get("_sort") or given.get("_sort_desc")
    # Datasette's own options start with an underscore. All else filters, as in depth__gt=2.
    names = [name for name in given if not name.startswith("_") or "__" in name]
    filtered = [name.rsplit("__", 1)[0] for name in names]
    for column in filter(None, [sort, *filtered, *given.getlist("_col"), *given.getlist("_nocol")]):
        if column not in columns:
            raise DatasetteError(f"{table} has no column {column}.", status=400)
    if unsupported := sorted({"_search", "_through"}.intersection(given)):
        raise DatasetteError(f"A download cannot use {unsupported[0]}.", status=400)

    filters = [(name, value) for name in names for value in given.getlist(name)]
    if key := request.url_vars["key"]:  # the page of one row
        filters += zip(keys, urlsafe_components(key), strict=False)
    conditions, values = Filters(sorted(filters)).build_where_clauses(table)
    conditions += given.getlist("_where")

    if "_col" in given:
        columns = list(dict.fromkeys([*keys, *given.getlist("_col")]))
    selected = [escape_sqlite(c) for c in columns if c not in given.getlist("_nocol")]

    statement = f"SELECT {', '.join(selected)} FROM {escape_sqlite(table)}"
    if conditions:
        statement += f" WHERE {' AND '.join(conditions)}"
    if sort:
        statement += f" ORDER BY {escape_sqlite(sort)} {'ASC' if given.get('_sort') else 'DESC'}"
    return statement, values
