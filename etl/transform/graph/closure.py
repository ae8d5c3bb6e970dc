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


class Closer:
    """Turns walks along the sure includes into pairs and totals."""

    def __init__(self, graph: IncludeGraph) -> None:
        self._graph = graph
        has_reaches = len(graph.direct) < len(graph.sure)
        has_possible = len(graph.sure) < len(graph.possible)
        self._direct = graph.walker(graph.direct) if has_reaches else None
        self._possible = graph.walker(graph.possible) if has_possible else None

    def pairs(self, starts: Ints, visits: Visits) -> Visits:
        """Gives what the files pull in. A depth is NONE where no chain of includes is known."""
        pairs = visits.where((visits.depths != 0) & (visits.starts < self._graph.file_count))
        if self._direct is None:
            return pairs
        chained = self._direct.walk(starts)
        places = find(pairs.packed(), chained.packed())
        return pairs._replace(depths=np.where(places == NONE, NONE, chained.depths[places]))

    def possible_pairs(self, starts: Ints, visits: Visits) -> Ints:
        """Gives what the files would also pull in under other macros or include paths."""
        if self._possible is None:
            return NO_EDGES
        wider = self._possible.walk(starts)
        extra = wider.where(~among(wider.packed(), visits.packed()))
        return np.column_stack([extra.starts, extra.files])

    def totals(self, visits: Visits, weights: Costs, possible_pairs: Ints) -> FileCounts:
        """Takes the walks and what each visit weighs, and gives their sums by file."""
        graph = self._graph

        def per_file(files: Ints, amounts: Ints | None = None) -> Ints:
            return np.bincount(files, amounts, minlength=graph.size).astype(np.int64)

        parsed = weights.headers * weights.lines * graph.parse_counts[visits.starts]
        pulled_in = Costs._make(per_file(visits.starts, weight) for weight in weights)
        return FileCounts(
            *pulled_in,
            possible_headers=per_file(possible_pairs[:, 0]),
            includers=per_file(visits.files, weights.headers * (visits.starts < graph.file_count)),
            sources=per_file(visits.files, weights.headers * graph.is_source[visits.starts]),
            added_lines=per_file(visits.files, parsed),
        )


def all_pairs(size: int, edges: Ints) -> Ints:
    """Gives every (file, header) pair that these sorted edges join, packed and sorted."""
    walker = Walker(size, edges, NO_TRIPLES)
    batches = map(walker.walk, walker.batches(np.flatnonzero(count_pairs(size, edges))))
    pairs = (visits.packed()[visits.depths != 0] for visits in batches)
    return np.concatenate([np.zeros(0, np.int64), *pairs])
