"""Replaces or drops snapshots, each in one transaction."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from itertools import groupby
from operator import attrgetter

import numpy as np
import sqlalchemy as sa

from etl.database.address import Database
from etl.database.tables import TOTALS, metadata, snapshots
from etl.database.upgrades import ensure_schema
from etl.database.writing import lock, writing
from etl.errors import EtlError
from etl.load import bulk, ids, old_rows, runs
from etl.load.fingerprint import fingerprint
from etl.load.naming import Choice, default_name
from etl.load.upkeep import give_space_back, update_statistics
from etl.records.snapshot import Heading, Outcome, Replaced, Rows, Snapshot
from etl.version import RELEASE


def load_snapshots(
    database: Database, new: Sequence[Snapshot], name: str | None, unchanged: Sequence[str]
) -> list[Outcome]:
    """Writes each new snapshot, under `name` or its default name, and gives what became of each.

    `unchanged` names the snapshots of the command's other inputs. No name is written twice.
    """
    outcomes: list[Outcome] = []
    with writing(database) as connection:
        ensure_schema(connection, database)
        for snapshot in new:
            reserved = {*unchanged, *(outcome.snapshot for outcome in outcomes)}
            with connection.begin():
                outcomes.append(_replace(connection, snapshot, name, reserved))
                # A commit of its own would wait for the disk a second time.
                if snapshot is new[-1] and any(outcome.changed for outcome in outcomes):
                    update_statistics(connection)
    return outcomes


def drop_snapshots(database: Database, names: Collection[str]) -> None:
    """Deletes the snapshots of these names, all or none, and then gives their space back."""
    with writing(database) as connection, connection.begin():
        for name in sorted(names):  # in one order, so that two drops cannot deadlock
            lock(connection, name)
        stored = connection.execute(snapshots.select()).all()
        dropped = sum(old.pair_count for old in stored if old.name in names)
        with bulk.LateIndexes(connection) as indexes:
            indexes.expect(old_rows.PAIRS, dropped)
            for snapshot_id in (old.snapshot_id for old in stored if old.name in names):
                old_rows.delete_all(connection, snapshot_id)
        connection.execute(snapshots.delete().where(snapshots.c.name.in_(names)))
    try:
        give_space_back(database, 2 * dropped >= sum(old.pair_count for old in stored))
    except EtlError as error:
        database.notes.append(f"The space is left for later loads to use. {error}")


def _replace(
    connection: sa.Connection, snapshot: Snapshot, given_name: str | None, reserved: Collection[str]
) -> Outcome:
    heading = snapshot.heading
    if given_name is None:
        contents, snapshot = runs.peek(snapshot)
        name, kept = _lock_default_name(connection, heading, contents, reserved)
    else:
        name, kept = given_name, None
        lock(connection, name)

    identity = fingerprint(heading.origin, heading.options, given_name)
    old = connection.execute(snapshots.select().where(snapshots.c.name == name)).first()
    if old and old.fingerprint == identity:
        return Outcome(name, changed=False)
    snapshot_id = _record(connection, old.snapshot_id if old else None, name, heading, identity)
    with bulk.LateIndexes(connection) as indexes:
        # A new snapshot's id can have rows too: SQLite reuses it after a DELETE FROM snapshots.
        old_pairs = old.pair_count if old else 0
        new = old_rows.make_room_for(snapshot.rows, connection, snapshot_id, old_pairs, indexes)
        for (table, total), of_table in groupby(new, attrgetter("table", "total")):
            indexes.expect(metadata.tables[table], total)
            for rows in of_table:
                _write(connection, snapshot_id, rows)
            indexes.finish(metadata.tables[table])
    replaced = Replaced._make(getattr(old, total) for total in Replaced._fields) if old else None
    return Outcome(name, changed=True, replaced=replaced, kept=kept)


def _lock_default_name(
    connection: sa.Connection, heading: Heading, contents: runs.Contents, reserved: Collection[str]
) -> Choice:
    """Another loader may write the name before we hold it. Then we let go, and take the next."""
    choice = default_name(connection, heading, contents, reserved)
    while True:
        with connection.begin_nested() as attempt:
            locked = choice.name
            lock(connection, locked)
            choice = default_name(connection, heading, contents, reserved)
            if choice.name == locked:
                return choice
            attempt.rollback()


def _record(
    connection: sa.Connection, snapshot_id: int | None, name: str, heading: Heading, identity: str
) -> int:
    """Writes the row of `snapshots`, a new one if there is no id yet, and gives its id."""
    values = {
        **{column.name: None for column in snapshots.columns if column.nullable},
        "name": name,
        "project": heading.project,
        "version": heading.version,
        "doxygen_version": heading.doxygen_version,
        "source": heading.origin.source,
        "input_kind": heading.input_kind,
        "root": heading.root,
        "build_folder": heading.build_folder,
        "changes_since": heading.changes_since,
        "etl_version": RELEASE,
        "fingerprint": identity,
        "read_at": heading.origin.read_at,
        "loaded_at": datetime.now(UTC).replace(microsecond=0),
        "has_every_file": heading.has_every_file,
        "problem_count": len(heading.problems),
        "skipped_graph_count": heading.skipped_graphs,
        **{f"{total}_count": 0 for total in TOTALS},  # they come with the last rows
    }
    update = snapshots.update().where(snapshots.c.snapshot_id == snapshot_id)
    connection.execute(update if snapshot_id else snapshots.insert(), values)
    found = sa.select(snapshots.c.snapshot_id).where(snapshots.c.name == name)
    return int(connection.execute(found).scalar_one())


def _write(connection: sa.Connection, snapshot_id: int, rows: Rows) -> None:
    table = metadata.tables[rows.table]
    size = len(next(iter(rows.columns.values())))
    if table is snapshots:
        totals = {name: np.asarray(values).item() for name, values in rows.columns.items()}
        connection.execute(table.update().where(table.c.snapshot_id == snapshot_id), totals)
    elif size:
        # Looking each name up refuses a stage file's column that the table does not have.
        columns = {table.c[name].name: values for name, values in rows.columns.items()}
        for name in columns:
            if name.endswith("_id"):
                columns[name] = ids.in_range(columns[name], snapshot_id)
        if "snapshot_id" in table.c:
            columns["snapshot_id"] = np.full(size, snapshot_id)
        bulk.write(connection, table, columns)
