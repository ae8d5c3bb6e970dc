"""Reads the JSON of a compilation database, and refuses one that cannot be used here."""

import json
import os
import re
from pathlib import Path

import msgspec

from etl import limits
from etl.errors import EtlError
from etl.file_kinds import COMPILATION_DATABASE
from etl.toolchain import system_text

_FIRST_ENTRY = re.compile(r'\s*(?:\[\s*)?\{\s*"(directory|file|command|arguments|output)"')
_MSVC = re.compile(
    r"""(^|[\\/"]|cache(\.exe)?"? )(clang-)?cl(-\d+)?(\.exe)?("|\s|$)""", re.IGNORECASE
)
_WINDOWS_PATH = re.compile(r"[A-Za-z]:[\\/]|\\\\")


class Entry(msgspec.Struct):
    """One entry, as the file has it."""

    directory: str
    file: str
    arguments: list[str] | None = None
    command: str | None = None
    output: str | None = None

    def __post_init__(self) -> None:
        converted = system_text.from_unicode
        self.directory, self.file = converted(self.directory), converted(self.file)
        self.arguments = self.arguments and list(map(converted, self.arguments))
        self.command = self.command and converted(self.command)
        self.output = self.output and converted(self.output)


def is_compilation_database(path: Path) -> bool:
    """Tells if the path is a file for `read_entries`, by its name or its first entry."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(200)
    text = start.decode(json.detect_encoding(start), "ignore")
    return path.name == COMPILATION_DATABASE or bool(_FIRST_ENTRY.match(text))


def read_entries(path: Path) -> list[Entry]:
    """Gives the entries, each with an absolute directory."""
    if path.stat().st_size > limits.COMPILATION_DATABASE_BYTES:
        raise EtlError(f"{path} is over the limit of {limits.COMPILATION_DATABASE_BYTES:,} bytes.")
    data = path.read_bytes()
    try:
        text = _as_list(data.decode(json.detect_encoding(data)))
        entries = msgspec.json.decode(text, type=list[Entry])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise EtlError(f"{path} is not a valid compilation database: {error}.") from None
    folder = str(path.resolve().parent)
    for number, entry in enumerate(entries, start=1):
        _require_usable(entry, number, path)
        entry.directory = os.path.join(folder, entry.directory)
    return entries


def _as_list(text: str) -> str:
    """Clang's -MJ writes entries that each end in a comma, and leaves the brackets to the user."""
    text = text.strip()
    if text.startswith("{") and text.endswith(","):
        return f"[{text[:-1]}]"
    if text.endswith("]") and (inside := text[:-1].rstrip()).endswith(","):
        return f"{inside[:-1]}]"
    return text


def _require_usable(entry: Entry, number: int, path: Path) -> None:
    if entry.arguments is None and entry.command is None:
        raise EtlError(f'Entry {number} of {path} has neither "command" nor "arguments".')
    text = " ".join(entry.arguments) if entry.arguments else entry.command or ""
    if "\0" in text + entry.directory + entry.file + (entry.output or ""):
        raise EtlError(f"Entry {number} of {path} has a NUL character.")
    if len(text) > limits.COMMAND_BYTES:
        raise EtlError(f"Entry {number} of {path} is over {limits.COMMAND_BYTES:,} bytes long.")
    if _MSVC.search(text.partition(" -")[0]) or "--driver-mode=cl" in text:
        raise EtlError(
            f"{path} has commands for MSVC's cl, or for clang-cl, which cannot be read. "
            "Configure the build with GCC or Clang, or load Doxygen's output instead."
        )
    if _WINDOWS_PATH.match(entry.directory):
        raise EtlError(
            f"{path} was written on Windows, and its commands cannot run here. Configure the "
            "build on Linux, macOS or WSL, or load Doxygen's output instead."
        )
