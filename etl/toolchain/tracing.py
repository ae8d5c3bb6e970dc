"""Turns the preprocessor's output for one unit into the files that it read, and their includes."""

import filecmp
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from msgspec import Struct, structs

from etl.records.compiler import Include, Reading
from etl.toolchain import flags
from etl.toolchain.commands import Command
from etl.toolchain.output import Echo, Piece, read_piece, split_pieces
from etl.toolchain.replay import Replay, Visit, replay
from etl.toolchain.running import Finished
from etl.toolchain.search_path import Disk, SearchPath, read_search_path
from etl.toolchain.secrets import without_values

# -v lists the search path. -w keeps -Werror from failing on flags that -E has no use for.
# The last -MF wins, so no flag that we missed can have a dependency file written.
PREPROCESS = ("-E", "-dI", "-v", "-w", "-MD", "-MF", os.devnull)

_NOT_UNDERSTOOD = "the compiler's output is not that of GCC or Clang under -E -dI"
_REMEMBERED_VISITS = 200_000

# A spelling that was looked for, and the folder that was tried before the search path, if any.
Search: TypeAlias = tuple[str, str | None]


class TracedFile(Struct, frozen=True, cache_hash=True, array_like=True, gc=False):
    """A reading, with how the compiler came by its files."""

    reading: Reading
    name: str  # the file's absolute path as the compiler spells it, with links as they are
    searches: tuple[Search, ...]


class Trace(NamedTuple):
    """What the preprocessor did for one command."""

    files: list[TracedFile]  # in the order in which it finished them, so the source is last
    forced: list[str]
    search_path: SearchPath
    error: str | None = None
    # Whether our own search finds each file that the compiler found. A header map can prevent it.
    is_explained: bool = True
    is_reused: bool = False  # it came from the cache

    @property
    def source(self) -> str:
        """The source's real path."""
        return self.files[-1].reading.file

    @property
    def readings(self) -> list[Reading]:
        """Each pass through a file, in the order of `files`."""
        return [file.reading for file in self.files]

    @property
    def names(self) -> set[str]:
        """The absolute path of each file that was read, as the compiler spells it."""
        return {file.name for file in self.files}


class _Resolved(Struct, gc=False):
    file: TracedFile
    skipped: frozenset[str | None]  # what our search gives for the includes that were not entered
    is_explained: bool


class Tracer:
    """Traces the units of one build. It reads and keeps once what they have in common.

    Its methods take what a command gave under the flags PREPROCESS. Any thread may call them.
    """

    def __init__(self) -> None:
        self._disk = Disk()
        self._pieces: dict[tuple[int, int], Piece | None] = {}
        self._files: dict[TracedFile, TracedFile] = {}
        self._search_paths: dict[SearchPath, SearchPath] = {}
        self._resolved = lru_cache(_REMEMBERED_VISITS)(self._resolve)

    def trace(self, command: Command, finished: Finished) -> Trace:
        """Gives the trace of a command."""
        return self._trace(command, finished, self._read(split_pieces(finished.output)))[0]

    def trace_with_text(
        self, command: Command, finished: Finished
    ) -> tuple[Trace, list[tuple[int, Piece, bytes]]]:
        """Also gives each piece in order, with its file's position in the trace and its text."""
        texts = split_pieces(finished.output)
        pieces = self._read(texts)
        trace, replayed = self._trace(command, finished, pieces)
        positions = {visit: position for position, visit in enumerate(replayed.visits)}
        readable = ((piece, text) for piece, text in zip(pieces, texts, strict=True) if piece)
        owned = zip(replayed.owners, readable, strict=True)
        return trace, [(positions[owner], piece, text) for owner, (piece, text) in owned]

    def _read(self, texts: list[bytes]) -> list[Piece | None]:
        known = self._pieces  # by size and hash, as the texts themselves would fill the memory
        keys = list(zip(map(len, texts), map(hash, texts), strict=True))
        return [
            piece or known.setdefault(key, read_piece(text))
            for piece, key, text in zip(map(known.get, keys), keys, texts, strict=True)
        ]

    def _trace(
        self, command: Command, finished: Finished, pieces: list[Piece | None]
    ) -> tuple[Trace, Replay]:
        directory = command.directory
        search_path = read_search_path(finished.messages, directory)
        search_path = self._search_paths.setdefault(search_path, search_path)
        replayed = replay(filter(None, pieces), command.source)
        resolved = [
            self._resolved(search_path, directory, visit.name, visit.reached_by, *visit.parts)
            for visit in replayed.visits
        ]
        files = [each.file for each in resolved]
        entered = {file.reading.file for file in files}
        # Only a file that was entered can be skipped, which checks the search.
        is_explained = all(each.is_explained and each.skipped <= entered for each in resolved)
        if not is_explained:
            files = list(_mended(files, replayed.visits, command))

        if finished.output:
            is_sound = all(pieces) and replayed.is_sound
        else:  # plain assembler is not preprocessed, and rightly gives nothing
            is_sound = command.source.endswith("s")
        error = finished.error or (None if is_sound else _NOT_UNDERSTOOD)
        headers = zip(files[:-1], replayed.visits, strict=False)
        forced = {file.reading.file for file, visit in headers if not visit.reached_by}
        # A forced header that an earlier one has pulled in leaves no marker.
        for name in flags.forced_headers(command.arguments):
            if (header := search_path.find(name, directory, self._disk)) and header in entered:
                forced.add(header)
            else:
                is_explained = False
        return Trace(files, sorted(forced), search_path, error, is_explained), replayed

    def _resolve(
        self,
        search_path: SearchPath,
        directory: str,
        name: str,
        reached_by: Echo | None,
        *parts: Piece | str,
    ) -> _Resolved:
        """Finds the file that each include of one visit means."""
        disk, name = self._disk, os.path.join(directory, name)
        path, folder = disk.real_path(name), os.path.dirname(name)
        includes, searches, skipped, is_explained = [], [], set(), True
        for echo, entered in _echoes(parts):
            beside = folder if echo.is_quoted else None
            if echo.is_next and reached_by:
                header = search_path.find_next(echo.spelling, path, reached_by, disk)
            else:
                header = search_path.find(echo.spelling, beside, disk)
            if entered is None:
                skipped.add(header)
            else:
                found, header = header, disk.real_path(os.path.join(directory, entered))
                is_explained &= found == header or echo.is_next
            includes.append(Include(echo.line, echo.spelling, echo.is_next, header))
            searches.append((echo.spelling, beside))
            if echo.is_next and beside:
                searches.append((echo.spelling, None))
        line_count = sum(part.line_count for part in parts if isinstance(part, Piece))
        file = TracedFile(Reading(path, line_count, tuple(includes)), name, tuple(searches))
        return _Resolved(self._files.setdefault(file, file), frozenset(skipped), is_explained)


def _echoes(parts: Sequence[Piece | str]) -> list[tuple[Echo, str | None]]:
    """Gives each echo of a visit, with the name of the file that it entered, if it did."""
    echoes: list[tuple[Echo, str | None]] = []
    for part in parts:
        if isinstance(part, Piece):
            echoes += ((echo, None) for echo in part.echoes)
        else:
            echoes[-1] = echoes[-1][0], part
    return echoes


def _mended(files: list[TracedFile], visits: list[Visit], command: Command) -> Iterator[TracedFile]:
    """Gives the files again, with another answer wherever a skipped header was never entered."""
    entered = sorted({file.reading.file for file in files})
    # A name in brackets means the same file all through a unit.
    in_brackets = {
        echo.spelling: file.reading.file
        for file, visit in zip(files, visits, strict=True)
        if (echo := visit.reached_by) and not (echo.is_quoted or echo.is_next)
    }

    def mended(include: Include) -> Include:
        if include.header in known:
            return include
        if header := in_brackets.get(include.spelling) or _same_file(include.header, entered):
            return structs.replace(include, header=header)
        spelling = without_values(include.spelling, command.arguments)
        return structs.replace(include, spelling=spelling, header=None)

    known = set(entered)
    for file in files:
        includes = tuple(map(mended, file.reading.includes))
        yield structs.replace(file, reading=structs.replace(file.reading, includes=includes))


def _same_file(path: str | None, others: list[str]) -> str | None:
    """To `#pragma once` a hard link is the same file, and in GCC so is an exact copy."""
    with suppress(OSError):
        return path and next((other for other in others if filecmp.cmp(other, path, False)), None)
    return None
