"""What `etl cuts --verify` says while it searches, and afterwards."""

import os
import shlex
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from typing import get_args

from etl.cli.long_runs import say, show_status, stopping_gently
from etl.cli.output import INTERRUPTED_STATUS, Output, is_for_people
from etl.cli.output_files import output_file
from etl.phrases import counted, some
from etl.trials.cuts.results import CutVerdict, Findings, Outcome, Request, SearchProgress
from etl.trials.cuts.search import search
from etl.wording.includes import place

_COLUMNS = ["file", "line", "header", "verdict", "saved_lines", "moved_to", "reason"]
_STAGES = {"reading": "Reading the build", "trying": "Trying"}


def verified_cuts(request: Request, patch_name: str | None, form: str) -> Output:
    """Runs the search, writes its patch if it has a name, and gives the verdicts."""
    say(f"Running the commands of {request.database} on a scratch copy of {request.root}.")
    if patch_name is None:
        say("No patch will be written. For one, add -o cuts.patch.")
    started = time.monotonic()
    # Opened first, so that a name that cannot be written does not cost the whole search.
    with stopping_gently(), output_file(patch_name) if patch_name else nullcontext() as patch_file:
        try:
            findings = search(request, _show_progress)
        finally:
            show_status("")
        if patch_file:
            patch_file.write(findings.patch)

    seconds = time.monotonic() - started
    notes = [*_totals(findings, seconds), *_next_step(request, findings, patch_name)]
    notes += _doubts(findings)
    status = INTERRUPTED_STATUS if findings.left_to_try else 0
    if is_for_people(form):
        columns = ["file", "header", "verdict", "saved_lines", "detail"]
        return Output(columns, list(map(_for_people, findings.verdicts)), notes, status=status)
    return Output(_COLUMNS, list(map(_for_programs, findings.verdicts)), notes, status=status)


def _show_progress(progress: SearchProgress) -> None:
    """A terminal gets one line that changes. A log gets a line for each verdict."""
    stage, done, total, compiler_runs, verdict = progress
    if verdict:
        file, line, header, *_ = verdict.candidate
        if not sys.stderr.isatty() or verdict.outcome in ("delete", "move"):
            show_status("")
            say(f"[{done}/{total}] {place(file, line)} {header}: {verdict.outcome}")
    show_status(f"{_STAGES[stage]}: {done} of {total} done, {compiler_runs:,} compiler runs")


def _for_people(verdict: CutVerdict) -> list[object]:
    file, line, header, *_ = verdict.candidate
    detail = f"to {some(verdict.moved_to)}" if verdict.moved_to else verdict.reason
    return [place(file, line), header, verdict.outcome, verdict.saved_lines, detail]


def _for_programs(verdict: CutVerdict) -> list[object]:
    (file, line, header, *_), outcome, saved_lines, moved_to, reason = verdict
    return [file, line, header, outcome, saved_lines, shlex.join(moved_to) or None, reason]


def _totals(findings: Findings, seconds: float) -> Iterator[str]:
    if findings.left_to_try:
        left = findings.left_to_try
        yield f"Interrupted, with {left} of the lines still to try. What was accepted is proved."
    counts = Counter(verdict.outcome for verdict in findings.verdicts)
    outcomes = ", ".join(f"{counts[name]} {name}" for name in get_args(Outcome) if counts[name])
    yield f"Verdicts after {seconds:,.0f} s: {outcomes or 'none'}."
    if findings.patch:
        before, after = findings.lines_before, findings.lines_after
        yield (
            f"The build goes from {before:,} to {after:,} preprocessed lines, "
            f"{(before - after) / before:.1%} fewer."
        )


def _next_step(request: Request, findings: Findings, patch_name: str | None) -> Iterator[str]:
    if not findings.patch:
        empty = f", so {patch_name} is empty" if patch_name else ""
        yield f"No change was accepted{empty}. A higher --limit tries more lines."
    elif patch_name:
        # Without -p1 git guesses, and is misled by a folder that is named like the project's own.
        command = ["git", "apply", "-p1", patch_name]
        if not os.path.samefile(request.root, "."):
            command = ["git", "-C", request.root, "apply", "-p1", os.path.abspath(patch_name)]
        files = counted(len(findings.patched_files), "file")
        yield f"The patch edits {files}. Apply it with: {shlex.join(command)}"


def _doubts(findings: Findings) -> Iterator[str]:
    if findings.patch:
        yield "It is compiled for this platform and compiler only. Let your CI build the others."
    if findings.patched_headers:
        yield (
            f"Code outside this build may rely on what {some(findings.patched_headers)} included. "
            "--exclude leaves a public header alone."
        )
    if findings.changed_since_load:
        yield (
            f"Changed since the load: {some(findings.changed_since_load)}. The verdicts are for "
            "the files as they are now, but their order and line numbers are the snapshot's."
        )
    if findings.changed_during_search:
        yield (
            f"Changed during the search: {some(findings.changed_during_search)}. "
            "Nothing is proved for the new text, so verify again before you apply the patch."
        )
