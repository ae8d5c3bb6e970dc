"""Holds a snapshot to rules. What the data cannot settle is reported, and does not pass."""

from collections.abc import Iterator
from typing import NamedTuple

from etl.errors import EtlError
from etl.query.caveats import Caveat, about_includes_of, about_sizes
from etl.query.check.budget import check_budget
from etl.query.check.findings import Finding, Grew, Unknown
from etl.query.check.forbid import check_forbid
from etl.query.check.growth import check_growth
from etl.query.check.no_cycles import check_no_cycles
from etl.query.check.rules import Budget, Forbid, Growth, NoCycles, Rule, as_list
from etl.query.check.scope import RuleScope
from etl.query.compare.comparison import Comparison
from etl.query.files import File
from etl.query.graph import Graph
from etl.query.measures import Scale
from etl.query.snapshot import LoadedSnapshot


class Verdict(NamedTuple):
    """All that a check found."""

    applied: list[Rule]
    skipped: list[Rule]  # on growth, when there is no baseline
    findings: list[Finding]  # in the order of the rules
    likely_files: list[File]  # under some rule, and complete as far as the input shows
    caveats: list[Caveat]


def check(
    snapshot: LoadedSnapshot, rules: list[Rule], baseline: LoadedSnapshot | None = None
) -> Verdict:
    """Applies the rules. With a baseline, what is no worse than there has the status "old"."""
    applied = [rule for rule in rules if baseline or not isinstance(rule, Growth)]
    if not applied:
        raise EtlError("A rule on growth needs a snapshot to compare with. Add --baseline NAME.")
    both = Comparison(baseline, snapshot) if baseline else None
    if both and not both.shared:
        raise EtlError(
            f"{both.old.snapshot.name} and {snapshot.name} have no file in common. If their top "
            "folders differ, load them with --strip-prefix, or with --root from a compiler."
        )
    graph = both.new if both else Graph(snapshot)

    findings: list[Finding] = []
    likely: dict[str, File] = {}
    for rule in applied:
        try:
            scope = RuleScope(rule, graph, both)
            findings += _apply(rule, scope, both)
        except EtlError as error:
            raise EtlError(f"Rule {rule.name}: {error}") from None
        likely |= {
            label: file
            for label, file in scope.files.items()
            if file.completeness == "likely" or file.further_doubt
        }
    skipped = [rule for rule in rules if rule not in applied]
    breaching = (finding.file for finding in findings if finding.status == "breach")
    caveats = about_includes_of(snapshot, (graph.files[file].kind for file in breaching if file))
    for rule in applied:
        if isinstance(rule, Budget) and rule.max_lines is not None:
            caveats += about_sizes(snapshot, Scale("lines", rule.externals))
    for finding in findings:
        if both and isinstance(finding.reason, Grew):
            caveats += _about_growth(finding.reason, both)
    return Verdict(applied, skipped, findings, list(likely.values()), caveats)


def _about_growth(grew: Grew, both: Comparison) -> list[Caveat]:
    caveats = both.size_caveats(grew.scale)
    if grew.units.regrouped:
        caveats.append("unity regrouped")
    if grew.units.share_parsing and (grew.causes or grew.edits):
        caveats.append("weights are of sources alone")
    return caveats


def _apply(rule: Rule, scope: RuleScope, both: Comparison | None) -> Iterator[Finding]:
    globs = ", ".join(as_list(rule.files))
    if not scope.files:
        raise EtlError(f"files = {globs} leaves no file.")
    if scope.may_lack_files:
        yield scope.unsettled(globs, Unknown("files"))
    match rule:
        case Forbid():
            yield from check_forbid(rule, scope)
        case Budget():
            yield from check_budget(rule, scope, both)
        case NoCycles():
            yield from check_no_cycles(scope)
        case Growth() if both:
            yield from check_growth(rule, scope, both)
