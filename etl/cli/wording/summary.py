"""What `etl load` says when it is done."""

import shlex
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from etl.database.address import DEFAULT_ADDRESS
from etl.database.reading import Session
from etl.phrases import counted, share
from etl.query.doubts import causes_of_doubt
from etl.query.snapshot import Completeness, LoadedSnapshot, Problem, Totals, list_snapshots

if TYPE_CHECKING:
    from etl.pipeline import Loaded
    from etl.records import snapshot as records

_MOST_PROBLEMS = 3


class _HeavyFile(NamedTuple):
    file: str
    header_count: int
    unnamed_count: int
    completeness: Completeness
    total_lines: int | None
    compile_seconds: float | None


def summarise(session: Session, loaded: "Loaded") -> Iterator[str]:
    """Gives the lines to print: an answer for each input, its doubts, and a command to try next."""
    for outcome in loaded.outcomes:
        verb = "Replaced" if outcome.replaced else "Loaded" if outcome.changed else "Unchanged:"
        yield f"{verb} snapshot {shlex.quote(outcome.snapshot)} in {session.database}"
        yield from _indented(_details(LoadedSnapshot(session, outcome.snapshot), outcome))
    if loaded.homeless_problems:
        yield "Some folders gave no snapshot"
        yield from _indented(_problems(loaded.homeless_problems, ""))
    if loaded.command_count:
        commands = counted(loaded.command_count, "command")
        yield f"Reused {loaded.reused_count:,} of {commands} from the cache"
    if loaded.untimed_count:
        commands = counted(loaded.untimed_count, "command")
        yield f"The seconds leave out {commands} that did not compile"
    yield f"Next: {_next_command(LoadedSnapshot(session, loaded.outcomes[0].snapshot))}"


def _indented(lines: Iterator[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)


def _details(snapshot: LoadedSnapshot, outcome: "records.Outcome") -> Iterator[str]:
    yield from _answer(snapshot)
    yield from _totals(snapshot)
    if old := outcome.replaced:
        yield f"Before: {_size(old)}"
        if old.compile_seconds and not snapshot.knows.seconds:
            yield "It no longer has seconds. --time measures them again."
        if old.changes_since and not snapshot.knows.changes:
            yield "It no longer has change counts. --changes-since counts them again."
    if kept := outcome.kept:
        name = shlex.quote(kept.snapshot)
        yield f"Snapshot {name} is kept: {kept.reason}. --snapshot {name} would replace it."
    yield from _doubts(snapshot)
    yield from _problems(snapshot.problems(), "; `etl problems` lists them all")


def _answer(snapshot: LoadedSnapshot) -> Iterator[str]:
    if heaviest := snapshot.fetch(_HeavyFile, "summary_files"):
        yield "Heaviest files:"
    width = max((len(file.file) for file in heaviest), default=0)
    for file in heaviest:
        yield f"  {file.file:<{width}}  {_weight(file)}"
    for header, lines, source_count in snapshot.rows("summary_header"):
        percent = share(lines, snapshot.totals.total_lines)
        sources = counted(source_count, "source")
        yield f"Costliest header: {header} brings {percent or 0:.0f}% of all lines, to {sources}"


def _weight(file: _HeavyFile) -> str:
    at_least = "at least " if file.completeness == "partial" else ""
    parts = [at_least + counted(file.header_count, "header")]
    if file.unnamed_count:
        parts[0] += f" and {file.unnamed_count:,} without a name"
    if file.total_lines is not None:
        parts.append(counted(file.total_lines, "line"))
    if file.compile_seconds is not None:
        parts.append(f"{file.compile_seconds:,.2f} s")
    return ", ".join(parts)


def _size(totals: "Totals | records.Replaced") -> str:
    return (
        f"{counted(totals.file_count, 'file')} ({counted(totals.source_count, 'source')}), "
        f"{counted(totals.include_count, 'direct include')}, "
        f"{counted(totals.pair_count, 'transitive pair')}"
    )


def _totals(snapshot: LoadedSnapshot) -> Iterator[str]:
    totals = snapshot.totals
    if totals.total_lines:
        externals = "included" if totals.knows.externals else "not counted"
        lines = counted(totals.total_lines, "line")
        what = "in all sources with their headers"
        if totals.knows.units and list(snapshot.rows("summary_shared_parsing")):
            what = "to parse, counting a precompiled header or a unity source once"
        yield f"{lines} {what} (external headers {externals})"
    if totals.compile_seconds:
        percent = share(totals.header_seconds, totals.compile_seconds)
        seconds = f"{totals.compile_seconds:,.1f} CPU seconds"
        yield f"{seconds} to compile, {percent:.0f}% of them for headers"
    maps = f"; from {counted(totals.map_count, 'map')}, {counted(totals.area_count, 'area')}"
    yield _size(totals) + (maps if totals.map_count else "")


def _doubts(snapshot: LoadedSnapshot) -> Iterator[str]:
    """Gives how sure the files are, and the commonest cause of doubt with its remedy."""
    totals = snapshot.totals
    counts = {
        "exact": totals.exact_file_count,
        "likely": totals.likely_file_count,
        "conditional (their lists depend on macros or paths)": totals.conditional_file_count,
        "partial (their lists may be short)": totals.partial_file_count,
    }
    shares = [f"{count:,} {word}" for word, count in counts.items() if count or word == "exact"]
    causes = causes_of_doubt(snapshot)
    yield f"Files: {', '.join(shares)}" + ("; `etl files` says why" if causes else "")
    for cause in causes[:1]:
        yield f"  For example, {cause.doubts[0].doubt}."
        yield f"  {cause.remedy}"


def _problems(problems: Sequence["Problem | records.Problem"], hint: str) -> Iterator[str]:
    for problem in problems[:_MOST_PROBLEMS]:
        yield f"Problem ({problem.problem}): {problem.document}: {problem.detail}"
    if (rest := len(problems) - _MOST_PROBLEMS) > 0:
        yield f"... and {counted(rest, 'more problem')}{hint}"


def _next_command(snapshot: LoadedSnapshot) -> str:
    database = snapshot.session.database
    heaviest = [] if snapshot.knows.externals else snapshot.fetch(_HeavyFile, "summary_files")
    words = ["etl", "headers", heaviest[0].file] if heaviest else ["etl", "top"]
    if len(list_snapshots(snapshot.session)) > 1:
        words += ["--snapshot", snapshot.name]
    if database.path and str(database) != DEFAULT_ADDRESS:
        words += ["--db", str(database)]
    return shlex.join(words) + ("" if database.path else "  (on the same database)")
