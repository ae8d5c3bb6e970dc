"""The names that users see for a build's files.

No two files have the same, and a file keeps its name when the project is built somewhere else.
"""

import posixpath
from collections.abc import Collection, Iterator

from etl.records.compiler import Build, Layout

# Stands for the build folder, whatever that is called, so that two builds can be compared.
_BUILD_FOLDER = "build"

# Who gets a name that several files claim, the strongest first.
_SPELLED_BY_PROJECT, _PATH_IN_PROJECT, _GENERATED, _SPELLED_ELSEWHERE, _FORCED = range(5)


def label_files(build: Build, files: Collection[str], own: Collection[str]) -> dict[str, str]:
    """Takes the paths of all files and of the project's own, and gives each file its label."""
    labels: dict[str, str] = {}
    taken: set[str] = set()

    def give(path: str, label: str) -> None:
        if path not in labels and label not in taken:
            labels[path] = label
            taken.add(label)

    for _, label, path in sorted(set(_claims(build, own)), key=_strongest_and_shortest_first):
        give(path, label)
    # The rest start with "/", "./" or "../", as no claim does, so they are always free.
    for path in sorted(set(files) - labels.keys()):
        if path not in own and build.layout.is_generated(path):
            give(path, _generated_label(path, build.layout))
        give(path, _place_of(path, build.layout))
    return labels


def from_root(path: str, layout: Layout) -> str:
    """Gives the path from the root for a file under it, and any other path as it is."""
    return path.removeprefix(f"{layout.root.rstrip('/')}/")


def _place_of(path: str, layout: Layout) -> str:
    """Gives the path from the root, for a file under it or beside it, or else the absolute path."""
    if layout.is_inside(path):
        return f"./{from_root(path, layout)}"
    beside = posixpath.dirname(layout.root)
    return f"..{path.removeprefix(beside)}" if path.startswith(f"{beside}/") else path


def _claims(build: Build, own: Collection[str]) -> Iterator[tuple[int, str, str]]:
    """Gives (strength, label, path) for each plain name that a file could go by."""
    for path in own:
        if build.layout.is_generated(path):
            yield _GENERATED, _generated_label(path, build.layout), path
        elif build.layout.is_inside(path):
            yield _PATH_IN_PROJECT, from_root(path, build.layout), path
    for reading in build.readings:
        strength = _SPELLED_BY_PROJECT if reading.file in own else _SPELLED_ELSEWHERE
        for include in reading.includes:
            # The name in an `#include_next` belongs to another file, earlier in the search path.
            if include.header is None or include.header in own or include.is_next:
                continue
            if not include.spelling.startswith(("/", "./", "../")):
                yield strength, include.spelling, include.header
    for unit in build.units:
        for path in unit.forced:
            if path not in own:
                yield _FORCED, posixpath.basename(path), path


def _strongest_and_shortest_first(claim: tuple[int, str, str]) -> tuple[int, int, str, int, str]:
    strength, label, path = claim
    return strength, len(label), label, len(path), path


def _generated_label(path: str, layout: Layout) -> str:
    return _BUILD_FOLDER + path.removeprefix(layout.build_folder or "")
