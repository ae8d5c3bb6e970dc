"""Compiles with the build's own flags, for the time that this takes and for its warnings."""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from etl.toolchain.commands import Command
from etl.toolchain.running import Finished
from etl.trials.changes.precompile import Precompiled, precompile
from etl.trials.plan.sources import Source
from etl.trials.workspace.units import CheckedUnit
from etl.trials.workspace.workspace import Workspace

_OPTIMISES = re.compile(r"-O(?!0$).*|-fsanitize=.*")
_SAMPLE_SIZE = 8


class Stopwatch:
    """Any thread may use it."""

    def __init__(self, workspace: Workspace, commands: Sequence[Command]) -> None:
        """Builds the precompiled headers that the build has already, so that they are timed too."""
        self._workspace = workspace
        self._alone: dict[Source, Finished] = {}
        self._sample: list[Source] = []
        users = {c.arguments: c for c in commands if c.precompiled_header and not c.precompiles}
        built = workspace.compilers.map(self._build_own, users.values())
        self._own = {flags: header for flags, header in zip(users, built, strict=True) if header}
        self.kept_seconds = sum(header.seconds for header in self._own.values())

    def run(self, unit: CheckedUnit, precompiled: Precompiled | None = None) -> Finished:
        """Compiles a unit, and throws its object away."""
        if own := self._own.get(unit.command.arguments):
            unit = own.as_built(CheckedUnit(unit.path, unit.command.without_precompiled_header()))
        elif precompiled:
            unit = precompiled.as_built(unit)
        object_file = Path(self._workspace.add_file("timed.o", b""))
        finished = self._workspace.run(unit, "-c", "-o", str(object_file))
        object_file.unlink(missing_ok=True)
        return finished

    def alone(self, source: Source) -> Finished:
        """Compiles a source as the build does today, once however often it is asked for."""
        if source not in self._alone:
            self._alone[source] = self.run(source.as_built)
        return self._alone[source]

    def choose_for_timing(self, sources: Sequence[Source]) -> list[Source]:
        """Gives the sources that must be compiled `alone` before `seconds` is known for all.

        Without optimising, a source takes a steady multiple of what it took for the checks.
        """
        compiling = [source for source in sources if source.compiles]
        steady = sorted(filter(_is_steady, compiling), key=_seconds_for_checks)
        step = max(1, min(len(steady) // _SAMPLE_SIZE, _SAMPLE_SIZE))
        self._sample = steady[step // 2 :: step]
        return [*self._sample, *(source for source in compiling if not _is_steady(source))]

    def seconds(self, sources: Sequence[Source]) -> float | None:
        """Gives what these sources take alone, or None if that is not known."""
        if not all(source in self._alone for source in self._sample):
            return None
        total = 0.0
        for source in sources:
            if source in self._alone:
                total += self._alone[source].seconds
            elif self._sample and source.compiles and _is_steady(source):
                total += self._multiple * _seconds_for_checks(source)
            else:
                return None
        return total

    @cached_property
    def _multiple(self) -> float:
        real = sum(self._alone[source].seconds for source in self._sample)
        return real / (sum(map(_seconds_for_checks, self._sample)) or 1)

    def _build_own(self, user: Command) -> Precompiled | None:
        like = CheckedUnit(user.path, user.without_precompiled_header())
        built = precompile(self._workspace, like, [str(user.precompiled_header)])
        return built if isinstance(built, Precompiled) else None


def _is_steady(source: Source) -> bool:
    command = source.command
    return not (command.precompiled_header or any(map(_OPTIMISES.fullmatch, command.arguments)))


def _seconds_for_checks(source: Source) -> float:
    return source.settings[0].code.seconds
