"""The bundled SQL: `views`, the `cookbook`, and the `queries` behind the commands.

Each file holds one statement that runs unchanged on SQLite and Postgres.
"""

from importlib import import_module
from itertools import takewhile
from pathlib import Path

FOLDER = Path(import_module("etl.sql").__path__[0])


def read(kind: str, name: str) -> str:
    """Takes a folder of `sql/` and a file's name without .sql, and gives the statement."""
    return (FOLDER / kind / f"{name}.sql").read_text(encoding="utf-8")


def read_all(kind: str) -> dict[str, str]:
    """Takes a folder of `sql/`, and gives its statements by name."""
    return {path.stem: read(kind, path.stem) for path in sorted((FOLDER / kind).glob("*.sql"))}


def opening_comment(statement: str) -> str:
    """Gives the comment at the top of a statement, as one line."""
    lines = takewhile(lambda line: line.startswith("--"), statement.splitlines())
    return " ".join(line.removeprefix("--").strip() for line in lines)
