"""The file that a command's -o option names."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import click

from etl.errors import EtlError
from etl.file_kinds import COMPILATION_DATABASE, is_c_family

_SQLITE_HEADER = b"SQLite format 3\0"
_BUILD_FILES = (COMPILATION_DATABASE, "CMakeLists.txt", "meson.build", "Makefile")


@contextmanager
def output_file(name: str, inputs: Iterable[Path] = ()) -> Iterator[IO[bytes]]:
    """Gives a stream to the named file, or for - to standard output.

    An existing file is replaced only by a whole new one, and keeps its permissions. A symbolic
    link stays, and the file that it names is replaced. A database, code, or one of the command's
    `inputs` is never replaced.
    """
    path = Path(name)
    is_standard_output = name == "-" or _is_standard_output(path)
    if is_standard_output or (path.exists() and not path.is_file()):
        with click.open_file("-" if is_standard_output else name, "wb") as stream:
            yield stream
            stream.flush()
        return

    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        raise EtlError(f"The folder {target.parent} does not exist.")
    if not os.access(target.parent, os.W_OK):
        raise EtlError(f"The folder {target.parent} is read-only.")
    if target.is_symlink():
        raise EtlError(f"{name} is a symbolic link that leads round in a circle.")
    old = target.stat() if target.exists() else None
    if old:
        _refuse_precious(target, name, inputs)

    draft = target.with_name(f".etl-{os.urandom(8).hex()}.partial")
    try:
        with draft.open("xb") as stream:
            if old:
                _copy_access(old, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _refuse_precious(target: Path, name: str, inputs: Iterable[Path]) -> None:
    with target.open("r+b") as existing:  # which also refuses a write-protected file
        start = existing.read(len(_SQLITE_HEADER))
    if start == _SQLITE_HEADER:
        what = "a database"
    elif any(_is_read_from(given, target) for given in inputs):
        what = "part of the input"
    elif start and (is_c_family(target.name) or target.name in _BUILD_FILES):
        what = "a file of your project"
    else:
        return
    raise EtlError(f"{name} is {what}. Choose another file with -o.")


def _is_read_from(given: Path, target: Path) -> bool:
    """Tells if the target is this input, or lies in this folder and is no earlier output."""
    from etl.stage_files import STANDARD_INPUT, is_stage_file

    if given.is_dir():
        is_inside = target.is_relative_to(given.resolve())
        return is_inside and target.stat().st_size > 0 and not is_stage_file(target)
    try:
        source = os.fstat(sys.stdin.fileno()) if given == STANDARD_INPUT else given.stat()
    except OSError:
        return False
    return os.path.samestat(source, target.stat())


def _is_standard_output(path: Path) -> bool:
    """As /dev/stdout is. Replacing the file behind it would undo a shell's `>>`."""
    try:
        return path.is_symlink() and os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno()))
    except OSError:
        return False


def _copy_access(old: os.stat_result, draft: Path) -> None:
    if hasattr(os, "chown"):
        with suppress(PermissionError):  # anyone may keep the group, but only root the owner
            os.chown(draft, -1, old.st_gid)
            os.chown(draft, old.st_uid, -1)
    draft.chmod(stat.S_IMODE(old.st_mode))
