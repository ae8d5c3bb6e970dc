"""Reads a compilation database into commands that are safe to run. Nothing is run here."""

import os
import re
from collections.abc import Iterator
from itertools import dropwhile
from pathlib import Path

from msgspec import Struct, structs

from etl.errors import DamagedDocumentError
from etl.file_kinds import HEADER_EXTENSIONS, base_name, extension, is_source
from etl.toolchain import flags, precompiled, words
from etl.toolchain.entries import Entry, read_entries

NO_SHELL = "its command needs a shell, and none is used"
NO_NVCC = "it is compiled by nvcc, which is not supported"

_LAUNCHER = re.compile(r"s?ccache|distcc|icecc|buildcache|gomacc")
_COMPILER = re.compile(r"(.*-)?(g?cc|[cg]\+\+|clang(\+\+)?|icp?[cx]|em(cc|\+\+))(-.*)?")
_SHELL_OPERATOR = re.compile(r"&&?|\|\|?|;|<|\d?>.*")
_ASSIGNMENT = re.compile(r"\w+=")
_NO_COMPILER = "its command has no -c and names no known compiler, so it was not run"
_PREPROCESSED_LANGUAGE = re.compile(r"(objective-)?c(\+\+)?(-module)?|assembler-with-cpp")
_LANGUAGES = {
    "c": "c",
    "h": "c",
    "m": "objective-c",
    "mm": "objective-c++",
    "s": "assembler",
    "sx": "assembler",
}
# CMake writes objects in CMakeFiles/NAME.dir/, and Meson in NAME.p/.
_TARGET = re.compile(r"(?:[^/]*/)*?(?:CMakeFiles/([^/]+)\.dir|([^/]+)\.p)/")


class Command(Struct, frozen=True):
    """How one source is compiled, less all that says what to make or where to write it."""

    directory: str  # absolute; where to run it
    source: str  # as the command spells it, which may be from the directory
    arguments: tuple[str, ...] = ()  # the compiler and its flags, without the source
    error: str | None = None  # why it cannot be run; it then has no arguments
    output: str | None = None  # the absolute path of what the build makes with it
    # The absolute path of the header that its flags load in precompiled form, or that it
    # precompiles. The arguments include its text instead.
    precompiled_header: str | None = None

    @property
    def path(self) -> str:
        """The source's absolute path, with symlinks as they are."""
        return os.path.join(self.directory, self.source)

    @property
    def target(self) -> str | None:
        """The library or program that it is for, if CMake or Meson has named the output."""
        found = _TARGET.match((self.output or "").removeprefix(f"{self.directory}/"))
        return found[1] or found[2] if found else None

    @property
    def language(self) -> str:
        """As the flag `-x` names it, such as `c`, `c++` or `c++-header`."""
        if (named := flags.language(self.arguments)) not in (None, "none"):
            return str(named)
        ending = extension(self.source)
        language = _LANGUAGES.get(ending, "c++")
        is_cxx = "++" in base_name(self.arguments[0]) or self.source.endswith((".C", ".H"))
        language = "c++" if language == "c" and is_cxx else language
        return f"{language}-header" if ending in HEADER_EXTENSIONS else language

    @property
    def precompiles(self) -> bool:
        """Whether it makes a precompiled header, and no object."""
        return precompiled.stands_for(self.output) is not None

    def asking(self, *action: str) -> list[str]:
        """Gives the whole command line for an action, such as `-E`, or `-c -o /tmp/a.o`."""
        return [*self.arguments, *action, self.source]

    def with_first_flags(self, *words: str) -> "Command":
        """Gives the command with flags before its own, as GCC wants for a precompiled header."""
        compiler, *rest = self.arguments
        return structs.replace(self, arguments=(compiler, *words, *rest))

    def without_precompiled_header(self) -> "Command":
        """Gives the command without the flag that forces its precompiled header on the source."""
        if not (header := self.precompiled_header):
            return self
        arguments = precompiled.without(header, self.arguments, self.directory)
        return structs.replace(self, arguments=arguments, precompiled_header=None)


def read_commands(path: Path) -> list[Command]:
    """Gives the distinct commands that compile C, C++ or assembler, in the database's order."""
    commands, passed_over = [], []
    for entry in read_entries(path):
        try:
            if found := list(_commands(entry)):
                commands += found
            elif is_source(entry.file):
                passed_over.append(Command(entry.directory, entry.file, error=_NO_COMPILER))
        except (DamagedDocumentError, OSError) as error:
            if is_source(entry.file):
                commands.append(Command(entry.directory, entry.file, error=str(error)))
    # A source may have other entries, as for a linter. One with no compiler must not go missing.
    compiled = {os.path.normpath(command.path) for command in commands}
    commands += [c for c in passed_over if os.path.normpath(c.path) not in compiled]
    return list(dict.fromkeys(_with_plain_headers(commands)))


def _commands(entry: Entry) -> Iterator[Command]:
    """Gives none for an entry that does something else, such as linking or compiling Fortran."""
    given = entry.arguments or words.split(entry.command or "")
    given = list(dropwhile(lambda word: _LAUNCHER.fullmatch(base_name(word)), given))
    if not given:
        return
    if base_name(given[0]) == "nvcc":
        raise DamagedDocumentError(NO_NVCC)
    compiler, rest = given[0], words.with_files_of_flags(given[1:], entry.directory)
    all_flags = list(flags.grouped(rest))
    made = flags.output(all_flags) or entry.output
    output = os.path.normpath(os.path.join(entry.directory, made)) if made else None
    if not _compiles_a_source(compiler, all_flags, entry.file, output):
        return
    if _ASSIGNMENT.match(compiler) or any(_SHELL_OPERATOR.fullmatch(f[0]) for f in all_flags):
        raise DamagedDocumentError(NO_SHELL)

    position = _position_of_source(all_flags, entry)
    source = all_flags[position][0]
    # `-x` holds for the files after it, and the source is going to come last.
    later = [flag for flag in all_flags[position + 1 :] if not flags.language(flag)]
    kept = list(flags.harmless(all_flags[:position] + later))
    if extension(source) == "ixx" and not flags.language(rest):
        kept.append(("-x", "c++"))  # CMake says so only in a file that the build writes
    for each in flags.for_each_architecture(kept):
        arguments = (compiler, *(word for flag in each for word in flag))
        yield Command(entry.directory, source, arguments, output=output)


def _compiles_a_source(
    compiler: str, all_flags: list[flags.Flag], file: str, output: str | None
) -> bool:
    if ("-cc1",) in all_flags:  # Clang's call of itself, which a recorder of processes may catch
        return False
    return bool(("-c",) in all_flags or _COMPILER.fullmatch(base_name(compiler))) and bool(
        is_source(file)
        or extension(file) in ("s", "sx")
        or (extension(file) in HEADER_EXTENSIONS and precompiled.stands_for(output))
        or any(_PREPROCESSED_LANGUAGE.fullmatch(flags.language(f) or "") for f in all_flags)
    )


def _position_of_source(all_flags: list[flags.Flag], entry: Entry) -> int:
    inputs = {flag[0]: at for at, flag in enumerate(all_flags) if not flag[0].startswith("-")}
    if entry.file in inputs:
        return inputs[entry.file]
    source = os.path.realpath(os.path.join(entry.directory, entry.file))
    for word, position in inputs.items():
        if os.path.realpath(os.path.join(entry.directory, word)) == source:
            return position
    raise DamagedDocumentError("its command does not name it")


def _with_plain_headers(commands: list[Command]) -> Iterator[Command]:
    headers = precompiled.Headers()
    for command in commands:
        if command.precompiles and command.output:
            headers.add(command.output, command.path, command.arguments, command.directory)
    for command in commands:
        arguments, header = headers.in_plain_form(command.arguments, command.directory)
        header = headers.made_into(command.output) or header
        yield structs.replace(command, arguments=arguments, precompiled_header=header)
