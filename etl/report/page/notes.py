"""What the page says beside its figures and lists, so that a reader knows how far to trust them."""

from etl.query import caveats
from etl.query.caveats import Caveat
from etl.query.compare.diff import Diff
from etl.query.files import File, Kind
from etl.query.graph import Step
from etl.query.snapshot import LoadedSnapshot
from etl.wording.includes import when_taken
from etl.wording.notes import sentence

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


def include_note(step: Step) -> str:
    """Gives what to say beside one include of a chain. It is empty for a plain line."""
    if step.evidence == "stated" and not step.condition:
        return ""
    return "; ".join(filter(None, [when_taken(step), _EVIDENCE.get(step.evidence)]))


def page_notes(snapshot: LoadedSnapshot) -> list[str]:
    """Gives what to know before trusting the page's figures, the gravest first."""
    found = caveats.about_costs(snapshot, externals=True)
    return _sentences(sorted(found, key=lambda caveat: caveat != "no sources"))


def brought_notes(snapshot: LoadedSnapshot) -> list[str]:
    """Gives what to know about the lines and seconds that headers bring."""
    estimates = caveats.about_estimated_seconds(snapshot, externals=True)
    return _sentences(caveats.about_brought_lines(snapshot) + estimates)


def step_notes(diff: Diff, costs: tuple[int, int]) -> list[str]:
    """Gives what to know about a step of the trend between two costs, beyond the page's notes."""
    remarks = [caveat for caveat in diff.caveats if isinstance(caveat, str)]
    notes = [sentence(remark) for remark in remarks if remark != "externals have no size"]
    if diff.scale.measure == "lines" and costs != (diff.before.lines, diff.after.lines):
        notes.append(_PARSED_ONCE)
    return notes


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
