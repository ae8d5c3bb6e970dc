"""Makes a plan: compiles each source alone, then tries groups until every source has a place."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from etl.errors import EtlError
from etl.file_kinds import is_source
from etl.phrases import some
from etl.toolchain.commands import Command, read_commands
from etl.trials.changes.precompile import Precompiled
from etl.trials.plan import linking
from etl.trials.plan.cmake import PLAN_FOLDER
from etl.trials.plan.families import Family, families_of, sharing_headers
from etl.trials.plan.grouping import Grouping
from etl.trials.plan.headers import choose_headers
from etl.trials.plan.left_alone import (
    foreseen_clashes,
    mark_left_alone,
    often_changed,
    why_left_alone,
)
from etl.trials.plan.proof import Attempt, Clash, Prover
from etl.trials.plan.records import Group, Member, Plan, PlanProgress, PrecompiledHeader, Request
from etl.trials.plan.shared_strings import mark_constants
from etl.trials.plan.sources import Source, read_source, with_absolute_source
from etl.trials.plan.targets import Targets, follows_a_plan
from etl.trials.plan.timing import Stopwatch
from etl.trials.workspace.workspace import Workspace, open_workspace

T = TypeVar("T")
U = TypeVar("U")


def make_plan(request: Request, tell: Callable[[PlanProgress], None]) -> Plan:
    """Runs the build's commands, and writes nothing in its tree.

    After Ctrl-C it gives what has been proved, unless no group has been tried yet.
    """
    commands = read_commands(request.database)
    _refuse_what_cannot_be_planned(commands)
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


def _refuse_what_cannot_be_planned(commands: Sequence[Command]) -> None:
    if follows_a_plan(commands, PLAN_FOLDER):
        raise EtlError(
            "This build already follows a plan. Load one that is configured without it, as by "
            "`cmake -U CMAKE_PROJECT_INCLUDE BUILD_FOLDER`."
        )
    uses = Counter((command.target, command.path) for command in commands if command.target)
    for (target, path), count in uses.items():
        if count > 1:
            raise EtlError(
                f"The target {target} has {count} commands for {path}. Load a build of one "
                "configuration, such as CMake's `-G Ninja` makes."
            )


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
        compiling = [source for source in sources if source.compiles]
        if not compiling:
            raise EtlError(f"No source compiles. For {sources[0].label}, {sources[0].reason}")
        targets = Targets([source.command for source in sources], request.build_top)
        mark_left_alone(sources, request, targets.whole)
        left_alone = list(why_left_alone(sources))
        families = families_of(compiling)
        grouping = self._grouping(compiling, families, targets)

        was_interrupted = False
        try:
            if request.may_precompile:
                self._choose_headers(sharing_headers(families, targets.final_programs), grouping)
            while attempts := [(f, a) for f in families for a in _next_attempts(f, grouping)]:
                self._try(attempts, grouping)
            to_time = self._stopwatch.choose_for_timing(sources)
            list(self.each("Timing the plain build", self._stopwatch.alone, to_time))
        except KeyboardInterrupt:
            was_interrupted = True
        return Plan(
            groups=sorted(self._groups(sources), key=lambda group: group.target or ""),
            notes=[*left_alone, *(f"Kept apart: {c}" for c in dict.fromkeys(self._clashes))],
            whole_targets=targets.whole - targets.programs,
            kept_seconds=self._stopwatch.kept_seconds,
            optimises_when_linking=any(map(_has_lto, compiling)),
            was_interrupted=was_interrupted,
        )

    def _grouping(
        self, sources: list[Source], families: list[Family], targets: Targets
    ) -> Grouping:
        """Starts with all the clashes that show in the sources alone."""
        alike = [family.waiting for family in families]
        list(self._workspace.compilers.map(partial(mark_constants, self._workspace), alike))
        baggage = linking.baggage(self._workspace, sources, targets)
        grouping = Grouping(sources, baggage, self._request.group_size)
        if grouping.size > 1:
            self._clashes += (clash for each in alike for clash in foreseen_clashes(each, baggage))
            for caller, definer, name in linking.wrapped_calls(sources):
                if caller.command.target == definer.command.target:
                    grouping.keep_apart(caller, [definer])
                    self._clashes.append(f"{caller.label} with {definer.label}: `{name}` is mocked")
        return grouping

    def _choose_headers(self, sharers: list[list[Family]], grouping: Grouping) -> None:
        counts = self._request.change_counts
        changing = often_changed(counts, [path for path in counts if not is_source(path)])

        def choose(families: list[Family]) -> None:
            takers = ([s for s in family.waiting if s.takes_precompiled] for family in families)
            groups = [group for sources in takers for group in grouping.groups(sources)]
            precompiled = choose_headers(self._workspace, groups, changing)
            for family in families:
                family.precompiled = precompiled

        list(self.each("Choosing headers", choose, sharers))

    def _try(self, attempts: list[tuple[Family, Attempt]], grouping: Grouping) -> None:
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
            cause = some([other.label for other in others])
            source.reason = source.reason or f"it clashes with {cause}"
            grouping.note_clash(source, others)
        elif is_with_precompiled:
            cause = "the precompiled header"
            source.keep_from_precompiled(f"it clashes with {cause}")
        else:
            cause = "any group"
            source.keep_alone(f"it clashes with {cause}")
        self._clashes.append(f"{source.label} with {cause}: {reason}")

    def _groups(self, sources: list[Source]) -> Iterator[Group]:
        placed = {member for attempt, _ in self._proved for member in attempt.members}
        headers = self._precompiled_headers()
        for (members, precompiled, _), seconds in self._proved:
            command, header = members[0].command, headers[precompiled] if precompiled else None
            before = self._stopwatch.seconds(members)
            listed = list(map(_member, members))
            yield Group(command.target, listed, header, before, seconds)
        for source in (source for source in sources if source not in placed):
            alone = self._stopwatch.seconds([source])
            yield Group(source.command.target, [_member(source)], None, alone, alone)

    def _precompiled_headers(self) -> dict[Precompiled, PrecompiledHeader]:
        """Of the targets that share one, the quickest builds it, as the others wait for that."""
        seconds: defaultdict[str | None, float] = defaultdict(float)
        for attempt, its_seconds in self._proved:
            seconds[attempt.members[0].command.target] += its_seconds
        users = [(attempt.members[0].command, attempt.precompiled) for attempt, _ in self._proved]
        return {
            built: PrecompiledHeader(command.target, command.language, built.headers, built.seconds)
            for command, built in sorted(users, key=lambda user: -seconds[user[0].target])
            if built
        }


def _has_lto(source: Source) -> bool:
    return any(word.startswith("-flto") for word in source.command.arguments)


def _member(source: Source) -> Member:
    return Member(source.command.path, source.label, source.has_a_turn, source.reason)


def _next_attempts(family: Family, grouping: Grouping) -> list[Attempt]:
    """Full groups go first, so that the others have room for the sources that those turn away."""
    attempts = []
    for members in grouping.groups(family.waiting):
        precompiled = family.precompiled if members[0].takes_precompiled else None
        if precompiled or len(members) > 1:
            attempts.append(Attempt(members, precompiled, is_included=len(members) > 1))
    return [attempt for attempt in attempts if len(attempt.members) == grouping.size] or attempts
