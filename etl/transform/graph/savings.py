"""What the sources lose when one `#include` is cut.

Seen from one source, a file *dominates* a header if every chain to that header passes through it.
Cutting `file -> header` loses something only if that include is the only way in to the header.
The source then loses the header, and all that the header dominates.
"""

from typing import NamedTuple

import numpy as np

from etl.records.arrays import Flags, Floats, Ints
from etl.transform.facts import Unseen
from etl.transform.graph.digraph import among, flags, pack, union
from etl.transform.graph.dominators import add_dominated, nearest_dominators, with_one_way_in
from etl.transform.graph.include_graph import IncludeGraph
from etl.transform.graph.walks import Steps, Visits, reaching


class Saved(NamedTuple):
    """Columns with an entry per direct include: the fields of `Costs`, and CPU seconds."""

    headers: Floats
    project_headers: Floats
    lines: Floats
    project_lines: Floats
    seconds: Floats


class Pricing(NamedTuple):
    """What may be counted, given the includes that the input cannot rule out."""

    edges: Ints  # every include that exists or could
    counts_headers: Flags  # by file: no unseen include could give it another way to any header
    counts_externals: Flags  # by file: nor to an external


def pricing(graph: IncludeGraph, unseen: Unseen) -> Pricing:
    """Leaves out each source for which an unseen include could undo any saving."""
    edges = union(graph.sure, unseen.includes)
    return Pricing(
        edges=edges,
        counts_headers=~reaching(flags(graph.size, unseen.may_include_anything), edges),
        counts_externals=~reaching(flags(graph.size, unseen.may_include_externals), edges),
    )


def savings(
    graph: IncludeGraph, prices: Pricing, visits: Visits, steps: Steps, sure: Visits
) -> tuple[Ints, Saved]:
    """Gives each include, packed, without which a walk loses something, and what that is.

    `visits` and `steps` go along `prices.edges`. Only what `sure` also has can be lost.
    """
    is_counted = prices.counts_externals[visits.starts] | ~graph.is_external[visits.files]
    is_counted &= prices.counts_headers[visits.starts]
    if visits is not sure:
        is_counted &= among(visits.packed(), sure.packed())
    weights = [weight * is_counted for weight in graph.weigh(visits)]

    dominators = nearest_dominators(steps, visits.depths)
    add_dominated(weights, dominators, visits.depths)
    lost = with_one_way_in(steps, dominators, visits.depths)
    headers, project_headers, lines, project_lines = (weight[lost] for weight in weights)
    starts = visits.starts[lost]
    is_source = graph.is_source[starts].astype(np.float64)
    parse_counts = graph.parse_counts[starts].astype(np.float64)
    saved = Saved(
        headers * is_source,
        project_headers * is_source,
        lines * parse_counts,
        project_lines * parse_counts,
        lines * graph.seconds_per_line[starts],
    )
    return pack(visits.files[dominators[lost]], visits.files[lost]), saved
