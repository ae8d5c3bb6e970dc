"""Finds the project's root, from which git and Doxygen name its files, and the build folder."""

import json
import os
import re
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from etl.errors import EtlError
from etl.records.compiler import Layout

# What CMake, Meson, Autoconf and GN leave at the top of a build folder.
_BUILD_MARKS = ("CMakeCache.txt", "meson-info", "meson-private", "config.status", "args.gn")
_BAZEL_MARKS = ("MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel")
_CMAKE_SOURCES = re.compile(rb"^CMAKE_HOME_DIRECTORY:INTERNAL=([^\r\n]+)", re.MULTILINE)
_FOLDERS_INSIDE_A_PROJECT = ("src", "source", "sources")
_SOURCES_TO_COMPARE = 100


def find_layout(
    database: Path, sources: Collection[str], directories: Collection[str], root: Path | None
) -> Layout:
    """Takes a build's sources, the directories of its commands, and the user's --root if any."""
    folders = _real(directories)
    build = _nearest_with(_common(folders), _BUILD_MARKS)
    source_folders = _real(map(_folder_of, sources))
    if root is None:
        written = [f for f in source_folders if not (build and f.is_relative_to(build))]
        root = _root(written or source_folders, folders, build, database.resolve().parent)
        _require_no_copy(database, sources, root, folders)
    else:
        root = root.resolve()
        configured = configured_sources(build) if build else None
        if not any(f.is_relative_to(root) for f in [*source_folders, configured] if f):
            raise EtlError(f"No source of the build is under --root {root}.")
    if build is None or root.is_relative_to(build) or not is_build_folder(build):
        return Layout(str(root), None)
    return Layout(str(root), str(build))


def is_build_folder(folder: Path) -> bool:
    """Tells if a build tool was configured in this folder, and the sources are somewhere else."""
    return _has(folder, _BUILD_MARKS) and not _has(folder, ("CMakeLists.txt", "configure"))


def configured_sources(build: Path) -> Path | None:
    """Gives the source folder that CMake or Meson was pointed at."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        if (cache := build / "CMakeCache.txt").is_file():
            return Path(os.fsdecode(_CMAKE_SOURCES.findall(cache.read_bytes())[0])).resolve()
        info = json.loads((build / "meson-info/meson-info.json").read_bytes())
        return Path(info["directories"]["source"]).resolve()
    return None


def _root(sources: list[Path], directories: list[Path], build: Path | None, home: Path) -> Path:
    """Takes the folders of the sources, and `home`, the folder of the database."""
    if build and (configured := configured_sources(build)):
        return _nearest_with(configured, [".git"]) or configured
    sources = _without_downloads(sources)
    top = _common(sources)
    for start in (top, home):
        found = _nearest_with(start, [".git"]) or _nearest_with(start, _BAZEL_MARKS)
        if found and any(folder.is_relative_to(found) for folder in sources):
            return found
    # Make runs commands from the top of the project, or from its folders.
    if top.is_relative_to(started_in := _common(directories)) and started_in.name:
        top = started_in
    return top.parent if top.name.lower() in _FOLDERS_INSIDE_A_PROJECT else top


def _without_downloads(folders: list[Path]) -> list[Path]:
    """Bazel, Conan and CPM keep the sources of other projects in ~/.cache or a folder like it."""
    shared = len(Path(os.path.commonpath(folders)).parts)
    own = [f for f in folders if not any(n.startswith((".", "_bazel_")) for n in f.parts[shared:])]
    return own or folders


def _require_no_copy(
    database: Path, sources: Collection[str], root: Path, directories: list[Path]
) -> None:
    """A database has absolute paths, so in a copy of a checkout it still means the original."""
    place = database.resolve()
    if place.parent in directories:
        return
    paths = _real(sorted(sources)[:_SOURCES_TO_COMPARE])
    names = [path.relative_to(root) for path in paths if path.is_relative_to(root)]
    for copy in (folder for folder in place.parents if not root.is_relative_to(folder)):
        namesakes = (name for name in names if os.path.isfile(copy / name))
        if sum((copy / name).resolve() != root / name for name in namesakes) > len(names) / 2:
            raise EtlError(
                f"{database} lies in {copy}, but its commands compile the files of {root}. "
                f"Configure the copy afresh, or give --root {root} to load the original."
            )


def _folder_of(source: str) -> str:
    return os.path.dirname(os.path.realpath(source) if os.path.islink(source) else source)


def _real(paths: Iterable[str]) -> list[Path]:
    return [Path(os.path.realpath(path)) for path in sorted(set(paths))]


def _common(folders: list[Path]) -> Path:
    """Gives the folder above all, but for strays such as /usr/src, which would make it `/`."""
    usual = Counter(folder.parts[:2] for folder in folders).most_common(1)[0][0]
    return Path(os.path.commonpath([folder for folder in folders if folder.parts[:2] == usual]))


def _nearest_with(start: Path, names: Collection[str]) -> Path | None:
    return next((folder for folder in (start, *start.parents) if _has(folder, names)), None)


def _has(folder: Path, names: Collection[str]) -> bool:
    return any(os.path.exists(folder / name) for name in names)
