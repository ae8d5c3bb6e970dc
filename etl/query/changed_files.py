"""Which of a snapshot's files may read differently once a path has changed. In doubt, more do."""

import os
import posixpath
import re
from collections import defaultdict
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from etl.file_kinds import TEMPLATE_ENDINGS, base_name, has_tail, is_c_family, tails
from etl.query.files import File
from etl.query.names import plain_name
from etl.query.snapshot import LoadedSnapshot

_ANY_NAME = "*"  # what a macro asks for, as in __has_include(PLUGIN_HEADER)


class Change(NamedTuple):
    """What one changed path means for a snapshot."""

    typed: str
    found: list[File]  # the files that are at the path, or in that folder
    guessed: list[File]  # those that may be, or that the build may make from it
    naming: list[File]  # those that depend on a name which may find it
    naming_any: list[File]  # those that depend on a name which a macro gives

    @property
    def files(self) -> list[File]:
        """All that may read differently now."""
        return self.found + self.guessed + self.naming + self.naming_any


class ChangedFiles:
    """Takes a snapshot and all its files."""

    def __init__(self, snapshot: LoadedSnapshot, files: list[File]) -> None:
        self._snapshot, self._root = snapshot, plain_name(snapshot.totals.root or "")
        self._by_label = {file.label: file for file in files}
        self._by_name = defaultdict(list)
        for file in files:
            self._by_name[plain_name(file.name).lower()].append(file)

    def change_at(self, typed: str) -> Change:
        """Takes the path of something that was edited, added or deleted."""
        paths = self._readings(typed)
        found = [file for path in paths for file in self._at(path)]
        guessed = [] if found else self._with_other_folders(paths[0])
        naming = []
        for path in paths:
            guessed += self._made_from(path) + self._unread_externals(path, found)
            naming += self._other_names.finding(path)
            if not self._at(path):  # so it is new or a link, and a line may find it from now on
                naming += self._include_names.finding(path)
                found += self._by_folder.get(path, [])
        guessed = [file for file in dict.fromkeys(guessed) if file not in found]
        return Change(typed, found, guessed, naming, self._other_names.finding_any())

    def generated(self) -> list[File]:
        """Gives the files that the build writes, but for CMake's own."""
        files = filter(self._is_generated, self._by_label.values())
        return [file for file in files if "CMakeFiles/" not in file.label]

    def _readings(self, typed: str) -> list[str]:
        """Gives each path from the snapshot's root that the typed one can mean."""
        path = posixpath.normpath(plain_name(typed))
        from_here = self._from_root(path)
        if re.match(r"\.\.?[/\\]|/", typed):
            return [from_here]
        # Git starts from the top of the repository, which may lie above the root.
        below = [t for t in tails(path)[1:] if has_tail(self._root, path.removesuffix(f"/{t}"))]
        return list(dict.fromkeys([path, *below, *[from_here] * bool(self._at(from_here))]))

    def _from_root(self, path: str) -> str:
        """Takes a path from the current folder. One that is in no known tree comes out absolute."""
        folder, name = os.path.split(os.path.abspath(path))
        whole = Path(os.path.realpath(folder), name)  # the last name may be a link that changed
        if self._root and whole.is_relative_to(self._root):
            return plain_name(str(whole.relative_to(self._root)))
        return plain_name(str(whole))

    def _at(self, path: str) -> list[File]:
        return [file for file in self._namesakes(path) if file.path and _place(file) == path]

    def _with_other_folders(self, path: str) -> list[File]:
        """Gives the files whose path lacks leading folders of this one, or has more of them."""
        namesakes = self._namesakes(path)
        longer = [file for file in namesakes if file.path and has_tail(_place(file), path)]
        longer += self._by_folder_tail.get(path, [])
        if self._root and not posixpath.isabs(path):  # a compiler's paths lack nothing
            return longer
        own = [file for file in namesakes if file.kind != "external"]
        return longer + [file for file in own if not file.path or has_tail(path, _place(file))]

    def _unread_externals(self, path: str, found: list[File]) -> list[File]:
        """Gives the externals that may be this file, which Doxygen then did not read or find."""
        # With listings, a name that could be the project's file is already a possible include.
        if self._snapshot.knows.externals or (found and self._snapshot.knows.lines):
            return []
        externals = [file for file in self._namesakes(path) if file.kind == "external"]
        return [file for file in externals if has_tail(path.lower(), _ending(file.label))]

    def _made_from(self, path: str) -> list[File]:
        """Gives what a build may make of it: a copy, config.h of config.h.in, or msg.pb.h."""
        stem, ending = posixpath.splitext(path)
        if is_c_family(path) and self._at(path):
            return [file for file in self._namesakes(path) if self._is_generated(file)]
        filled_in = self._namesakes(stem) if ending in TEMPLATE_ENDINGS else []
        return filled_in + self._generated_by_stem.get(_stem(path), [])

    def _namesakes(self, path: str) -> list[File]:
        return self._by_name.get(base_name(path).lower(), [])

    def _is_generated(self, file: File) -> bool:
        totals = self._snapshot.totals
        # Make leaves no mark on its build folder, but for the compilation database.
        folder = totals.build_folder or posixpath.dirname(totals.source)
        if totals.root and file.path and not PurePosixPath(totals.root).is_relative_to(folder):
            return posixpath.join(totals.root, file.path).startswith(f"{folder}/")
        return file.label.startswith("build/")

    @cached_property
    def _generated_by_stem(self) -> dict[str, list[File]]:
        groups = defaultdict(list)
        for file in filter(self._is_generated, self._by_label.values()):
            groups[_stem(file.name)].append(file)
        return groups

    @cached_property
    def _by_folder(self) -> dict[str, list[File]]:
        """The files in and below each folder. Git gives a submodule as one such path."""
        groups = defaultdict(list)
        for file in self._by_label.values():
            if file.path:
                for folder in PurePosixPath(_place(file)).parents:
                    groups[str(folder)].append(file)
        return groups

    @cached_property
    def _by_folder_tail(self) -> dict[str, list[File]]:
        groups: defaultdict[str, list[File]] = defaultdict(list)
        for folder, files in self._by_folder.items():
            for tail in tails(folder)[1:]:
                groups[tail] += files
        return groups

    @cached_property
    def _include_names(self) -> "_Names":
        return self._names("affected_spellings")

    @cached_property
    def _other_names(self) -> "_Names":
        return self._names("affected_other_names")

    def _names(self, query: str) -> "_Names":
        rows = self._snapshot.rows(query)
        return _Names([(self._by_label[label], name) for label, name in rows])


class _Names:
    """Takes names that the compiler looks for, each with a file that depends on what it finds."""

    def __init__(self, uses: list[tuple[File, str]]) -> None:
        self._by_name, self._by_folder = defaultdict(list), defaultdict(list)
        for file, name in uses:
            self._by_name[_ending(name)].append(file)
            for folder in _ending(name).split("/")[:-1]:
                self._by_folder[folder].append(file)

    def finding(self, path: str) -> list[File]:
        """Gives the files whose name may find the path, or lead through it if it is a link."""
        names = tails(path.lower())
        through = self._by_folder.get(base_name(path).lower(), [])
        return through + [file for name in names for file in self._by_name.get(name, [])]

    def finding_any(self) -> list[File]:
        """Gives the files whose name may find any path."""
        return self._by_name.get(_ANY_NAME, [])


def _place(file: File) -> str:
    return plain_name(file.path or file.label)


def _ending(name: str) -> str:
    """Gives what every path that the name finds must end in. Some file systems ignore case."""
    return re.sub(r"^(\.\./|/)+", "", posixpath.normpath(plain_name(name))).lower()


def _stem(path: str) -> str:
    return base_name(path).partition(".")[0].lower()
