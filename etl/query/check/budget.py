"""The rule that each of some files may pull in only so many headers, or lines."""

from collections.abc import Iterator

from etl.errors import EtlError
from etl.query.check.findings import Finding, OverBudget, Unknown
from etl.query.check.rules import Budget
from etl.query.check.scope import RuleScope
from etl.query.compare.blame import Blame, Cause
from etl.query.compare.comparison import Comparison
from etl.query.file_sets.lazy_graph import LazyGraph
from etl.query.file_sets.measures import Measure
from etl.query.file_sets.reach import Numbering, Reach
from etl.query.include_graph import Step


def check_budget(rule: Budget, scope: RuleScope, both: Comparison | None) -> Iterator[Finding]:
    """The findings of a rule. Against a baseline, a file that is over counts only if it grew."""
    findings: list[Finding] = []
    if rule.max_headers is not None:
        findings += _over(scope, Measure("headers", rule.externals), rule.max_headers)
    if rule.max_lines is not None:
        if not scope.graph.snapshot.totals.has_sizes:
            raise EtlError(
                f"max_lines needs sizes, and {scope.graph.snapshot.name} has none. Load Doxygen's "
                "output with its source listings, or a compile_commands.json."
            )
        if both:
            both.measure("lines", externals=rule.externals)  # raises if they cannot be compared
        findings += _over(scope, Measure("lines", rule.externals), rule.max_lines)
    yield from findings

    reported = {finding.file for finding in findings if finding.status != "old"}
    within = [file for file in scope.files if file not in reported]
    unsized = _of_unknown_length(scope, within) if rule.max_lines is not None else {}
    was_unsized = {}
    if scope.baseline:
        was_unsized = _of_unknown_length(scope.baseline, scope.in_baseline(list(unsized)))
    for file in within:
        # A file's own map counts its unnamed boxes, and a listing gives no external a length.
        needs_externals = (
            rule.externals and rule.max_headers is not None and not scope.files[file].unnamed_count
        )
        if doubts := scope.doubt(file, needs_externals=needs_externals):
            yield from doubts
        elif file in was_unsized:
            yield scope.old(file)
        elif file in unsized:
            yield scope.unsettled(file, Unknown("lines", f"{unsized[file]} has no listing"))


def _over(scope: RuleScope, measure: Measure, limit: int) -> Iterator[Finding]:
    """Files that are over with their sure includes, and then those that possibly are."""
    files = list(scope.files)
    for possible in (False, True):
        sizes = _sizes(scope.graph, files, measure, possible=possible)
        over = [file for file in files if sizes[file] > limit]
        before: dict[str, int] = {}
        causes: dict[str, Cause | None] = {}
        if scope.baseline:
            baseline = scope.baseline.graph
            before = _sizes(baseline, scope.in_baseline(over), measure, possible=possible)
            grown = [file for file in before if sizes[file] > before[file]]
            blame = Blame(baseline, scope.graph, grown, measure, possible=possible)
            causes = {file: blame.heaviest(file) for file in grown}

        worse = {file for file in over if sizes[file] > before.get(file, 0)}
        for file in over:
            if file not in worse:
                yield scope.old(file)
                continue
            heaviest = _heaviest(scope.graph, file, measure, possible=possible)
            reason = OverBudget(
                measure, sizes[file], limit, possible, heaviest, before.get(file), causes.get(file)
            )
            yield scope.unsettled(file, reason) if possible else scope.breach(file, reason)
        files = [file for file in files if scope.files[file].possible_count and file not in worse]


def _sizes(
    graph: LazyGraph, files: list[str], measure: Measure, *, possible: bool
) -> dict[str, int]:
    sizes = measure.totals(graph, files, possible=possible)
    if measure == Measure("headers", externals=True):
        return {file: size + graph.files[file].unnamed_count for file, size in sizes.items()}
    return sizes


def _heaviest(graph: LazyGraph, file: str, measure: Measure, *, possible: bool) -> Step | None:
    """The file's own include of the header that pulls in most."""
    steps = [
        step
        for step in graph.includes(file, possible=possible).values()
        if measure.externals or graph.files[step.header].kind != "external"
    ]
    steps.sort(key=lambda step: step.header)
    return max(steps, key=lambda step: measure.total(graph.files[step.header]), default=None)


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
    reach = Reach(graph, [file for file in files if file not in found], numbering, possible=True)
    unsized_set = numbering.set_of(unsized)
    for file, headers in reach.pulled_in.items():
        if headers & unsized_set:
            found[file] = next(numbering.members(headers & unsized_set))
    return found
