"""Standard output that is never cut short in silence, and never keeps the database waiting."""

import io
import os
import select
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile
from typing import IO

_MOST_BYTES_IN_MEMORY = 8 * 2**20
_BATCH_BYTES = 2**16
# A pipe that is ready takes this much without making the writer wait.
_BYTES_WHEN_READY = getattr(select, "PIPE_BUF", 512)


def prepare() -> None:
    """Makes standard output report every failed write, and be UTF-8 unless it is a terminal."""
    stream = sys.stdout
    if not isinstance(stream, io.TextIOWrapper):
        return
    encoding = stream.encoding if stream.isatty() else "utf-8"
    # With PYTHONUNBUFFERED, Python drops the rest of a write that the system took only in part.
    if isinstance(raw := stream.buffer, io.RawIOBase):
        stream.detach()
        stream = sys.stdout = io.TextIOWrapper(io.BufferedWriter(raw))
    stream.reconfigure(encoding=encoding, errors="backslashreplace")


def discard_unwritten() -> None:
    """Drops what could not be written, or Python would try again at exit and change the status."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


class Spool:
    """Text on its way to standard output. What the reader is not ready for is kept in a file."""

    def __init__(self, backlog: IO[bytes]) -> None:
        self._backlog = backlog
        self._sent = 0  # bytes of the backlog
        self._batch = bytearray()

    def write(self, text: str) -> None:
        """Takes more text. It never waits for the reader."""
        self._batch += text.encode(sys.stdout.encoding, "backslashreplace")
        if len(self._batch) >= _BATCH_BYTES:
            self.send(wait=False)

    def send(self, *, wait: bool) -> None:
        """Passes on what the reader takes at once, or with `wait` everything."""
        self._backlog.seek(0, os.SEEK_END)
        self._backlog.write(self._batch)
        self._batch.clear()
        self._backlog.seek(self._sent)
        while wait or _reader_is_ready():
            piece = self._backlog.read(_BATCH_BYTES if wait else _BYTES_WHEN_READY)
            if not piece:
                self._sent = 0
                self._backlog.truncate(0)
                return
            sys.stdout.buffer.write(piece)
            sys.stdout.buffer.flush()
            self._sent += len(piece)


@contextmanager
def spooled() -> Iterator[Spool]:
    """Gives a `Spool`. Open the database inside this block: only its end waits for the reader."""
    with SpooledTemporaryFile(_MOST_BYTES_IN_MEMORY) as backlog:
        spool = Spool(backlog)
        yield spool
        spool.send(wait=True)


def _reader_is_ready() -> bool:
    try:
        return bool(select.select([], [sys.stdout], [], 0)[1])
    except (OSError, ValueError):  # Windows can tell this only of a socket
        return False
