"""The revisions of the schema that this version knows."""

from etl.database.address import REVISION, Database
from etl.errors import EtlError

_RELATIONS_OF_0001 = {
    *("area_rows", "areas", "directory_includes", "documents", "file_counts", "files"),
    *("includes", "links", "maps", "problems", "pull_ins", "snapshots"),
    *("direct_includes", "directory_dependencies", "file_summary", "header_impact", "headers"),
    *("include_costs", "include_cycles", "load_problems", "transitive_includes"),
}
_ADDED_BY_0002 = {
    *("directives", "omitted_includes", "possible_direct_includes", "possible_pull_ins"),
    *("file_matches", "include_lines", "map_areas", "possible_includes"),
}
# Each migration before REVISION, with the tables and views that a database has at it.
OLDER_REVISIONS = {
    "etl_0001": _RELATIONS_OF_0001,
    "etl_0002": (_RELATIONS_OF_0001 - {"area_rows"}) | _ADDED_BY_0002,
}


def require_known(database: Database, revision: str) -> None:
    """Refuses a revision that this version can neither read nor upgrade."""
    if revision not in (*OLDER_REVISIONS, REVISION):
        raise EtlError(
            f"{database} has schema revision {revision}, which this version does not know. It was "
            "written by a newer version, or by another program. Install the newer version, or "
            "choose another place with --db or --schema."
        )
