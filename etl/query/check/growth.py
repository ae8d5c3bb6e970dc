"""The rule that the sources may together grow only so much over the baseline."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Set

from etl.query.check.findings import Finding, Grew, Recompiled, Unknown
from etl.query.check.rules import Growth
from etl.query.check.scope import RuleScope
from etl.query.compare.blame import Blame, Cause, edits, newly_taken
from etl.query.compare.comparison import Comparison
from etl.query.compare.units import Pair, Units, compare_sources, compare_units
from etl.query.graph import Graph
from etl.query.measures import Scale

_MOST_CAUSES = 10
_LOAD_AGAIN = "If the baseline is a unity build that an older version loaded, load it again."


def check_growth(rule: Growth, scope: RuleScope, both: Comparison) -> Iterator[Finding]:
    """One finding for the total, and one for each source that a snapshot did not read whole."""
    news = {label: file for label, file in scope.files.items() if file.kind == "source"}
    # A source that moved into the rule's files is compared all the same.
    was_in_scope = scope.baseline.files if scope.baseline else {}
    olds = {
        label: file
        for label, file in both.old.files.items()
        if file.kind == "source" and (label in news or label in was_in_scope)
    }
    if not news.keys() & olds.keys():
        is_older = news and both.new.snapshot.knows.units and not both.old.snapshot.knows.units
        remedy = _LOAD_AGAIN if is_older else None
        yield scope.unsettled("", Unknown("shared sources" if news else "sources", None, remedy))

    for label, file in list(news.items()):
        before = olds.get(label)
        if file.completeness == "partial":
            yield scope.unsettled(label, Unknown("headers", file.doubt, file.remedy))
        elif before and before.completeness == "partial":
            yield scope.unsettled(label, Unknown("old headers", before.doubt, before.remedy))
        # A list that is short on one side only would look like growth, or hide some.
        if before and (before.completeness == "partial") != (file.completeness == "partial"):
            del news[label], olds[label]
    if news.keys() & olds.keys():
        grew = _grew(rule, both, olds.keys(), news.keys())
        yield scope.breach("", grew) if grew.is_over else Finding(rule.name, "holds", "", grew)


def _grew(rule: Growth, both: Comparison, olds: Set[str], news: Set[str]) -> Grew:
    """Takes the sources of each snapshot that the rule is about."""
    scale = both.scale(rule.by, externals=rule.externals)
    old, new = both.old, both.new
    if old.snapshot.knows.units and new.snapshot.knows.units:
        units = compare_units(both, olds, news, scale)
    else:
        units = compare_sources(old, new, olds, news, scale)
    # A new include under a condition shows only with possible includes, and one that lost its
    # condition only without them.
    if both.has_possible_includes:
        wider = compare_sources(old.with_possible(), new.with_possible(), olds, news, scale)
        if _badness(wider, rule) > _badness(units, rule):
            units, old, new = wider, old.with_possible(), new.with_possible()

    is_over, growth = _badness(units, rule)
    longer = [edit for edit in edits(both, scale) if edit.weight > 0] if growth > 0 else []
    # What shrank needs no cause, unless new externals may outweigh that unseen.
    to_explain = [] if growth < 0 and new.snapshot.knows.externals else units.pairs
    return Grew(
        scale=scale,
        units=units,
        source_count=len(news & olds),
        max_percent=rule.max_percent,
        is_over=is_over,
        with_possible_includes=new.has_possible,
        causes=_causes(old, new, to_explain, scale),
        edits=longer[:_MOST_CAUSES],
        recompiled=_recompiled(to_explain),
    )


def _badness(units: Units, rule: Growth) -> tuple[bool, int]:
    """Whether the growth is more than the rule allows, and how much it is."""
    growth = units.after - units.before
    return growth * 100 > rule.max_percent * units.before, growth


def _causes(old: Graph, new: Graph, pairs: list[Pair], scale: Scale) -> list[Cause]:
    """The includes behind the growth of the units that are compiled as before, in any group."""
    grown = [p for p in pairs if p.after > p.before and p.difference in (None, "regrouped")]
    unit_counts = Counter(pair.source for pair in grown)
    if not new.snapshot.knows.externals:  # a new one weighs no lines, but must be named
        sources = (pair.source for pair in pairs)
        unit_counts |= Counter(
            s for s in sources if new.files[s].header_count > old.files[s].header_count
        )
    blame = Blame(old, new, list(unit_counts), scale)
    unexplained = Counter[str]()
    for pair in grown:
        if not blame.heaviest(pair.source):
            unexplained[pair.source] += pair.after - pair.before
    causes = blame.costliest(unit_counts, _MOST_CAUSES) + newly_taken(old, new, unexplained)
    return sorted(causes, key=lambda cause: -cause.weight)[:_MOST_CAUSES]


def _recompiled(pairs: list[Pair]) -> list[Recompiled]:
    by_difference = defaultdict(list)
    for pair in pairs:
        if pair.difference and pair.after > pair.before:
            by_difference[pair.difference].append(pair)
    return [
        Recompiled(how, sum(p.after - p.before for p in grown), len({p.source for p in grown}))
        for how, grown in by_difference.items()
    ]
