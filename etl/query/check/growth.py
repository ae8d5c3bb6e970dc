"""The rule that the sources may together grow only so much over the baseline."""

from collections.abc import Iterator
from dataclasses import replace

from etl.query.check.findings import Finding, Grew, Unknown
from etl.query.check.rules import Growth
from etl.query.check.scope import RuleScope
from etl.query.compare.blame import Blame, edits
from etl.query.compare.comparison import Comparison
from etl.query.graph import Graph
from etl.query.graph.sets import sizes

_MOST_CAUSES = 10


def check_growth(rule: Growth, scope: RuleScope, both: Comparison) -> Iterator[Finding]:
    """One finding for the total, which is a breach or holds, and those for sources in doubt."""
    scale = both.scale(rule.by, externals=rule.externals)
    in_scope = {label for label, file in scope.files.items() if file.kind == "source"}
    if not in_scope:
        yield scope.unsettled("", Unknown("sources"))
        return

    sources = []
    for source in filter(in_scope.__contains__, both.shared):
        before, after = both.old.files[source], both.new.files[source]
        # A list that is short on one side only would look like growth, or hide some.
        if (before.completeness == "partial") == (after.completeness == "partial"):
            sources.append(source)
        if after.completeness == "partial" and before.completeness != "partial":
            yield scope.unsettled(source, Unknown("headers", after.doubt))
        elif before.completeness == "partial":
            yield scope.old(source)

    def total(old: Graph, new: Graph) -> tuple[Grew, list[str]]:
        before = sizes(old, sources, scale)
        after = sizes(new, sources, scale)
        grew = Grew(
            scale=scale,
            lines_obstacle=both.lines_obstacle,
            source_count=len(sources),
            before=sum(before.values()),
            after=sum(after.values()),
            max_percent=rule.max_percent,
            with_possible_includes=new.has_possible,
            causes=[],
            edits=[],
        )
        return grew, [source for source in sources if after[source] > before[source]]

    # A new include under a condition shows only with possible includes, and one that lost its
    # condition only without them.
    totals = [total(both.old, both.new)]
    if any(graph.snapshot.totals.possible_pair_count for graph in (both.old, both.new)):
        totals.append(total(both.old.with_possible(), both.new.with_possible()))
    grew, grown = max(totals, key=lambda pair: (pair[0].is_over, pair[0].after - pair[0].before))

    old, new = (
        g.with_possible() if grew.with_possible_includes else g for g in (both.old, both.new)
    )
    blame = Blame(old, new, grown, scale)
    longer = [edit for edit in edits(both, scale) if edit.weight > 0]
    grew = replace(
        grew,
        causes=blame.costliest(grown, _MOST_CAUSES),
        edits=longer[:_MOST_CAUSES] if grew.after > grew.before else [],
    )
    yield Finding(rule.name, "breach" if grew.is_over else "holds", "", grew)
