"""Tries candidates in turn, each on top of those accepted before it, and makes the patch."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

from etl import limits
from etl.errors import DamagedDocumentError, EtlError
from etl.records.listing import Directive
from etl.toolchain.commands import read_commands
from etl.trials.changes.cut import cut
from etl.trials.changes.patch import patch_of
from etl.trials.changes.source_text import SourceText
from etl.trials.cuts.keeping import reason_to_keep
from etl.trials.cuts.obstacles import Obstacles
from etl.trials.cuts.results import Candidate, CutVerdict, Findings, Request, SearchProgress
from etl.trials.cuts.trial import Trial
from etl.trials.cuts.witnesses import Witnesses
from etl.trials.workspace.units import CheckedUnit
from etl.trials.workspace.workspace import Workspace, open_workspace

# An edit to a file is worth a review if it saves this share of an average source's lines.
_LEAST_SAVING = 0.01
_TRIALS_PER_JOB = 8  # most of them wait for an earlier one; the compilers are limited apart
_SECONDS_BETWEEN_REPORTS = 0.25
_NOT_READ = "the build no longer reads such a line"


def search(request: Request, tell: Callable[[SearchProgress], None]) -> Findings:
    """Runs the commands of a compilation database to judge each candidate, in the order given.

    Nothing is written in the project's tree. After Ctrl-C it gives what has been proved, unless
    no trial has started yet.
    """

    def tell_reading(done: int, total: int) -> None:
        tell(SearchProgress("reading", done, total, compiler_runs=0))

    commands = read_commands(request.database)
    with (
        ThreadPoolExecutor(_TRIALS_PER_JOB * (request.jobs or limits.CORES)) as trials,
        open_workspace(
            commands, request.root, tell_reading, database=request.database, jobs=request.jobs
        ) as workspace,
    ):
        lines_before = workspace.reads.line_count()
        loaded_at = request.loaded_at.timestamp() + 1
        edited_since = [path for path in workspace.originals if os.path.getmtime(path) > loaded_at]
        judge = _Judge(workspace)
        chosen = judge.choose(request.candidates, request.most)
        futures: list[Future[CutVerdict]] = []
        try:
            for choice in chosen:
                futures.append(judge.schedule(choice, trials))
            _await(futures, workspace, tell)
        except KeyboardInterrupt:
            pass
        finally:
            trials.shutdown(wait=False, cancel_futures=True)

    verdicts = [f.result() for f in futures if not f.cancelled() and not f.exception()]
    originals, root, label = workspace.originals, workspace.root, workspace.label
    changed = {p: (text, workspace.text(p)) for p, text in originals.items()}
    changed = {path: (old, new) for path, (old, new) in changed.items() if old != new}
    headers = [p for p in changed if any(unit.path != p for unit in workspace.reads.readers([p]))]
    return Findings(
        verdicts=verdicts,
        patch=patch_of({os.path.relpath(path, root): texts for path, texts in changed.items()}),
        patched_files=sorted(map(label, changed)),
        patched_headers=sorted(map(label, headers)),
        lines_before=lines_before,
        lines_after=workspace.reads.line_count(),
        left_to_try=len(chosen) - len(verdicts),
        changed_since_load=sorted(map(label, edited_since)),
        changed_during_search=sorted(
            label(path) for path, text in originals.items() if not _still_holds(path, text)
        ),
    )


class _Judge:
    """Runs trials side by side where they share no unit, which changes none of their verdicts."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._obstacles = Obstacles(workspace)
        self._witnesses = Witnesses(workspace)
        sources = len({unit.path for unit in workspace.units})
        self._least_saving = max(1, _LEAST_SAVING * workspace.reads.line_count() / max(1, sources))
        self._failures: Counter[CheckedUnit] = Counter()
        self._last_trial: dict[str, Future[CutVerdict]] = {}  # by a file that it may compile

    def choose(self, candidates: Sequence[Candidate], most: int) -> list[Candidate | CutVerdict]:
        """The first candidates that are worth a trial, and a verdict on each other among them."""
        chosen: list[Candidate | CutVerdict] = []
        for candidate in candidates:
            if not most:
                break
            try:
                reason = self._reason_not_to_try(candidate)
            except DamagedDocumentError as error:
                reason = str(error)
            chosen.append(CutVerdict(candidate, "untried", reason=reason) if reason else candidate)
            most -= not reason
        # No folder of the copy may change once compilers run in it.
        paths = [choice.path for choice in chosen if isinstance(choice, Candidate)]
        self._workspace.copy(self._workspace.tree.leading_to(paths))
        return chosen

    def schedule(
        self, choice: Candidate | CutVerdict, trials: ThreadPoolExecutor
    ) -> Future[CutVerdict]:
        """Queues a candidate's trial, after the earlier ones that share a unit with it."""
        if isinstance(choice, CutVerdict):
            return trials.submit(lambda: choice)
        workspace = self._workspace
        # A move would edit the sources that read the file.
        files = {choice.path, *(unit.path for unit in workspace.reads.readers([choice.path]))}
        files = workspace.tree.leading_to(files)
        files |= {unit.path for unit in workspace.reads.readers(files)}
        earlier = {self._last_trial[path] for path in files if path in self._last_trial}
        future = trials.submit(self._verdict, choice, earlier)
        self._last_trial |= dict.fromkeys(files, future)
        return future

    def _reason_not_to_try(self, candidate: Candidate) -> str | None:
        if reason := self._obstacles.to_editing(candidate.path):
            return reason
        source = SourceText(candidate.path, self._workspace.text(candidate.path))
        if not (lines := self._lines_of(candidate, source)):
            return _NOT_READ
        header = candidate.header_path
        reasons = (reason_to_keep(self._workspace, source, line, header) for line in lines)
        return next(filter(None, reasons), None)

    def _verdict(self, candidate: Candidate, earlier: set[Future[CutVerdict]]) -> CutVerdict:
        for future in earlier:
            future.result()
        workspace = self._workspace
        source = SourceText(candidate.path, workspace.text(candidate.path))
        if not (lines := self._lines_of(candidate, source)):
            return CutVerdict(candidate, "untried", reason=_NOT_READ)
        obeyed = workspace.reads.includes_of(candidate.path, candidate.header_path)
        change = cut(source, lines, {i.spelling for i in obeyed})
        trial = Trial(
            workspace,
            self._witnesses,
            candidate,
            change,
            lambda path: not self._obstacles.to_editing(path),
            self._failures,
        )
        try:
            return trial.run(self._least_saving)
        except (EtlError, DamagedDocumentError) as error:  # such as a compiler that hangs
            return CutVerdict(candidate, "untried", reason=str(error))

    def _lines_of(self, candidate: Candidate, source: SourceText) -> list[Directive]:
        """Those that the build obeys. A repeat in a branch that it skips is for another build."""
        obeyed = self._workspace.reads.includes_of(candidate.path, candidate.header_path)
        found = [source.include_at(include.line, include.spelling) for include in obeyed]
        return [include for include in source.includes if include in found]


def _await(
    futures: Sequence[Future[CutVerdict]],
    workspace: Workspace,
    tell: Callable[[SearchProgress], None],
) -> None:
    for done, future in enumerate(futures):
        while not wait([future], _SECONDS_BETWEEN_REPORTS).done:
            tell(SearchProgress("trying", done, len(futures), workspace.compiler_runs))
        runs = workspace.compiler_runs
        tell(SearchProgress("trying", done + 1, len(futures), runs, future.result()))


def _still_holds(path: str, text: bytes) -> bool:
    return os.path.isfile(path) and Path(path).read_bytes() == text
