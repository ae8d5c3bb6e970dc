"""A scratch copy of the files that a build reads, where commands run as they do in the real tree.

The copy of `/a/b` is `FOLDER/a/b`, so relative paths keep their meaning. Only the folders on the
way to a copied file are real. All else in them is a link to the original, so that the compiler
still finds whatever it looks for, and a large tree costs no more than a small one.
"""

import contextlib
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

# Where a path can start in an argument: `/a`, `-I/a`, `--sysroot=/a`, `-Wp,-I/a`, `-DNAME="/a"`.
_PATH_START = re.compile(r'(?:^|[=,"<])(?:-[A-Za-z-]+)?(?=/)')
_SEPARATOR = re.compile(r'[=,"<>]')
_FLAG_BEFORE_PATH = re.compile(r"^-[A-Za-z-]+")
_ABSOLUTE_INCLUDE = re.compile(rb'(#[ \t]*include[ \t]*["<])(/[^">\n]*)')
# The compiler would read one of these in place of the header beside it, and miss every edit.
_PRECOMPILED = (".gch", ".pch")


class Scratch:
    """The copy. Its methods take the absolute paths of the originals."""

    def __init__(self, folder: Path, is_projects: Callable[[str], bool]) -> None:
        """Takes an empty folder, and a test of whether a real path belongs to the project."""
        self._is_projects = is_projects
        self._folder = str(folder.resolve())
        self._opened: set[str] = set()
        self.originals: dict[str, bytes] = {}  # what each copied file held, by its real path

    def add(self, path: str) -> None:
        """Copies a file, or makes a folder real. The path may lead through links and `..`."""
        real = os.path.realpath(path)
        for folder in (*map(os.path.realpath, Path(path).parents), os.path.dirname(real), real):
            if folder not in self._opened and os.path.isdir(folder):
                self._open(folder)
        if real not in self.originals and os.path.isfile(real) and os.access(real, os.R_OK):
            self.originals[real] = Path(real).read_bytes()
            self.write(real, self.originals[real])

    def add_what_is_named(self, argument: str, directory: str) -> None:
        """Adds each path of the project that a command's argument may name.

        A flag that we do not know may write there, and through a link it would reach the original.
        """
        for part in _SEPARATOR.split(argument):
            for name in {part, part[2:], _FLAG_BEFORE_PATH.sub("", part)}:
                if self._holds(path := os.path.join(directory, name)):
                    self.add(path)

    def write(self, path: str, text: bytes) -> None:
        """Sets the text of a file's copy. Takes the real path of a file that was added."""
        copy = Path(self.copy_of(path))
        copy.unlink(missing_ok=True)  # if it is still a link, writing would reach the original
        copy.write_bytes(self.with_includes_redirected(text))

    def with_includes_redirected(self, text: bytes) -> bytes:
        """Leads includes by absolute path into the copy. Unity sources have such includes."""
        return _ABSOLUTE_INCLUDE.sub(self._redirected_include, text)

    def copy_of(self, path: str) -> str:
        """The path in the copy that stands for an absolute path."""
        return self._folder + path

    def in_real_names(self, text: str) -> str:
        """Takes a path in the copy, or a message that has some. Gives it with the real paths."""
        return text.replace(self._folder, "")

    def redirected(self, arguments: Sequence[str]) -> list[str]:
        """Takes a command. Gives it with its absolute paths leading into the copy."""
        return [arguments[0], *map(self._redirected_argument, arguments[1:])]

    def _redirected_argument(self, argument: str) -> str:
        for match in _PATH_START.finditer(argument):
            start = match.end()
            if self._holds(argument[start:].rstrip('">')):
                return argument[:start] + self.copy_of(argument[start:])
        return argument

    def _redirected_include(self, match: re.Match[bytes]) -> bytes:
        path = os.fsdecode(match[2])
        return match[1] + os.fsencode(self.copy_of(path) if self._holds(path) else path)

    def _holds(self, path: str) -> bool:
        return self._is_projects(os.path.realpath(path))

    def _open(self, folder: str) -> None:
        """Makes a folder real in the copy, with a link for each of its entries."""
        if folder in self._opened:
            return
        self._opened.add(folder)
        if folder != "/":
            self._open(os.path.dirname(folder))
            copy = Path(self.copy_of(folder))
            copy.unlink(missing_ok=True)
            copy.mkdir()
        # A folder on the way may let us pass, and yet not list it.
        with contextlib.suppress(PermissionError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_symlink():
                    target = self.copy_of(os.path.realpath(entry.path))
                    os.symlink(target, self.copy_of(entry.path))
                elif not entry.name.endswith(_PRECOMPILED):
                    os.symlink(entry.path, self.copy_of(entry.path))
