"""Puts headers in the place of precompiled ones, which hide their includes and may not be built.

All paths are absolute, unless a flag has them.
"""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from etl.file_kinds import HEADER_EXTENSIONS, extension
from etl.toolchain import flags

# x.h.gch, x.h.pch, or one for each language in a folder of such a name, as qmake has it.
_PRECOMPILED = re.compile(r"(.+?)\.[gp]ch(?:/[^/]+)?")


def stands_for(output: str | None) -> str | None:
    """Takes what a command makes. If that is precompiled, gives the name that includes it."""
    found = _PRECOMPILED.fullmatch(output) if output and "ch" in output else None
    return found[1] if found else None


def without(header: str, arguments: Sequence[str], directory: str) -> tuple[str, ...]:
    """Gives a command's words, less the flags that force this header on its source."""
    return tuple(
        word
        for flag in flags.grouped(arguments)
        if header not in (_full(directory, name) for name in flags.forced_headers(flag))
        for word in flag
    )


class Headers:
    """The header behind each precompiled one of a build."""

    def __init__(self) -> None:
        self._by_name: dict[str, str] = {}
        self._in_makefile = cache(_in_makefile)

    def add(self, output: str, source: str, arguments: Sequence[str], directory: str) -> None:
        """Takes a command that precompiles. CMake's has an empty source, and forces the header."""
        forced = flags.forced_headers(arguments)
        is_empty = forced and extension(source) not in HEADER_EXTENSIONS
        self._by_name[stands_for(output) or ""] = _full(
            directory, forced[-1] if is_empty else source
        )

    def made_into(self, output: str | None) -> str | None:
        """Gives the header that a command with this output precompiles."""
        name = stands_for(output)
        return self._by_name.get(name) if name else None

    def in_plain_form(
        self, arguments: tuple[str, ...], directory: str
    ) -> tuple[tuple[str, ...], str | None]:
        """Gives a command's words with a forced include for its precompiled header, and that."""
        if not any("-include" in word for word in arguments):
            return arguments, None
        given = list(flags.grouped(arguments))
        forced = {_full(directory, name) for name in flags.forced_headers(arguments)}
        words: list[str] = []
        found = None
        for flag in given:
            if flags.name_of(flag) == "-include-pch":
                path = _full(directory, flag[-1])
                header = self.made_into(path) or stands_for(path) or path
                if header in forced or os.path.isfile(header):
                    found, flag = header, () if header in forced else ("-include", header)
                # Otherwise Clang can find the header's name in the precompiled file.
            for name in flags.forced_headers(flag):
                if behind := self._behind(name, given, directory):
                    is_same = behind == _full(directory, name)
                    found, flag = behind, flag if is_same else ("-include", behind)
            words += flag
        return tuple(words), found

    def _behind(self, name: str, given: list[flags.Flag], directory: str) -> str | None:
        # Meson tells GCC only where x.h.gch will be, and x.h itself is somewhere else.
        folders = [".", *(flag[-1].removeprefix("-I") for flag in given if flag[0][:2] == "-I")]
        for folder in folders if self._by_name else ():
            if header := self._by_name.get(_full(directory, folder, name)):
                return header
        return None if "." in os.path.basename(name) else self._in_makefile(directory, name)


def _in_makefile(directory: str, name: str) -> str | None:
    """qmake names a precompiled header after the program. Only its rule names the header."""
    rule = rb"^%s\.[gp]ch/\S+: +(\S+)" % re.escape(os.fsencode(name))
    with suppress(OSError):
        if found := re.search(rule, Path(directory, "Makefile").read_bytes(), re.MULTILINE):
            return None if b"\0" in found[1] else _full(directory, os.fsdecode(found[1]))
    return None


def _full(*parts: str) -> str:
    return os.path.normpath(os.path.join(*parts))
