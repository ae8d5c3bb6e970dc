"""What each of many files pulls in, as bit sets.

Reading that from the database costs a row per pair, and a large project has millions. Here a set
of files is one integer, and a file's set is the union of the sets of its direct includes.
"""

from collections.abc import Container, Iterable, Iterator
from typing import TypeAlias

from etl.query.graph import Graph
from etl.query.measures import Scale

# Bit n is set if the file with number n in a `Numbering` is a member.
FileSet: TypeAlias = int


class Numbering:
    """Gives each file a bit when it is first asked for. Sets of one numbering can be combined."""

    def __init__(self) -> None:
        self.labels: list[str] = []
        self._numbers: dict[str, int] = {}

    def add(self, file: str) -> FileSet:
        """The set of just this file."""
        if file not in self._numbers:
            self._numbers[file] = len(self.labels)
            self.labels.append(file)
        return 1 << self._numbers[file]

    def set_of(self, files: Iterable[str]) -> FileSet:
        """The set of these files. One that has no bit yet is in no set, and is left out."""
        result = 0
        for file in files:
            if (number := self._numbers.get(file)) is not None:
                result |= 1 << number
        return result

    def members(self, files: FileSet) -> Iterator[str]:
        """The labels in a set, from the highest number down."""
        while files:
            number = files.bit_length() - 1
            yield self.labels[number]
            files ^= 1 << number


class Weights:
    """Weighs sets of the graph's files, of those that are numbered so far.

    It keeps one set for each binary digit: the files whose weight has that digit. A sum then
    takes one step per digit, and not one per file.
    """

    def __init__(self, graph: Graph, numbering: Numbering, scale: Scale) -> None:
        weights = {f: scale.own(graph.files[f]) for f in numbering.labels if f in graph.files}
        self._digits = [
            (digit, numbering.set_of(file for file in weights if weights[file] >> digit & 1))
            for digit in range(max(weights.values(), default=0).bit_length())
        ]

    def weigh(self, files: FileSet) -> int:
        """The sum of the weights of the set's members."""
        total = 0
        for digit, having_it in self._digits:
            total += (files & having_it).bit_count() << digit
        return total


def groups_below(graph: Graph, starts: Iterable[str], done: Container[str] = ()) -> list[list[str]]:
    """The starts and all that they lead to, less the files that are `done`.

    The files of a cycle are one group, and any other file is a group of its own. A group comes
    after all that it includes.
    """
    import rustworkx as rx  # only a command that walks the graph pays for it

    files = [file for file in dict.fromkeys(starts) if file not in done]
    places = {file: place for place, file in enumerate(files)}
    edges = []
    for place, file in enumerate(files):  # which grows as the walk finds more
        for header in graph.includes(file):
            if header not in places:
                if header in done:
                    continue
                places[header] = len(files)
                files.append(header)
            edges.append((place, places[header]))
    digraph: rx.PyDiGraph[None, None] = rx.PyDiGraph()
    digraph.add_nodes_from([None] * len(files))
    digraph.extend_from_edge_list(edges)
    groups = rx.strongly_connected_components(digraph)
    return [[files[place] for place in group] for group in groups]


class Reach:
    """Works out `pulled_in` for each of `files`.

    In a numbering that starts empty, a header's number is above those of all that it pulls in,
    unless they are in a cycle with it.
    """

    def __init__(self, graph: Graph, files: list[str], numbering: Numbering) -> None:
        self.graph, self.numbering = graph, numbering
        # For each file on the way: where its known includes lead, in any translation unit.
        self.below: dict[str, FileSet] = {}
        self._brought: dict[str, FileSet] = {}
        self._walk(files)
        self.pulled_in = {file: self._pulled_in(file) for file in files}

    def brought_by(self, header: str) -> FileSet:
        """What including the header brings along: itself, and all that is below it."""
        if header not in self._brought:
            self._brought[header] = self.below[header] | self.numbering.add(header)
        return self._brought[header]

    def _walk(self, starts: Iterable[str]) -> None:
        for group in groups_below(self.graph, starts, done=self.below):
            below = 0
            for file in group:
                for header in self.graph.includes(file):
                    if header in self._brought:
                        below |= self._brought[header]
                    elif header in self.below:
                        below |= self.brought_by(header)
                    else:  # it is in this group's cycle
                        below |= self.numbering.add(header)
            for file in group:
                self.below[file] = below

    def _pulled_in(self, file: str) -> FileSet:
        """What is below the file, unless the count that the load stored says otherwise.

        The stored list is longer where a map shows headers without the chain to them. It is
        shorter where a compiler skipped includes for this source that it took for another.
        """
        stored, headers = self.graph.files[file], self.below[file]
        if (itself := self.numbering.set_of([file])) & headers:
            headers ^= itself
        count = stored.header_count + stored.possible_count * self.graph.has_possible
        if headers.bit_count() == count:
            return headers
        listed = self.graph.pulled_in(file)
        if unseen := [header for header in listed if header not in self._brought]:
            self._walk(unseen)
            for header in unseen:
                self.brought_by(header)
        return self.numbering.set_of(listed)


def sizes(graph: Graph, files: list[str], scale: Scale) -> dict[str, int]:
    """Gives the size of each file with all that it pulls in, in this graph."""
    totals = {file: scale.total(graph.files[file]) for file in files}
    if graph.has_possible:  # the load stores only the size of what is sure
        reach = Reach(graph, [f for f in files if graph.files[f].possible_count], Numbering())
        weights = Weights(graph, reach.numbering, scale)
        for file, headers in reach.pulled_in.items():
            itself = scale.own(graph.files[file]) if scale.measure == "lines" else 0
            totals[file] = itself + weights.weigh(headers)
    return totals
