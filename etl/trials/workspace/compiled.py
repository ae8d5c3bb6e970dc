"""What the compiler made of one unit, or why it could not."""

import re
import weakref
from pathlib import Path
from typing import NamedTuple

from etl.file_kinds import base_name

_WARNING = re.compile(r"^(\S.*?):\d+(?::\d+)?: warning: (.*)", re.MULTILINE)


class Failure(NamedTuple):
    """Why a unit does not build, or does not build as it did."""

    reason: str


def warnings_in(messages: str) -> dict[tuple[str, str], str]:
    """Each warning's line, by what stays the same when lines move: its file's name and its text."""
    return {(base_name(found[1]), found[2]): found[0] for found in _WARNING.finditer(messages)}


class Compiled:
    """What the compiler made of a unit: an object file, if it makes one, and warnings."""

    def __init__(self, object_file: Path, messages: str) -> None:
        # The objects of a large build would not fit in memory, nor those of all trials on disk.
        self._object_file = object_file
        weakref.finalize(self, object_file.unlink, missing_ok=True)
        self.warnings = warnings_in(messages)

    def object_code(self) -> bytes:
        """The bytes of the object file. They are empty for a unit that makes none."""
        return self._object_file.read_bytes() if self._object_file.exists() else b""
