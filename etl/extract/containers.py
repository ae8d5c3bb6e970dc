"""Folders, zips and tars as one thing: a series of named members. Nothing is unpacked to disk."""

import lzma
import os
import posixpath
import re
import stat
import sys
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from io import FileIO
from pathlib import Path
from typing import IO, NamedTuple

from etl import limits
from etl.errors import EtlError

if sys.version_info >= (3, 14):
    import tarfile
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, tarfile, zipfile

_ARCHIVE_SUFFIXES = (
    *(".zip", ".tar", ".tgz", ".tbz", ".tbz2", ".txz", ".tzst"),
    *(".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst"),
)
_HEADER_BYTES = 512
_HIDDEN = re.compile(r"/(?:__MACOSX/|\.(?!\./))")  # but ".." is not

# What the archive modules raise on damage. A RuntimeError is a password or an unknown compression.
ARCHIVE_ERRORS = (
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, ZstdError),
    *(EOFError, OSError, RuntimeError, ValueError),
)


class Member(NamedTuple):
    """One file of a folder or archive."""

    name: str  # with forward slashes, relative to the container
    size: int
    open: Callable[[], IO[bytes]]  # in an archive, only until the next member is asked for
    same_as: str | None = None  # the member that holds the bytes of a link in a tar


def is_archive(path: Path) -> bool:
    """Whether the path is a file with the name of a zip or a tar."""
    return path.name.lower().endswith(_ARCHIVE_SUFFIXES) and path.is_file()


def without_archive_suffix(name: str) -> str:
    """Gives `html` for `html.tar.gz`. Any other name stays as it is."""
    suffix = next((s for s in _ARCHIVE_SUFFIXES if name.lower().endswith(s)), "")
    return name[: len(name) - len(suffix)]


def damaged(archive: Path, cause: Exception) -> EtlError:
    """Gives the error to raise for one of ARCHIVE_ERRORS."""
    reason = str(cause).splitlines()[0].rstrip(":") if str(cause) else "it ends too early"
    return EtlError(f"{archive} is damaged: {reason}.")


def members(path: Path) -> Iterator[Member]:
    """Every file in a folder or archive; or the path itself, if it is a plain file."""
    if path.is_dir():
        yield from _in_folder(str(path), "")
    elif is_archive(path):
        try:
            reader = _in_zip if path.suffix.lower() == ".zip" else _in_tar
            yield from (m for m in reader(path, _Expansion(path)) if not _is_hidden(m.name))
        except ARCHIVE_ERRORS as error:
            raise damaged(path, error) from None
    elif path.is_file():
        yield Member(path.name, path.stat().st_size, partial(FileIO, path))
    else:
        raise EtlError(f"{path} is neither a regular file nor a folder.")


def _is_hidden(name: str) -> bool:
    return _HIDDEN.search(f"/{name}/") is not None


def _in_folder(folder: str, prefix: str) -> Iterator[Member]:
    """Links to folders are not followed: they loop, or show a site a second time."""
    with os.scandir(folder) as entries:
        for entry in entries:
            if _is_hidden(entry.name):
                continue
            if entry.is_dir(follow_symlinks=False):
                yield from _in_folder(entry.path, f"{prefix}{entry.name}/")
            # Not a pipe, or a dangling or looping link. The first test needs no system call.
            elif entry.is_file(follow_symlinks=False) or os.path.isfile(entry):
                yield Member(prefix + entry.name, entry.stat().st_size, partial(FileIO, entry.path))


class _Expansion:
    """Refuses an archive as soon as the sizes that it declares pass the limit."""

    def __init__(self, archive: Path) -> None:
        self.archive = archive
        self.limit = max(limits.ARCHIVE_BYTES, limits.ARCHIVE_RATIO * archive.stat().st_size)
        self.total = 0

    def add(self, size: int) -> None:
        self.total += size + _HEADER_BYTES
        if self.total > self.limit:
            raise EtlError(
                f"{self.archive} expands past the limit of {self.limit:,} bytes for an archive "
                "of its size. If you trust it, unpack it and load the folder."
            )


def _clean(name: str) -> str:
    return posixpath.normpath(name.replace("\\", "/")).lstrip("/")


def _in_zip(path: Path, expansion: _Expansion) -> Iterator[Member]:
    # Names that the archive does not flag are UTF-8 in practice; "zip" on Unix flags none.
    with zipfile.ZipFile(path) as archive:
        files = [info for info in archive.infolist() if not info.is_dir()]
        for info in files:
            expansion.add(info.file_size)
        for info in files:
            is_flagged = info.flag_bits & 0x800
            name = info.filename if is_flagged else os.fsdecode(info.orig_filename.encode("cp437"))
            if not stat.S_ISLNK(info.external_attr >> 16):
                yield Member(_clean(name), info.file_size, partial(archive.open, info))


def _in_tar(path: Path, expansion: _Expansion) -> Iterator[Member]:
    with tarfile.open(path) as archive:
        for info in archive:
            expansion.add(info.size)
            name = _clean(info.name)
            opener = partial(archive.fileobject, archive, info)
            if info.isfile():
                yield Member(name, info.size, opener)
            elif info.islnk() or info.issym():
                folder = posixpath.dirname(name) if info.issym() else ""
                yield Member(name, 0, opener, _clean(posixpath.join(folder, info.linkname)))
        _require_end_marker(archive.fileobj.read, expansion)


def _require_end_marker(read: Callable[[int], bytes], expansion: _Expansion) -> None:
    """tarfile takes a cut or a bad header for the end. Reading on also checks the checksum."""
    rest = read(1 << 20)
    if not rest:
        raise EOFError("it has no end marker")
    while rest:
        if rest.strip(b"\0"):
            raise ValueError("it has a bad header")
        expansion.add(len(rest))
        rest = read(1 << 20)
