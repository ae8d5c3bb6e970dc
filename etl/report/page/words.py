"""The sentences that depend on the data. They are for a reader who has the page and no manual."""

from etl.file_kinds import base_name
from etl.phrases import counted
from etl.query.caveats import Completeness
from etl.query.files import File, Kind
from etl.query.include_graph import Step
from etl.query.snapshot import LoadedSnapshot, Totals
from etl.report.page.privacy import shown

MEANINGS: dict[Completeness, str] = {
    "exact": "a compiler gives the same project headers",
    "likely": "nothing shows a missing header, but the input cannot rule one out",
    "conditional": "the headers depend on macros or include paths",
    "partial": "the input does not show all the headers",
}
NO_SOURCES = (
    "The input has no source files, only headers. The sources that pull a header in are missing "
    "from every list and count."
)
_UNION = "What a header includes is joined over all sources, and any one source may take less."
_ABOUT_A_LIST: dict[Completeness, str] = {
    "exact": "This list is exact.",
    "likely": "This list is likely whole, but the input cannot prove it.",
    "conditional": "This list depends on macros or include paths.",
    "partial": "This list may be short.",
}
_WHY_POSSIBLE = {
    "skipped": "a line that Doxygen skipped",
    "unresolved": "if the include path leads to this file",
    "namesake": "if the include path puts this file before the system's",
}


def project_name(totals: Totals) -> str | None:
    """Gives the name to put before the snapshot's own, unless that already holds it."""
    name = totals.project or base_name(shown(totals.root or "")).removeprefix("~")
    return None if name.casefold() in totals.snapshot.casefold() else name


def percent_of(part: float, whole: float) -> str:
    """Gives a share to read at a glance: 43%, 4.3% or <0.1%."""
    percent = 100 * part / whole
    return "<0.1%" if percent < 0.1 else f"{percent:.{int(percent < 9.95)}f}%"


def step_note(step: Step) -> str:
    """Gives what to say beside one include of a chain. It is empty for a plain line."""
    notes = [f"under #if {step.condition}"] if step.condition else []
    if reason := step.reason_beyond_condition:
        notes.append(_WHY_POSSIBLE[reason])
    if step.evidence == "deduced":
        notes.append("deduced from the layout of Doxygen's picture")
    if step.evidence == "forced":
        notes.append("forced in by the compiler or a flag")
    return ", ".join(notes)


def headers_notes(file: File, totals: Totals) -> list[str]:
    """Gives the sentences to show above the list of what a file pulls in."""
    if file.kind == "external" and not totals.is_from_compiler:
        return ["This header is outside the project, so Doxygen did not see what it includes."]
    notes = [_ABOUT_A_LIST[file.completeness]] if file.completeness else []
    if file.doubt:
        notes.append(f"The cause: {file.doubt}.")
    if file.remedy:
        notes.append(file.remedy)
    if file.further_doubt:
        notes.append(f"Even the possible includes may not be all: {file.further_doubt}.")
    if file.unnamed_count:
        notes.append(
            f"Doxygen's picture shows {counted(file.unnamed_count, 'more header')}, "
            "but the input does not give their names."
        )
    if totals.is_from_compiler and file.kind != "source":
        notes.append(_UNION)
    return notes


def includers_notes(snapshot: LoadedSnapshot, kind: Kind) -> list[str]:
    """Gives the sentences to show above the list of what pulls in any file of this kind.

    Any file could be a missing includer, so such a list is only as sure as the whole snapshot.
    """
    totals, completeness = snapshot.totals, snapshot.completeness()
    notes = [] if totals.source_count else [NO_SOURCES]
    if kind == "external" and not totals.is_from_compiler:
        notes.append("Doxygen does not read external headers, and another may pull this one in.")
    if not notes or completeness != "exact":  # after a warning, "exact" would contradict it
        notes.append(_ABOUT_A_LIST[completeness])
    if not totals.has_every_file:
        notes.append("Whole files may be missing from the input.")
    if doubtful := totals.file_count - totals.exact_file_count:
        notes.append(f"The includes of {counted(doubtful, 'file')} are in doubt: see Doubts.")
    if totals.is_from_compiler:
        notes.append(_UNION)
    return notes
