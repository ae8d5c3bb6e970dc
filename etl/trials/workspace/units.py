"""The things that must still compile: each source of the build, and each header on its own."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from etl.file_kinds import HEADER_EXTENSIONS, base_name, extension
from etl.toolchain import flags
from etl.toolchain.commands import Command

# Any new warning counts against a cut, so none has to stop the compiler, and none may be hidden.
_SILENCES_OR_STOPS = re.compile(r"-w|--no-warnings|-Werror(-.*)?")
_ADDED_FLAGS = (
    "-Wfatal-errors",
    # What still compiles without its header: a call in C, an `#if`, and a definition that is no
    # longer checked against its declaration.
    "-Wimplicit-function-declaration",
    "-Wundef",
    "-Wmissing-prototypes",
    "-Wmissing-declarations",
    # Two runs on the same code must give the same output.
    "-Wno-builtin-macro-redefined",
    '-D__DATE__="Jan  1 2000"',
    '-D__TIME__="00:00:00"',
    '-D__TIMESTAMP__="Sat Jan  1 00:00:00 2000"',
    "-frandom-seed=0",
)
# Machine code without line numbers, with each function and variable apart.
OBJECT_FLAGS = ("-c", "-g0", "-fno-lto", "-ffunction-sections", "-fdata-sections")
_NDEBUG = re.compile(r"[ ,]-([DU]) ?NDEBUG\b")
_LANGUAGES = {"c": "c", "m": "objective-c", "mm": "objective-c++", "s": "assembler"}
_INCLUDED_NAME = re.compile(rb'#\s*(?:include|import)\s*["<](?:[^">\n]*/)?([^">\n]+)')


class CheckedUnit(NamedTuple):
    """A command whose result no cut may change."""

    path: str  # the real path of the source, or of the header
    command: Command
    is_header: bool = False

    @property
    def language(self) -> str:
        """As the flag `-x` names it."""
        compiler, *rest = self.command.arguments
        if named := flags.languages(flags.grouped(rest)):
            return named[-1]
        language = _LANGUAGES.get(extension(self.command.source), "c++")
        is_cxx = "++" in base_name(compiler) or self.command.source.endswith(".C")
        return "c++" if language == "c" and is_cxx else language

    @property
    def makes_object(self) -> bool:
        """False for a header on its own, and for the command that precompiles one."""
        return not self.is_header and not self.language.endswith("-header")

    def with_flags(self, *words: str) -> "CheckedUnit":
        """The same unit with more flags, which come last and so win."""
        arguments = (*self.command.arguments, *words)
        return self._replace(command=replace(self.command, arguments=arguments))

    def with_source(self, path: str) -> "CheckedUnit":
        """The same command for another source. Takes its real path."""
        return self._replace(path=path, command=replace(self.command, source=path))

    def with_ndebug_flipped(self) -> "CheckedUnit":
        """The same unit with assertions on if its flags turn them off, and the other way round."""
        settings = _NDEBUG.findall(" ".join(self.command.arguments))
        return self.with_flags("-UNDEBUG" if settings[-1:] == ["D"] else "-DNDEBUG")


def source_unit(command: Command) -> CheckedUnit:
    """Takes a command of the build. Gives it with the flags that the checks need."""
    if command.error:
        return CheckedUnit(os.path.realpath(command.path), command)
    compiler, *rest = command.arguments
    kept = [
        word.replace("-Werror=", "-W", 1) if word.startswith("-Werror=") else word
        for flag in flags.grouped(rest)
        if not _SILENCES_OR_STOPS.fullmatch(flags.name_of(flag))
        for word in flag
    ]
    arguments = (compiler, *kept, *_ADDED_FLAGS)
    return CheckedUnit(
        os.path.realpath(command.path), Command(command.directory, command.source, arguments)
    )


def header_units(
    reads: Mapping[CheckedUnit, Collection[str]], root: str, edited_headers: Collection[str]
) -> list[CheckedUnit]:
    """Each header on its own, with the flags of a source that reads it, once for each language.

    `reads` has the project files that each source reads. A header that no source reads counts if
    it may lead to one of `edited_headers`, and takes the flags of the header nearest to it.
    """
    readers: dict[str, dict[str, CheckedUnit]] = {}
    sources = {unit.path for unit in reads}
    for unit, paths in reads.items():
        if unit.makes_object and not (language := unit.language).startswith("assembler"):
            for path in sorted(set(paths) - sources):
                readers.setdefault(path, {}).setdefault(language, unit)
    read = list(readers)
    for path in _headers_leading_to(edited_headers, root) - readers.keys() if read else ():
        nearest = max(read, key=lambda other: len(os.path.commonpath([path, other])))
        readers[path] = readers[nearest]
    return [
        _on_its_own(path, language, unit.command)
        for path in sorted(readers)
        for language, unit in readers[path].items()
    ]


def _on_its_own(header: str, language: str, like: Command) -> CheckedUnit:
    arguments = (*like.arguments, "-include", header, "-x", language)
    return CheckedUnit(header, Command(like.directory, os.devnull, arguments), is_header=True)


def _headers_leading_to(headers: Collection[str], root: str) -> set[str]:
    """Goes by file names alone, and so gives too many rather than too few."""
    includers: dict[str, list[str]] = {}
    for path in _headers_under(root):
        for name in _INCLUDED_NAME.findall(Path(path).read_bytes()):
            includers.setdefault(os.fsdecode(name), []).append(path)
    found, waiting = set(), list(headers)
    while waiting:
        new = includers.pop(base_name(waiting.pop()), [])
        found.update(new)
        waiting += new
    return found


def _headers_under(root: str) -> Iterator[str]:
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for path in (os.path.join(folder, name) for name in names):
            is_plain_file = os.path.isfile(path) and not os.path.islink(path)
            if extension(path) in HEADER_EXTENSIONS and is_plain_file and os.access(path, os.R_OK):
                yield path
