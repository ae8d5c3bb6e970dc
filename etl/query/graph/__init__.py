"""A snapshot's direct includes as one graph, in which files go by their labels.

`walk` finds the chains through it, and `sets` what each of many files pulls in.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from copy import copy
from functools import cached_property
from typing import Literal, NamedTuple, Self

from etl.query.files import File, all_files
from etl.query.snapshot import LoadedSnapshot

# One query reads the includes of this many files. A walk over a whole project then needs few
# queries, and a walk over a corner of it reads little.
_FILES_AT_ONCE = 256


class Step(NamedTuple):
    """One direct include. A possible one would exist under other macros or include paths."""

    file: str
    header: str
    evidence: Literal["stated", "deduced", "forced", "possible"]
    line: int | None = None
    condition: str | None = None
    reason: Literal["skipped", "unresolved", "namesake"] | None = None  # why it is only possible

    @property
    def is_possible(self) -> bool:
        """Whether the include is only possible, and not sure."""
        return self.evidence == "possible"

    @property
    def reason_beyond_condition(self) -> str | None:
        """The reason, unless the condition says it already: that is why a line is skipped."""
        return None if self.reason == "skipped" and self.condition else self.reason


class Graph:
    """The sure includes of all sources together, read from the database as far as they are used.

    `with_possible`, `seen_from` and `part` give other views of it, and leave it as it is.
    """

    def __init__(self, snapshot: LoadedSnapshot) -> None:
        self.snapshot = snapshot
        self.has_possible = False
        self._renamed: Mapping[str, str] = {}
        self._omitted: Mapping[str, set[str]] = {}
        self._is_part = False
        # By file and header: the sure includes, and those of both kinds.
        self._sure: dict[str, dict[str, Step]] = {}
        self._both: dict[str, dict[str, Step]] = {}

    @cached_property
    def files(self) -> dict[str, File]:
        """Every file of the snapshot, externals too."""
        return {file.label: file for file in all_files(self.snapshot)}

    @cached_property
    def label_of(self) -> dict[int, str]:
        """The label of each file, by its id."""
        return {file.file_id: label for label, file in self.files.items()}

    def includes(self, file: str) -> Mapping[str, Step]:
        """Gives the file's direct includes, by header."""
        if file not in self._sure:
            if self._is_part:
                return {}
            self._read_around(file)
        steps = (self._both if self.has_possible else self._sure)[file]
        if file in self._omitted:
            return {header: steps[header] for header in steps if header not in self._omitted[file]}
        return steps

    def steps(self) -> list[Step]:
        """Gives all the includes, in the order of their files and headers."""
        files = sorted(self._sure if self._is_part else self.files)
        return [step for file in files for step in sorted(self.includes(file).values())]

    def pulled_in(self, file: str) -> list[str]:
        """Gives all that the file pulls in, as the load stored it."""
        file_id = self.files[file].file_id
        rows = self.snapshot.rows("pulled_in_ids", file_id=file_id, possible=self.has_possible)
        return [self.label_of[header] for (header,) in rows]

    def omitted(self, file: File) -> list[tuple[str, str]]:
        """Gives the (file, header) includes that a source skips, though others take them."""
        if file.kind != "source" or not self.snapshot.knows.each_source:
            return []
        rows = self.snapshot.rows("omitted_includes", file_id=file.file_id)
        label = self._renamed.get
        return [(label(includer, includer), label(header, header)) for includer, header in rows]

    def with_possible(self) -> Self:
        """Gives the graph with the possible includes too."""
        view = copy(self)
        view.has_possible = True
        return view

    def seen_from(self, file: File) -> Self:
        """Gives a source's own graph: without the includes that only other sources take."""
        if not (omitted := self.omitted(file)):
            return self
        view = copy(self)
        view._omitted = defaultdict(set)
        for includer, header in omitted:
            view._omitted[includer].add(header)
        return view

    def part(self, steps: Iterable[Step]) -> Self:
        """Gives the graph of just these includes."""
        view = copy(self)
        view._is_part, view._sure, view._both = True, {}, {}
        view._add(steps)
        return view

    def renamed(self, new_labels: Mapping[str, str]) -> "Graph":
        """Gives some files another label, so that two snapshots can speak of the same file."""
        graph = Graph(self.snapshot)
        graph._renamed = new_labels
        graph.files = {new_labels.get(label, label): file for label, file in self.files.items()}
        return graph

    def _read_around(self, file: str) -> None:
        """Reads the includes of the file and of its neighbours in the order of ids."""
        first = self.files[file].file_id // _FILES_AT_ONCE * _FILES_AT_ONCE
        label_of = self.label_of
        ids = [file_id for file_id in range(first, first + _FILES_AT_ONCE) if file_id in label_of]
        for file_id in ids:
            self._sure[label_of[file_id]] = self._both[label_of[file_id]] = {}
        rows = self.snapshot.rows("steps_between", first=ids[0], last=ids[-1])
        self._add(
            Step(label_of[file_id], label_of[header_id], evidence, line, condition, reason)
            for file_id, header_id, evidence, line, condition, reason in rows
        )

    def _add(self, steps: Iterable[Step]) -> None:
        by_file: defaultdict[str, dict[str, Step]] = defaultdict(dict)
        possible: defaultdict[str, dict[str, Step]] = defaultdict(dict)
        for step in steps:
            (possible if step.evidence == "possible" else by_file)[step.file][step.header] = step
        self._both |= by_file
        self._both |= {file: possible[file] | by_file[file] for file in possible}
        self._sure |= by_file


def graph_below(snapshot: LoadedSnapshot, file: File) -> Graph:
    """Gives the includes of a file and of all that it may pull in: for a source, its own graph."""
    return _chosen_part(snapshot, "ids_below", file_id=file.file_id).seen_from(file)


def graph_above(snapshot: LoadedSnapshot, header: File, depth: int | None = None) -> Graph:
    """Gives the includes of a header and of all that may pull it in, within `depth` if given."""
    return _chosen_part(snapshot, "ids_above", file_id=header.file_id, depth=depth or 0)


def graph_of_unsure_includers(snapshot: LoadedSnapshot, header: File) -> Graph:
    """Gives the includes of the files that may pull in a header, but by no known sure chain."""
    return _chosen_part(snapshot, "ids_of_unsure_includers", file_id=header.file_id)


def _chosen_part(snapshot: LoadedSnapshot, chosen: str, **parameters: object) -> Graph:
    """One query reads it, so that a question about one file need not read all the others."""
    return Graph(snapshot).with_possible().part(snapshot.fetch(Step, "steps", chosen, **parameters))
