"""What the disk showed when a command ran, in a form that can be checked again quickly."""

import os
import stat
import time
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import TypeAlias

from msgspec import Struct

from etl.toolchain.cache.texts import Texts
from etl.toolchain.search_path import FRAMEWORKS, Disk, SearchPath

# Stands for all folders, among those in which an observation no longer holds.
EVERYWHERE = ""

_SECOND = 1_000_000_000
_CLOCK_TICK = _SECOND // 60  # the clock that stamps files lags by less than this


class Content(Struct, frozen=True, array_like=True, tag=0, gc=False):
    """A file that was read."""

    name: str
    real_path: str
    digest: str | None


class Beside(Struct, frozen=True, array_like=True, tag=1, gc=False):
    """What a quoted name gave in the folder that is tried first."""

    folder: str
    spelling: str
    found: str | None


class Holders(Struct, frozen=True, array_like=True, tag=2, gc=False):
    """Which of the build's search folders have a name. So it also says which do not.

    One of these serves all commands, where one for each search path would be too many to check.
    """

    spelling: str
    found: frozenset[tuple[str, str]]  # the folder, and the file's real path


Observation: TypeAlias = Content | Beside | Holders


class Observer:
    """Looks at the disk, once for each question. Make it before any compiler runs."""

    def __init__(self, texts: Texts) -> None:
        self._began = time.time_ns()
        time.sleep(_CLOCK_TICK / _SECOND)  # so that each later change is stamped later
        self._texts = texts
        self._disk = Disk()
        self._folders: set[str] = set()
        self._folders_with: defaultdict[str, list[str]] = defaultdict(list)  # by an entry's name
        self._unlisted: list[str] = []
        self.holders = cache(self._holders)
        self._is_in_place = cache(self._was_not_moved)
        self.has_same_entries = cache(self._has_same_entries)

    def add_folders(self, search_paths: Iterable[SearchPath]) -> None:
        """Takes the search paths that `holders` is to cover."""
        new = {folder for path in search_paths for folder in path.folders} - self._folders
        for folder in new:
            try:
                for name in os.listdir(folder.removesuffix(FRAMEWORKS)):
                    self._folders_with[_folded(name)].append(folder)
            except (FileNotFoundError, NotADirectoryError):
                pass
            except OSError:
                self._unlisted.append(folder)
        if new:
            self._folders |= new
            self.holders.cache_clear()

    def content(self, name: str) -> Content:
        """Observes a file."""
        real_path = self._disk.real_path(name)
        return Content(name, real_path, self._texts.digest(real_path))

    def beside(self, folder: str, spelling: str) -> Beside:
        """Observes one place."""
        return Beside(folder, spelling, self._disk.find(folder, spelling))

    def changes(self, then: Observation) -> set[str]:
        """Gives the search folders for which an earlier observation no longer holds."""
        if isinstance(then, Holders):
            return {folder for folder, _ in then.found ^ self.holders(then.spelling).found}
        if isinstance(then, Content):
            return set() if then == self.content(then.name) else {EVERYWHERE}
        return set() if then == self.beside(then.folder, then.spelling) else {EVERYWHERE}

    def is_settled(self, observation: Observation) -> bool:
        """Whether the compilers saw the same, which is in doubt if it changed while they ran."""
        if isinstance(observation, Content):
            return bool(observation.digest) and self._is_old(observation.name)
        if isinstance(observation, Beside):
            path = os.path.join(observation.folder, observation.spelling)
            return not observation.found or self._is_old(path)
        return all(self._is_old(path) for _, path in observation.found)

    def _holders(self, spelling: str) -> Holders:
        first = _folded(spelling.partition("/")[0])
        folders: Iterable[str] = self._folders
        if first not in ("", ".", ".."):
            frameworks = self._folders_with.get(f"{first}.framework", [])
            folders = self._folders_with.get(first, []) + frameworks + self._unlisted
        found = ((folder, self._disk.find(folder, spelling)) for folder in folders)
        return Holders(spelling, frozenset((folder, path) for folder, path in found if path))

    def _is_old(self, path: str) -> bool:
        """No program can set the time of a file's last change of status, unlike its time stamp."""
        try:
            return self._is_before(os.stat(path)) and self._is_in_place(path)
        except OSError:
            return False

    def _was_not_moved(self, path: str) -> bool:
        # A new entry changes both times of a folder, and moving the folder only one.
        state = os.lstat(path)
        only_entries_changed = stat.S_ISDIR(state.st_mode) and state.st_mtime == state.st_ctime
        return (self._is_before(state) or only_entries_changed) and (
            (parent := os.path.dirname(path)) == path or self._is_in_place(parent)
        )

    def _has_same_entries(self, folder: str) -> bool:
        """Whether nothing was put in a folder, or taken out, since the compilers started."""
        try:
            return self._is_before(os.stat(folder))
        except (OSError, ValueError):
            return self.has_same_entries(os.path.dirname(folder))

    def _is_before(self, state: os.stat_result) -> bool:
        rounding = 0 if state.st_ctime_ns % _SECOND else 2 * _SECOND  # some file systems round
        return state.st_ctime_ns + rounding < self._began


def _folded(name: str) -> str:
    """Some file systems take these for one name."""
    return unicodedata.normalize("NFC", name).casefold()
