"""What a user would write in place of `etl load`. Each does only a part of the job.

python -m benchmarks.scripts {sqlalchemy,sqlite3} MAPS DATABASE
python -m benchmarks.scripts closure XML DATABASE
python -m benchmarks.scripts pages HTML
"""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from lxml import etree

ATTRIBUTES = ("id", "href", "title", "coords")


def _maps(folder: str) -> Iterator[etree._Element]:
    return (etree.parse(path).getroot() for path in sorted(Path(folder).glob("*__incl.map")))


def with_sqlalchemy(folder: str, address: str) -> None:
    """Stores raw areas by lxml and SQLAlchemy Core: quicker than pandas, sqlite-utils and dlt."""
    import sqlalchemy as sa

    columns = (sa.Column(n, sa.Text, index=n in ("map", "href")) for n in ("map", *ATTRIBUTES))
    table = sa.Table("raw_areas", sa.MetaData(), *columns)
    url = address.replace("://", "+psycopg://") if "://" in address else f"sqlite:///{address}"
    with sa.create_engine(url).begin() as connection:
        table.create(connection)
        for root in _maps(folder):
            name = root.get("id")
            rows = [
                {
                    "map": name,
                    "id": area.get("id"),
                    "href": area.get("href"),
                    "title": area.get("title"),
                    "coords": area.get("coords"),
                }
                for area in root
            ]
            connection.execute(table.insert(), rows)


def with_sqlite3(folder: str, path: str) -> None:
    """Stores raw areas by lxml and the bare driver."""
    import sqlite3

    with sqlite3.connect(path) as connection:
        connection.execute(f"CREATE TABLE raw_areas (map, {', '.join(ATTRIBUTES)})")
        for root in _maps(folder):
            name = root.get("id")
            rows = [
                (name, a.get("id"), a.get("href"), a.get("title"), a.get("coords")) for a in root
            ]
            connection.executemany("INSERT INTO raw_areas VALUES (?, ?, ?, ?, ?)", rows)
        for column in ("map", "href"):
            connection.execute(f"CREATE INDEX raw_areas_{column} ON raw_areas ({column})")


def store_closure(folder: str, path: str) -> None:
    """Stores every (file, header) pair by a recursive query, with no names, depths or savings."""
    import sqlite3

    numbers: dict[str | None, int] = {}
    includes = {
        (
            numbers.setdefault(document.stem, len(numbers)),
            numbers.setdefault(entry.get("refid", entry.text), len(numbers)),
        )
        for document in Path(folder).glob("*.xml")
        for entry in etree.parse(document).iter("includes")
    }
    with sqlite3.connect(path) as connection:
        connection.execute("CREATE TABLE direct (a, b, PRIMARY KEY (a, b)) WITHOUT ROWID")
        connection.executemany("INSERT INTO direct VALUES (?, ?)", sorted(includes))
        connection.execute("""
            CREATE TABLE pairs AS
            WITH RECURSIVE found (a, b) AS (
                SELECT a, b FROM direct
                UNION
                SELECT found.a, direct.b FROM found INNER JOIN direct ON found.b = direct.a
            )
            SELECT a, b FROM found
        """)
        for column in "ab":
            connection.execute(f"CREATE INDEX pairs_{column} ON pairs ({column})")


def parse_pages(folder: str) -> None:
    """Parses each page, and keeps nothing."""
    parser = etree.HTMLParser()
    for page in Path(folder).rglob("*.html"):
        etree.parse(page, parser)


SCRIPTS: dict[str, Callable[..., None]] = {
    "sqlalchemy": with_sqlalchemy,
    "sqlite3": with_sqlite3,
    "closure": store_closure,
    "pages": parse_pages,
}

if __name__ == "__main__":
    SCRIPTS[sys.argv[1]](*sys.argv[2:])
