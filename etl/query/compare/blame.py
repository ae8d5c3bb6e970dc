"""Which `#include` lines make files pull in more in one snapshot than in another.

Of all that a file pulls in, it has *kept* some and *gained* the rest. A cause is an include that
leads from the file, or from a header that it kept, to one that it gained. Its weight is that of
all the gained headers that it brings along.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from heapq import nsmallest
from typing import NamedTuple

from etl.query.compare.comparison import Comparison
from etl.query.graph import Graph
from etl.query.graph.sets import FileSet, Numbering, Reach, Weights
from etl.query.measures import Scale


class Cause(NamedTuple):
    """An include, and what files gained through it. Two includes can bring the same header."""

    file: str
    header: str
    line: int | None
    condition: str | None
    weight: int  # in the measure of the comparison
    source_count: int  # the sources whose gains the weight is the sum of; 1 for a single file


class Edit(NamedTuple):
    """A file whose own text became longer or shorter, which needs no new include."""

    file: str
    before: int
    after: int
    weight: int  # the lines that the sources together gain by that; negative if they lose


def edits(both: Comparison, scale: Scale) -> list[Edit]:
    """Gives the edits, heaviest first. They change no count of headers."""
    if scale.measure != "lines":
        return []
    found = []
    for label in both.shared:
        old, new = both.old.files[label], both.new.files[label]
        before, after = scale.own(old), scale.own(new)
        readers = min(old.source_count, new.source_count) + (new.kind == "source")
        if before != after and readers:
            found.append(Edit(label, before, after, (after - before) * readers))
    return sorted(found, key=lambda edit: -abs(edit.weight))


def newly_taken(old: Graph, new: Graph, growth: Mapping[str, int]) -> list[Cause]:
    """Takes sources that grew but gained no header, and gives the includes whose `#if` changed.

    A source with a Debug and a Release command grows so if both now take what only one did.
    """
    reach = Reach(new, list(growth), Numbering())
    causes = []
    for file in reach.below.keys() & old.files.keys():
        for header, step in new.includes(file).items():
            was = old.includes(file).get(header)
            if was and was.condition and was.condition != step.condition:
                bit = reach.numbering.set_of([file])
                sources = [s for s in growth if s == file or reach.pulled_in[s] & bit]
                weight = sum(growth[source] for source in sources)
                causes.append(Cause(file, header, step.line, step.condition, weight, len(sources)))
    return sorted(cause for cause in causes if cause.source_count)


class _Gain(NamedTuple):
    weight: int
    includer: str
    header: str


class Blame:
    """Takes two graphs whose labels agree, and files that both have, to explain their growth.

    To explain what shrank, give the newer graph as the smaller one.
    """

    def __init__(self, smaller: Graph, larger: Graph, files: list[str], scale: Scale) -> None:
        self._graph, self._numbering = larger, Numbering()
        self._after = Reach(larger, files, self._numbering)
        self._weights = Weights(larger, self._numbering, scale)
        self._counted = self._numbering.set_of(
            label for label in self._numbering.labels if scale.counts(larger.files[label])
        )
        self._includers: defaultdict[str, list[str]] = defaultdict(list)
        for file in self._numbering.labels:
            for header in larger.includes(file):
                self._includers[header].append(file)
        self._includer_sets: dict[str, FileSet] = {}
        before = Reach(smaller, files, self._numbering)
        self._gains = {file: list(self._find(file, before.pulled_in[file])) for file in files}

    def heaviest(self, file: str) -> Cause | None:
        """The cause of most of one file's growth. None if no known include brought it anything."""
        gain = max(self._gains[file], default=None)
        return gain and self._cause(gain.includer, gain.header, gain.weight, 1)

    def costliest(self, sources: Mapping[str, int], most: int) -> list[Cause]:
        """The heaviest causes over these sources, each given with how often it is compiled."""
        weights: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        for source, times in sources.items():
            for weight, includer, header in self._gains[source]:
                weights[includer, header].append(weight * times)
        ranked = nsmallest(
            most, [(-sum(each), *include, len(each)) for include, each in weights.items()]
        )
        return [self._cause(file, header, -total, count) for total, file, header, count in ranked]

    def _cause(self, file: str, header: str, weight: int, source_count: int) -> Cause:
        step = self._graph.includes(file)[header]
        return Cause(file, header, step.line, step.condition, weight, source_count)

    def _find(self, file: str, before: FileSet) -> Iterator[_Gain]:
        """The file's causes, but for those whose header another cause brings along anyway."""
        after = self._after.pulled_in[file]
        kept = after & before
        gained = after ^ kept
        unexplained = gained & self._counted
        own_includes = self._graph.includes(file)
        own = None  # the file's own graph, which takes a query
        while unexplained:
            # No other unexplained header brings along the one with the highest number.
            number = unexplained.bit_length() - 1
            header = self._numbering.labels[number]
            includers = [file] if header in own_includes else []
            if kept_includers := self._includers_of(header) & kept:
                includers += self._numbering.members(kept_includers)
            # An include that is the only way to the header is surely taken.
            if includers and len(self._includers[header]) + (header in own_includes) > 1:
                own = own or self._graph.seen_from(self._graph.files[file])
                includers = [other for other in includers if header in own.includes(other)]
            if includers:
                brought = self._after.brought_by(header)
                weight = self._weights.weigh(brought & gained)
                for includer in includers:
                    yield _Gain(weight, includer, header)
                unexplained ^= unexplained & brought
            else:  # it is in the middle of a cycle, or the chain to it is not known
                unexplained ^= 1 << number

    def _includers_of(self, header: str) -> FileSet:
        if header not in self._includer_sets:
            self._includer_sets[header] = self._numbering.set_of(self._includers[header])
        return self._includer_sets[header]
