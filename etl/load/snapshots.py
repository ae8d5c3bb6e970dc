"""Replaces or drops one snapshot, in one transaction."""

from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import count, groupby
from operator import attrgetter

import numpy as np
import sqlalchemy as sa

from etl.database.address import Database
from etl.database.tables import TOTALS, metadata, snapshots
from etl.database.upgrades import ensure_schema
from etl.database.writing import is_postgres, lock, writing
from etl.errors import EtlError
from etl.limits import IDS_PER_SNAPSHOT
from etl.load import bulk
from etl.load.fingerprint import fingerprint
from etl.records.arrays import NONE, Ints
from etl.records.snapshot import Heading, Outcome, Rows, Snapshot

_OWNED_TABLES = [table for table in metadata.sorted_tables if table is not snapshots]


def replace_snapshot(database: Database, snapshot: Snapshot, name: str | None) -> Outcome:
    heading = snapshot.heading
    identity = fingerprint(heading.origin, heading.options, name)
    with writing(database) as connection:
        ensure_schema(connection, database)
        with connection.begin():
            name = name or _default_name(connection, database, heading)
            lock(connection, database.schema, name)
            old = connection.execute(snapshots.select().where(snapshots.c.name == name)).first()
            if old and old.fingerprint == identity:
                return Outcome(name, changed=False)
            if old:
                _delete_rows(connection, old.snapshot_id)
            snapshot_id = _record(
                connection, old.snapshot_id if old else None, name, heading, identity
            )
            for (table, total), runs in groupby(snapshot.rows, attrgetter("table", "total")):
                with bulk.indexing_late(connection, metadata.tables[table], total):
                    for rows in runs:
                        _write(connection, snapshot_id, rows)
        with connection.begin():
            _update_statistics(connection)
    return Outcome(name, changed=True)


def drop_snapshot(database: Database, name: str) -> None:
    with writing(database) as connection, connection.begin():
        lock(connection, database.schema, name)
        found = sa.select(snapshots.c.snapshot_id).where(snapshots.c.name == name)
        if snapshot_id := connection.scalar(found):
            _delete_rows(connection, snapshot_id)
            connection.execute(snapshots.delete().where(snapshots.c.snapshot_id == snapshot_id))


def _name_choices(heading: Heading) -> Iterator[str]:
    folder = heading.origin.folder
    stated = " ".join(filter(None, [heading.project or folder, heading.version]))
    yield stated
    if heading.project:
        yield f"{stated} ({folder})"
    yield from (f"{stated} ({number})" for number in count(2))


def _default_name(connection: sa.Connection, database: Database, heading: Heading) -> str:
    """The name that this input had before, or else the first that no other input has."""

    def sources() -> dict[str, str]:
        return dict(connection.execute(sa.select(snapshots.c.name, snapshots.c.source)).all())

    while True:
        taken, choices = sources(), _name_choices(heading)
        first = [next(choices) for _ in range(len(taken) + 2)]
        own = [choice for choice in first if taken.get(choice) == heading.origin.source]
        name = (own or [choice for choice in first if choice not in taken])[0]
        # Another loader may take the name meanwhile. Then let go of it, and choose again.
        with connection.begin_nested() as attempt:
            lock(connection, database.schema, name)
            if sources().get(name, heading.origin.source) == heading.origin.source:
                return name
            attempt.rollback()


def _record(
    connection: sa.Connection, snapshot_id: int | None, name: str, heading: Heading, identity: str
) -> int:
    values = {
        "name": name,
        "project": heading.project,
        "version": heading.version,
        "doxygen_version": heading.doxygen_version,
        "source": heading.origin.source,
        "input_kind": heading.input_kind,
        "root": heading.root,
        "fingerprint": identity,
        "loaded_at": datetime.now(UTC).replace(microsecond=0),
        "has_every_file": heading.has_every_file,
        "problem_count": len(heading.problems),
        "skipped_graph_count": heading.skipped_graphs,
        **{f"{total}_count": 0 for total in TOTALS},  # they come with the last rows
    }
    update = snapshots.update().where(snapshots.c.snapshot_id == snapshot_id)
    statement = (update if snapshot_id else snapshots.insert()).values(values)
    return int(connection.execute(statement.returning(snapshots.c.snapshot_id)).scalar_one())


def _delete_rows(connection: sa.Connection, snapshot_id: int) -> None:
    first = snapshot_id * IDS_PER_SNAPSHOT
    for table in reversed(_OWNED_TABLES):
        ids = table.columns[0]
        connection.execute(table.delete().where(ids.between(first, first + IDS_PER_SNAPSHOT - 1)))


def _write(connection: sa.Connection, snapshot_id: int, rows: Rows) -> None:
    table = metadata.tables[rows.table]
    size = len(next(iter(rows.columns.values())))
    if table is snapshots:
        totals = {name: int(values[0]) for name, values in rows.columns.items()}
        connection.execute(table.update().where(table.c.snapshot_id == snapshot_id), totals)
    elif size:
        columns = {
            table.c[name].name: _in_range(values, snapshot_id) if name.endswith("_id") else values
            for name, values in rows.columns.items()
        }
        if "snapshot_id" in table.c:
            columns["snapshot_id"] = np.full(size, snapshot_id)
        bulk.write(connection, table, columns)


def _in_range(ids: Ints, snapshot_id: int) -> Ints:
    if ids.max() >= IDS_PER_SNAPSHOT:
        raise EtlError(f"A snapshot holds at most {IDS_PER_SNAPSHOT:,} files, maps or links.")
    return np.where(ids == NONE, NONE, ids.astype(np.int64) + snapshot_id * IDS_PER_SNAPSHOT)


def _update_statistics(connection: sa.Connection) -> None:
    """So that the very next query is planned on the indexes."""
    if is_postgres(connection):
        connection.exec_driver_sql("SET LOCAL default_statistics_target = 10")
        connection.exec_driver_sql(f"ANALYZE (SKIP_LOCKED) {', '.join(metadata.tables)}")
    else:
        for name in metadata.tables:
            connection.exec_driver_sql(f"ANALYZE {name}")
        # Told how many headers a file really has, SQLite would rather try every pair of files.
        # These figures make it start from the including file, whose snapshot it can then check.
        for index, rows_per_key in (("pull_ins", " 4 1"), ("pull_ins_by_header", " 8 1")):
            connection.exec_driver_sql(
                "UPDATE sqlite_stat1 SET stat = CAST(stat AS INTEGER) || ? WHERE idx = ?",
                (rows_per_key, index),
            )
