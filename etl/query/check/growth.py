"""The rule that the sources may together grow only so much over the baseline."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from etl.query.check.findings import Finding, Grew, Recompiled, Unknown
from etl.query.check.rules import Growth
from etl.query.check.scope import RuleScope
from etl.query.compare.blame import Blame, edits, newly_taken
from etl.query.compare.comparison import Comparison
from etl.query.compare.units import Pair, Units, compare_sources, compare_units

_MOST_CAUSES = 10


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
        yield scope.unsettled("", Unknown("shared sources" if news else "sources"))

    for label, file in list(news.items()):
        before = olds.get(label)
        if file.completeness == "partial":
            yield scope.unsettled(label, Unknown("headers", file.doubt, file.remedy))
        elif before and before.completeness == "partial":
            yield scope.unsettled(label, Unknown("old headers", before.doubt, before.remedy))
        # A list that is short on one side only would look like growth, or hide some.
        if before and (before.completeness == "partial") != (file.completeness == "partial"):
            del news[label], olds[label]
    if not news.keys() & olds.keys():
        return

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
    grown = [pair for pair in units.pairs if pair.after > pair.before]
    in_code = Counter(pair.source for pair in grown if not pair.difference)
    if not new.snapshot.knows.externals:  # a new one weighs no lines, but must be named
        shared = news.keys() & olds.keys()
        in_code |= Counter(s for s in shared if news[s].header_count > olds[s].header_count)
    blame = Blame(old, new, list(in_code), scale)
    unseen = Counter[str]()  # growth that a source's list of headers does not show
    for source, before_size, after_size, difference in grown:
        if not difference and not blame.heaviest(source):
            unseen[source] += after_size - before_size
    causes = blame.costliest(in_code, _MOST_CAUSES) + newly_taken(old, new, unseen)
    longer = [edit for edit in edits(both, scale) if edit.weight > 0 and growth > 0]
    grew = Grew(
        scale=scale,
        units=units,
        source_count=len(news.keys() & olds.keys()),
        max_percent=rule.max_percent,
        is_over=is_over,
        with_possible_includes=new.has_possible,
        causes=sorted(causes, key=lambda cause: -cause.weight)[:_MOST_CAUSES],
        edits=longer[:_MOST_CAUSES],
        recompiled=_recompiled(grown),
    )
    yield scope.breach("", grew) if is_over else Finding(rule.name, "holds", "", grew)


def _badness(units: Units, rule: Growth) -> tuple[bool, int]:
    """Whether the growth is more than the rule allows, and how much it is."""
    growth = units.after - units.before
    return growth * 100 > rule.max_percent * units.before, growth


def _recompiled(grown: list[Pair]) -> list[Recompiled]:
    by_difference = defaultdict(list)
    for pair in grown:
        if pair.difference:
            by_difference[pair.difference].append(pair)
    return [
        Recompiled(how, sum(p.after - p.before for p in pairs), len({p.source for p in pairs}))
        for how, pairs in by_difference.items()
    ]
