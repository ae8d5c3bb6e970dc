"""All that each file pulls in, or possibly does, and the totals that follow from that."""

from typing import NamedTuple

import numpy as np

from etl.records.arrays import NONE, Ints
from etl.transform.facts import NO_EDGES, NO_TRIPLES
from etl.transform.graph.digraph import among, find
from etl.transform.graph.include_graph import Costs, IncludeGraph
from etl.transform.graph.pair_limit import count_pairs
from etl.transform.graph.walks import Visits, Walker


class FileCounts(NamedTuple):
    """Columns with an entry per file. Those of a snapshot are the sums of those of its parts."""

    # What the file pulls in; the fields of `Costs`.
    headers: Ints
    project_headers: Ints
    lines: Ints
    project_lines: Ints
    possible_headers: Ints
    # What pulls the file in.
    includers: Ints
    sources: Ints
    added_lines: Ints


class Closure(NamedTuple):
    """The answers for some of a snapshot's files."""

    pairs: Visits  # a depth is NONE where no chain of direct includes is known
    possible_pairs: Ints
    totals: FileCounts


def close(graph: IncludeGraph, files: Ints) -> Closure:
    """Works out what these sorted files pull in."""
    sure = graph.walker(graph.sure)
    direct = graph.walker(graph.direct) if len(graph.direct) < len(graph.sure) else None
    possible = graph.walker(graph.possible) if len(graph.possible) > len(graph.sure) else None
    found, possible_pairs = [], [NO_EDGES]
    for starts in sure.batches(files):
        visits = sure.walk(starts)
        if direct:
            visits = _with_depths_of(direct.walk(starts), visits)
        if possible:
            possible_pairs.append(_pairs_beyond(visits, possible.walk(starts)))
        found.append(visits)

    visits = Visits._make(map(np.concatenate, zip(*found, strict=True)))
    is_pair = (visits.depths != 0) & (visits.starts < graph.file_count)
    all_possible = np.concatenate(possible_pairs)
    return Closure(visits.where(is_pair), all_possible, _totals(graph, visits, all_possible))


def all_pairs(size: int, edges: Ints) -> Ints:
    """Gives every (file, header) pair that these sorted edges join, packed and sorted."""
    walker = Walker(size, edges, NO_TRIPLES)
    batches = map(walker.walk, walker.batches(np.flatnonzero(count_pairs(size, edges))))
    pairs = (visits.packed()[visits.depths != 0] for visits in batches)
    return np.concatenate([np.zeros(0, np.int64), *pairs])


def _with_depths_of(chained: Visits, visits: Visits) -> Visits:
    places = find(visits.packed(), chained.packed())
    return visits._replace(depths=np.where(places == NONE, NONE, chained.depths[places]))


def _pairs_beyond(sure: Visits, wider: Visits) -> Ints:
    extra = wider.where(~among(wider.packed(), sure.packed()))
    return np.column_stack([extra.starts, extra.files])


def _totals(graph: IncludeGraph, visits: Visits, possible_pairs: Ints) -> FileCounts:
    def per_file(files: Ints, amounts: Ints | None = None) -> Ints:
        return np.bincount(files, amounts, minlength=graph.size).astype(np.int64)

    weights = graph.weigh(visits)
    pulled_in = Costs._make(per_file(visits.starts, weight) for weight in weights)
    parsed = weights.headers * weights.lines * graph.parse_counts[visits.starts]
    return FileCounts(
        *pulled_in,
        possible_headers=per_file(possible_pairs[:, 0]),
        includers=per_file(visits.files, weights.headers * (visits.starts < graph.file_count)),
        sources=per_file(visits.files, weights.headers * graph.is_source[visits.starts]),
        added_lines=per_file(visits.files, parsed),
    )
