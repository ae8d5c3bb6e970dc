"""Telling a file that was moved or renamed from one that was deleted and another that is new."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping

from etl.query.graph import Graph

_Likeness = Callable[[Graph, str], Hashable]


def find_moves(old: Graph, new: Graph, matched: Mapping[str, str]) -> dict[str, str]:
    """Gives new labels by old label, for project files that are not `matched` already.

    Two files are paired if they are alike in a way that no other removed or added file shares.
    """
    removed = {label for label in old.files.keys() - matched if _is_own(old, label)}
    added = {label for label in new.files.keys() - matched.values() if _is_own(new, label)}
    moves: dict[str, str] = {}
    for likeness in (_name, _folder_and_name, _own_includes, _counts):
        olds = _unique(old, removed - moves.keys(), likeness)
        news = _unique(new, added.difference(moves.values()), likeness)
        moves |= {olds[key]: news[key] for key in olds.keys() & news.keys()}
    return moves


def _is_own(graph: Graph, label: str) -> bool:
    return graph.files[label].kind != "external"


def _unique(graph: Graph, labels: set[str], likeness: _Likeness) -> dict[Hashable, str]:
    keys = {label: likeness(graph, label) for label in labels}
    counts = Counter(keys.values())
    return {key: label for label, key in keys.items() if counts[key] == 1}


def _name(graph: Graph, label: str) -> Hashable:
    """What a move to another folder keeps."""
    return graph.files[label].name


def _folder_and_name(_: Graph, label: str) -> Hashable:
    """What a move of a whole folder keeps."""
    return tuple(label.split("/")[-2:])


def _own_includes(graph: Graph, label: str) -> Hashable:
    """What a change of name keeps."""
    file = graph.files[label]
    names = frozenset(graph.files[header].name for header in graph.with_possible().includes(label))
    return file.kind, file.line_count, names


def _counts(graph: Graph, label: str) -> Hashable:
    """What is kept when a file is renamed together with its header."""
    file = graph.files[label]
    return file.kind, file.direct_count, file.header_count, file.line_count, file.total_lines
