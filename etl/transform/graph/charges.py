"""Charges the lines of externals to the `#include`s by which the project lets them in."""

import numpy as np

from etl.records.arrays import Floats, Ints
from etl.transform.graph.digraph import pack, sums_at
from etl.transform.graph.include_graph import IncludeGraph
from etl.transform.graph.walks import Steps, Visits


def charged_lines(
    graph: IncludeGraph, visits: Visits, steps: Steps, lines: Ints
) -> tuple[Ints, Floats]:
    """Takes walks from sources, with each visit's lines. Gives packed includes and their charges.

    A source charges each external once, to where a shortest chain to it leaves the project.
    """
    parents = steps.shortest_parents(visits.depths)
    is_external = graph.is_external[visits.files]
    # An entry is the first external of a chain. Each turn doubles the distance climbed towards it.
    entries = np.where(is_external & is_external[parents], parents, np.arange(len(parents)))
    while not np.array_equal(entries, higher := entries[entries]):
        entries = higher

    amounts = lines * is_external * graph.parse_counts[visits.starts]
    by_entry = sums_at(entries, amounts, len(entries))
    charged = np.flatnonzero(by_entry)
    return pack(visits.files[parents[charged]], visits.files[charged]), by_entry[charged]
