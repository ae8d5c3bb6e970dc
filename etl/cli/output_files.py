"""The file that a command's -o option names."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import click

from etl.errors import EtlError

_SQLITE_HEADER = b"SQLite format 3\0"


@contextmanager
def output_file(name: str) -> Iterator[IO[bytes]]:
    """Gives a stream to the named file, or for - to standard output.

    An existing file is replaced only by a whole new one, and keeps its permissions. A symbolic
    link stays, and the file that it names is replaced. A database is never replaced.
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
        with path.open("r+b") as existing:  # which also refuses a write-protected file
            if existing.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER:
                raise EtlError(f"{name} is a database. Choose another file with -o.")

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
