"""Makes a plan: compiles each source alone, then tries groups until every source has a place."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from etl.errors import EtlError
from etl.phrases import some
from etl.toolchain import flags
from etl.toolchain.commands import read_commands
from etl.trials.changes.precompile import Precompiled
from etl.trials.plan import linking
from etl.trials.plan.cmake import PLAN_FOLDER
from etl.trials.plan.constants import mark_constants
from etl.trials.plan.exceptions import foreseen_clashes, mark_exceptions, often_changed
from etl.trials.plan.grouping import Grouping
from etl.trials.plan.headers import choose_headers
from etl.trials.plan.proof import Attempt, Clash, Prover
from etl.trials.plan.results import Group, Member, Plan, PlanProgress, PrecompiledHeader, Request
from etl.trials.plan.sources import Source, read_source, with_absolute_source
from etl.trials.plan.timing import Stopwatch
from etl.trials.workspace.workspace import Workspace, open_workspace

T = TypeVar("T")
U = TypeVar("U")


def make_plan(request: Request, tell: Callable[[PlanProgress], None]) -> Plan:
    """Runs the build's commands, and writes nothing in its tree.

    After Ctrl-C it gives what has been proved, unless no group has been tried yet.
    """
    commands = read_commands(request.database)
    if any(f"/{PLAN_FOLDER}/" in command.path for command in commands):
        raise EtlError("This build already follows a plan. Load one that is configured without it.")
    commands = list(map(with_absolute_source, commands))

    def reading(done: int, total: int) -> None:
        tell(PlanProgress("Reading the build", done, total))

    with open_workspace(
        commands, request.root, reading, database=request.database, jobs=request.jobs
    ) as workspace:
        planner = _Planner(workspace, request, Stopwatch(workspace, commands), tell)
        compiling = [command for command in commands if not command.precompiles]
        sources = planner.each("Compiling each source", partial(read_source, workspace), compiling)
        return planner.plan(list(sources))


@dataclass(eq=False)
class _Family:
    """The sources of one target that have the same flags."""

    waiting: list[Source]
    precompiled: Precompiled | None = None


class _Planner:
    def __init__(
        self,
        workspace: Workspace,
        request: Request,
        stopwatch: Stopwatch,
        tell: Callable[[PlanProgress], None],
    ) -> None:
        self._workspace, self._request, self._stopwatch = workspace, request, stopwatch
        self._tell = tell
        self._proved: list[tuple[Attempt, float]] = []
        self._clashes: list[str] = []

    def each(self, stage: str, work: Callable[[T], U], items: Sequence[T]) -> Iterator[U]:
        """Works on all cores, and gives the results in order."""
        for done, result in enumerate(self._workspace.compilers.map(work, items), start=1):
            self._tell(PlanProgress(stage, done, len(items)))
            yield result

    def plan(self, sources: list[Source]) -> Plan:
        """Takes all sources of the build, in the order of linking."""
        request = self._request
        if not any(source.settings for source in sources):
            raise EtlError(f"No source compiles. For {sources[0].label}, {sources[0].reason}")
        programs = linking.programs([source.command for source in sources], request.build_folder)
        mark_exceptions(sources, request, programs)
        families = _families(sources)
        alike = [family.waiting for family in families]
        list(self._workspace.compilers.map(partial(mark_constants, self._workspace), alike))
        baggage = linking.baggage(sources, programs)
        grouping = Grouping(sources, baggage, request.group_size)
        for family in families if request.group_size > 1 else ():
            self._clashes += foreseen_clashes(family.waiting, baggage)

        was_interrupted = False
        try:
            if request.may_precompile:
                self._choose_headers(families, grouping)
            while attempts := [(f, a) for f in families for a in _next_attempts(f, grouping)]:
                self._try(attempts, grouping)
            to_time = self._stopwatch.choose_for_timing(sources)
            list(self.each("Timing the plain build", self._stopwatch.alone, to_time))
        except KeyboardInterrupt:
            was_interrupted = True
        groups = sorted(self._groups(sources), key=lambda group: group.target or "")
        clashes = list(dict.fromkeys(self._clashes))
        return Plan(groups, clashes, self._stopwatch.kept_seconds, was_interrupted)

    def _choose_headers(self, families: list[_Family], grouping: Grouping) -> None:
        counts = self._request.change_counts
        sources = [source for family in families for source in family.waiting]
        paths = {os.path.realpath(source.command.path) for source in sources}
        changing = often_changed(counts, counts.keys() - paths)

        def choose(family: _Family) -> None:
            takers = [source for source in family.waiting if source.takes_precompiled]
            family.precompiled = choose_headers(self._workspace, grouping.groups(takers), changing)

        list(self.each("Choosing headers", choose, _may_precompile(families)))

    def _try(self, attempts: list[tuple[_Family, Attempt]], grouping: Grouping) -> None:
        prove = Prover(self._workspace, self._stopwatch).prove
        results = self.each("Proving groups", prove, [attempt for _, attempt in attempts])
        for (family, attempt), result in zip(attempts, results, strict=True):
            if isinstance(result, list):
                for clash in result:
                    self._learn(clash, grouping)
            else:
                self._proved.append((attempt, result))
                family.waiting = [s for s in family.waiting if s not in attempt.members]

    def _learn(self, clash: Clash, grouping: Grouping) -> None:
        source, reason, others, is_with_precompiled = clash
        if others:
            grouping.keep_apart(source, others)
            cause = some([other.label for other in others])
        elif is_with_precompiled:
            source.takes_precompiled, cause = False, "the precompiled header"
        else:
            source.stays_alone, cause = True, "being included by a group"
        source.reason = source.reason or f"it clashes with {cause}"
        self._clashes.append(f"{source.label} with {cause}: {reason}")

    def _groups(self, sources: list[Source]) -> Iterator[Group]:
        placed = {member for attempt, _ in self._proved for member in attempt.members}
        for (members, precompiled, _), seconds in self._proved:
            command = members[0].command
            header = precompiled and PrecompiledHeader(
                command.language, precompiled.headers, precompiled.seconds
            )
            before = self._stopwatch.seconds(members)
            listed = list(map(_member, members))
            yield Group(command.target, command.language, listed, header, before, seconds)
        for source in (source for source in sources if source not in placed):
            alone = self._stopwatch.seconds([source])
            yield Group(source.command.target, None, [_member(source)], None, alone, alone)


def _member(source: Source) -> Member:
    return Member(source.command.path, source.label, source.reason)


def _families(sources: Sequence[Source]) -> list[_Family]:
    families: dict[object, _Family] = {}
    for source in (source for source in sources if source.settings):
        command = source.command
        key = command.target, command.directory, command.language, command.arguments
        families.setdefault(key, _Family([])).waiting.append(source)
    return list(families.values())


def _may_precompile(families: Sequence[_Family]) -> list[_Family]:
    """A target has one precompiled header for each language, built with the target's own flags.

    A header that a flag forces would have to come after it. That leaves alone a target that has
    one already, and any that shares a source with such a target.
    """
    forcing = {s.command.path for f in families for s in f.waiting if _forces_a_header(s)}
    left_alone = {
        s.command.target for f in families for s in f.waiting if s.command.path in forcing
    }
    plainest: dict[object, _Family] = {}
    for family in sorted(families, key=lambda family: len(family.waiting[0].command.arguments)):
        command = family.waiting[0].command
        if command.target not in left_alone:
            plainest.setdefault((command.target, command.language), family)
    return list(plainest.values())


def _forces_a_header(source: Source) -> bool:
    return any(
        flags.name_of(flag) == "-include" for flag in flags.grouped(source.command.arguments)
    )


def _next_attempts(family: _Family, grouping: Grouping) -> list[Attempt]:
    """Full groups go first, so that the others have room for the sources that those turn away."""
    attempts = []
    for members in grouping.groups(family.waiting):
        precompiled = family.precompiled if members[0].takes_precompiled else None
        if precompiled or len(members) > 1:
            attempts.append(Attempt(members, precompiled, is_included=len(members) > 1))
    return [attempt for attempt in attempts if len(attempt.members) == grouping.size] or attempts
