"""How the size of a file is counted: in the headers that it pulls in, or in their lines."""

from typing import Literal, NamedTuple, TypeAlias

from etl.query.file_sets.lazy_graph import LazyGraph
from etl.query.file_sets.reach import Numbering, Reach, Scale
from etl.query.files import File

Unit: TypeAlias = Literal["lines", "headers"]


class Measure(NamedTuple):
    """A unit, and whether headers from outside the project count."""

    unit: Unit
    externals: bool

    def total(self, file: File) -> int:
        """The size of a file with all that it is sure to pull in."""
        if self.unit == "lines":
            return (file.total_lines if self.externals else file.project_total_lines) or 0
        return file.header_count if self.externals else file.project_header_count

    def own(self, header: File) -> int:
        """What the header alone adds to a file that pulls it in. An unknown length counts as 0."""
        if header.kind == "external" and not self.externals:
            return 0
        return (header.line_count or 0) if self.unit == "lines" else 1

    def scale(self, graph: LazyGraph, numbering: Numbering) -> Scale:
        """For weighing sets of the graph's files."""
        files = graph.files
        return Scale(numbering, lambda file: self.own(files[file]) if file in files else 0)

    def totals(self, graph: LazyGraph, files: list[str], *, possible: bool) -> dict[str, int]:
        """The `total` of each file. With `possible`, as if all possible includes were taken."""
        totals = {file: self.total(graph.files[file]) for file in files}
        if possible:
            wider = [file for file in files if graph.files[file].possible_count]
            reach = Reach(graph, wider, Numbering(), possible=True)
            scale = self.scale(graph, reach.numbering)
            for file, headers in reach.pulled_in.items():
                itself = self.own(graph.files[file]) if self.unit == "lines" else 0
                totals[file] = itself + scale.weigh(headers)
        return totals
