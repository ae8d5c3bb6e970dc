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
from etl.trials.checks.leaks import has_initialisers, is_same_but_for_macros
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


class Alone(NamedTuple):
    """A source under one setting of NDEBUG."""

    unit: CheckedUnit
    text: Preprocessed
    code: Code


@dataclass(eq=False)
class Source:
    """One command of the build."""

    command: Command
    label: str
    settings: Sequence[Alone]  # as it is built, then with NDEBUG flipped; fewer if it fails
    reason: str | None = None  # why it is not with others, or has no precompiled header
    stays_alone: bool = False
    takes_precompiled: bool = True
    constants: frozenset[str] = frozenset()  # its variables that others may share with it

    @property
    def as_built(self) -> CheckedUnit:
        """Its unit with the build's own flags, and none that the checks add."""
        return CheckedUnit(os.path.realpath(self.command.path), self.command)

    @cached_property
    def line_counts(self) -> Counter[str]:
        """The lines of each file that it reads, by real path."""
        return self.settings[0].text.line_counts

    @property
    def has_initialisers(self) -> bool:
        """Whether its place in the order of linking can show when the program runs."""
        return any(has_initialisers(alone.code.assembly) for alone in self.settings)

    @property
    def variables(self) -> set[str]:
        """Its file-local variables. Two sources with one of the same name cannot be grouped."""
        names = {name for alone in self.settings for name in alone.code.assembly.variables}
        return names - self.constants

    def keep_alone(self, reason: str) -> None:
        """Keeps it out of groups."""
        self.reason, self.stays_alone = reason, True

    def leave_as_it_is(self, reason: str) -> None:
        """Keeps it out of groups, and away from a precompiled header."""
        self.keep_alone(reason)
        self.takes_precompiled = False


def read_source(workspace: Workspace, command: Command) -> Source:
    """Compiles one command with NDEBUG on and off. Any thread may call this."""
    unit = source_unit(command)
    source = Source(command, workspace.label(unit.path), [])
    if command.error or command.language not in ("c", "c++"):
        source.leave_as_it_is(command.error or "it is neither C nor C++")
        return source
    for setting, how in ((unit, "as it is"), (unit.with_ndebug_flipped(), "with NDEBUG flipped")):
        text = workspace.preprocess(setting)
        if isinstance(text, Failure):
            code: Code | Failure = text
        elif source.settings and is_same_but_for_macros(text, source.settings[0].text):
            code = source.settings[0].code
        else:
            code = plain_code(workspace, setting)
        if isinstance(code, Failure):
            source.leave_as_it_is(f"it does not compile {how}: {first_error(code)}")
            break
        assert not isinstance(text, Failure)
        source.settings = [*source.settings, Alone(setting, text, code)]
    return source


def with_absolute_source(command: Command) -> Command:
    """A group names its members by absolute paths, which `__FILE__` then shows."""
    return command if os.path.isabs(command.source) else replace(command, source=command.path)


def plain_code(workspace: Workspace, unit: CheckedUnit) -> Code | Failure:
    """Compiles a unit to assembly. A failure has all of the compiler's messages."""
    finished = workspace.run(unit, *_PLAIN_CODE, _ALL_ERRORS, "-S", "-o", "-")
    if finished.error:
        return Failure(finished.messages if finished.error in finished.messages else finished.error)
    return Code(read_assembly(os.fsdecode(finished.output)), finished.messages, finished.seconds)


def first_error(failure: Failure) -> str:
    """Takes a failure with all of the compiler's messages, and gives the line that matters."""
    lines = failure.reason.splitlines()
    return next((line for line in lines if "error:" in line), lines[-1])
