"""Proves that a group, with its precompiled header, means what its sources meant alone."""

import re
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

from etl.trials.changes.precompile import Precompiled
from etl.trials.changes.unite import GROUP_NAME, united
from etl.trials.checks.leaks import Leak, code_leaks, text_leaks
from etl.trials.plan.sources import Source, plain_code
from etl.trials.plan.timing import Stopwatch
from etl.trials.workspace.compiled import Failure, warnings_in
from etl.trials.workspace.units import CheckedUnit
from etl.trials.workspace.workspace import Workspace

_DIAGNOSTIC = re.compile(r"\S.*?\b(?:error|warning): ")
_GROUP_LINE = re.compile(rf"{GROUP_NAME}\.\w+:(\d+)")
# Finding the cause of a leak takes a few more compiles. The rest are met again in their next group.
_MOST_SEARCHES = 2


class Attempt(NamedTuple):
    """Sources to compile as one."""

    members: Sequence[Source]
    precompiled: Precompiled | None
    is_included: bool  # as the members of a group are; a source alone is compiled directly


class Clash(NamedTuple):
    """Why a source cannot be compiled as in an attempt."""

    source: Source
    reason: str
    others: Sequence[Source] = ()  # the members that cause it; none if it fails even alone
    is_with_precompiled: bool = False


_Check: TypeAlias = Callable[[Attempt], list[Leak]]


class Prover:
    """Any thread may use it."""

    def __init__(self, workspace: Workspace, stopwatch: Stopwatch) -> None:
        self._workspace = workspace
        self._stopwatch = stopwatch

    def prove(self, attempt: Attempt) -> float | list[Clash]:
        """Gives the CPU seconds that it takes in a real build, or else what stands in its way."""
        seconds: list[float] = []
        checks: list[_Check] = [partial(self._text, setting) for setting in (0, 1)]
        has_asserts = any(m.settings[0].code is not m.settings[1].code for m in attempt.members)
        checks += [partial(self._code, setting) for setting in range(1 + has_asserts)]
        checks.append(partial(self._real_build, seconds))
        for check in checks:
            if leaks := check(attempt):
                return self._clashes(attempt, leaks, check)
        return seconds[0]

    def _text(self, setting: int, attempt: Attempt) -> list[Leak]:
        together = self._workspace.preprocess(self._checked_unit(setting, attempt))
        if isinstance(together, Failure):
            return [Leak(len(attempt.members) - 1, together.reason)]
        members = [member.settings[setting].text for member in attempt.members]
        return list(text_leaks(members, together, self._workspace.label))

    def _code(self, setting: int, attempt: Attempt) -> list[Leak]:
        together = plain_code(self._workspace, self._checked_unit(setting, attempt))
        if together.error:
            return _errors_in(together.messages, together.error, attempt.members)
        members = [member.settings[setting].code for member in attempt.members]
        warned = [key for code in members for key in warnings_in(code.messages)]
        constants = {name for member in attempt.members for name in member.constants}
        return [
            *_new_warnings_in(together.messages, warned, attempt.members),
            *code_leaks([code.assembly for code in members], together.assembly, constants),
        ]

    def _real_build(self, seconds: list[float], attempt: Attempt) -> list[Leak]:
        """The optimiser has warnings of its own, and sees further in a group."""
        unit = self._united(attempt.members[0].as_built, attempt)
        finished = self._stopwatch.run(unit, attempt.precompiled)
        seconds.append(finished.seconds)
        if finished.error:
            return _errors_in(finished.messages, finished.error, attempt.members)
        if not warnings_in(finished.messages):
            return []
        alone = (self._stopwatch.alone(member).messages for member in attempt.members)
        warned = [key for messages in alone for key in warnings_in(messages)]
        return _new_warnings_in(finished.messages, warned, attempt.members)

    def _checked_unit(self, setting: int, attempt: Attempt) -> CheckedUnit:
        unit = self._united(attempt.members[0].settings[setting].unit, attempt)
        return attempt.precompiled.as_text(unit) if attempt.precompiled else unit

    def _united(self, like: CheckedUnit, attempt: Attempt) -> CheckedUnit:
        paths = [member.command.path for member in attempt.members]
        return united(self._workspace, like, paths) if attempt.is_included else like

    def _clashes(self, attempt: Attempt, leaks: list[Leak], check: _Check) -> list[Clash]:
        members = attempt.members
        by_pair = {(at, other): reason for at, reason, other in leaks[::-1] if other is not None}
        if by_pair:
            return [Clash(members[a], reason, [members[b]]) for (a, b), reason in by_pair.items()]
        firsts = sorted({leak.member: leak for leak in leaks[::-1]}.values())
        return [self._find_cause(attempt, leak, check) for leak in firsts[:_MOST_SEARCHES]]

    def _find_cause(self, attempt: Attempt, leak: Leak, check: _Check) -> Clash:
        """Tries the source with ever fewer of the others, and with only the check that failed."""
        source = attempt.members[leak.member]

        def fails(others: Sequence[Source], precompiled: Precompiled | None) -> bool:
            members = [member for member in attempt.members if member in (source, *others)]
            smaller = Attempt(members, precompiled, is_included=True)
            return any(found.reason == leak.reason for found in check(smaller))

        if not attempt.is_included:
            return Clash(source, leak.reason, is_with_precompiled=True)
        if fails([], attempt.precompiled):
            is_with_precompiled = attempt.precompiled is not None and not fails([], None)
            return Clash(source, leak.reason, is_with_precompiled=is_with_precompiled)
        suspects = [member for member in attempt.members if member is not source]
        while len(suspects) > 1:
            halves = suspects[: len(suspects) // 2], suspects[len(suspects) // 2 :]
            if not (guilty := next((h for h in halves if fails(h, attempt.precompiled)), None)):
                break
            suspects = guilty
        return Clash(source, leak.reason, suspects)


def _errors_in(messages: str, first_error: str, members: Sequence[Source]) -> list[Leak]:
    errors = [leak for leak in _diagnostics(messages, members) if "error: " in leak.reason]
    return errors or [Leak(len(members) - 1, first_error)]


def _new_warnings_in(
    messages: str, warned: Collection[tuple[str, str]], members: Sequence[Source]
) -> list[Leak]:
    leaks = _diagnostics(messages, members)
    return [leak for leak in leaks if any(key not in warned for key in warnings_in(leak.reason))]


def _diagnostics(messages: str, members: Sequence[Source]) -> list[Leak]:
    """Gives each error and warning, with the member that it is in and one that its notes name."""
    places = {member.label: place for place, member in enumerate(members)}
    current = len(members) - 1  # a compiler repeats how it came to a file only when that changes
    found: list[Leak] = []
    for line in messages.splitlines():
        if included_at := _GROUP_LINE.search(line):
            current = min(int(included_at[1]), len(members)) - 1
        place = places.get(line.partition(":")[0])
        if _DIAGNOSTIC.match(line):
            found.append(Leak(current if place is None else place, line))
        elif ": note: " in line and found and found[-1].other is None and place != found[-1].member:
            found[-1] = found[-1]._replace(other=place)
    return found
