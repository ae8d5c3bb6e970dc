"""What `etl load` says when it is done."""

import shlex
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from etl.database.address import DEFAULT_ADDRESS
from etl.database.reading import Session
from etl.query.snapshot import LoadedSnapshot

if TYPE_CHECKING:
    from etl.pipeline import Loaded

_MOST_PROBLEMS = 5


def summarise(session: Session, loaded: "Loaded") -> Iterator[str]:
    for name, changed, replaced, _ in loaded.outcomes:
        snapshot = LoadedSnapshot(session, name)
        verb = "Replaced" if replaced else "Loaded" if changed else "Unchanged:"
        yield f"{verb} snapshot {shlex.quote(name)} in {session.database}"
        yield from (f"  {line}" for line in _totals(snapshot.totals))
        yield from _problems(snapshot.ask("problems").rows, "; `etl problems` lists them all")
    if loaded.homeless_problems:
        yield "Some folders gave no snapshot"
        yield from _problems(loaded.homeless_problems, "")
    yield f"Next: {_next_command(LoadedSnapshot(session, loaded.outcomes[0].snapshot))}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _totals(totals: Any) -> Iterator[str]:
    if totals.map_count or totals.skipped_graph_count:
        skipped = f", {_counted(totals.skipped_graph_count, 'other graph')} skipped"
        maps = f"{_counted(totals.map_count, 'map')}, {_counted(totals.area_count, 'area')}"
        yield maps + (skipped if totals.skipped_graph_count else "")
    includes = _counted(totals.include_count, "direct include")
    yield f"{includes}, {_counted(totals.pair_count, 'transitive pair')}"
    exact, partial = totals.exact_file_count, totals.partial_file_count
    yield (
        f"{_counted(totals.file_count, 'file')} ({_counted(totals.source_count, 'source')}): "
        f"{exact:,} exact, {totals.file_count - exact - partial:,} likely, {partial:,} partial"
        + (" (their lists may be short)" if partial else "")
    )


def _problems(problems: Sequence[Any], hint: str) -> Iterator[str]:
    for problem in problems[:_MOST_PROBLEMS]:
        yield f"  Problem ({problem.problem}): {problem.document}: {problem.detail}"
    if len(problems) > _MOST_PROBLEMS:
        yield f"  ... and {len(problems) - _MOST_PROBLEMS:,} more problems{hint}"


def _next_command(snapshot: LoadedSnapshot) -> str:
    database = snapshot.session.database
    heaviest = snapshot.ask("heaviest_file").rows
    words = ["etl", "headers", heaviest[0].file] if heaviest else ["etl", "top"]
    if len(snapshot.session.ask("snapshots").rows) > 1:
        words += ["--snapshot", snapshot.name]
    if database.path and str(database) != DEFAULT_ADDRESS:
        words += ["--db", str(database)]
    return shlex.join(words) + ("" if database.path else "  (on the same database)")
