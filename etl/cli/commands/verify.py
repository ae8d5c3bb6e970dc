"""What `etl cuts --verify` says while it searches, and afterwards."""

import os
import shlex
import shutil
import signal
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import get_args

import click

from etl.cli.output import Output, is_for_people
from etl.cli.output_files import output_file
from etl.cli.render import place
from etl.phrases import counted
from etl.safe_text import printable
from etl.trials.cuts.results import CutVerdict, Findings, Outcome, Request, SearchProgress
from etl.trials.cuts.search import search

_COLUMNS = ["file", "line", "header", "verdict", "saved_lines", "moved_to", "reason"]
_STAGES = {"reading": "Reading the build", "copying": "Checking the copy", "trying": "Trying"}
_INTERRUPTED_STATUS = 130
_MOST_NAMES = 3
_ERASE_LINE = "\r\x1b[K"


def verified_cuts(request: Request, patch_name: str | None, form: str) -> Output:
    """Runs the search, writes its patch if it has a name, and gives the verdicts."""
    _say(f"Running the commands of {request.database} on a scratch copy of {request.root}.")
    if patch_name is None:
        _say("No patch will be written. For one, add -o cuts.patch.")
    started = time.monotonic()
    # Opened first, so that a name that cannot be written does not cost the whole search.
    with _stopping_gently(), output_file(patch_name) if patch_name else nullcontext() as patch_file:
        try:
            findings = search(request, _show_progress)
        finally:
            _status("")
        if patch_file:
            patch_file.write(findings.patch)

    seconds = time.monotonic() - started
    notes = [*_totals(request, findings, seconds), *_next_step(request, findings, patch_name)]
    notes += _doubts(findings)
    status = _INTERRUPTED_STATUS if findings.was_interrupted else 0
    if is_for_people(form):
        columns = ["file", "header", "verdict", "saved_lines", "detail"]
        return Output(columns, list(map(_for_people, findings.verdicts)), notes, status=status)
    return Output(_COLUMNS, list(map(_for_programs, findings.verdicts)), notes, status=status)


@contextmanager
def _stopping_gently() -> Iterator[None]:
    """Takes SIGTERM for Ctrl-C, so that `timeout` too keeps what is proved and leaves no copy."""
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def _show_progress(progress: SearchProgress) -> None:
    """A terminal gets one line that changes. A log gets a line for each verdict."""
    stage, done, total, compiler_runs, verdict = progress
    if verdict:
        file, line, header, _ = verdict.candidate
        if not sys.stderr.isatty() or verdict.outcome in ("delete", "move"):
            _status("")
            _say(f"[{done}/{total}] {place(file, line)} {header}: {verdict.outcome}")
    _status(f"{_STAGES[stage]}: {done} of {total} done, {compiler_runs:,} compiler runs")


def _status(text: str) -> None:
    if sys.stderr.isatty():
        width = shutil.get_terminal_size().columns - 1
        click.echo(_ERASE_LINE + text[:width], err=True, nl=False)


def _say(text: str) -> None:
    click.echo(printable(text), err=True)


def _for_people(verdict: CutVerdict) -> list[object]:
    file, line, header, _ = verdict.candidate
    detail = f"to {_some(verdict.moved_to)}" if verdict.moved_to else verdict.reason
    return [place(file, line), header, verdict.outcome, verdict.saved_lines, detail]


def _for_programs(verdict: CutVerdict) -> list[object]:
    (file, line, header, _), outcome, saved_lines, moved_to, reason = verdict
    return [file, line, header, outcome, saved_lines, shlex.join(moved_to) or None, reason]


def _totals(request: Request, findings: Findings, seconds: float) -> Iterator[str]:
    if findings.was_interrupted:
        left = len(request.candidates) - len(findings.verdicts)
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
        command = ["git", "apply", patch_name]
        if not os.path.samefile(request.root, "."):
            command = ["git", "-C", request.root, "apply", os.path.abspath(patch_name)]
        files = counted(len(findings.patched_files), "file")
        yield f"The patch edits {files}. Apply it with: {shlex.join(command)}"


def _doubts(findings: Findings) -> Iterator[str]:
    if findings.patch:
        yield "It is proved for this build only: another platform, compiler or option may differ."
    if findings.patched_headers:
        yield (
            f"Code outside this build may rely on what {_some(findings.patched_headers)} included. "
            "--exclude leaves a public header alone."
        )
    if findings.changed_since_load:
        yield (
            f"Changed since the load: {_some(findings.changed_since_load)}. The verdicts are for "
            "the files as they are now, but their order and line numbers are the snapshot's."
        )
    if findings.changed_during_search:
        yield (
            f"Changed during the search: {_some(findings.changed_during_search)}. "
            "Nothing is proved for the new text, so verify again before you apply the patch."
        )


def _some(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + (f" and {more} more" if more > 0 else "")
