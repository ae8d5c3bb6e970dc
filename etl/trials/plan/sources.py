"""What each source gives when it is compiled alone, which is what a plan must preserve."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from etl.toolchain.commands import Command
from etl.trials.checks.assembly import Assembly, read_assembly
from etl.trials.checks.initialisers import Kind, kinds_of_initialisers
from etl.trials.checks.leaks import is_same_but_for_macros
from etl.trials.workspace.compiled import Failure
from etl.trials.workspace.preprocessed import Preprocessed
from etl.trials.workspace.units import CheckedUnit, source_unit
from etl.trials.workspace.workspace import Workspace

# Code that does not depend on its neighbours: nothing is inlined, and a symbol is reached in the
# same way whether or not its own unit defines it.
_PLAIN_CODE = ("-O0", "-g0", "-fno-pic", "-fno-lto", "-fno-sanitize=all")
# One run then shows all the clashes of a group.
_ALL_ERRORS = "-Wno-fatal-errors"


class Code(NamedTuple):
    """What the compiler makes of a unit without optimising."""

    assembly: Assembly
    messages: str
    seconds: float
    error: str | None  # the assembly is then empty


class Alone(NamedTuple):
    """A source under one setting of NDEBUG."""

    unit: CheckedUnit
    text: Preprocessed
    code: Code


@dataclass(eq=False)
class Source:
    """One command of the build.

    Planning only ever takes options away from it, with the methods below. That is why it ends.
    """

    command: Command
    label: str
    settings: Sequence[Alone]  # as it is built, then with NDEBUG flipped; fewer if it fails
    reason: str | None = None  # why it is in no group, or has no precompiled header
    stays_alone: bool = False
    takes_precompiled: bool = True
    constants: frozenset[str] = frozenset()  # its variables that others may share with it

    @property
    def compiles(self) -> bool:
        """Whether it compiles as the build has it. Only then is anything known of its code."""
        return bool(self.settings)

    @property
    def as_built(self) -> CheckedUnit:
        """Its unit with the build's own flags, and none that the checks add."""
        return CheckedUnit(os.path.realpath(self.command.path), self.command)

    @cached_property
    def line_counts(self) -> Counter[str]:
        """The lines of each file that it reads, by real path."""
        return self.settings[0].text.line_counts

    @cached_property
    def initialisers(self) -> set[Kind]:
        """The kinds that it has, under either setting."""
        return {kind for unit in self._units for kind in kinds_of_initialisers(unit)}

    @property
    def has_a_turn(self) -> bool:
        """Whether its place in the order of linking can show when the program runs."""
        return bool(self.initialisers) or any(unit.replaceable for unit in self._units)

    @cached_property
    def exports(self) -> set[str]:
        """The symbols that it defines for other sources, under either setting."""
        return {name for unit in self._units for name in unit.exports}

    @cached_property
    def needs(self) -> set[str]:
        """The symbols that it needs from them."""
        return {name for unit in self._units for name in unit.needs}

    @property
    def variables(self) -> set[str]:
        """Its file-local variables. Two sources with one of the same name cannot be grouped."""
        return {name for unit in self._units for name in unit.variables} - self.constants

    @property
    def _units(self) -> list[Assembly]:
        return [alone.code.assembly for alone in self.settings]

    def keep_alone(self, reason: str) -> None:
        """Keeps it out of groups."""
        self.reason, self.stays_alone = reason, True

    def keep_from_precompiled(self, reason: str) -> None:
        """Keeps a precompiled header from it."""
        self.reason, self.takes_precompiled = reason, False

    def leave_as_it_is(self, reason: str) -> None:
        """Does both."""
        self.keep_alone(reason)
        self.keep_from_precompiled(reason)


def read_source(workspace: Workspace, command: Command) -> Source:
    """Compiles one command with NDEBUG on and off. Any thread may call this."""
    unit = source_unit(command)
    source = Source(command, workspace.label(unit.path), [])
    if command.error or command.language not in ("c", "c++"):
        source.leave_as_it_is(command.error or "it is neither C nor C++")
        return source
    for setting, how in ((unit, "as it is"), (unit.with_ndebug_flipped(), "with NDEBUG flipped")):
        alone = _compile_alone(workspace, setting, source.settings)
        if isinstance(alone, Failure):
            source.leave_as_it_is(f"it does not compile {how}: {alone.reason}")
            break
        source.settings = [*source.settings, alone]
    return source


def _compile_alone(
    workspace: Workspace, unit: CheckedUnit, known: Sequence[Alone]
) -> Alone | Failure:
    text = workspace.preprocess(unit)
    if isinstance(text, Failure):
        return text
    if known and is_same_but_for_macros(text, known[0].text):
        return Alone(unit, text, known[0].code)
    code = plain_code(workspace, unit)
    return Failure(code.error) if code.error else Alone(unit, text, code)


def with_absolute_source(command: Command) -> Command:
    """A group names its members by absolute paths, which `__FILE__` then shows."""
    return command if os.path.isabs(command.source) else replace(command, source=command.path)


def plain_code(workspace: Workspace, unit: CheckedUnit) -> Code:
    """Compiles a unit to assembly."""
    output, messages, error, seconds = workspace.run(
        unit, *_PLAIN_CODE, _ALL_ERRORS, "-S", "-o", "-"
    )
    return Code(read_assembly("" if error else os.fsdecode(output)), messages, seconds, error)
