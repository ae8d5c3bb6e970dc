"""The name that a snapshot gets when the user gives none."""

import re
from collections.abc import Collection
from itertools import chain, count
from typing import Any, NamedTuple

import sqlalchemy as sa

from etl.database.tables import snapshots
from etl.load import runs
from etl.load.fingerprint import fingerprint
from etl.records.snapshot import Heading, Kept


class Choice(NamedTuple):
    """A name, and the snapshot from the same place that was passed over for it, if any."""

    name: str
    kept: Kept | None = None


def default_name(
    connection: sa.Connection, heading: Heading, contents: runs.Contents, reserved: Collection[str]
) -> Choice:
    """Gives the name of the snapshot that this input is a newer run of, or else a free name.

    `reserved` are the snapshots of the same command's other inputs, which are never replaced.
    """
    plain = " ".join(filter(None, [heading.project or heading.origin.folder, heading.version]))
    latest_first = snapshots.c.read_at.desc(), snapshots.c.snapshot_id.desc()
    stored = connection.execute(snapshots.select().order_by(*latest_first)).all()
    earlier_runs = [old for old in stored if _has_place_and_name(old, heading, plain)]

    for old in earlier_runs:
        if old.fingerprint == fingerprint(heading.origin, heading.options, None):
            return Choice(old.name)

    kept = None
    compared = [(old, runs.stored_contents(connection, old)) for old in earlier_runs]
    # XML and HTML together may replace either alone, but a snapshot of both comes first.
    compared.sort(key=lambda pair: pair[1].outputs != contents.outputs)
    for old, old_contents in compared:
        if reason := runs.difference(old_contents, contents, heading):
            kept = kept or Kept(old.name, reason)
            continue
        if old.name in reserved:
            kept = Kept(old.name, "it comes from this command too")
        elif runs.was_read_later(old, heading):
            kept = Kept(old.name, "its input was read later than this one")
        else:
            return Choice(old.name)
        break  # only the latest run of a thing is replaced; any before it were kept for a reason

    # The folder tells a project's snapshots apart only if they come from different places.
    by_folder = [f"{plain} ({heading.origin.folder})"] if heading.project and not kept else []
    names = chain([plain], by_folder, (f"{plain} ({number})" for number in count(2)))
    taken = {old.name for old in stored}
    return Choice(next(name for name in names if name not in taken), kept)


def _has_place_and_name(old: sa.Row[Any], heading: Heading, plain: str) -> bool:
    """The name holds the project and its version. One that the user made up never matches."""
    default_names = rf"{re.escape(plain)}( \((\d+|{re.escape(heading.origin.folder)})\))?"
    return (
        old.input_kind == heading.input_kind
        and runs.place_of(old.source) == runs.place_of(heading.origin.source)
        and re.fullmatch(default_names, old.name) is not None
    )
