"""The root of a graph whose file name is lost. The graph gives a path; links give page names.

A page name holds the base name alone, unless several files share it. Then it holds each one's
path below the folder that all of them share.
"""

import posixpath
from collections import defaultdict

from etl import page_names
from etl.file_kinds import base_name, tails
from etl.transform.doxygen.documents.problems import Problems
from etl.transform.doxygen.files.catalog import Catalog
from etl.transform.doxygen.maps.placed_map import PlacedMap

_SHORT_NAME = "no page shows it, and under SHORT_NAMES its links may be those of an older run"
_NO_PATH = "it has neither Doxygen's file name nor a path, so nothing tells whose graph it is"
_AMBIGUOUS = "its file name is lost, and several files fit the path that it gives"


def find_roots(placed_maps: list[PlacedMap], catalog: Catalog, problems: Problems) -> None:
    """Sets the root of each of these maps, or reports why it cannot."""
    by_name: defaultdict[str, dict[str, list[PlacedMap]]] = defaultdict(dict)
    for placed in placed_maps:
        keys = [placed.map.name, *(catalog.keys[file] or "" for file in placed.members())]
        if any(map(page_names.is_short, keys)):
            problems.add(placed.document, "unknown root", _SHORT_NAME)
        elif not placed.map.path:
            problems.add(placed.document, "unknown root", _NO_PATH)
        else:
            path = placed.map.path.replace("\\", "/")
            by_name[base_name(path)].setdefault(path, []).append(placed)
    if not by_name:
        return

    namesakes = catalog.by_base_name(catalog.by_key)
    signs = map(page_names.shows_case_kept, catalog.by_key)
    cases = {keeps_case for keeps_case in signs if keeps_case is not None}
    for name, by_path in by_name.items():
        group = _Namesakes(namesakes.get(name, []), list(by_path), catalog, cases)
        # Those that a link names go first: they show where the shared folder ends.
        for path in sorted(by_path, key=lambda path: not group.fitting(path, set())):
            linked = set().union(*(placed.members() for placed in by_path[path]))
            root = group.root_of(path, linked)
            for placed in by_path[path]:
                if root is None:
                    problems.add(placed.document, "unknown root", _AMBIGUOUS)
                else:
                    placed.root = root


class _Namesakes:
    """The files of one base name."""

    def __init__(
        self, files: list[int], root_paths: list[str], catalog: Catalog, cases: set[bool]
    ) -> None:
        self.catalog = catalog
        self.cases = cases or {True, False}
        self.pathless = {catalog.text(file): file for file in files if file not in catalog.paths}
        self.by_path: defaultdict[str, list[int]] = defaultdict(list)
        self.by_tail: defaultdict[str, list[int]] = defaultdict(list)
        self.dropped_folders: set[str] = set()  # what page names are seen to leave off their paths
        for file in files:
            for tail in tails(catalog.text(file)):
                self.by_tail[tail].append(file)
            if file in catalog.paths:
                self._note_path(file)
        common = posixpath.commonprefix([*root_paths, *self.by_path])
        self.shared_folder = common[: common.rfind("/") + 1]

    def _note_path(self, file: int) -> None:
        path, tail = self.catalog.paths[file], page_names.decode(self.catalog.keys[file] or "")
        self.by_path[path].append(file)
        self.pathless.pop(tail, None)
        self.dropped_folders.add(path.removesuffix(tail))

    def fitting(self, path: str, linked: set[int]) -> list[int]:
        """The known files that could be the one at this path. A graph never links its root."""
        if same := [file for file in self.by_path.get(path, ()) if file not in linked]:
            return same
        long_enough = (t for t in tails(path) if len(t) >= len(path) - len(self.shared_folder))
        fits = (self.pathless[tail] for tail in long_enough if tail in self.pathless)
        return [file for file in fits if file not in linked][:1]

    def root_of(self, path: str, linked: set[int]) -> int | None:
        """Gives the file at this path, which may be a new one, or None if several fit."""
        fits = self.fitting(path, linked)
        if len(fits) > 1 or (not fits and not linked.issuperset(self.by_tail.get(path, ()))):
            return None
        root = fits[0] if fits else self._unlinked(path)
        self.catalog.offer_path(root, path)
        if fits:
            self._note_path(root)
        return root

    def _unlinked(self, path: str) -> int:
        """A file that no link names. It gets the page name that Doxygen's rule gives, if one."""
        folder = min(self.dropped_folders) if len(self.dropped_folders) == 1 else self.shared_folder
        if self.pathless or not path.startswith(folder):
            return self.catalog.add()
        keys = {page_names.encode(path[len(folder) :], keeps_case=case) for case in self.cases}
        keys = {key for key in keys if key in self.catalog.by_key} or keys  # finds a hashed name
        if len(keys) > 1 or self.catalog.by_key.get(min(keys)) in self.catalog.paths:
            return self.catalog.add()
        return self.catalog.project_file(keys.pop())
