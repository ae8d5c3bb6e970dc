"""What each table, view and column means: for Postgres comments, Datasette and the docs."""

import tomllib

from etl.database import bundled_sql

_TEXTS = tomllib.loads((bundled_sql.FOLDER / "descriptions.toml").read_text(encoding="utf-8"))
PUBLIC_TABLES: list[str] = list(_TEXTS["tables"])
_TABLES: dict[str, str] = _TEXTS["tables"] | _TEXTS["storage"]
_COLUMNS: dict[str, str] = _TEXTS["columns"]


def describe_relation(name: str) -> str:
    """Takes the name of a table or view, and says what one row of it is."""
    return _TABLES.get(name) or bundled_sql.opening_comment(bundled_sql.read("views", name))


def describe_column(relation: str, column: str) -> str:
    """Takes a table or view and one of its columns, and says what the column means."""
    return _COLUMNS.get(f"{relation}.{column}") or _COLUMNS[column]
