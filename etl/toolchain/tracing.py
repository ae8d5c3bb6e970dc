"""Follows the preprocessor through one translation unit, from file to file."""

import filecmp
import os
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from etl.records.compiler import Include, Reading
from etl.toolchain import flags
from etl.toolchain.commands import Command
from etl.toolchain.output import Echo, Piece, read_piece, split_pieces
from etl.toolchain.running import Finished
from etl.toolchain.search_path import Disk, SearchPath

# -v lists the search path. -w keeps -Werror from failing on flags that -E has no use for.
PREPROCESS = ("-E", "-dI", "-v", "-w")

_NOT_FILES = ("<built-in>", "<command-line>", "<command line>")
_NOT_UNDERSTOOD = "the compiler's output is not that of GCC or Clang under -E -dI"


class Trace(NamedTuple):
    """A `Unit` whose readings have no numbers yet."""

    source: str
    readings: list[Reading]
    forced: list[str]
    error: str | None


class Tracer:
    """Traces the units of one build. It reads and keeps once what they have in common."""

    def __init__(self) -> None:
        self._disk = Disk()
        self._pieces: dict[tuple[int, int], Piece | None] = {}
        self._readings: dict[Reading, Reading] = {}

    def trace(self, command: Command, finished: Finished) -> Trace:
        """Takes what a command gave under the flags PREPROCESS. Any thread may call this."""
        pieces = [self._piece(text) for text in split_pieces(finished.output)]
        search_path = SearchPath(finished.messages, command.directory, self._disk)
        walk = _Walk(command, search_path, self._disk)
        for piece in filter(None, pieces):
            walk.take(piece)
        if finished.output:
            is_sound = all(pieces) and walk.is_sound()
        else:  # plain assembler is not preprocessed, and rightly gives nothing
            is_sound = command.source.endswith("s")
        readings = [self._readings.setdefault(reading, reading) for reading in walk.finish()]
        error = finished.error or (None if is_sound else _NOT_UNDERSTOOD)
        return Trace(walk.source, readings, sorted(walk.forced), error)

    def _piece(self, text: bytes) -> Piece | None:
        key = len(text), hash(text)  # the texts themselves would fill the memory
        if key not in self._pieces:
            self._pieces[key] = read_piece(text)
        return self._pieces[key]


@dataclass(slots=True)
class _OpenFile:
    path: str
    folder: str  # as the compiler spells it, which differs if the file is a symlink
    reached_by: Echo | None = None
    line_count: int = 0
    includes: list[Include] = field(default_factory=list)
    # Markers that entered no file: Clang's <built-in>, or those in text that was preprocessed once.
    false_entries: int = 0


class _Walk:
    """The preprocessor's stack of open files, replayed."""

    def __init__(self, command: Command, search_path: SearchPath, disk: Disk) -> None:
        self.source = disk.real_path(command.directory, command.source)
        self.forced: set[str] = set()
        self._command = command
        self._search_path = search_path
        self._disk = disk
        self._stack = [_OpenFile(self.source, os.path.dirname(command.path))]
        self._readings: list[Reading] = []
        self._entered = {self.source}
        self._in_brackets: dict[str, str] = {}  # <name> means the same file all through a unit
        self._waiting: Echo | None = None  # until the next piece shows if it is entered
        self._is_before_source = False
        self._has_unexplained_entry = False

    def take(self, piece: Piece) -> None:
        """Takes the next piece of the output."""
        if piece.step == "enter":
            self._enter(piece.name)
        elif piece.step == "return":
            self._leave()
        current = self._stack[-1]
        current.line_count += piece.line_count
        self._is_before_source = len(self._stack) == 1 and piece.last_name in _NOT_FILES
        if not self._is_before_source:
            echoes = list(piece.echoes)
            self._waiting = echoes.pop() if piece.ends_with_echo else None
            for echo in echoes:
                self._add(echo, self._skipped_header(echo))

    def is_sound(self) -> bool:
        """Tells if every file was left again, and the compiler showed the includes at all."""
        has_includes = bool(self._stack[0].includes) or any(r.includes for r in self._readings)
        return len(self._stack) == 1 and (has_includes or not self._has_unexplained_entry)

    def finish(self) -> list[Reading]:
        """Closes the files that are still open, completes `forced`, and gives all readings."""
        while self._stack:
            self._close()
        # A forced header that an earlier one has pulled in leaves no marker.
        for flag in flags.grouped(self._command.arguments):
            if flags.name_of(flag) == "-include":
                echo = Echo(0, flag[-1], is_quoted=True, is_next=False)
                if header := self._search_path.find(echo, self._command.directory):
                    self.forced |= {header} & self._entered
        return self._readings

    def _enter(self, name: str) -> None:
        echo, self._waiting = self._waiting, None
        if name in _NOT_FILES or not (echo or self._is_before_source):
            self._stack[-1].false_entries += 1
            self._has_unexplained_entry |= name not in _NOT_FILES
            return
        path = self._disk.real_path(self._command.directory, name)
        if echo is None:
            self.forced.add(path)
        else:
            self._add(echo, path)
            if not (echo.is_quoted or echo.is_next):
                self._in_brackets[echo.spelling] = path
        self._entered.add(path)
        self._stack.append(_OpenFile(path, self._disk.folder(self._command.directory, name), echo))

    def _leave(self) -> None:
        self._skip_waiting()
        if self._stack[-1].false_entries:
            self._stack[-1].false_entries -= 1
        elif len(self._stack) > 1:
            self._close()

    def _close(self) -> None:
        self._skip_waiting()
        file = self._stack.pop()
        self._readings.append(Reading(file.path, file.line_count, tuple(file.includes)))

    def _skip_waiting(self) -> None:
        if self._waiting:
            self._add(self._waiting, self._skipped_header(self._waiting))
            self._waiting = None

    def _add(self, echo: Echo, header: str | None) -> None:
        include = Include(echo.line, echo.spelling, echo.is_next, header)
        self._stack[-1].includes.append(include)

    def _skipped_header(self, echo: Echo) -> str | None:
        """Only a file that was entered before can be skipped, which checks the search."""
        includer = self._stack[-1]
        if echo.is_next and len(self._stack) > 1:
            reached_by = includer.reached_by or echo
            found = self._search_path.find_next(echo.spelling, includer.path, reached_by)
        elif not echo.is_quoted and echo.spelling in self._in_brackets:
            return self._in_brackets[echo.spelling]
        else:
            found = self._search_path.find(echo, includer.folder)
        if found is None or found in self._entered:
            return found
        # To `#pragma once` a hard link is the same file, and in GCC so is an exact copy.
        with suppress(OSError):
            return next((p for p in sorted(self._entered) if filecmp.cmp(p, found, False)), None)
        return None
