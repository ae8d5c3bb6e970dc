"""What one file pulls in, and what pulls in one header: surely, or under other macros."""

from collections.abc import Mapping
from typing import NamedTuple

from etl.query.caveats import ExternalsNotRead, NoSources, UnionOverBuild
from etl.query.files import Found, Kind, file_caveats, file_completeness
from etl.query.include_graph import Chains, Step, graph_below, graph_of_unsure_includers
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


class _Row(NamedTuple):
    label: str
    kind: Kind
    depth: int | None
    is_possible: int


def headers(snapshot: LoadedSnapshot, found: Found, *, externals: bool) -> Result[PullIn]:
    """Gives what a file pulls in: the sure headers, nearest first, and then the possible ones."""
    file = found.file
    rows = snapshot.fetch(_Row, "pulled_in", file_id=file.file_id)
    rows = [row for row in rows if externals or row.kind != "external"]
    pull_ins = _sure(rows)
    if len(pull_ins) < len(rows):
        chains = graph_below(snapshot, file).chains_from(file.label, possible=True)
        pull_ins += _possible(rows, chains)
    caveats = found.caveats + file_caveats(snapshot, file)
    return Result(pull_ins, file_completeness(snapshot, file), caveats)


def includers(snapshot: LoadedSnapshot, found: Found, *, sources_only: bool) -> Result[PullIn]:
    """Gives what pulls in a header: the sure files, nearest first, and then the possible ones."""
    header = found.file
    rows = snapshot.fetch(_Row, "pulling_in", file_id=header.file_id)
    depths = {row.label: row.depth for row in rows if row.depth}
    rows = [row for row in rows if row.kind == "source" or not sources_only]
    pull_ins = _sure(rows)
    if len(pull_ins) < len(rows):
        graph = graph_of_unsure_includers(snapshot, header)
        chains = graph.chains_to(header.label, possible=True, depths=depths)
        pull_ins += _possible(rows, chains, depths)
    caveats = found.caveats + snapshot.caveats()
    if sources_only and not snapshot.totals.source_count:
        caveats.append(NoSources())
    if header.kind == "external" and not snapshot.totals.is_from_compiler:
        caveats.append(ExternalsNotRead())
    if snapshot.totals.is_from_compiler and any(row.kind != "source" for row in rows):
        caveats.append(UnionOverBuild())
    return Result(pull_ins, snapshot.completeness(), caveats)


def _sure(rows: list[_Row]) -> list[PullIn]:
    pull_ins = [PullIn(r.label, r.kind, r.depth, False) for r in rows if not r.is_possible]
    return sorted(pull_ins, key=_nearest_first)


def _possible(rows: list[_Row], chains: Chains, depths: Mapping[str, int] = {}) -> list[PullIn]:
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
