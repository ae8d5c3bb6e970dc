"""Clears a snapshot's old rows away for its new ones.

The pairs are most of the rows, and an edit that touches no #include changes none of them. Reading
them is quicker than writing and indexing them, so they are kept up to the first difference.
"""

from collections.abc import Iterable, Iterator

import numpy as np
import sqlalchemy as sa

from etl.database.tables import metadata, snapshots
from etl.database.writing import is_postgres
from etl.load import ids
from etl.load.bulk import Columns, LateIndexes
from etl.records.arrays import NONE
from etl.records.snapshot import Rows

PAIRS = metadata.tables["pull_ins"]
_OTHER_TABLES = [t for t in reversed(metadata.sorted_tables) if t not in (snapshots, PAIRS)]


def delete_all(connection: sa.Connection, snapshot_id: int) -> None:
    """Deletes all of a snapshot but its row of `snapshots`."""
    _delete(connection, snapshot_id, [PAIRS, *_OTHER_TABLES])


def make_room_for(
    rows: Iterable[Rows],
    connection: sa.Connection,
    snapshot_id: int,
    old_pair_count: int,
    indexes: LateIndexes,
) -> Iterator[Rows]:
    """Deletes the old rows as it is read, and gives the new ones, less the pairs that it kept."""
    _delete(connection, snapshot_id, _OTHER_TABLES)
    rest = iter(rows)
    changed: list[Rows] = []
    kept_files = kept_pairs = 0
    for run in rest:
        if run.table != PAIRS.name:
            yield run
        elif len(files := run.columns["file_id"]):
            end = int(files[-1]) + 1
            if not _are_stored(connection, snapshot_id, range(kept_files, end), run.columns):
                changed.append(run)
                break
            kept_files, kept_pairs = end, kept_pairs + len(files)

    indexes.expect(PAIRS, max(old_pair_count - kept_pairs, 0))
    if kept_files:
        connection.execute(PAIRS.delete().where(ids.belongs_to(PAIRS, snapshot_id, kept_files)))
    else:
        _delete(connection, snapshot_id, [PAIRS])
    yield from changed
    yield from rest


def _are_stored(connection: sa.Connection, snapshot_id: int, files: range, pairs: Columns) -> bool:
    """Tells if the stored pairs of these files are exactly the given ones, which are sorted."""
    of_files = ids.belongs_to(PAIRS, snapshot_id, files.start, files.stop)
    if connection.scalar(sa.select(sa.func.count()).where(of_files)) != len(pairs["file_id"]):
        return False
    # A text for each column comes several times as fast as a tuple for each row.
    columns = PAIRS.c.file_id, PAIRS.c.header_id, sa.func.coalesce(PAIRS.c.depth, NONE)
    if is_postgres(connection):
        texts = [sa.func.string_agg(sa.cast(column, sa.Text), ",") for column in columns]
    else:
        texts = [sa.func.group_concat(column) for column in columns]
    stored = connection.execute(sa.select(*texts).where(of_files)).one()
    file_ids, header_ids, depths = (np.fromstring(text, np.int64, sep=",") for text in stored)
    order = np.lexsort([header_ids, file_ids])
    return (
        np.array_equal(file_ids[order], ids.in_range(pairs["file_id"], snapshot_id))
        and np.array_equal(header_ids[order], ids.in_range(pairs["header_id"], snapshot_id))
        and np.array_equal(depths[order], pairs["depth"])
    )


def _delete(connection: sa.Connection, snapshot_id: int, tables: Iterable[sa.Table]) -> None:
    # SQLite empties a whole table at once, but deletes a range row by row.
    others = sa.select(snapshots.c.snapshot_id).where(snapshots.c.snapshot_id != snapshot_id)
    is_alone = not is_postgres(connection) and connection.scalar(others.limit(1)) is None
    for table in tables:
        every_row = table.delete()
        of_snapshot = every_row.where(ids.belongs_to(table, snapshot_id))
        connection.execute(every_row if is_alone else of_snapshot)
