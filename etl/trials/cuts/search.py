"""Tries candidates in turn, each on top of those accepted before it, and makes the patch."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

from etl.errors import DamagedDocumentError, EtlError
from etl.records.listing import Directive
from etl.toolchain.commands import read_commands
from etl.toolchain.running import CORES
from etl.trials.changes.patch import patch_of
from etl.trials.changes.source_text import SourceText
from etl.trials.cuts.generated import copies, generated_files
from etl.trials.cuts.results import Candidate, CutVerdict, Findings, Request, SearchProgress
from etl.trials.cuts.trial import Trial
from etl.trials.workspace.units import CheckedUnit
from etl.trials.workspace.workspace import Workspace, open_workspace

# An edit to a file is worth a review if it saves this share of an average source's lines.
_LEAST_SAVING = 0.01
_TRIALS_PER_CORE = 8  # most of them wait for an earlier one; the compilers are limited apart
_SECONDS_BETWEEN_REPORTS = 0.25


def search(request: Request, tell: Callable[[SearchProgress], None]) -> Findings:
    """Runs the commands of a compilation database to judge each candidate, in the order given.

    Nothing is written in the project's tree. After Ctrl-C it gives what has been proved, unless
    no trial has started yet.
    """
    database, root, loaded_at, candidates = request
    commands = read_commands(database)
    to_edit = {os.path.realpath(os.path.join(root, c.file)) for c in candidates}
    with (
        ThreadPoolExecutor(_TRIALS_PER_CORE * CORES) as trials,
        open_workspace(
            commands,
            root,
            lambda done, of: tell(SearchProgress("reading", done, of, done)),
            to_edit,
        ) as build,
    ):
        lines_before = build.line_count()
        edited_since = [p for p in build.texts if os.path.getmtime(p) > loaded_at.timestamp() + 1]
        included = build.included_files()
        futures: list[Future[CutVerdict]] = []
        try:
            judge = _Judge(build)
            for candidate in candidates:
                futures.append(judge.schedule(candidate, trials))
            _await(futures, build, tell)
        except KeyboardInterrupt:
            pass
        finally:
            trials.shutdown(wait=False, cancel_futures=True)

    verdicts = [f.result() for f in futures if not f.cancelled() and not f.exception()]
    originals = build.scratch.originals
    changed = [path for path, text in build.texts.items() if text != originals[path]]
    return Findings(
        verdicts=verdicts,
        patch=patch_of(
            {os.path.relpath(p, build.root): (originals[p], build.texts[p]) for p in changed}
        ),
        patched_files=sorted(map(build.label, changed)),
        patched_headers=sorted(build.label(path) for path in changed if path in included),
        lines_before=lines_before,
        lines_after=build.line_count(),
        was_interrupted=len(verdicts) < len(candidates),
        changed_since_load=sorted(map(build.label, edited_since)),
        changed_during_search=sorted(
            build.label(path) for path, text in originals.items() if not _still_holds(path, text)
        ),
    )


class _Judge:
    """Runs trials side by side where they share no unit, which changes none of their verdicts."""

    def __init__(self, build: Workspace) -> None:
        self._build = build
        own = [path for path in build.texts if path.startswith(f"{build.root}/")]
        self._generated = generated_files(own, build.root) | (build.texts.keys() - own)
        self._copies = copies(build.texts, self._generated)
        self._included = build.included_files()
        sources = len({unit.path for unit in build.preprocessed if not unit.is_header})
        self._least_saving = max(1, _LEAST_SAVING * build.line_count() / max(1, sources))
        self._failures: Counter[CheckedUnit] = Counter()
        self._last_trial: dict[CheckedUnit, Future[CutVerdict]] = {}

    def schedule(self, candidate: Candidate, trials: ThreadPoolExecutor) -> Future[CutVerdict]:
        """Queues a candidate's trial, after the earlier ones that share a unit with it."""
        readers = self._build.readers([self._build.path_of(candidate.file)])
        sources = {unit.path for unit in readers if not unit.is_header}
        units = {*readers, *self._build.readers(sources)}  # a move would edit those sources
        earlier = {self._last_trial[unit] for unit in units if unit in self._last_trial}
        future = trials.submit(self._judge, candidate, earlier)
        self._last_trial |= dict.fromkeys(units, future)
        return future

    def _judge(self, candidate: Candidate, earlier: set[Future[CutVerdict]]) -> CutVerdict:
        for future in earlier:
            future.result()
        try:
            return self._verdict(candidate)
        except (EtlError, DamagedDocumentError) as error:  # such as a compiler that hangs
            return CutVerdict(candidate, "untried", reason=str(error))

    def _verdict(self, candidate: Candidate) -> CutVerdict:
        path = self._build.path_of(candidate.file)
        if reason := self._obstacle(path):
            return CutVerdict(candidate, "untried", reason=reason)
        source = SourceText(path, self._build.texts.get(path, b""))
        includes = self._lines_of(candidate, path, source)
        if not includes:
            return CutVerdict(candidate, "untried", reason="the build no longer reads such a line")
        if any(map(source.is_marked_to_keep, includes)):
            return CutVerdict(candidate, "untried", reason="an IWYU pragma says to keep it")
        deletions = [source.deletion(include) for include in includes]
        not_to_edit = self._generated | self._copies.keys()
        trial = Trial(self._build, candidate, deletions, not_to_edit, self._failures)
        return trial.run(self._least_saving)

    def _obstacle(self, path: str) -> str | None:
        """Why no edit to a file could be proved, or should be made."""
        build = self._build
        if path in self._generated:
            return "the file seems to be generated"
        if path in self._copies:
            return f"the build seems to copy it to {build.label(self._copies[path])}"
        for unit, failure in build.unreadable.items():
            if path == unit.path or path in self._included:
                source = build.label(unit.path)
                return f"{source} may need it, and does not preprocess: {failure.reason}"
        for unit, output in build.preprocessed.items():
            if path in output.other_files:
                return f"{build.label(unit.path)} reads it by a path that the copy cannot redirect"
        return None

    def _lines_of(self, candidate: Candidate, path: str, source: SourceText) -> list[Directive]:
        """Those that the build obeys. A repeat in a branch that it skips is for another build."""
        build = self._build
        obeyed = {
            echo
            for unit in build.readers([path])
            for echo in build.preprocessed[unit].echoes[path]
            if echo.spelling in candidate.spellings and not unit.is_header
        }
        found = [source.include_at(echo.line, echo.spelling) for echo in obeyed]
        return [include for include in source.includes if include in found]


def _await(
    futures: Sequence[Future[CutVerdict]],
    build: Workspace,
    tell: Callable[[SearchProgress], None],
) -> None:
    for done, future in enumerate(futures):
        while not wait([future], _SECONDS_BETWEEN_REPORTS).done:
            tell(SearchProgress("trying", done, len(futures), build.compiler_runs))
        tell(SearchProgress("trying", done + 1, len(futures), build.compiler_runs, future.result()))


def _still_holds(path: str, text: bytes) -> bool:
    return os.path.isfile(path) and Path(path).read_bytes() == text
