"""The rule that each of some files may pull in only so many headers, or lines."""

from collections.abc import Iterator

from etl.query.check.findings import Finding, OverBudget, Unknown
from etl.query.check.rules import Budget
from etl.query.check.scope import RuleScope
from etl.query.compare.blame import Blame, Cause
from etl.query.compare.comparison import Comparison
from etl.query.graph import Graph, Step
from etl.query.graph.sets import Numbering, Reach, sizes
from etl.query.measures import Scale, choose_measure


def check_budget(rule: Budget, scope: RuleScope, both: Comparison | None) -> Iterator[Finding]:
    """The findings of a rule. Against a baseline, a file that is over counts only if it grew."""
    findings: list[Finding] = []
    if rule.max_headers is not None:
        findings += _over(scope, Scale("headers", rule.externals), rule.max_headers)
    if rule.max_lines is not None:
        choose_measure(scope.graph.snapshot, "lines")  # raises if it has none
        if both:
            both.scale("lines", externals=rule.externals)  # raises if they cannot be compared
        findings += _over(scope, Scale("lines", rule.externals), rule.max_lines)
    yield from findings

    reported = {finding.file for finding in findings if finding.status != "old"}
    within = [file for file in scope.files if file not in reported]
    unsized = _of_unknown_length(scope, within) if rule.max_lines is not None else {}
    for file in within:
        # A file's own map counts its unnamed boxes, and a listing gives no external a length.
        needs_externals = (
            rule.externals and rule.max_headers is not None and not scope.files[file].unnamed_count
        )
        if doubts := scope.doubt(file, needs_externals=needs_externals):
            yield from doubts
        elif file in unsized:
            yield scope.unsettled(file, Unknown("lines", f"{unsized[file]} has no listing"))


def _over(scope: RuleScope, scale: Scale, limit: int) -> Iterator[Finding]:
    """Files that are over with their sure includes, and then those that possibly are."""
    files = list(scope.files)
    for possible in (False, True):
        graph = scope.graph.with_possible() if possible else scope.graph
        after = _sizes(graph, files, scale)
        over = [file for file in files if after[file] > limit]
        before: dict[str, int] = {}
        causes: dict[str, Cause | None] = {}
        if scope.baseline:
            baseline = scope.baseline.graph.with_possible() if possible else scope.baseline.graph
            before = _sizes(baseline, list(filter(scope.was_covered, over)), scale)
            grown = [file for file in before if after[file] > before[file]]
            blame = Blame(baseline, graph, grown, scale)
            causes = {file: blame.heaviest(file) for file in grown}

        worse = {file for file in over if after[file] > before.get(file, 0)}
        for file in over:
            if file not in worse:
                yield scope.old(file)
                continue
            heaviest = _heaviest(graph, file, scale)
            reason = OverBudget(
                scale, after[file], limit, possible, heaviest, before.get(file), causes.get(file)
            )
            yield scope.unsettled(file, reason) if possible else scope.breach(file, reason)
        files = [file for file in files if scope.files[file].possible_count and file not in worse]


def _sizes(graph: Graph, files: list[str], scale: Scale) -> dict[str, int]:
    named = sizes(graph, files, scale)
    if scale == Scale("headers", externals=True):
        return {file: size + graph.files[file].unnamed_count for file, size in named.items()}
    return named


def _heaviest(graph: Graph, file: str, scale: Scale) -> Step | None:
    """The file's own include of the header that pulls in most."""
    steps = sorted(s for s in graph.includes(file).values() if scale.counts(graph.files[s.header]))
    return max(steps, key=lambda step: scale.total(graph.files[step.header]), default=None)


def _of_unknown_length(scope: RuleScope, files: list[str]) -> dict[str, str]:
    """For each of the files whose lines are not all known, a project file that has no length."""
    graph = scope.graph
    unsized = {
        label
        for label, file in graph.files.items()
        if file.kind != "external" and file.line_count is None
    }
    if not unsized:
        return {}
    found = {file: file for file in files if file in unsized}
    numbering = Numbering()
    reach = Reach(graph.with_possible(), [file for file in files if file not in found], numbering)
    unsized_set = numbering.set_of(unsized)
    for file, headers in reach.pulled_in.items():
        if headers & unsized_set:
            found[file] = next(numbering.members(headers & unsized_set))
    return found
