"""What `etl load` says when it is done."""

import shlex
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from etl.database.address import DEFAULT_ADDRESS
from etl.database.reading import Session
from etl.phrases import counted
from etl.query.doubts import CauseOfDoubt, causes_of_doubt
from etl.query.snapshot import LoadedSnapshot, Problem, Totals, list_snapshots

if TYPE_CHECKING:
    from etl.pipeline import Loaded
    from etl.records import snapshot as records

_MOST_CAUSES = 3
_MOST_DOUBTS_OF_A_CAUSE = 2
_MOST_PROBLEMS = 5


class _HeaviestFile(NamedTuple):
    file: str


def summarise(session: Session, loaded: "Loaded") -> Iterator[str]:
    """Gives the lines to print: what became of each input, and a command to try next."""
    for outcome in loaded.outcomes:
        verb = "Replaced" if outcome.replaced else "Loaded" if outcome.changed else "Unchanged:"
        yield f"{verb} snapshot {shlex.quote(outcome.snapshot)} in {session.database}"
        yield from _indented(_details(LoadedSnapshot(session, outcome.snapshot), outcome))
    if loaded.homeless_problems:
        yield "Some folders gave no snapshot"
        yield from _indented(_problems(loaded.homeless_problems, ""))
    yield f"Next: {_next_command(LoadedSnapshot(session, loaded.outcomes[0].snapshot))}"


def _indented(lines: Iterator[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)


def _details(snapshot: LoadedSnapshot, outcome: "records.Outcome") -> Iterator[str]:
    yield from _totals(snapshot.totals)
    if old := outcome.replaced:
        yield f"Before: {_files(old)}, {_includes(old)}"
    if kept := outcome.kept:
        name = shlex.quote(kept.snapshot)
        yield f"Snapshot {name} is kept: {kept.reason}. --snapshot {name} would replace it."
    yield from _causes(causes_of_doubt(snapshot))
    yield from _problems(snapshot.problems(), "; `etl problems` lists them all")


def _files(totals: "Totals | records.Replaced") -> str:
    return f"{counted(totals.file_count, 'file')} ({counted(totals.source_count, 'source')})"


def _includes(totals: "Totals | records.Replaced") -> str:
    direct = counted(totals.include_count, "direct include")
    return f"{direct}, {counted(totals.pair_count, 'transitive pair')}"


def _totals(totals: Totals) -> Iterator[str]:
    if totals.map_count or totals.skipped_graph_count:
        skipped = f", {counted(totals.skipped_graph_count, 'other graph')} skipped"
        maps = f"{counted(totals.map_count, 'map')}, {counted(totals.area_count, 'area')}"
        yield maps + (skipped if totals.skipped_graph_count else "")

    possible = f", {totals.possible_pair_count:,} more under other macros or include paths"
    yield _includes(totals) + (possible if totals.possible_pair_count else "")

    if totals.total_lines:
        externals = "included" if totals.is_from_compiler else "not counted"
        lines = counted(totals.total_lines, "line")
        yield f"{lines} in all sources with their headers (external headers {externals})"

    counts = {
        "exact": totals.exact_file_count,
        "likely": totals.likely_file_count,
        "conditional": totals.conditional_file_count,
        "partial (their lists may be short)": totals.partial_file_count,
    }
    shares = [f"{count:,} {word}" for word, count in counts.items() if count or word == "exact"]
    yield f"{_files(totals)}: {', '.join(shares)}"


def _causes(causes: list[CauseOfDoubt]) -> Iterator[str]:
    main_causes = causes[:_MOST_CAUSES]
    for remedy in dict.fromkeys(cause.remedy for cause in main_causes):
        for cause in main_causes:
            if cause.remedy == remedy:
                yield from _examples(cause)
        yield f"  {remedy}"
    if rest := sum(cause.file_count for cause in causes[_MOST_CAUSES:]):
        yield f"`etl files` gives the doubt of {counted(rest, 'more file')}."


def _examples(cause: CauseOfDoubt) -> Iterator[str]:
    shown = cause.doubts[:_MOST_DOUBTS_OF_A_CAUSE]
    verb = "is" if cause.file_count == 1 else "are"
    for_example = ", for example" if len(cause.doubts) > len(shown) else ""
    yield f"Why {cause.file_count:,} {verb} {cause.completeness}{for_example}:"
    for doubt in shown:
        spread = f" ({doubt.file_count:,} files)" if doubt.file_count > 1 else ""
        yield f"  - {doubt.doubt}{spread}"


def _problems(problems: Sequence["Problem | records.Problem"], hint: str) -> Iterator[str]:
    for problem in problems[:_MOST_PROBLEMS]:
        yield f"Problem ({problem.problem}): {problem.document}: {problem.detail}"
    if (rest := len(problems) - _MOST_PROBLEMS) > 0:
        yield f"... and {counted(rest, 'more problem')}{hint}"


def _next_command(snapshot: LoadedSnapshot) -> str:
    database = snapshot.session.database
    heaviest = snapshot.fetch(_HeaviestFile, "heaviest_file")
    words = ["etl", "headers", heaviest[0].file] if heaviest else ["etl", "top"]
    if len(list_snapshots(snapshot.session)) > 1:
        words += ["--snapshot", snapshot.name]
    if database.path and str(database) != DEFAULT_ADDRESS:
        words += ["--db", str(database)]
    return shlex.join(words) + ("" if database.path else "  (on the same database)")
