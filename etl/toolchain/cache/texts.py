"""What the text of each file says. A text that an earlier load has scanned is only hashed."""

import hashlib
import os
import stat
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar

from msgspec import Struct

from etl import limits
from etl.c_text.dependencies import Dependency, other_dependencies
from etl.c_text.directives import scan
from etl.errors import DamagedDocumentError
from etl.records.listing import Listing
from etl.toolchain import system_text
from etl.toolchain.cache import storage

T = TypeVar("T")

# Scans that this load did not use are kept too, up to this many times those that it did.
_GENERATIONS = 3


class _Scans(Struct):
    """By the hash of the text, and the file's base name. The last used come last."""

    listings: dict[str, Listing | None] = {}
    dependencies: dict[str, list[Dependency]] = {}


class Texts:
    """Reads the files of one build. Without a database it neither uses nor fills the cache."""

    def __init__(self, database: Path | None) -> None:
        self.digest = cache(digest_of)
        self._place = database and storage.place_of(database, ".texts")
        self._scans = (self._place and storage.read(self._place, _Scans)) or _Scans()
        self._has_news = False

    def listing(self, path: str) -> Listing | None:
        """Gives the includes in a file's text, or None if it cannot be read."""
        return self._scanned(path, self._scans.listings, _listing)

    def dependencies(self, path: str) -> list[Dependency]:
        """Gives what else a file's text depends on."""
        found = self._scanned(path, self._scans.dependencies, lambda t, _: other_dependencies(t))
        return found or []

    def save(self) -> None:
        """Stores the scans for the next load."""
        if self._place and self._has_news:
            most = _GENERATIONS * self.digest.cache_info().currsize
            listings = dict(list(self._scans.listings.items())[-most:])
            dependencies = dict(list(self._scans.dependencies.items())[-most:])
            storage.write(self._place, _Scans(listings, dependencies))

    def _scanned(self, path: str, scans: dict[str, T], read: Callable[[str, str], T]) -> T | None:
        if not (digest := self.digest(path)):
            return None
        name = path.rpartition("/")[2]
        if (key := f"{digest} {name}") in scans:
            return scans.setdefault(key, scans.pop(key))
        try:
            content = Path(path).read_bytes()
        except OSError:
            return None
        self._has_news = True
        key = f"{_digest(content)} {name}"  # the file may have changed since it was hashed
        return scans.setdefault(key, read(system_text.from_file(content), name))


def digest_of(path: str) -> str | None:
    """Gives the hash of a file, or None if it is no plain file, unreadable, or past the limit."""
    try:
        state = os.stat(path)
        if stat.S_ISREG(state.st_mode) and state.st_size <= limits.DOCUMENT_BYTES:
            with open(path, "rb", buffering=0) as file:
                return _digest(file.readall())
    except (OSError, ValueError):  # no path can hold a NUL
        pass
    return None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def _listing(text: str, name: str) -> Listing | None:
    try:
        return scan(text, name)
    except DamagedDocumentError:
        return None
