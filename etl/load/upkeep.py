"""What a database needs after its rows have changed: fresh statistics, and its free space back."""

from contextlib import closing

import sqlalchemy as sa

from etl.database.address import Database
from etl.database.tables import metadata
from etl.database.writing import is_postgres

# Told how many headers a file really has, SQLite would rather try every pair of files. These
# rows per key make it start from the including file, whose snapshot it can then check.
_ROWS_PER_KEY = {
    "pull_ins": "4 1",
    "pull_ins_by_header": "8 1",
    "possible_pull_ins": "4 1",
    "possible_pull_ins_by_header": "8 1",
}


def update_statistics(connection: sa.Connection) -> None:
    """Samples every table, so that the next query uses the indexes. Takes an open transaction."""
    if is_postgres(connection):
        connection.exec_driver_sql("SET LOCAL default_statistics_target = 10")
        connection.exec_driver_sql(f"ANALYZE (SKIP_LOCKED) {', '.join(metadata.tables)}")
        return
    for name in metadata.tables:
        connection.exec_driver_sql(f"ANALYZE {name}")
    for index, rows_per_key in _ROWS_PER_KEY.items():
        connection.exec_driver_sql(
            "UPDATE sqlite_stat1 SET stat = CAST(stat AS INTEGER) || ' ' || ? WHERE idx = ?",
            (rows_per_key, index),
        )


def give_space_back(database: Database, is_mostly_empty: bool) -> None:
    """Rewrites the tables without the space of deleted rows.

    On Postgres a rewrite makes every reader wait. So it is done only if little is left to write,
    and otherwise the space is just freed for later loads.
    """
    with database.explaining_errors(), closing(database.connect()) as connection:
        if database.path:
            connection.execute("VACUUM")
            return
        schema = database.use_schema(connection)
        connection.rollback()
        connection.autocommit = True  # VACUUM runs in no transaction, and so with no search path
        quoted = str(schema).replace('"', '""')
        tables = ", ".join(f'"{quoted}".{name}' for name in metadata.tables)
        connection.execute(f"VACUUM (FULL {is_mostly_empty}, SKIP_LOCKED) {tables}")
