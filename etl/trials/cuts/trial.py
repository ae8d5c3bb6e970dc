"""Tries one candidate: cuts it, and gives the include to each source that turns out to need it."""

import threading
from collections import Counter
from collections.abc import Callable, Collection, Sequence

from etl.trials.changes.move import Move, move_into
from etl.trials.changes.source_text import TextEdit, edited
from etl.trials.checks.unit import Passed, check, confirm
from etl.trials.cuts.results import Candidate, CutVerdict
from etl.trials.workspace.compiled import Compiled, Failure
from etl.trials.workspace.preprocessed import Route
from etl.trials.workspace.units import CheckedUnit
from etl.trials.workspace.workspace import Workspace, size_of

# An include moves into a few sources: this many, or this share of those that read its file.
_FEW_SOURCES = 8
_FEW_SOURCES_SHARE = 1 / 3


class _Settled(Exception):
    """Ends a trial early, with its verdict."""

    def __init__(self, verdict: CutVerdict) -> None:
        self.verdict = verdict


class Trial:
    """One candidate on its way to a verdict. Only an accepted one changes the build."""

    def __init__(
        self,
        build: Workspace,
        candidate: Candidate,
        deletions: list[TextEdit],
        not_to_edit: Collection[str],
        failures: Counter[CheckedUnit],
    ) -> None:
        """Takes the edits that cut it, the files not to edit, and each unit's failures so far."""
        self._build = build
        self._candidate = candidate
        self._not_to_edit = not_to_edit
        self._failures = failures
        self._path = build.path_of(candidate.file)
        self._deletions = deletions
        self._moves: dict[str, Move] = {}
        self._passed: dict[CheckedUnit, Passed] = {}

    def run(self, least_saving: float) -> CutVerdict:
        """Gives the verdict. `least_saving` is the lines that an edit to one file must save."""
        units = sorted(self._build.readers([self._path]), key=self._likeliest_to_fail_first)
        try:
            # Headers are the quickest to fail, and no source has to be built to find that out.
            self._check([unit for unit in units if unit.is_header])
            self._check([unit for unit in units if not unit.is_header])
            saving = self._saving()
            if saving < least_saving * (1 + len(self._moves)):
                return CutVerdict(self._candidate, "small", saving)
            self._confirm()
        except _Settled as settled:
            return settled.verdict

        sources = sorted(map(self._build.label, self._moves))
        verdict = CutVerdict(
            self._candidate, "move" if sources else "delete", self._saving(), sources
        )
        self._build.accept(self._texts(steady=False), self._passed)
        return verdict

    def _check(self, units: list[CheckedUnit]) -> None:
        """Returns once every unit has passed, with moves for the sources that needed one."""
        sources = {unit.path for unit in units if not unit.is_header}
        most_moves = max(_FEW_SOURCES, int(len(sources) * _FEW_SOURCES_SHARE))
        while waiting := self._built_before([unit for unit in units if unit not in self._passed]):
            with self._build.trying(self._texts(steady=True)):
                failed = self._until_failure(self._check_one, waiting)
            self._failures.update(failed.keys())
            moved_before = set(self._moves)
            for unit, failure in failed.items():
                if unit.path in moved_before or not self._move_into(unit):
                    raise _Settled(CutVerdict(self._candidate, "needed", reason=failure.reason))
                if len(self._moves) > most_moves:
                    reason = f"more than {most_moves} sources need it, such as: {failure.reason}"
                    raise _Settled(CutVerdict(self._candidate, "needed", reason=reason))
            again = self._build.readers(self._moves.keys() - moved_before)
            for unit in again:
                self._passed.pop(unit, None)
            units = list(dict.fromkeys([*again, *waiting]))

    def _check_one(self, unit: CheckedUnit) -> Passed | Failure:
        compiled = self._build.compiled[unit]
        assert isinstance(compiled, Compiled)
        changes = {(self._path, spelling) for spelling in self._candidate.spellings}
        changes |= {(path, move.spelling) for path, move in self._moves.items()}
        return check(self._build, unit, Passed(self._build.preprocessed[unit], compiled), changes)

    def _move_into(self, unit: CheckedUnit) -> bool:
        if unit.is_header or unit.path in (self._path, *self._not_to_edit):
            return False
        route = self._route(unit)
        if move := route and move_into(unit, route, self._build.texts):
            self._moves.setdefault(unit.path, move)
        return unit.path in self._moves

    def _confirm(self) -> None:
        with self._build.trying(self._texts(steady=False)):
            failed = self._until_failure(
                lambda unit: confirm(self._build, unit, self._passed[unit]), list(self._passed)
            )
        for failure in failed.values():
            raise _Settled(CutVerdict(self._candidate, "needed", reason=failure.reason))

    def _until_failure(
        self, work: Callable[[CheckedUnit], Passed | Failure], units: Sequence[CheckedUnit]
    ) -> dict[CheckedUnit, Failure]:
        """Works on all cores, and starts no unit after one has failed. Gives those that failed."""
        has_failed = threading.Event()

        def unless_failed(unit: CheckedUnit) -> Passed | Failure | None:
            result = None if has_failed.is_set() else work(unit)
            if isinstance(result, Failure):
                has_failed.set()
            return result

        results = list(zip(units, self._build.compilers.map(unless_failed, units), strict=True))
        self._passed |= {unit: result for unit, result in results if isinstance(result, Passed)}
        return {unit: result for unit, result in results if isinstance(result, Failure)}

    def _built_before(self, units: Sequence[CheckedUnit]) -> list[CheckedUnit]:
        """Builds the units without the edit. Leaves out headers that never compiled alone."""
        build = self._build
        new = [unit for unit in units if unit not in build.compiled]
        build.compiled.update(list(zip(new, build.compilers.map(build.compile, new), strict=True)))
        for unit in units:
            if isinstance(result := build.compiled[unit], Failure) and not unit.is_header:
                reason = f"{build.label(unit.path)} does not compile as it is: {result.reason}"
                raise _Settled(CutVerdict(self._candidate, "untried", reason=reason))
        return [unit for unit in units if isinstance(build.compiled[unit], Compiled)]

    def _route(self, unit: CheckedUnit) -> Route | None:
        """How the unit reads the header, if that is through the candidate's line."""
        routes = self._build.preprocessed[unit].routes
        keys = [(self._path, spelling) for spelling in sorted(self._candidate.spellings)]
        return next((routes[key] for key in keys if key in routes), None)

    def _likeliest_to_fail_first(self, unit: CheckedUnit) -> tuple[bool, bool, int, int]:
        own_size = len(self._build.texts.get(unit.path, b""))
        return unit.path != self._path, not self._route(unit), -self._failures[unit], -own_size

    def _texts(self, *, steady: bool) -> dict[str, bytes]:
        edits = {path: [move.edit] for path, move in self._moves.items()}
        edits[self._path] = self._deletions
        texts = self._build.texts
        return {path: edited(texts[path], edits[path], steady=steady) for path in edits}

    def _saving(self) -> int:
        sources = {unit.path for unit in self._passed}
        before = {u: output for u, output in self._build.preprocessed.items() if u.path in sources}
        after = before | {unit: passed.preprocessed for unit, passed in self._passed.items()}
        return size_of(before) - size_of(after)
