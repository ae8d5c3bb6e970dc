"""The (source, header) pairs that disappear when one `#include` is deleted.

Seen from a source, deleting `file -> header` loses something only if that line is the one way
in to the header. Then it loses all that the header dominates.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import rustworkx as rx

from etl.records.arrays import Flags, Ints
from etl.transform.graph.digraph import as_edges, cycles, digraph, flags, pack, unpack

# One sum counts all pairs in its low half and those of project headers in its high half.
_PROJECT_HEADER = 1 + (1 << 32)
_EXTERNAL_HEADER = 1
_SOURCES_WORTH_A_PART = 500
_SOURCES_PER_SUBGRAPH = 200


class CostModel(NamedTuple):
    direct: Ints  # the includes to price
    possible: Ints  # every include that exists or could
    pairs: Ints  # packed and sorted; only these known pairs count as saved
    is_external: Flags
    sources: Ints  # those whose every way to a project header is among `possible`
    counts_externals: Flags  # per file: so is its every way to an external

    def split(self, parts: int) -> list["CostModel"]:
        """Savings add up over the sources, so each part can go to another worker."""
        parts = min(parts, 1 + len(self.sources) // _SOURCES_WORTH_A_PART)
        return [self._of(sources) for sources in np.array_split(self.sources, parts)]

    def _of(self, sources: Ints) -> "CostModel":
        is_wanted = flags(len(self.is_external), sources)[unpack(self.pairs)[:, 0]]
        return self._replace(sources=sources, pairs=self.pairs[is_wanted])


def savings(model: CostModel) -> Ints:
    """Per direct include: the pairs saved, and how many of those have a project header."""
    size = len(model.is_external)
    graph = digraph(size, model.possible)
    children = [list(graph.successor_indices(file)) for file in range(size)]
    cycle_of = {file: n for n, cycle in enumerate(cycles(size, model.possible)) for file in cycle}
    weights = np.where(model.is_external, _EXTERNAL_HEADER, _PROJECT_HEADER)
    sources = model.sources if len(model.direct) else model.sources[:0]
    firsts, ends = (np.searchsorted(model.pairs, pack(s, 0 * s)) for s in (sources, sources + 1))

    saved: Counter[tuple[int, int]] = Counter()
    dominators = _dominators(sources.tolist(), graph, children)
    for (source, dominator), first, end in zip(dominators, firsts, ends, strict=True):
        headers = unpack(model.pairs[first:end])[:, 1]
        if not model.counts_externals[source]:
            headers = headers[~model.is_external[headers]]
        worth = dict(zip(headers.tolist(), weights[headers].tolist(), strict=True))
        bypassed = _bypassed(dominator, children, cycle_of)
        for layer in reversed(rx.bfs_layers(graph, [source])[1:]):
            for header in layer:
                if lost := worth.get(header):
                    file = dominator[header]
                    worth[file] = worth.get(file, 0) + lost
                    if header not in bypassed:
                        saved[file, header] += lost

    totals = np.array([saved[file, header] for file, header in model.direct.tolist()], np.int64)
    return unpack(totals)[:, ::-1]


def _dominators(
    sources: list[int], graph: "rx.PyDiGraph[None, None]", children: list[list[int]]
) -> Iterator[tuple[int, dict[int, int]]]:
    """rustworkx pays for the whole graph on every call, so it is given only the part in reach."""
    for first in range(0, len(sources), _SOURCES_PER_SUBGRAPH):
        some = sources[first : first + _SOURCES_PER_SUBGRAPH]
        files = [file for layer in rx.bfs_layers(graph, some) for file in layer]
        place = {file: at for at, file in enumerate(files)}
        part = digraph(
            len(files), as_edges((place[f], place[h]) for f in files for h in children[f])
        )
        for source in some:
            found = rx.immediate_dominators(part, place[source])
            yield source, {files[header]: files[file] for header, file in found.items()}


def _bypassed(
    dominator: dict[int, int], children: list[list[int]], cycle_of: dict[int, int]
) -> set[int]:
    """The headers with a way in that does not come straight from their immediate dominator."""
    return {
        header
        for file in dominator
        for header in children[file]
        if dominator[header] != file != header
        and not (header in cycle_of and _leads_back(file, header, dominator, cycle_of))
    }


def _leads_back(
    file: int, header: int, dominator: dict[int, int], cycle_of: dict[int, int]
) -> bool:
    """Whether the file is itself reached only through the header, and so is no way in to it."""
    while file != header and cycle_of.get(file) == cycle_of[header] and dominator[file] != file:
        file = dominator[file]
    return file == header
