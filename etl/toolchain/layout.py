"""Finds the project's root, from which git and Doxygen name its files, and the build folder."""

import json
import os
import re
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from etl.errors import EtlError
from etl.records.compiler import Layout

# What CMake, Meson, Autoconf and GN leave at the top of a build folder.
_BUILD_MARKS = ("CMakeCache.txt", "meson-info", "meson-private", "config.status", "args.gn")
_CMAKE_SOURCES = re.compile(rb"^CMAKE_HOME_DIRECTORY:INTERNAL=([^\r\n]+)", re.MULTILINE)
_FOLDERS_INSIDE_A_PROJECT = ("src", "source", "sources")


def find_layout(
    sources: Collection[str], directories: Collection[str], root: Path | None
) -> Layout:
    """Takes a build's sources, the directories of its commands, and the user's --root if any."""
    source_paths = [Path(os.path.realpath(source)) for source in sources]
    folders = [Path(os.path.realpath(directory)) for directory in directories]
    build = _nearest_with(_common(folders), _BUILD_MARKS)
    if root is None:
        written = [path for path in source_paths if not (build and path.is_relative_to(build))]
        root = _root(written or source_paths, folders, build)
    elif not any(path.is_relative_to(root.resolve()) for path in source_paths):
        raise EtlError(f"No source of the build is under --root {root}.")
    root = root.resolve()
    if build is None or root.is_relative_to(build) or not is_build_folder(build):
        return Layout(str(root), None)
    return Layout(str(root), str(build))


def is_build_folder(folder: Path) -> bool:
    """Tells if a build tool was configured in this folder, and the sources are somewhere else."""
    is_marked = any(os.path.exists(folder / name) for name in _BUILD_MARKS)
    return is_marked and not _is_source_folder(folder)


def _root(sources: list[Path], directories: list[Path], build: Path | None) -> Path:
    if build and (configured := _configured_sources(build)):
        return _nearest_with(configured, [".git"]) or configured
    top = _common([source.parent for source in sources])
    if repository := _nearest_with(top, [".git"]):
        return repository
    # Make runs commands from the top of the project, or from its folders.
    if top.is_relative_to(started_in := _common(directories)) and started_in.name:
        top = started_in
    return top.parent if top.name.lower() in _FOLDERS_INSIDE_A_PROJECT else top


def _configured_sources(build: Path) -> Path | None:
    """Gives the source folder that CMake or Meson was pointed at."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        if (cache := build / "CMakeCache.txt").is_file():
            return Path(os.fsdecode(_CMAKE_SOURCES.findall(cache.read_bytes())[0])).resolve()
        info = json.loads((build / "meson-info/meson-info.json").read_bytes())
        return Path(info["directories"]["source"]).resolve()
    return None


def _is_source_folder(folder: Path) -> bool:
    return any((folder / name).is_file() for name in ("CMakeLists.txt", "configure"))


def _common(folders: list[Path]) -> Path:
    """Gives the folder above all, but for strays such as /usr/src, which would make it `/`."""
    usual = Counter(folder.parts[:2] for folder in folders).most_common(1)[0][0]
    return Path(os.path.commonpath([folder for folder in folders if folder.parts[:2] == usual]))


def _nearest_with(start: Path, names: Collection[str]) -> Path | None:
    for folder in (start, *start.parents):
        if any(os.path.exists(folder / name) for name in names):
            return folder
    return None
