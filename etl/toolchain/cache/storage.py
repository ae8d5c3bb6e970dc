"""The files of the cache. One that is damaged, or cannot be written, is as good as none."""

import hashlib
import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from etl import limits
from etl.version import code_digest

T = TypeVar("T")

_CHECKSUM_BYTES = 32


def place_of(database: Path, suffix: str) -> Path:
    """Gives the path of one of the files that the cache has for a compilation database."""
    home = os.environ.get("XDG_CACHE_HOME", "")
    if not os.path.isabs(home):
        home = os.path.expanduser("~/Library/Caches" if sys.platform == "darwin" else "~/.cache")
    name = hashlib.sha256(os.fsencode(database.resolve())).hexdigest()[:32]
    return Path(home, "doxygen-include-etl", name + suffix)


def read(path: Path, kind: type[T]) -> T | None:
    """Gives what `write` was given, if this same program wrote it and it is whole."""
    with suppress(OSError, msgspec.DecodeError):
        if path.is_file() and path.stat().st_size <= limits.CACHE_BYTES:
            content = memoryview(path.read_bytes())
            if content[:_CHECKSUM_BYTES] == _checksum(body := content[_CHECKSUM_BYTES:]):
                with suppress(OSError):
                    path.touch()  # those that were not used for longest go first
                return msgspec.msgpack.decode(body, type=kind)
    return None


def write(path: Path, value: object) -> None:
    """Replaces a file in one step. Of two loads at once the later wins, and neither is misread."""
    with suppress(OSError, UnicodeEncodeError):  # a name that is not Unicode
        body = msgspec.msgpack.encode(value)
        if _CHECKSUM_BYTES + len(body) > limits.CACHE_BYTES or not path.is_absolute():
            return
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        handle, new = tempfile.mkstemp(dir=path.parent)
        try:
            with open(handle, "wb") as file:
                file.writelines([_checksum(body), body])
            os.replace(new, path)
        finally:
            Path(new).unlink(missing_ok=True)
        _trim(path.parent)


def _checksum(body: bytes | memoryview) -> bytes:
    """Other code may make another trace of the same output, so the code is part of it."""
    digest = hashlib.sha256(f"{code_digest()} {sys.getfilesystemencoding()}".encode())
    digest.update(body)
    return digest.digest()


def _trim(folder: Path) -> None:
    states = {path: path.stat() for path in folder.iterdir()}
    total = 0
    for path in sorted(states, key=lambda path: states[path].st_mtime_ns, reverse=True):
        total += states[path].st_size
        if total > limits.CACHE_BYTES:
            path.unlink(missing_ok=True)
