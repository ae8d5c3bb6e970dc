"""Which files a tool writes. The next build would undo an edit to one of them."""

import os
import re
import shutil
import subprocess
from collections.abc import Collection, Mapping
from pathlib import Path

from etl.file_kinds import TEMPLATE_ENDINGS

_BUILD_FOLDER_SIGNS = ("CMakeCache.txt", "meson-private", "config.status", "build.ninja")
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


def copies(texts: Mapping[str, bytes], generated: Collection[str]) -> dict[str, str]:
    """Takes the texts of the files that a build reads, by path, and the generated ones among them.

    Gives a generated copy of each file that seems to have one, by its name or its text. An edit
    would reach the copy's readers only in the next real build.
    """
    by_name = {os.path.basename(path): path for path in generated}
    by_text = {texts[path]: path for path in generated}
    return {
        path: copy
        for path, text in texts.items()
        if path not in generated
        and (copy := by_text.get(text) or by_name.get(os.path.basename(path)))
    }


def _shows_signs(path: Path, root: Path) -> bool:
    folders = [folder for folder in path.parents if root in folder.parents]
    with path.open("rb") as file:
        start = file.read(_BANNER_BYTES)
    return (
        any((folder / sign).exists() for folder in folders for sign in _BUILD_FOLDER_SIGNS)
        or any(Path(f"{path}{ending}").exists() for ending in TEMPLATE_ENDINGS)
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
