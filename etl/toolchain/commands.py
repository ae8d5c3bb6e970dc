"""Reads a compilation database into commands that are safe to run. Nothing is run here."""

import json
import os
import re
from collections.abc import Mapping
from itertools import dropwhile
from pathlib import Path

import msgspec

from etl import limits
from etl.errors import DamagedDocumentError, EtlError
from etl.file_kinds import HEADER_EXTENSIONS, base_name, extension, is_source
from etl.toolchain import flags, system_text, words
from etl.toolchain.precompiled import with_plain_headers

_LAUNCHER = re.compile(r"s?ccache|distcc|icecc|buildcache|gomacc")
_COMPILER = re.compile(r"(.*-)?(g?cc|[cg]\+\+|clang(\+\+)?|icp?[cx]|em(cc|\+\+))(-.*)?")
_MSVC = re.compile(
    r"""(^|[\\/"]|cache(\.exe)?"? )(clang-)?cl(-\d+)?(\.exe)?("|\s|$)""", re.IGNORECASE
)
_SHELL_OPERATOR = re.compile(r"&&?|\|\|?|;|<|\d?>.*")
_ASSIGNMENT = re.compile(r"\w+=")
_NO_COMPILER = "its command has no -c and names no known compiler, so it was not run"
_ASSEMBLER_EXTENSIONS = ("s", "sx")
_PREPROCESSED_LANGUAGES = ("c", "c++", "objective-c", "objective-c++", "assembler-with-cpp")
_LANGUAGES = {
    "c": "c",
    "h": "c",
    "m": "objective-c",
    "mm": "objective-c++",
    "s": "assembler",
    "sx": "assembler",
}
# CMake writes objects in CMakeFiles/NAME.dir/, and Meson in NAME.p/.
_TARGET = re.compile(r"(?:.*?/)??(?:CMakeFiles/([^/]+)\.dir|([^/]+)\.p)/")


class Command(msgspec.Struct, frozen=True):
    """How one source is compiled, less all that says what to make or where to write it."""

    directory: str  # absolute; where to run it
    source: str  # as the command spells it, which may be from the directory
    arguments: tuple[str, ...] = ()  # the compiler and its flags, without the source
    error: str | None = None  # why it cannot be run; it then has no arguments
    output: str | None = None  # the absolute path of what the build makes with it

    @property
    def target(self) -> str | None:
        """The library or program that it is for, if CMake or Meson has named the output."""
        found = _TARGET.match(os.path.relpath(self.output, self.directory)) if self.output else None
        return found[1] or found[2] if found else None

    @property
    def language(self) -> str:
        """As the flag `-x` names it, such as `c`, `c++` or `c++-header`."""
        compiler, *rest = self.arguments
        if (named := flags.languages(flags.grouped(rest))) and named[-1] != "none":
            return named[-1]
        is_cxx = "++" in base_name(compiler) or self.source.endswith((".C", ".H"))
        language = _LANGUAGES.get(extension(self.source), "c++")
        if extension(self.source) in HEADER_EXTENSIONS:
            return "c-header" if language == "c" and not is_cxx else "c++-header"
        return "c++" if language == "c" and is_cxx else language

    @property
    def precompiles(self) -> bool:
        """Whether it makes a precompiled header, and no object."""
        made = extension(self.output or "")
        return not self.error and (made in ("gch", "pch") or self.language.endswith("-header"))

    @property
    def path(self) -> str:
        """The source's absolute path, with symlinks as they are."""
        return os.path.join(self.directory, self.source)

    def asking(self, *action: str) -> list[str]:
        """Gives the whole command line for an action, such as `-E`, or `-c -o /tmp/a.o`."""
        return [*self.arguments, *action, self.source]


class _Entry(msgspec.Struct):
    directory: str
    file: str
    arguments: list[str] | None = None
    command: str | None = None
    output: str = ""

    def __post_init__(self) -> None:
        converted = system_text.from_unicode
        self.directory, self.file = converted(self.directory), converted(self.file)
        self.arguments = self.arguments and list(map(converted, self.arguments))
        self.command = self.command and converted(self.command)
        self.output = converted(self.output)


def read_commands(path: Path) -> list[Command]:
    """Gives the distinct commands that compile C, C++ or assembler, in the database's order."""
    entries = _read_entries(path)
    for entry in entries:
        entry.directory = os.path.join(path.resolve().parent, entry.directory)
    made_from = {
        _full_path(entry, entry.output): _full_path(entry, entry.file)
        for entry in entries
        if extension(entry.output) in ("pch", "gch") and extension(entry.file) in HEADER_EXTENSIONS
    }
    commands, passed_over = [], []
    for entry in entries:
        try:
            if command := _command(entry, made_from):
                commands.append(command)
            elif is_source(entry.file):
                passed_over.append(Command(entry.directory, entry.file, error=_NO_COMPILER))
        except (DamagedDocumentError, OSError) as error:
            if is_source(entry.file):
                commands.append(Command(entry.directory, entry.file, error=str(error)))
    # A source may have other entries, as for a linter. One with no compiler must not go missing.
    compiled = {os.path.normpath(command.path) for command in commands}
    commands += [c for c in passed_over if os.path.normpath(c.path) not in compiled]
    return list(dict.fromkeys(commands))


def _read_entries(path: Path) -> list[_Entry]:
    if path.stat().st_size > limits.COMPILATION_DATABASE_BYTES:
        raise EtlError(f"{path} is over the limit of {limits.COMPILATION_DATABASE_BYTES:,} bytes.")
    data = path.read_bytes()
    try:
        entries = msgspec.json.decode(data.decode(json.detect_encoding(data)), type=list[_Entry])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise EtlError(f"{path} is not a valid compilation database: {error}.") from None
    for number, entry in enumerate(entries, start=1):
        if entry.arguments is None and entry.command is None:
            raise EtlError(f'Entry {number} of {path} has neither "command" nor "arguments".')
        text = " ".join(entry.arguments) if entry.arguments else entry.command or ""
        if "\0" in text + entry.directory + entry.file:
            raise EtlError(f"Entry {number} of {path} has a NUL character.")
        if len(text) > limits.COMMAND_BYTES:
            raise EtlError(f"Entry {number} of {path} is over {limits.COMMAND_BYTES:,} bytes long.")
        if _MSVC.search(text.partition(" -")[0]) or "--driver-mode=cl" in text:
            raise EtlError(
                f"{path} has commands for MSVC's cl, or for clang-cl, which cannot be read. "
                "Configure the build with GCC or Clang, or load Doxygen's output instead."
            )
    return entries


def _command(entry: _Entry, made_from: Mapping[str, str]) -> Command | None:
    """Gives None for an entry that does something else, such as linking or compiling Fortran."""
    given = entry.arguments or words.split(entry.command or "")
    given = list(dropwhile(lambda word: _LAUNCHER.fullmatch(base_name(word)), given))
    if not given:
        return None
    compiler, rest = given[0], words.with_response_files(given[1:], entry.directory)
    all_flags = list(flags.grouped(rest))
    if not _compiles_a_source(compiler, all_flags, entry.file):
        return None
    if _ASSIGNMENT.match(compiler) or any(_SHELL_OPERATOR.fullmatch(f[0]) for f in all_flags):
        raise DamagedDocumentError("its command needs a shell, and none is used")

    position = _position_of_source(all_flags, entry)
    # `-x` holds for the files after it, and the source is going to come last.
    later = [flag for flag in all_flags[position + 1 :] if not flag[0].startswith("-x")]
    harmless = list(flags.harmless(all_flags[:position] + later))
    kept = with_plain_headers(harmless, entry.directory, made_from)
    arguments = (compiler, *(word for flag in kept for word in flag))
    made = flags.output(all_flags) or entry.output
    output = _full_path(entry, made) if made else None
    return Command(entry.directory, all_flags[position][0], arguments, output=output)


def _compiles_a_source(compiler: str, all_flags: list[flags.Flag], file: str) -> bool:
    if ("-cc1",) in all_flags:  # Clang's call of itself, which a recorder of processes may catch
        return False
    return bool(("-c",) in all_flags or _COMPILER.fullmatch(base_name(compiler))) and (
        is_source(file)
        or extension(file) in _ASSEMBLER_EXTENSIONS
        or any(language in _PREPROCESSED_LANGUAGES for language in flags.languages(all_flags))
    )


def _position_of_source(all_flags: list[flags.Flag], entry: _Entry) -> int:
    inputs = {flag[0]: at for at, flag in enumerate(all_flags) if not flag[0].startswith("-")}
    if entry.file in inputs:
        return inputs[entry.file]
    source = os.path.realpath(os.path.join(entry.directory, entry.file))
    for word, position in inputs.items():
        if os.path.realpath(os.path.join(entry.directory, word)) == source:
            return position
    raise DamagedDocumentError("its command does not name it")


def _full_path(entry: _Entry, path: str) -> str:
    return os.path.normpath(os.path.join(entry.directory, path))
