"""The part of the facts that the heavy work needs, as arrays that are quick to send to a worker."""

from typing import NamedTuple

import numpy as np

from etl.records.arrays import Flags, Ints
from etl.transform.facts import Facts
from etl.transform.graph.digraph import as_edges, find, flags, pack, union
from etl.transform.graph.walks import Visits, Walker


class Costs(NamedTuple):
    """The four ways to count what is pulled in, as columns of equal length."""

    headers: Ints
    project_headers: Ints
    lines: Ints
    project_lines: Ints


class IncludeGraph(NamedTuple):
    """Each array of edges is sorted, and holds all edges of the one before it."""

    size: int
    direct: Ints
    sure: Ints  # with the pull-ins whose chain is unknown
    possible: Ints  # with the possible includes
    omitted: Ints  # see `Differences`
    is_source: Flags
    is_external: Flags
    line_counts: Ints  # 0 where unknown
    resized: Ints  # the packed (source, file) pairs for which the file has other lines, sorted
    resized_line_counts: Ints

    def walker(self, edges: Ints) -> Walker:
        """Gives a walker over these edges that keeps each source to its own graph."""
        return Walker(self.size, edges, self.omitted)

    def weigh(self, visits: Visits) -> Costs:
        """Gives what each visited file adds to the walk's start. A file is not its own header."""
        lines = self.line_counts[visits.files].astype(np.int64)
        if len(self.resized):
            places = find(visits.packed(), self.resized)
            lines = np.where(places >= 0, self.resized_line_counts[places], lines)
        headers = (visits.depths != 0).astype(np.int64)
        in_project = ~self.is_external[visits.files]
        return Costs(headers, headers * in_project, lines, lines * in_project)


def include_graph(facts: Facts) -> IncludeGraph:
    """Gathers the arrays from the facts."""
    size = max(facts.files, default=-1) + 1
    direct = union(*facts.includes.values())
    sure = union(direct, facts.reaches)
    line_counts = np.zeros(size, np.int32)
    line_counts[list(facts.files)] = [file.line_count or 0 for file in facts.files.values()]
    sources, files, counts = facts.differences.line_counts.T
    order = np.lexsort([files, sources])
    return IncludeGraph(
        size=size,
        direct=direct,
        sure=sure,
        possible=union(sure, as_edges((p.file, p.header) for p in facts.possible_includes)),
        omitted=facts.differences.omitted_includes,
        is_source=flags(size, (n for n, file in facts.files.items() if file.kind == "source")),
        is_external=flags(size, (n for n, file in facts.files.items() if file.kind == "external")),
        line_counts=line_counts,
        resized=pack(sources, files)[order],
        resized_line_counts=counts[order],
    )
