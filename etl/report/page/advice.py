"""Chooses the few things in the project's own code with which the page opens."""

from collections.abc import Mapping, Sequence
from heapq import nlargest
from itertools import pairwise
from typing import NamedTuple

from etl.query.files import File
from etl.query.graph import Graph
from etl.query.rankings import Cut, Impact
from etl.report.page.trend import Change, Point, Trend

_MOST_PER_ITEM = 3
# A change is a regression if it added this share of the build. New code is to be expected, so a
# longer file or a new source must add more than a new include.
_LEAST_FOR_AN_INCLUDE, _LEAST_FOR_NEW_CODE = 0.01, 0.05


class Regression(NamedTuple):
    """A step on which the build grew, with those of its causes that are still there."""

    before: Point
    after: Point
    changes: list[Change]


class Advice(NamedTuple):
    """Each part is None or empty where the snapshot does not show it."""

    regression: Regression | None
    cuts: list[Cut]
    churning: Impact | None  # the header with the most churn
    costliest: list[Impact]


def advice(
    graph: Graph,
    own: Mapping[str, File],
    trend: Trend | None,
    cuts: Sequence[Cut],
    impacts: Sequence[Impact],
    churning: Sequence[Impact],
) -> Advice:
    """Takes the project's files that are in scope, by label, and the page's rankings."""
    regression = _last_regression(graph, own, trend) if trend else None
    headers = [impact for impact in impacts if impact.header in own]

    def cost(impact: Impact) -> int:
        """Without lines, it is the pairs of a file above the header and one below it."""
        return impact.brought_lines or impact.includer_count * own[impact.header].header_count

    return Advice(
        regression=regression,
        cuts=_worth_trying(cuts, regression.changes if regression else []),
        churning=next((impact for impact in churning if impact.header in own), None),
        costliest=nlargest(_MOST_PER_ITEM, filter(cost, headers), key=cost),
    )


def _worth_trying(cuts: Sequence[Cut], named: Sequence[Change]) -> list[Cut]:
    """Gives the best cuts, each of another header, without the lines that are named already."""
    seen = {(change.file, change.header) for change in named}
    best: dict[str, Cut] = {}
    for cut in sorted(cuts, key=lambda cut: -(cut.saved_seconds or 0)):
        if not cut.is_own_header and (cut.file, cut.header) not in seen:
            best.setdefault(cut.header, cut)
    return list(best.values())[:_MOST_PER_ITEM]


def _last_regression(graph: Graph, own: Mapping[str, File], trend: Trend) -> Regression | None:
    """Looks back from the report's own snapshot, past any growth that has since been undone."""

    def as_it_stands(change: Change) -> Change | None:
        if change.file not in own:
            return None
        if change.header:
            step = graph.includes(change.file).get(change.header)
            return change._replace(line=step.line) if step else None
        is_undone = change.edit and (own[change.file].line_count or 0) <= change.edit.before
        return None if is_undone else change

    names = [point.name for point in trend.points]
    past = trend.points[: names.index(graph.snapshot.name) + 1]
    for before, after in reversed(list(pairwise(past))):
        large = [change for change in after.changes if _is_large(change, before.cost)]
        standing = list(filter(None, map(as_it_stands, large)))
        if standing and after.cost > before.cost:
            return Regression(before, after, standing[:_MOST_PER_ITEM])
    return None


def _is_large(change: Change, cost: int) -> bool:
    return change.weight > cost * (_LEAST_FOR_AN_INCLUDE if change.header else _LEAST_FOR_NEW_CODE)
