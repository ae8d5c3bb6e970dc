"""The rule that none of some files may pull itself in."""

from collections import defaultdict
from collections.abc import Iterator

from etl.query.check.findings import Finding, InCycle
from etl.query.check.scope import RuleScope
from etl.query.graph.sets import groups_below
from etl.query.graph.walk import chains_from


def check_no_cycles(scope: RuleScope) -> Iterator[Finding]:
    """One finding for each cycle. Against a baseline, for each that a file has newly joined."""
    sure, possible = _cycles(scope)
    was_sure, was_possible = _cycles(scope.baseline) if scope.baseline else ({}, {})
    was_possible |= was_sure
    reported: set[str] = set()
    for file in scope.files:
        is_possible = file not in sure
        members = sure.get(file) or possible.get(file)
        if members is None:
            yield from scope.doubt(file)
        elif scope.was_covered(file) and file in (was_possible if is_possible else was_sure):
            yield scope.old(file)
        elif file not in reported:
            reported.update(m for m in members if not (is_possible and m in sure))
            graph = scope.graph.with_possible() if is_possible else scope.graph
            cycle = graph.part(step for m in members for step in graph.includes(m).values())
            chain = chains_from(cycle, file).chain(file)
            reason = InCycle(chain, is_possible)
            yield scope.unsettled(file, reason) if is_possible else scope.breach(file, reason)


def _cycles(scope: RuleScope) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """For each of the rule's files that is in a cycle, the files of that cycle: sure, possible."""
    graph = scope.graph
    by_number = defaultdict(list)
    for label, file in graph.files.items():
        if file.cycle is not None:
            by_number[file.cycle].append(label)
    sure = {label: by_number[f.cycle] for label, f in scope.files.items() if f.cycle is not None}

    # A cycle that needs a possible include gives one of its files a possible header.
    starts = scope.files if graph.snapshot.totals.possible_pair_count else ()
    groups = groups_below(graph.with_possible(), starts)
    possible = {f: group for group in groups if len(group) > 1 for f in group if f in scope.files}
    return sure, possible
