"""Each snapshot owns one range of ids in every table, so loaders never compete for an id."""

import numpy as np
import sqlalchemy as sa

from etl.errors import EtlError
from etl.limits import IDS_PER_SNAPSHOT
from etl.records.arrays import NONE, Ints


def in_range(ids: Ints, snapshot_id: int) -> Ints:
    """Takes ids that count from 0, and gives them moved into the snapshot's range."""
    if ids.max() >= IDS_PER_SNAPSHOT:
        raise EtlError(f"A snapshot holds at most {IDS_PER_SNAPSHOT:,} files, maps or links.")
    return np.where(ids == NONE, NONE, ids.astype(np.int64) + snapshot_id * IDS_PER_SNAPSHOT)


def belongs_to(
    table: sa.Table, snapshot_id: int, start: int = 0, stop: int = IDS_PER_SNAPSHOT
) -> sa.ColumnElement[bool]:
    """Gives the condition that selects a snapshot's rows, by the table's primary key.

    `start` and `stop` narrow it to a range of the ids that count from 0.
    """
    first = snapshot_id * IDS_PER_SNAPSHOT
    return table.columns[0].between(first + start, first + stop - 1)
