"""What one file pulls in, and what pulls in one header: surely, or under other macros."""

from collections.abc import Mapping
from typing import NamedTuple

from etl.query import caveats
from etl.query.files import File, Kind, file_completeness
from etl.query.graph import Step, graph_below, graph_of_unsure_includers
from etl.query.graph.walk import Chains, chains_from, chains_to
from etl.query.names import Found
from etl.query.results import Result
from etl.query.snapshot import LoadedSnapshot


class PullIn(NamedTuple):
    """The file at the other end of a pull-in."""

    label: str
    kind: Kind
    depth: int | None  # None if no chain is known
    is_possible: bool
    # For a possible one: the possible steps of its chain, all of which must be taken.
    through: tuple[Step, ...] = ()


def headers(snapshot: LoadedSnapshot, found: Found, *, externals: bool) -> Result[PullIn]:
    """Gives what a file pulls in: the sure headers, nearest first, and then the possible ones."""
    file = found.file
    rows = _stored(snapshot, "pulled_in", file)
    rows = [row for row in rows if externals or row.kind != "external"]
    pull_ins = _sure(rows)
    if len(pull_ins) < len(rows):
        chains = chains_from(graph_below(snapshot, file), file.label)
        pull_ins += _possible(rows, chains)
    notes = found.caveats + caveats.about_headers_of(snapshot, file)
    return Result(pull_ins, file_completeness(snapshot, file), notes)


def includers(snapshot: LoadedSnapshot, found: Found, *, sources_only: bool) -> Result[PullIn]:
    """Gives what pulls in a header: the sure files, nearest first, and then the possible ones."""
    header = found.file
    rows = _stored(snapshot, "pulling_in", header)
    depths = {row.label: row.depth for row in rows if row.depth}
    rows = [row for row in rows if row.kind == "source" or not sources_only]
    pull_ins = _sure(rows)
    if len(pull_ins) < len(rows):
        graph = graph_of_unsure_includers(snapshot, header)
        (chains,) = chains_to(graph, [header.label], depths)
        pull_ins += _possible(rows, chains, depths)
    notes = [
        *found.caveats,
        *caveats.about_snapshot(snapshot),
        *(caveats.about_sources(snapshot) if sources_only else ()),
        *caveats.about_ways_to(snapshot, header.kind),
        *caveats.about_includes_of(snapshot, (row.kind for row in rows)),
    ]
    return Result(pull_ins, snapshot.completeness(), notes)


def _stored(snapshot: LoadedSnapshot, query: str, file: File) -> list[PullIn]:
    rows = snapshot.rows(query, file_id=file.file_id)
    return [PullIn(label, kind, depth, bool(possible)) for label, kind, depth, possible in rows]


def _sure(rows: list[PullIn]) -> list[PullIn]:
    return sorted((row for row in rows if not row.is_possible), key=_nearest_first)


def _possible(rows: list[PullIn], chains: Chains, depths: Mapping[str, int] = {}) -> list[PullIn]:
    """`depths` has the length of the rest of a chain that stops at one of those files."""
    pull_ins = []
    for row in rows:
        if row.is_possible:
            chain = chains.chain(row.label)
            through = tuple(step for step in chain if step.is_possible)
            depth = len(chain) + depths.get(chain[-1].header, 0) if chain else None
            pull_ins.append(PullIn(row.label, row.kind, depth, True, through))
    return sorted(pull_ins, key=_nearest_first)


def _nearest_first(pull_in: PullIn) -> tuple[bool, int, str]:
    return pull_in.depth is None, pull_in.depth or 0, pull_in.label
