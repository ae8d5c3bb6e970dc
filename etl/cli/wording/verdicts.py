"""The verdict of `etl check` as text, as a comment in Markdown, and as rows."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from etl.cli.output import Output, is_for_people
from etl.cli.wording.findings import detail, first_line
from etl.phrases import counted
from etl.query.check import Verdict
from etl.query.check.findings import Finding, Grew
from etl.wording import changes as words
from etl.wording.notes import in_words
from etl.wording.tables import markdown_text

_MOST_IN_A_COMMENT = 50


class _Row(NamedTuple):
    rule: str
    status: str
    file: str
    detail: str
    line: int | None


def output_of_verdict(verdict: Verdict, form: str, *, allow_unsettled: bool) -> Output:
    """Gives what to print in one form, and the exit status."""
    statuses = Counter(finding.status for finding in verdict.findings)
    fails = bool(statuses["breach"] or (statuses["unsettled"] and not allow_unsettled))
    shown = [finding for finding in verdict.findings if finding.status != "old"]
    shown.sort(key=lambda finding: finding.status)
    summary = (
        f"Rules: {len(verdict.applied)}. Breaches: {statuses['breach']}. "
        f"Unsettled: {statuses['unsettled']}."
    )
    lines = None
    if is_for_people(form):
        lines = list(_comment(shown, fails=fails) if form == "markdown" else _text(shown))
    return Output(_Row._fields, _rows(shown), [*_notes(verdict), summary], lines, int(fails))


def _rows(findings: list[Finding]) -> Iterator[_Row]:
    """A check that passes has no rows. After a breach on growth come the includes behind it."""
    for finding in findings:
        if finding.status == "holds":
            continue
        yield _Row(finding.rule, finding.status, finding.file, detail(finding), first_line(finding))
        if isinstance(grew := finding.reason, Grew):
            for cause in grew.causes:
                cells = words.cause_cells(cause, grew.scale.measure, grew.before)
                yield _Row(finding.rule, "cause", cause.file, ", ".join(cells), cause.line)
            for edit in grew.edits:
                cells = words.edit_cells(edit, grew.before)
                yield _Row(finding.rule, "cause", edit.file, ", ".join(cells), None)


def _cause_cells(grew: Grew) -> list[list[str]]:
    return [
        *(words.cause_cells(cause, grew.scale.measure, grew.before) for cause in grew.causes),
        *(words.edit_cells(edit, grew.before) for edit in grew.edits),
    ]


def _text(findings: list[Finding]) -> Iterator[str]:
    for finding in findings:
        yield ": ".join(filter(None, [finding.status, finding.rule, finding.file, detail(finding)]))
        if isinstance(finding.reason, Grew):
            yield from ("  " + "  ".join(cells) for cells in _cause_cells(finding.reason))


def _comment(findings: list[Finding], *, fails: bool) -> Iterator[str]:
    yield f"### The include check {'failed' if fails else 'passed'}"
    for finding in findings:
        if isinstance(finding.reason, Grew):
            # This detail holds figures and no name, so it needs no escaping.
            yield from ("", f"Rule {markdown_text(finding.rule)}: {detail(finding)}.")
            columns, cells = ["cause", "weight", "extent"], _cause_cells(finding.reason)
            yield from words.section("markdown", "Behind it", columns, cells, _MOST_IN_A_COMMENT)
    for status, title in (("breach", "Breaches"), ("unsettled", "Unsettled")):
        rows = (
            [finding.rule, finding.file, detail(finding)]
            for finding in findings
            if finding.status == status and not isinstance(finding.reason, Grew)
        )
        columns = ["rule", "file", "detail"]
        yield from words.section("markdown", title, columns, rows, _MOST_IN_A_COMMENT)


def _notes(verdict: Verdict) -> Iterator[str]:
    for rule in verdict.skipped:
        yield f"Rule {rule.name} was not applied, because it needs --baseline."
    if old := {(f.rule, f.file) for f in verdict.findings if f.status == "old"}:
        yield f"Breached or unsettled in the baseline too, and not seen to be worse: {len(old):,}."
    obstacles = {f.reason.lines_obstacle for f in verdict.findings if isinstance(f.reason, Grew)}
    yield from in_words(o for o in obstacles if o and o != "no sizes")
    if verdict.leaves_externals_unweighed:
        yield from in_words(["externals have no size"])
    if verdict.likely_files:
        first = verdict.likely_files[0]
        cause = f"{first.doubt}. {first.remedy}"
        example = f"{first.further_doubt}." if first.further_doubt else cause
        yield (
            f"For {counted(len(verdict.likely_files), 'file')}, nothing shows a missing "
            f"header, but the input cannot rule one out (likely). For one, {example}"
        )
