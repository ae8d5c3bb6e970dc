"""Tries one candidate: cuts it, and gives the include to each source that turns out to need it."""

from collections import Counter
from collections.abc import Callable
from functools import reduce

from etl.trials.changes.change import Change
from etl.trials.changes.move import move_into
from etl.trials.checks.names import Loss
from etl.trials.checks.unit import Checks, Passed
from etl.trials.checks.words import words_in
from etl.trials.cuts.keeping import refuses_include
from etl.trials.cuts.results import Candidate, CutVerdict, Outcome
from etl.trials.cuts.witnesses import Witnesses
from etl.trials.workspace.compiled import Failure
from etl.trials.workspace.preprocessed import Preprocessed
from etl.trials.workspace.units import CheckedUnit
from etl.trials.workspace.workspace import Workspace

# An include moves into a few sources: this many, or this share of those that read its file.
_FEW_SOURCES = 8
_FEW_SOURCES_SHARE = 1 / 3


class _Needed(Exception):
    """Ends a trial early. The message says why the line must stay."""


class Trial:
    """One candidate on its way to a verdict. Only an accepted one changes the workspace."""

    def __init__(
        self,
        workspace: Workspace,
        witnesses: Witnesses,
        candidate: Candidate,
        cut: Change,
        may_edit: Callable[[str], bool],
        failures: Counter[CheckedUnit],
    ) -> None:
        """`failures` counts how often each unit has failed in all trials so far."""
        self._workspace = workspace
        self._witnesses = witnesses
        self._candidate = candidate
        self._cut = cut
        self._may_edit = may_edit
        self._failures = failures
        self._moves: dict[str, Change] = {}  # by the source that gets the include
        self._passed: dict[CheckedUnit, Passed] = {}
        sources = {unit.path for unit in workspace.reads.readers([candidate.path])}
        self._most_moves = max(_FEW_SOURCES, int(len(sources) * _FEW_SOURCES_SHARE))

    def run(self, least_saving: float) -> CutVerdict:
        """Gives the verdict. `least_saving` is the lines that an edit to one file must save."""
        units = sorted(
            self._witnesses.of([self._candidate.path]), key=self._likeliest_to_fail_first
        )
        try:
            # Headers are the quickest to fail, and no source has to be built to find that out.
            self._check([unit for unit in units if unit.kind == "header"])
            self._check([unit for unit in units if unit.kind == "built"])
            if self._saving() < least_saving * (1 + len(self._moves)):
                return CutVerdict(self._candidate, "small", self._saving())
            self._check([unit for unit in units if unit.kind in ("variant", "unbuilt")])
            self._check_files_that_no_unit_showed()
            if self._saving() < least_saving * (1 + len(self._moves)):
                return CutVerdict(self._candidate, "small", self._saving())
            self._confirm()
        except _Needed as needed:
            return CutVerdict(self._candidate, "needed", reason=str(needed))

        sources = sorted(map(self._workspace.label, self._moves))
        outcome: Outcome = "move" if sources else "delete"
        verdict = CutVerdict(self._candidate, outcome, self._saving(), sources)
        self._workspace.accept(
            self._change().texts(self._workspace.text, steady=False),
            {unit: (passed.preprocessed, passed.compiled) for unit, passed in self._passed.items()},
        )
        return verdict

    def _change(self) -> Change:
        return reduce(Change.along_with, self._moves.values(), self._cut)

    def _check(self, units: list[CheckedUnit]) -> None:
        """Returns once every unit has passed, with moves for the sources that needed one."""
        waiting = [unit for unit in units if unit not in self._passed]
        size = 1  # most lines fail in the first unit, and the longer one holds the less it will
        while waiting:
            batch, waiting = waiting[:size], waiting[size:]
            failed = self._record(Checks(self._workspace, self._change()).compare(batch))
            size = min(2 * size, 4 * self._workspace.compilers.jobs)
            if failed:
                again = self._witnesses.of(self._move_into_each(failed))
                for unit in again:
                    self._passed.pop(unit, None)
                waiting = list(dict.fromkeys([*failed, *again, *waiting]))

    def _record(self, results: dict[CheckedUnit, Passed | Failure]) -> dict[CheckedUnit, str]:
        """Keeps the results of the units that passed. Gives the others, with their reasons."""
        self._passed |= {unit: done for unit, done in results.items() if isinstance(done, Passed)}
        failed = {unit: done.reason for unit, done in results.items() if isinstance(done, Failure)}
        self._failures.update(failed.keys())
        return failed

    def _move_into_each(self, failed: dict[CheckedUnit, str]) -> set[str]:
        """Gives the include to the source of each unit, and says which sources those are."""
        moves = {}
        for unit, reason in failed.items():
            if unit.path in self._moves or not (move := self._move_into(unit)):
                raise _Needed(reason)
            moves[unit.path] = move
            if len(self._moves) + len(moves) > self._most_moves:
                raise _Needed(f"more than {self._most_moves} sources need it, such as: {reason}")
        self._moves |= moves
        return set(moves)

    def _move_into(self, unit: CheckedUnit) -> Change | None:
        workspace, source = self._workspace, unit.path
        if (
            unit.kind not in ("built", "variant")
            or source == self._candidate.path
            or not self._may_edit(source)
            or refuses_include(workspace.text(source), self._candidate.header_path)
        ):
            return None
        output = workspace.accepted_output(unit)
        assert isinstance(output, Preprocessed)
        routes = [output.routes[key] for key in sorted(self._cut.includes) if key in output.routes]
        return move_into(workspace, source, routes[0], output.search_folders) if routes else None

    def _check_files_that_no_unit_showed(self) -> None:
        """Goes by words in files that do not preprocess here, or skip the way to the cut."""
        workspace, edited = self._workspace, self._candidate.path
        anywhere = reduce(Loss.along_with, (each.loss for each in self._passed.values()), Loss())
        shown = {
            unit.path for unit, each in self._passed.items() if edited in each.preprocessed.code
        }
        for path in sorted(workspace.tree.leading_to([edited]) - shown - {edited}):
            words = words_in(workspace.text(path))
            if anywhere.used_in(words) and (used := self._loss_of(path, anywhere).used_in(words)):
                raise _Needed(
                    f"{workspace.label(path)} uses {min(used)}, and may get it from here in "
                    "another build"
                )

    def _loss_of(self, path: str, anywhere: Loss) -> Loss:
        """What such a file would lose. At most it is what any unit has lost."""
        edited = self._candidate.path
        units = self._witnesses.includes_alone(path, edited)
        results = Checks(self._workspace, self._change()).compare(units).values()
        if not (passed := [result for result in results if isinstance(result, Passed)]):
            return anywhere
        losses = (
            each.loss if edited in each.preprocessed.code else anywhere.beyond(each.preprocessed)
            for each in passed
        )
        return reduce(Loss.along_with, losses)

    def _confirm(self) -> None:
        results = Checks(self._workspace, self._change()).confirm(self._passed)
        for reason in self._record(results).values():
            raise _Needed(reason)

    def _likeliest_to_fail_first(self, unit: CheckedUnit) -> tuple[bool, int, int]:
        own_size = len(self._workspace.text(unit.path))
        return unit.path != self._candidate.path, -self._failures[unit], -own_size

    def _saving(self) -> int:
        return self._workspace.reads.saving(
            {u: passed.preprocessed for u, passed in self._passed.items()}
        )
