"""The sentences that depend on the data. They are for a reader who has the page and no manual."""

import shlex
from collections import Counter
from collections.abc import Iterable

from etl.file_kinds import base_name
from etl.phrases import counted
from etl.query import caveats
from etl.query.caveats import Caveat
from etl.query.files import File, Kind
from etl.query.graph import Step
from etl.query.measures import Measure
from etl.query.rankings import Cut
from etl.query.snapshot import Completeness, LoadedSnapshot, Totals
from etl.report.page.trend import Point
from etl.safe_text import shareable
from etl.wording.includes import when_taken
from etl.wording.notes import sentence

NOUNS: dict[Measure, str] = {"lines": "line", "headers": "read"}
MEANINGS: dict[Completeness, str] = {
    "exact": "a compiler gives the same project headers",
    "likely": "nothing shows a missing header, but the input cannot rule one out",
    "conditional": "the headers depend on macros or include paths",
    "partial": "the input does not show all the headers",
}
# Where a command has no answer, the page counts headers in the sources' place.
_NO_SOURCES = (
    "The input has no source files, only headers. The sources that pull a header in are missing "
    "from every list and count."
)
_PARSED_ONCE = (
    "A change counts for each source that feels it, but the totals count a precompiled header or "
    "a unity source once."
)
_EVIDENCE = {
    "deduced": "deduced from the layout of Doxygen's picture",
    "forced": "forced in by the compiler or a flag",
}


def project_name(totals: Totals) -> str | None:
    """Gives the name to put before the snapshot's own, unless that already holds it."""
    name = totals.project or base_name(shareable(totals.root or "")).removeprefix("~")
    return None if name.casefold() in totals.snapshot.casefold() else name


def shown_names(labels: Iterable[str]) -> dict[str, str]:
    """Gives each file a name of its own, though two home folders both show as ~."""
    names = {}
    uses: Counter[str] = Counter()
    for label in labels:
        name = shareable(label)
        uses[name] += 1
        names[label] = name if uses[name] == 1 else f"{name} ({uses[name]})"
    return names


def percent_of(part: float, whole: float) -> str:
    """Gives a share to read at a glance: 43%, 4.3% or <0.1%."""
    percent = 100 * part / whole
    return "<0.1%" if percent < 0.1 else f"{percent:.{int(percent < 9.95)}f}%"


def duration(seconds: float) -> str:
    """Gives CPU time to read at a glance: 0.04 s, 4.1 s, 41 s or 4.1 min."""
    amount, unit = (seconds, "s") if seconds < 120 else (seconds / 60, "min")
    return f"{amount:,.{2 if amount < 1 else 1 if amount < 10 else 0}f} {unit}"


def signed(count: int, noun: str = "") -> str:
    """Gives "+1,200", or with a noun "-3 lines"."""
    return "+-"[count < 0] + counted(abs(count), noun) if noun else f"{count:+,}"


def lines_of(cut: Cut) -> str | None:
    """Gives every line that must go for a cut's saving, as in "3,9"."""
    return ",".join(map(str, [cut.line, *cut.repeats])) if cut.line else None


def command(*arguments: str) -> str:
    """Gives a command of ours that is safe to paste into a shell."""
    return shlex.join(["etl", *map(shareable, arguments)])


def include_note(step: Step) -> str:
    """Gives what to say beside one include of a chain. It is empty for a plain line."""
    return "; ".join(filter(None, [when_taken(step), _EVIDENCE.get(step.evidence)]))


def page_notes(snapshot: LoadedSnapshot) -> list[str]:
    """Gives what to know before trusting the page's figures."""
    return _sentences(caveats.about_costs(snapshot, externals=True))


def brought_notes(snapshot: LoadedSnapshot) -> list[str]:
    """Gives what to know about the lines and seconds that headers bring."""
    estimates = caveats.about_estimated_seconds(snapshot, externals=True)
    return _sentences(caveats.about_brought_lines(snapshot) + estimates)


def step_notes(before: Point, after: Point) -> str:
    """Gives what to know about one step of the trend, beyond what the whole page is told."""
    assert after.diff
    remarks = [
        c for c in after.diff.caveats if isinstance(c, str) and c != "externals have no size"
    ]
    notes = [sentence(remark) for remark in remarks]
    pulled_in = after.diff.before.lines, after.diff.after.lines
    if after.diff.scale.measure == "lines" and pulled_in != (before.cost, after.cost):
        notes.append(_PARSED_ONCE)
    return " ".join(notes)


def headers_notes(snapshot: LoadedSnapshot, file: File) -> list[str]:
    """Gives the sentences to show above the list of what a file pulls in."""
    if file.kind == "external" and not snapshot.knows.externals:
        return ["This header is outside the project, so Doxygen did not see what it includes."]
    return _sentences(caveats.about_headers_of(snapshot, file)) or ["This list is exact."]


def includers_notes(snapshot: LoadedSnapshot, kind: Kind) -> list[str]:
    """Gives the sentences to show above the list of what pulls in any file of this kind.

    Any file could be a missing includer, so such a list is only as sure as the whole snapshot.
    """
    found = caveats.about_sources(snapshot) + caveats.about_ways_to(snapshot, kind)
    found += caveats.about_snapshot(snapshot) + caveats.about_includes_of(snapshot, ["header"])
    return _sentences(found) or ["This list is exact."]


def _sentences(found: list[Caveat]) -> list[str]:
    return [_NO_SOURCES if caveat == "no sources" else sentence(caveat) for caveat in found]
