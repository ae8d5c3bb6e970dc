"""The links in a table's cells: from a name to its file's page, and from an id to its row."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from datasette import NotFound, Request, Response
from markupsafe import Markup

from etl.report.serve.site import Site

_LINK = Markup('<a href="{}">{}</a>')
_FILE_COLUMNS = {"file", "header", "source", "map_file"}
_TABLE_OF_ID = {
    "snapshot_id": "snapshots",
    "document_id": "documents",
    "file_id": "files",
    "map_id": "maps",
    "link_id": "links",
}


def link_for(site: Site, row: Mapping[str, Any], column: str) -> Markup | None:
    """Gives a link to show in a cell, or None to leave the cell as it is.

    Its text is always the cell's own value, as that is what Datasette filters and sorts by.
    """

    def address(page: str, **filters: str) -> str:
        return f"{site.urls.table(site.served.name, page)}?{urlencode(filters)}"

    value = row[column]
    if value is None:
        return None
    if column in _TABLE_OF_ID:
        table = site.urls.table(site.served.name, _TABLE_OF_ID[column])
        return _LINK.format(f"{table}/{value}", value)
    if column in _FILE_COLUMNS and "snapshot" in row:
        return _LINK.format(address("file", snapshot=row["snapshot"], label=value), value)
    if column == "area_count" and {"snapshot", "map_file", "direction"} <= row.keys():
        filters = {key: row[key] for key in ("snapshot", "map_file", "direction")}
        return _LINK.format(address("map_areas", **filters), value)
    if column == "label" and "file_id" in row:
        return _LINK.format(f"{site.urls.table(site.served.name, 'files')}/{row['file_id']}", value)
    return None


async def file_page(datasette: Site, request: Request) -> Response:
    """Leads from a file's name to its row. A load changes ids, so the links hold the name."""
    statement = """
        SELECT file_id FROM files JOIN snapshots USING (snapshot_id)
        WHERE snapshots.name = ? AND files.label = ?
    """
    names = [request.args.get("snapshot"), request.args.get("label")]
    found = (await datasette.served.execute(statement, names)).first()
    if not found:
        raise NotFound("Snapshot {} has no file {}.".format(*names))
    return Response.redirect(f"{datasette.urls.table(datasette.served.name, 'files')}/{found[0]}")


async def snapshot_name(site: Site, snapshot_id: int) -> str:
    """Gives the name that the views and questions know a snapshot by."""
    statement = "SELECT name FROM snapshots WHERE snapshot_id = ?"
    return str((await site.served.execute(statement, [snapshot_id])).single_value())
