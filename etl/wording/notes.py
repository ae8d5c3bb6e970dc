"""The words in which the commands give an answer's caveats."""

from collections.abc import Iterable
from typing import assert_never

from etl.phrases import counted
from etl.query import caveats as kinds
from etl.query.caveats import Caveat

_MOST_NAMESAKES = 5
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
    """Gives a sentence or two for each distinct caveat."""
    distinct = list(dict.fromkeys(caveats))
    notes = [_sentence(caveat) for caveat in distinct]
    in_doubt = [at for at, each in enumerate(distinct) if isinstance(each, kinds.SnapshotInDoubt)]
    if in_doubt:
        notes[in_doubt[-1]] += " `etl files` says why."
    return notes


def _sentence(caveat: Caveat) -> str:
    match caveat:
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
        case kinds.FileNotInSnapshot(name, snapshot):
            return f"Snapshot {snapshot} has no {name}, and is left out."
        case kinds.UnnamedBoxes(file, count):
            return f"Doxygen's graph of {file} has {count:,} more headers that it does not name."
        case kinds.Namesakes(file, others):
            more = len(others) - _MOST_NAMESAKES
            named = ", ".join(others[:_MOST_NAMESAKES]) + (f" or {more:,} more" if more > 0 else "")
            return f"This is about {file} itself, and not {named}."
        case kinds.UnionOverBuild():
            return (
                "A header's includes are the union over all the sources of the build. "
                "Any one source may take fewer."
            )
        case kinds.NoSources():
            return "This counts sources, and the input has none: it shows only headers."
        case kinds.ExternalsNotRead():
            return "Doxygen does not read external headers, and another of them may pull it in."
        case kinds.ExternalsHaveNoSize():
            return (
                "These are the project's own lines: Doxygen does not read external headers, "
                "which often cost more. A snapshot of compile_commands.json counts them."
            )
        case kinds.SavingsAreLowerBounds():
            return "Only savings that no unseen #include could undo are counted."
        case kinds.PossibleNotCounted():
            return "Includes that would be taken only under other macros or paths are not counted."
        case kinds.PossibleLeftOut(count):
            files = counted(count, "file")
            return f"Left out, as only possible: {files}. Add --possible to see all."
        case kinds.UnknownPaths(count):
            return f"Left out, as the input does not give their folder: {counted(count, 'file')}."
        case kinds.UnknownDepths(count):
            return f"Left out, because their depth is unknown: {counted(count, 'file')}."
        case kinds.ShorterChainMayExist():
            return "This is the shortest known chain. The input may lack a shorter one."
        case _:
            assert_never(caveat)
