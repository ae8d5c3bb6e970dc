"""Writes columns by each database's fastest way in: multi-row INSERT, or COPY."""

from typing import Any, Self

import numpy as np
import sqlalchemy as sa

from etl.database.writing import build_sqlite_index, is_postgres
from etl.records.arrays import NONE

Columns = dict[str, Any]

_VALUES_PER_INSERT = 990
_ROWS_WORTH_SORTING = 3  # in the table, for each that changes
_COPY_HEADER = b"PGCOPY\n\xff\r\n\0" + bytes(8)
_COPY_TRAILER = b"\xff\xff"


def write(connection: sa.Connection, table: sa.Table, columns: Columns) -> None:
    """Appends rows to a table. In an array of integers, NONE is written as NULL."""
    cursor = connection.connection.cursor()
    (_copy if is_postgres(connection) else _insert)(cursor, table, columns)
    cursor.close()


class LateIndexes:
    """Drops the indexes of a table that changes a lot, and builds them again afterwards.

    SQLite sorts a whole index faster than it changes one, unless most of the rows stay.
    Postgres would lock readers out, so there the indexes are left alone.
    """

    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection
        self._bare: set[sa.Table] = set()

    def __enter__(self) -> Self:
        return self

    def expect(self, table: sa.Table, changed_rows: int) -> None:
        """Is told that about this many rows will be added or deleted."""
        if not changed_rows or table in self._bare or is_postgres(self._connection):
            return
        far_row = sa.select(1).select_from(table).offset(_ROWS_WORTH_SORTING * changed_rows)
        if self._connection.execute(far_row.limit(1)).first() is None:
            self._bare.add(table)
            for index in table.indexes:
                index.drop(self._connection)

    def finish(self, table: sa.Table) -> None:
        """Is told that a table has all its rows. The end of the block says so of all tables."""
        for index in table.indexes if table in self._bare else ():
            build_sqlite_index(self._connection, index)
        self._bare.discard(table)

    def __exit__(self, error: object, *_: object) -> None:
        for table in [] if error else list(self._bare):  # after an error all is rolled back
            self.finish(table)


def _is_all_integers(columns: Columns) -> bool:
    return all(isinstance(values, np.ndarray) for values in columns.values())


def _with_nulls(values: Any) -> Any:
    if isinstance(values, np.ndarray):
        return [None if value == NONE else value for value in values.tolist()]
    return values


def _insert(cursor: Any, table: sa.Table, columns: Columns) -> None:
    """Inserts many rows with each statement. SQLite turns NONE into NULL faster than Python can."""
    size = len(next(iter(columns.values())))
    rows = np.empty((size, len(columns)), np.int64 if _is_all_integers(columns) else object)
    slots = []
    for place, values in enumerate(columns.values()):
        rows[:, place] = values
        has_none = isinstance(values, np.ndarray) and (values == NONE).any()
        slots.append(f"NULLIF(?, {NONE})" if has_none else "?")

    # OR FAIL spares SQLite a journal per statement; a failure rolls back the whole load anyway.
    start = f"INSERT OR FAIL INTO {table.name} ({', '.join(columns)}) VALUES "
    step = _VALUES_PER_INSERT // len(columns)
    whole = size - size % step
    for part, count in ((rows[:whole], step), (rows[whole:], size - whole)):
        if len(part):
            statement = start + ", ".join([f"({', '.join(slots)})"] * count)
            cursor.executemany(
                statement, map(np.ndarray.tolist, part.reshape(-1, count * len(slots)))
            )


def _copy(cursor: Any, table: sa.Table, columns: Columns) -> None:
    statement = f"COPY {table.name} ({', '.join(columns)}) FROM STDIN"
    if _is_all_integers(columns):
        with cursor.copy(f"{statement} (FORMAT BINARY)") as copy:
            copy.write(_COPY_HEADER + _binary_rows(table, columns) + _COPY_TRAILER)
    else:
        with cursor.copy(statement) as copy:
            for row in zip(*map(_with_nulls, columns.values()), strict=True):
                copy.write_row(row)


def _binary_rows(table: sa.Table, columns: Columns) -> bytes:
    """A row is a field count, then a length and a value per field. NULL is length -1, no value."""
    layout = [("count", ">i2")]
    for name in columns:
        is_big = isinstance(table.c[name].type, sa.BigInteger)
        layout += [(f"{name} length", ">i4"), (name, ">i8" if is_big else ">i4")]
    rows = np.empty(len(next(iter(columns.values()))), layout)
    kept = np.ones((len(rows), rows.itemsize), np.bool_)
    rows["count"] = len(columns)
    for name, values in columns.items():
        rows[name] = values
        rows[f"{name} length"] = rows[name].itemsize
        if table.c[name].nullable:
            rows[f"{name} length"][values == NONE] = -1
            kept.view(rows.dtype).ravel()[name][values == NONE] = 0
    return rows.view(np.uint8)[kept.ravel()].tobytes()
