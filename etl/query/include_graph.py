"""The old form of `etl.query.graph`."""

from etl.query import graph
from etl.query.files import File
from etl.query.graph import Graph, Include, Step
from etl.query.snapshot import LoadedSnapshot

__all__ = ["Include", "Step", "graph_below", "whole_graph"]


class _Steps:
    def __init__(self, of: Graph) -> None:
        self.steps = of.steps()

    def steps_from(self, file: str) -> list[Step]:
        return [step for step in self.steps if step.file == file]


def whole_graph(snapshot: LoadedSnapshot) -> _Steps:
    return _Steps(Graph(snapshot).with_possible())


def graph_below(snapshot: LoadedSnapshot, file: File) -> _Steps:
    return _Steps(graph.graph_below(snapshot, file))
