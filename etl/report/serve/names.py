"""Names for the ids in the tables. Datasette has them only for some, and not for a map."""

from typing import Any, NamedTuple
from urllib.parse import urlencode

from markupsafe import Markup

from etl.report.serve.site import Site

_LINK = Markup('<a href="{}">{}</a>')


class Named(NamedTuple):
    """The table that an id points into, and the SQL for the name of a row of it, `named`."""

    table: str
    name: str


NAMED_BY_ID = {
    "snapshot_id": Named("snapshots", "named.name"),
    "document_id": Named("documents", "named.path"),
    "file_id": Named("files", "named.label"),
    "map_id": Named("maps", "(SELECT label FROM files WHERE files.file_id = named.file_id)"),
    "link_id": Named("links", "coalesce(named.href, nullif(trim(named.title), ''), 'no link')"),
}


def name_query(column: str, id_sql: str) -> str:
    """Gives the query for the name that goes with an id. `id_sql` is the SQL for that id."""
    table, name = NAMED_BY_ID[column]
    return f"SELECT {name} FROM {table} AS named WHERE named.{column} = {id_sql}"


async def link_for(site: Site, row: Any, column: str) -> Markup | None:
    """Gives a link to show in a cell of a table's row, or None to leave the cell as it is."""
    value = row[column]
    if isinstance(value, dict):  # Datasette has already followed the foreign key
        value = value["value"]
    if column in NAMED_BY_ID and value is not None:
        name = (await site.served.execute(name_query(column, "?"), [value])).first()
        table = site.urls.table(site.served.name, NAMED_BY_ID[column].table)
        return _LINK.format(f"{table}/{value}", name[0]) if name else None
    if column == "area_count" and "map_id" in row.keys():  # noqa: SIM118 (a row is no dict)
        return _LINK.format(await _areas_address(site, row["map_id"]), value)
    return None


async def _areas_address(site: Site, map_id: int) -> str:
    """Gives the address of one map's rows in the view that has names."""
    statement = """
        SELECT snapshots.name AS snapshot, files.label AS map_file, maps.direction
        FROM maps JOIN files USING (file_id) JOIN snapshots USING (snapshot_id)
        WHERE maps.map_id = ?
    """
    filters = dict((await site.served.execute(statement, [map_id])).first())
    return f"{site.urls.table(site.served.name, 'map_areas')}?{urlencode(filters)}"
