"""The verdict of `etl check` as text, as a comment in Markdown, and as rows."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from etl.cli.output import Output, is_for_people
from etl.cli.wording.findings import detail, first_line
from etl.phrases import counted, share, some
from etl.query.check import Verdict
from etl.query.check.findings import Finding, Grew
from etl.wording import changes as words
from etl.wording.changes import Section
from etl.wording.notes import in_words
from etl.wording.tables import markdown_text

_MOST_IN_A_COMMENT = 50
_MOST_NAMED = 10
_RECOMPILED = {
    "new precompiled header": "a new precompiled header",
    "lost precompiled header": "no longer using a precompiled header",
    "left unity": "no longer in a unity build",
    "regrouped": "the unity build groups its sources differently",
}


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
        if isinstance(finding.reason, Grew):
            for file, line, cells in _causes(finding.reason):
                yield _Row(finding.rule, "cause", file, ", ".join(cells), line)


def _causes(grew: Grew) -> Iterator[tuple[str, int | None, list[str]]]:
    """Gives the file, the line and the words of each thing behind the growth."""
    measure, whole = grew.scale.measure, grew.units.before
    for how, weight, count in grew.recompiled:
        cells = [words.weight_text(weight, measure, whole), counted(count, "source")]
        yield "", None, [_RECOMPILED[how], *cells]
    for cause in grew.causes:
        yield cause.file, cause.line, words.cause_cells(cause, measure, whole)
    for edit in grew.edits:
        yield edit.file, None, words.edit_cells(edit, whole)


def _text(findings: list[Finding]) -> Iterator[str]:
    for finding in findings:
        yield ": ".join(filter(None, [finding.status, finding.rule, finding.file, detail(finding)]))
        if isinstance(finding.reason, Grew):
            yield from ("  " + "  ".join(cells) for *_, cells in _causes(finding.reason))


def _comment(findings: list[Finding], *, fails: bool) -> Iterator[str]:
    yield f"### The include check {'failed' if fails else 'passed'}"
    sections = []
    for finding in findings:
        if isinstance(finding.reason, Grew):
            # This detail holds figures and no name, so it needs no escaping.
            rule = markdown_text(finding.rule)
            yield from ("", f"Rule {rule}: {detail(finding)}.")
            causes = [cells for *_, cells in _causes(finding.reason)]
            sections.append(Section(f"Behind {rule}", ["cause", "weight", "extent"], causes))
    for status, title in (("breach", "Breaches"), ("unsettled", "Unsettled")):
        rows = [
            [finding.rule, finding.file, detail(finding)]
            for finding in findings
            if finding.status == status and not isinstance(finding.reason, Grew)
        ]
        sections.append(Section(title, ["rule", "file", "detail"], rows))
    yield from words.laid_out("markdown", sections, _MOST_IN_A_COMMENT)


def _not_counted(grew: Grew) -> Iterator[str]:
    measure, units = grew.scale.measure, grew.units
    for which, sizes in (("new", units.added), ("gone", units.removed)):
        if sizes:
            total = sum(sizes.values())
            percent = f" ({share(total, units.before):.2f}% of the rest)" if units.before else ""
            named = [f"{source} ({size:,})" for source, size in Counter(sizes).most_common()]
            yield (
                f"Not counted, as the source or its command is {which}: "
                f"{counted(total, measure)}{percent}, in {some(named, _MOST_NAMED)}."
            )


def _notes(verdict: Verdict) -> Iterator[str]:
    for rule in verdict.skipped:
        yield f"Rule {rule.name} was not applied, because it needs --baseline."
    if old := {(f.rule, f.file) for f in verdict.findings if f.status == "old"}:
        yield f"Breached or possibly breached in the baseline too, and no worse now: {len(old):,}."
    totals = (finding.reason for finding in verdict.findings if isinstance(finding.reason, Grew))
    yield from dict.fromkeys(note for grew in totals for note in _not_counted(grew))
    yield from in_words(verdict.caveats)
    if verdict.likely_files:
        first = verdict.likely_files[0]
        cause = f"{first.doubt}. {first.remedy}"
        example = f"{first.further_doubt}." if first.further_doubt else cause
        yield (
            f"For {counted(len(verdict.likely_files), 'file')}, nothing shows a missing "
            f"header, but the input cannot rule one out (likely). For one, {example}"
        )
