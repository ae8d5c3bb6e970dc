"""The project's C and C++ files as they lie on disk, whether or not the build reads them."""

import os
import re
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from pathlib import Path

from etl.file_kinds import TEMPLATE_ENDINGS, base_name, is_c_family
from etl.toolchain.layout import is_build_folder
from etl.trials.workspace.generated import ignored_by_git, shows_signs_of_a_tool

_INCLUDED_NAME = re.compile(rb'\b(?:include|include_next|import)\s*(["<])([^">\n]+)')


class Tree:
    """Goes by the text of files, so it sees every branch of `#if`. Paths are real ones."""

    def __init__(self, root: str, directories: Collection[str]) -> None:
        """Takes the project's root, and the directories in which its commands run."""
        self.root = root
        self.tops = {root} | {top for top in directories if not Path(root).is_relative_to(top)}
        self._prefixes = tuple(os.path.join(top, "") for top in self.tops)
        self.folders: set[str] = set()  # those through which a compiler may reach a header
        self._by_name: dict[str, set[str]] = {}  # what people wrote: nothing of a build folder
        for top in self.tops:
            self._walk(top)

    def holds(self, path: str) -> bool:
        """Whether a path is under the root, or under a directory of the build."""
        return os.path.join(path, "").startswith(self._prefixes)

    def is_generated(self, path: str) -> bool:
        """Whether a tool seems to write this file, so that the next build would undo an edit."""
        return (
            not Path(path).is_relative_to(self.root)
            or not self._ignored.isdisjoint([Path(path), *Path(path).parents])
            or shows_signs_of_a_tool(Path(path), Path(self.root))
        )

    def namesakes(self, path: str) -> set[str]:
        """The files that may take this one's place in another build."""
        return self._by_name.get(base_name(path), set()) - {path}

    def templates(self, path: str) -> set[str]:
        """The files that this one may be made from, such as config.h.in for config.h."""
        endings = (*TEMPLATE_ENDINGS, ".cmake.in")
        return {found for ending in endings for found in self.namesakes(path + ending)}

    def leading_to(self, paths: Iterable[str]) -> set[str]:
        """These files, and all that may pull one of them in. It errs on the side of too many."""
        return reached_from(paths, self._includers)

    def pulled_in_by(self, paths: Iterable[str]) -> set[str]:
        """These files, and all of the project's that one of them may pull in."""
        return reached_from(paths, self._included)

    def _walk(self, top: str) -> None:
        built: tuple[str, ...] = ()
        for folder, folders, names in os.walk(top):
            links = [name for name in folders + names if os.path.islink(f"{folder}/{name}")]
            if links or any(map(is_c_family, names)):
                self.folders.add(folder)
            folders[:] = [name for name in folders if not name.startswith(".")]
            if folder != self.root and is_build_folder(Path(folder)):
                built += (f"{folder}/",)
            if top == self.root and not f"{folder}/".startswith(built):
                for name in set(names).difference(links):
                    self._by_name.setdefault(name, set()).add(os.path.join(folder, name))

    def _includers(self, path: str) -> list[str]:
        mentions = self._mentions.get(base_name(path), [])
        return [includer for includer, beside in mentions if beside in (None, path)]

    def _included(self, path: str) -> set[str]:
        found = set()
        for name, beside in _includes_in(path):
            found |= {beside} if beside else self.namesakes(name) | self.templates(name)
        return found

    @cached_property
    def _mentions(self) -> dict[str, list[tuple[str, str | None]]]:
        mentions: dict[str, list[tuple[str, str | None]]] = {}
        for path in (
            p for name, paths in self._by_name.items() if is_c_family(name) for p in paths
        ):
            for name, beside in _includes_in(path):
                mentions.setdefault(name, []).append((path, beside))
        return mentions

    @cached_property
    def _ignored(self) -> set[Path]:
        return ignored_by_git(self.root)


def _includes_in(path: str) -> Iterable[tuple[str, str | None]]:
    """The base name in each include, and the file itself if that lies beside the includer."""
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return
    for bracket, spelling in _INCLUDED_NAME.findall(Path(path).read_bytes()):
        near = os.path.join(os.path.dirname(path), os.fsdecode(spelling))
        if bracket == b'"' and os.path.isfile(near):
            yield base_name(os.path.realpath(near)), os.path.realpath(near)
        else:
            yield base_name(near), None


def reached_from(starts: Iterable[str], steps: Callable[[str], Iterable[str]]) -> set[str]:
    """The files to start from, and all that any number of steps lead to."""
    reached = set(starts)
    waiting = list(reached)
    while waiting:
        new = set(steps(waiting.pop())) - reached
        reached |= new
        waiting += new
    return reached
