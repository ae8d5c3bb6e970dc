"""The part of the facts that the heavy work needs, as arrays that are quick to send to a worker."""

from typing import NamedTuple

import numpy as np

from etl.records.arrays import NONE, Flags, Floats, Ints
from etl.transform.facts import NO_EDGES, Facts, Parses
from etl.transform.graph.digraph import among, as_edges, find, flags, pack, union, unpack
from etl.transform.graph.walks import Visits, Walker


class Costs(NamedTuple):
    """The four ways to count what is pulled in, as columns of equal length."""

    headers: Ints
    project_headers: Ints
    lines: Ints
    project_lines: Ints


class IncludeGraph(NamedTuple):
    """Each array of edges is sorted, and holds all edges of the one before it."""

    size: int  # the numbers in use, with those that `Parses` adds after the files'
    file_count: int  # the files' numbers are below this
    direct: Ints
    sure: Ints  # with the pull-ins whose chain is unknown
    possible: Ints  # with the possible includes
    omitted: Ints  # see `Differences`
    is_source: Flags
    is_external: Flags
    line_counts: Ints  # 0 where unknown
    resized: Ints  # the packed (source, file) pairs for which the file has other lines, sorted
    resized_line_counts: Ints
    parse_counts: Ints  # these three are those of `Parses`
    seconds_per_line: Floats
    spared: Ints  # packed and sorted

    def walker(self, edges: Ints) -> Walker:
        """Gives a walker over these edges that keeps each source to its own graph."""
        return Walker(self.size, edges, self.omitted)

    def weigh(self, visits: Visits) -> Costs:
        """Gives what each visited file adds to the walk's start. A file is not its own header."""
        lines = self.line_counts[visits.files].astype(np.int64)
        if len(self.resized):
            is_resized = flags(self.size, unpack(self.resized)[:, 1])
            unsure = np.flatnonzero(is_resized[visits.files])
            places = find(pack(visits.starts[unsure], visits.files[unsure]), self.resized)
            lines[unsure[places != NONE]] = self.resized_line_counts[places[places != NONE]]
        headers = (visits.depths != 0).astype(np.int64)
        in_project = ~self.is_external[visits.files]
        return Costs(headers, headers * in_project, lines, lines * in_project)

    def parsed_lines(self, visits: Visits) -> Ints:
        """Gives the lines of each visit, with 0 for those that come precompiled.

        A precompiled header's own minus in `parse_counts` is then not needed, and gets 0 too.
        """
        is_refund = (self.parse_counts < 0) | (self.seconds_per_line < 0)
        is_spared = among(visits.packed(), self.spared) | is_refund[visits.starts]
        return np.where(is_spared, 0, self.weigh(visits).lines)


def include_graph(facts: Facts) -> IncludeGraph:
    """Gathers the arrays from the facts."""
    file_count = max(facts.files, default=-1) + 1
    sources = [number for number, file in facts.files.items() if file.kind == "source"]
    each_once = Parses(flags(file_count, sources).astype(np.int64), np.zeros(file_count), NO_EDGES)
    parses = facts.compilation.parses if facts.compilation else each_once
    size = len(parses.counts)
    direct = union(*facts.includes.values())
    sure = union(direct, facts.reaches)
    line_counts = np.zeros(size, np.int32)
    line_counts[list(facts.files)] = [file.line_count or 0 for file in facts.files.values()]
    resized = pack(*facts.differences.line_counts[:, :2].T)
    order = np.argsort(resized)
    return IncludeGraph(
        size=size,
        file_count=file_count,
        direct=direct,
        sure=sure,
        possible=union(sure, as_edges((p.file, p.header) for p in facts.possible_includes)),
        omitted=facts.differences.omitted_includes,
        is_source=flags(size, sources),
        is_external=flags(size, (n for n, file in facts.files.items() if file.kind == "external")),
        line_counts=line_counts,
        resized=resized[order],
        resized_line_counts=facts.differences.line_counts[order, 2],
        parse_counts=parses.counts,
        seconds_per_line=parses.seconds_per_line,
        spared=np.sort(pack(*parses.spared.T)),
    )
