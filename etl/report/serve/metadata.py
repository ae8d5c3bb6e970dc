"""What Datasette is told about the database: our descriptions, and the cookbook's queries."""

from typing import Any

from etl.database import bundled_sql, tables
from etl.database.address import Database
from etl.database.descriptions import PUBLIC_TABLES, describe_column, describe_relation
from etl.database.reading import Session, reading
from etl.query.sql.recipes import recipes

# The column that Datasette shows in place of an id, where it would not choose that by itself.
_LABEL_COLUMNS = {"documents": "path", "files": "label", "links": "href"}


def datasette_metadata(database: Database, name: str) -> dict[str, Any]:
    """Gives the content of a `metadata.json`.

    `name` is what Datasette calls the database: its file name without the extension.
    """
    with reading(database) as session:
        public = {
            relation: _described(session, relation)
            for relation in [*bundled_sql.read_all("views"), *PUBLIC_TABLES]
        }
    hidden = {table: {"hidden": True} for table in [*tables.metadata.tables, "alembic_version"]}
    queries = {
        recipe.name: {
            "title": recipe.title,
            "description": recipe.description,
            "sql": recipe.statement,
            "params": recipe.parameters,
            "hide_sql": True,
        }
        for recipe in recipes().values()
    }
    return {
        "title": "Include graphs",
        "databases": {name: {"tables": hidden | public, "queries": queries}},
    }


def _described(session: Session, relation: str) -> dict[str, Any]:
    columns = session.run(f"SELECT * FROM {relation} LIMIT 0").columns
    described = {
        "description": describe_relation(relation),
        "columns": {column: describe_column(relation, column) for column in columns},
    }
    if relation in _LABEL_COLUMNS:
        described["label_column"] = _LABEL_COLUMNS[relation]
    return described
