"""The sentences for an answer's caveats."""

from collections.abc import Iterable
from typing import assert_never

from etl.phrases import counted, some
from etl.query import caveats as kinds
from etl.query.caveats import Caveat, Remark

_REMARKS: dict[Remark, str] = {
    "union over build": (
        "A header's includes are the union over all the sources of the build. "
        "Any one source may take fewer."
    ),
    "no sources": "This counts sources, and the input has none: it shows only headers.",
    "externals not read": (
        "Doxygen does not read external headers, and another of them may pull it in."
    ),
    "externals have no size": (
        "These are the project's own lines: Doxygen does not read external headers, "
        "which often cost more. A snapshot of compile_commands.json counts them."
    ),
    "savings are lower bounds": "Only savings that no unseen #include could undo are counted.",
    "possible not counted": (
        "Includes that would be taken only under other macros or paths are not counted."
    ),
    "brought lines overlap": (
        "A header brings its own lines and all that it pulls in, so the rows overlap."
    ),
    "brought lines are rough": (
        "An older version loaded this snapshot, so brought lines are estimates, as if each source "
        "took every include. Load it again for the real ones."
    ),
    "seconds are estimates": (
        "Seconds brought or saved are estimates: lines times what a line of headers took."
    ),
    "seconds count externals": "Seconds count external headers too.",
    "header seconds are sampled": (
        "Where is_estimate is true, header_seconds comes from a sample of other sources, or the "
        "source has a share, by lines, of the seconds of its unity source."
    ),
    "shorter chain may exist": (
        "This is the shortest known chain. The input may lack a shorter one."
    ),
    "change may be in the inputs": "A change may be only in what the two inputs show.",
    "no file in both": (
        "No file is in both. If their top folders differ, load with --strip-prefix."
    ),
    "other kind of input": (
        "One snapshot is from a compiler and one from Doxygen. They neither count lines alike nor "
        "see the same externals, so only the project's own headers are compared."
    ),
    "other listings": (
        "Some files have a listing in only one snapshot, so sure headers are compared, and not "
        "lines or possible includes. Load both with the same settings and version of etl."
    ),
    "commands not known": (
        "An older version loaded one snapshot, so each source counts once and as if compiled "
        "alone. Load it again to count each command, precompiled headers and unity builds."
    ),
    "unity regrouped": (
        "Where a target's unity build gained or lost a source, its sources count as if compiled "
        "alone."
    ),
    "weights are of sources alone": (
        "A cause is weighed as if each source were compiled alone, without a precompiled header or "
        "a unity build."
    ),
}
_LEFT_OUT = {
    "only possible": "Left out, as only possible: {}. Add --possible to see all.",
    "path unknown": "Left out, as the input does not give their folder: {}.",
    "depth unknown": "Left out, because their depth is unknown: {}.",
}
_ABOUT_ONE_FILE = {
    "likely": "Nothing shows a missing header, but the input cannot rule one out (likely)",
    "conditional": "This depends on macros or include paths (conditional)",
    "partial": "This may be short (partial)",
}
_ABOUT_SOME_FILES = {
    "likely": "Nothing shows a missing header, but the input cannot rule one out for {} (likely).",
    "conditional": "The headers of {} depend on macros or include paths (conditional).",
    "partial": "This may be short (partial): the input does not show all the headers of {}.",
}


def in_words(caveats: Iterable[Caveat]) -> list[str]:
    """Gives the sentences of each distinct caveat, and the command that tells more."""
    distinct = list(dict.fromkeys(caveats))
    notes = [sentence(caveat) for caveat in distinct]
    in_doubt = [at for at, each in enumerate(distinct) if isinstance(each, kinds.SnapshotInDoubt)]
    if in_doubt:
        notes[in_doubt[-1]] += " `etl files` says why."
    return notes


def sentence(caveat: Caveat) -> str:
    """Gives a sentence or two for one caveat."""
    match caveat:
        case str():
            return _REMARKS[caveat]
        case kinds.FileInDoubt(_, completeness, doubt, remedy):
            cause = f": {doubt}." if doubt else "."
            return f"{_ABOUT_ONE_FILE[completeness]}{cause} {remedy or ''}".rstrip()
        case kinds.SnapshotInDoubt(snapshot, completeness, count, file_count):
            files = f"{count:,} of the {file_count:,} files in {snapshot}"
            return _ABOUT_SOME_FILES[completeness].format(files)
        case kinds.FilesMayBeMissing(snapshot):
            return (
                f"This may be short (partial): the input of {snapshot} may lack whole files, "
                "such as undocumented sources."
            )
        case kinds.UnnamedBoxes(file, count):
            return f"Doxygen's graph of {file} has {count:,} more headers that it does not name."
        case kinds.Namesakes(file, others):
            return f"This is about {file} itself, and not {some(others, 5, 'or')}."
        case kinds.LeftOut(why, count):
            return _LEFT_OUT[why].format(counted(count, "file"))
        case kinds.ChurnCounted(since, measure):
            return f"Churn is the commits since {since}, times the {measure} that each rebuilds."
        case _:
            assert_never(caveat)
