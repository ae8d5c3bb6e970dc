"""Finding the directory that a user means by a name."""

import re

from etl.errors import EtlError
from etl.file_kinds import has_tail
from etl.query.files import all_files, plain_name
from etl.query.snapshot import LoadedSnapshot


def directories_named(snapshot: LoadedSnapshot, typed: str) -> list[str]:
    """Gives the directory with this whole path, or else all whose path ends in it."""
    tail = plain_name(typed).rstrip("/") or "."
    directories = _all_directories(snapshot)
    return [tail] if tail in directories else [d for d in directories if has_tail(d, tail)]


def find_directory(snapshot: LoadedSnapshot, typed: str) -> str:
    """Gives the one directory that a name means, or raises an `EtlError` that lists candidates."""
    named = directories_named(snapshot, typed)
    if not named:
        message = f"Snapshot {snapshot.name} has no directory {typed}. It has:"
        raise EtlError(message, _all_directories(snapshot))
    if len(named) > 1:
        raise EtlError(f"{typed} could be any of these:", named)
    return named[0]


def _all_directories(snapshot: LoadedSnapshot) -> list[str]:
    """Gives each directory that has a file of the project in or below it."""
    labels = (file.label for file in all_files(snapshot) if file.kind != "external")
    found = {label[: slash.start()] for label in labels for slash in re.finditer("(?!^)/", label)}
    return [".", *sorted(found)]
