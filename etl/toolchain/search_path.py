"""Where one command looks for headers, and which file an `#include` means there.

The preprocessor names a header when it enters it, but not when a guard or `#pragma once` lets it
skip the header. With `-v` it lists the folders that it searches, so the search can be repeated.
"""

import os
import re
from collections.abc import Iterable
from functools import cache

from msgspec import Struct

from etl.toolchain.output import Echo

# Clang puts this after a folder of Apple's frameworks, and it stays on the folder's name here.
FRAMEWORKS = " (framework directory)"

_LISTS = re.compile(
    r'^#include "\.\.\." search starts here:\n((?: .*\n)*+)'
    r"(?:#include <\.\.\.> search starts here:\n((?: .*\n)*+))?",
    re.MULTILINE,
)
_IGNORED = re.compile(r'^ignoring (?:nonexistent|duplicate) directory "(.*)"$', re.MULTILINE)


class Disk:
    """Remembers what it has looked up, since a build asks for the same few files all the time."""

    def __init__(self) -> None:
        self.real_path = cache(self._real_path)
        self.find = cache(self._find)
        self._real_folder = cache(os.path.realpath)

    def _real_path(self, path: str) -> str:
        parent, base = os.path.split(path)
        path = os.path.join(self._real_folder(parent), base)
        return os.path.realpath(path) if os.path.islink(path) else path

    def _find(self, folder: str, spelling: str) -> str | None:
        """Gives the real path of the file that a spelling names in one folder, if there is one."""
        for path in places(folder, spelling):
            if os.path.isfile(path):
                return self.real_path(path)
        return None


def places(folder: str, spelling: str) -> list[str]:
    """Gives the paths that a compiler tries for a spelling in one search folder."""
    if not folder.endswith(FRAMEWORKS):
        return [os.path.join(folder, spelling)]
    name, _, rest = spelling.partition("/")
    framework = f"{folder.removesuffix(FRAMEWORKS)}/{name}.framework"
    return [f"{framework}/Headers/{rest}", f"{framework}/PrivateHeaders/{rest}"]


class SearchPath(Struct, frozen=True, cache_hash=True):
    """The absolute folders in which one command looks for headers, in order."""

    for_quotes: tuple[str, ...]  # these end with those for brackets
    for_brackets: tuple[str, ...]
    ignored: tuple[str, ...]  # those that do not exist, or are another one again

    @property
    def folders(self) -> tuple[str, ...]:
        """All in which a new file could be found."""
        return self.for_quotes + self.ignored

    def find(self, spelling: str, beside: str | None, disk: Disk) -> str | None:
        """Gives the real path of the file that an include means.

        `beside` is the folder of the file that has `#include "spelling"`, or None for `<spelling>`.
        """
        folders = self.for_brackets if beside is None else (beside, *self.for_quotes)
        return _first(folders, spelling, disk)

    def find_next(self, spelling: str, includer: str, reached_by: Echo, disk: Disk) -> str | None:
        """Gives the file that `#include_next` means: it goes on after the includer's own folder."""
        is_from_all = reached_by.is_quoted or reached_by.is_next
        folders = self.for_quotes if is_from_all else self.for_brackets
        for position, folder in enumerate(folders):
            if disk.find(folder, reached_by.spelling) == includer:
                return _first(folders[position + 1 :], spelling, disk)
        return _first(self.for_quotes, spelling, disk)


def read_search_path(messages: str, directory: str) -> SearchPath:
    """Takes a compiler's messages under `-v`, and the directory that it ran in."""
    messages = messages.replace("\0", "")  # the operating system would refuse to look one up
    found = _LISTS.search(messages)
    only_for_quotes, for_brackets = (
        tuple(os.path.join(directory, line[1:]) for line in text.splitlines())
        for text in (found.groups("") if found else ("", ""))
    )
    ignored = tuple(os.path.join(directory, name) for name in _IGNORED.findall(messages))
    return SearchPath(only_for_quotes + for_brackets, for_brackets, ignored)


def _first(folders: Iterable[str], spelling: str, disk: Disk) -> str | None:
    for folder in folders:
        if found := disk.find(folder, spelling):
            return found
    return None
