"""Which of a snapshot's files a changed path stands for. In doubt, it stands for more."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from functools import cached_property
from pathlib import PurePosixPath

from etl.file_kinds import TEMPLATE_ENDINGS, base_name, has_tail, tails
from etl.query.files import File
from etl.query.snapshot import LoadedSnapshot
from etl.query.spellings import all_spellings


def comparable(path: str) -> str:
    """Gives a path without the differences between systems, a leading ./ or ../, or a last /."""
    path = unicodedata.normalize("NFC", path).replace("\\", "/")
    return re.sub(r"^(\.\.?/)+", "", path).removesuffix("/")


def place_of(file: File) -> str:
    """Gives the `comparable` path of a project's file, or else the label."""
    return comparable(file.path if file.path and file.kind != "external" else file.label)


class ChangedFiles:
    """Takes a snapshot and all its files. Its methods take `comparable` paths."""

    def __init__(self, snapshot: LoadedSnapshot, files: list[File]) -> None:
        self._snapshot, self._files = snapshot, files
        self._by_name = defaultdict(list)
        for file in files:
            self._by_name[comparable(base_name(file.name)).lower()].append(file)

    def own_files_at(self, path: str) -> list[File]:
        """Gives the project's file at the path, or else those that lack or add leading folders."""
        own = [file for file in self._namesakes(path) if file.kind != "external"]
        if exact := [file for file in own if place_of(file) == path]:
            return exact
        shorter = [f for f in own if has_tail(path, place_of(f) if f.path else f.name)]
        longest = max((len(place_of(file)) for file in shorter if file.path), default=0)
        return [
            file
            for file in own
            if has_tail(place_of(file), path)
            or (file in shorter and (not file.path or len(place_of(file)) == longest))
        ]

    def externals_spelled(self, path: str) -> list[File]:
        """Gives the externals that may be this file, which Doxygen then did not read or find."""
        return [
            file
            for file in self._namesakes(path)
            if file.kind == "external" and has_tail(path.lower(), place_of(file).lower())
        ]

    def made_from(self, path: str) -> list[File]:
        """Gives what a build may make of the file: a copy in its folder, or config.h of .in."""
        stem, ending = posixpath.splitext(path)
        if ending in TEMPLATE_ENDINGS:
            return self._namesakes(stem)
        return [file for file in self._namesakes(path) if self._is_in_build_folder(file)]

    def behind(self, path: str) -> list[File]:
        """Takes a path that is no file of the snapshot, and gives the files that it may affect.

        Git gives a submodule as one path, which is their folder. A symbolic link, or a new header
        that hides another, changes what some `#include` finds.
        """
        found = [file for tail in tails(path) for file in self._by_spelling.get(tail, [])]
        return found + [file for tail in tails(path) for file in self._by_folder.get(tail, [])]

    def _namesakes(self, path: str) -> list[File]:
        return self._by_name.get(base_name(path).lower(), [])

    def _is_in_build_folder(self, file: File) -> bool:
        root, folder = self._snapshot.totals.root, posixpath.dirname(self._snapshot.totals.source)
        if root and file.path and not f"{root}/".startswith(f"{folder}/"):
            return posixpath.join(root, file.path).startswith(f"{folder}/")
        return file.label.startswith("build/")

    @cached_property
    def _by_folder(self) -> dict[str, list[File]]:
        """The project's files under each folder. An absolute one goes by each of its tails too."""
        groups = defaultdict(list)
        for file in self._files:
            if file.kind != "external":
                for folder in _folders_of(place_of(file)):
                    for name in tails(folder) if re.match(r"/|\w:", folder) else [folder]:
                        groups[name].append(file)
        return groups

    @cached_property
    def _by_spelling(self) -> dict[str, list[File]]:
        """The headers that each spelling finds, and those found through each folder in one."""
        files = {file.label: file for file in self._files}
        groups = defaultdict(list)
        for header, spelling in all_spellings(self._snapshot):
            name = comparable(spelling)
            for key in (name, *_folders_of(name)):
                groups[key].append(files[header])
        return groups


def _folders_of(path: str) -> list[str]:
    return [str(folder) for folder in PurePosixPath(path).parents][:-1]
