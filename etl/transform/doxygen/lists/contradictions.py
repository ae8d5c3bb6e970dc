"""Graphs that show a pull-in which the `#include` lists rule out."""

import rustworkx as rx

from etl.transform.doxygen.documents.problems import Problems
from etl.transform.doxygen.files.catalog import Catalog
from etl.transform.doxygen.lists.resolving import Lists
from etl.transform.doxygen.maps.placed_map import PlacedMap
from etl.transform.graph.digraph import digraph


def settle_contradictions(
    placed_maps: list[PlacedMap], lists: Lists, catalog: Catalog, problems: Problems
) -> list[PlacedMap]:
    """Gives the maps to keep, and puts in doubt the lists that those contradict.

    A graph that a current page shows is of the same run as the lists, so one of them was misread.
    Any other is left from an older run.
    """
    if not lists.sealed or not placed_maps:
        return placed_maps
    graph = digraph(len(catalog), lists.edges())
    kept: list[PlacedMap] = []
    unsure: dict[int, str] = {}
    for placed in placed_maps:
        extra = _ruled_out(placed, lists.sealed, graph)
        is_of_same_run = placed.is_shown and not lists.are_of_two_runs
        if extra:
            detail = f"it shows {catalog.text(min(extra))}, which the include lists rule out"
            problems.add(placed.document, "conflict" if is_of_same_run else "stale", detail)
        if extra and is_of_same_run:
            includers = extra if placed.direction == "included-by" else [placed.root]
            unsure |= dict.fromkeys(includers, "pulls in more in a graph than the lists give it")
        if not extra or is_of_same_run:
            kept.append(placed)
    if unsure:
        lists.unsure = unsure | lists.unsure
        lists.seal(catalog)
    return kept


def _ruled_out(placed: PlacedMap, sealed: set[int], graph: "rx.PyDiGraph[None, None]") -> set[int]:
    if placed.direction == "included-by":
        return (placed.members() & sealed) - rx.ancestors(graph, placed.root)
    if placed.root not in sealed:
        return set()
    return placed.members() - rx.descendants(graph, placed.root)
