"""A run of the compiler whose result a change must leave as it is."""

import os
import re
from typing import Literal, NamedTuple

from msgspec.structs import replace

from etl.toolchain import flags
from etl.toolchain.commands import Command

_LEFT_OUT = re.compile(
    r"""
    # Any new warning counts against a change, so none has to stop the compiler or may be hidden.
      -w | --no-warnings | -Werror(-.*)?
    # These record the layout of the text in the object, and change nothing that the program does.
    | -fprofile-(arcs|(instr-)?generate.*) | -f(coverage-m\w+|condition-coverage)
    # These work only at link time, where the objects would hold no machine code.
    | -f(whole-program-vtables|virtual-function-elimination|sanitize=cfi.*)
    """,
    re.VERBOSE,
)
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
    # Before GCC 13, <iostream> declares an object `__ioinit`, whose constructor is mixed into the
    # source's own static initialisers. As an unused pointer it leaves those to be compared.
    "-D__ioinit=*__ioinit",
)
# Machine code without line numbers, with each function and variable apart.
OBJECT_FLAGS = ("-c", "-g0", "-fno-lto", "-ffunction-sections", "-fdata-sections")
_NDEBUG = re.compile(r"[ ,]-([DU]) ?NDEBUG\b")


class CheckedUnit(NamedTuple):
    """A source or header under one command."""

    path: str  # the real path of the source, or of the header
    command: Command
    # `built`: the build has this command. `variant`: it has one that differs by a few flags.
    # `header` and `unbuilt`: a header on its own, or a source that the build leaves out.
    kind: Literal["built", "variant", "header", "unbuilt"] = "built"
    remarks: tuple[str, ...] = ()  # how it differs from the build, such as "without NDEBUG"

    @property
    def makes_object(self) -> bool:
        """False for a header on its own, and for the command that precompiles one."""
        return self.kind != "header" and not self.command.precompiles

    @property
    def defines_ndebug(self) -> bool:
        """Whether its flags turn assertions off."""
        return _NDEBUG.findall(" ".join(self.command.arguments))[-1:] == ["D"]

    def with_arguments(self, *arguments: str) -> "CheckedUnit":
        """The same source under another compiler and flags."""
        return self._replace(command=replace(self.command, arguments=arguments))

    def with_flags(self, *words: str) -> "CheckedUnit":
        """The same unit with more flags, which come last and so win."""
        return self.with_arguments(*self.command.arguments, *words)

    def with_source(self, path: str) -> "CheckedUnit":
        """The same command for another source. Takes its real path."""
        return self._replace(path=path, command=replace(self.command, source=path))

    def with_ndebug_flipped(self) -> "CheckedUnit":
        """The same unit with assertions on if its flags turn them off, and the other way round."""
        return self.with_flags("-UNDEBUG" if self.defines_ndebug else "-DNDEBUG")


def source_unit(command: Command) -> CheckedUnit:
    """Takes a command of the build. Gives it with the flags that the checks need."""
    unit = CheckedUnit(os.path.realpath(command.path), command)
    if command.error:
        return unit
    compiler, *rest = command.arguments
    kept = [
        word.replace("-Werror=", "-W", 1) if word.startswith("-Werror=") else word
        for flag in flags.grouped(rest)
        if not _LEFT_OUT.fullmatch(flags.name_of(flag))
        for word in flag
    ]
    return unit.with_arguments(compiler, *kept, *_ADDED_FLAGS)
