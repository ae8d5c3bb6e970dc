"""Statistics for the query planner, so that the first query after a load uses the indexes."""

import sqlalchemy as sa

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
    """Samples every table. Takes a connection with a transaction open."""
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
