"""Finds the file that an `#include` means where the output does not say.

The preprocessor names a header when it enters it, but not when a guard or `#pragma once` lets it
skip the header. With `-v` it lists the folders that it searches, so the search can be repeated.
"""

import os
import re
from collections.abc import Iterable
from functools import cache

from etl.toolchain.output import Echo

_LISTS = re.compile(
    r'^#include "\.\.\." search starts here:\n((?: .*\n)*+)'
    r"(?:#include <\.\.\.> search starts here:\n((?: .*\n)*+))?",
    re.MULTILINE,
)


class Disk:
    """Remembers what it has looked up, since a build asks for the same few files all the time."""

    def __init__(self) -> None:
        self.real_path = cache(self._real_path)
        self.is_file = cache(lambda folder, name: os.path.isfile(os.path.join(folder, name)))
        self.folder = cache(lambda folder, name: os.path.dirname(os.path.join(folder, name)))
        self._real_folder = cache(os.path.realpath)

    def _real_path(self, folder: str, name: str) -> str:
        parent, base = os.path.split(os.path.join(folder, name))
        path = os.path.join(self._real_folder(parent), base)
        return os.path.realpath(path) if os.path.islink(path) else path


class SearchPath:
    """The folders in which one command looks for headers, read from its messages under `-v`."""

    def __init__(self, messages: str, directory: str, disk: Disk) -> None:
        found = _LISTS.search(messages)
        for_quotes, for_brackets = (
            [os.path.join(directory, line[1:]) for line in text.splitlines()]
            for text in (found.groups("") if found else ("", ""))
        )
        self._for_brackets = for_brackets
        self._all = for_quotes + for_brackets
        self._disk = disk

    def find(self, echo: Echo, beside: str) -> str | None:
        """Gives the file that an include means, in a file of the folder `beside`."""
        folders = [beside, *self._all] if echo.is_quoted else self._for_brackets
        return self._first(folders, echo.spelling)

    def find_next(self, spelling: str, includer: str, reached_by: Echo) -> str | None:
        """Gives the file that `#include_next` means: it goes on after the includer's own folder."""
        folders = self._all if reached_by.is_quoted or reached_by.is_next else self._for_brackets
        for position, folder in enumerate(folders):
            if self._first([folder], reached_by.spelling) == includer:
                return self._first(folders[position + 1 :], spelling)
        return self._first(self._all, spelling)

    def _first(self, folders: Iterable[str], spelling: str) -> str | None:
        for folder in folders:
            if self._disk.is_file(folder, spelling):
                return self._disk.real_path(folder, spelling)
        return None
