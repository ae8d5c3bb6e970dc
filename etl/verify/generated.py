"""Which files a tool writes. The next build would undo an edit to one of them."""

import os
import re
import shutil
import subprocess
from collections.abc import Collection
from pathlib import Path

_BUILD_FOLDER_SIGNS = ("CMakeCache.txt", "meson-private", "config.status", "build.ninja")
_TEMPLATE_ENDINGS = (".in", ".cmake", ".meson")
_BANNER = re.compile(
    rb"do not (edit|modify)|@generated|(auto|automatically)[ -]?generated|generated (by|from)",
    re.IGNORECASE,
)
_BANNER_BYTES = 500


def generated_files(paths: Collection[str], root: str) -> set[str]:
    """Takes real paths under the project's root. Gives those that seem to be generated."""
    ignored = set(_ignored(root))
    return {
        str(path)
        for path in map(Path, paths)
        if _shows_signs(path, Path(root)) or not ignored.isdisjoint([path, *path.parents])
    }


def _shows_signs(path: Path, root: Path) -> bool:
    folders = [folder for folder in path.parents if root in folder.parents]
    with path.open("rb") as file:
        start = file.read(_BANNER_BYTES)
    return (
        any((folder / sign).exists() for folder in folders for sign in _BUILD_FOLDER_SIGNS)
        or any(Path(f"{path}{ending}").exists() for ending in _TEMPLATE_ENDINGS)
        or bool(_BANNER.search(start))
    )


def _ignored(root: str) -> list[Path]:
    """The files and folders that git ignores. There are none if the root is in no repository."""
    if not shutil.which("git"):
        return []
    listing = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]
    names = subprocess.run(["git", *listing], cwd=root, capture_output=True).stdout.split(b"\0")
    # An outer repository that ignores the whole project says nothing about its files.
    return [path for name in names if (path := Path(root, os.fsdecode(name))) != Path(root)]
