"""The words in which `etl check` gives a finding."""

from typing import assert_never

from etl.phrases import counted
from etl.query.check.findings import Finding, Grew, InCycle, OverBudget, PullsIn, Unknown
from etl.query.compare.blame import Cause
from etl.query.graph import Step
from etl.wording.changes import cause_text, change_text
from etl.wording.includes import NO_CHAIN, chain_text, include_text

_UNKNOWN = {
    "headers": "its list of headers may be short",
    "old headers": "its list of headers in the baseline may be short",
    "externals": "the input may not name all its external headers",
    "lines": "not all its lines are known",
    "files": "the input may lack whole files that this would match",
    "sources": "the rule covers no source, so growth cannot be measured",
    "shared sources": "none of the rule's sources is in the baseline, so growth cannot be measured",
}
_UNLESS = {
    None: "",
    "path unknown": "its path is unknown, so the rule may apply; ",
    "baseline short": "its list in the baseline may be short, so this may not be new; ",
    "baseline unlisted": (
        "the baseline has no listings, so this may not be new (load it again as the other was); "
    ),
}


def detail(finding: Finding) -> str:
    """Gives what is wrong with the finding's file, as a phrase."""
    match reason := finding.reason:
        case PullsIn():
            text = _pulls_in(reason)
        case OverBudget():
            text = _over_budget(reason)
        case InCycle(chain, is_possible):
            text = chain_text(chain) if chain else f"it is in a cycle, but {NO_CHAIN}"
            text = "possibly " * is_possible + text
        case Grew():
            text = _grew(reason)
        case Unknown(what, doubt, remedy):
            text = _UNKNOWN[what] + (f": {doubt}" if doubt else "")
            text += f". {remedy}" if remedy else ""
        case None:
            text = "no worse than in the baseline"
        case _:
            assert_never(reason)
    return _UNLESS[finding.unless] + text


def first_line(finding: Finding) -> int | None:
    """Gives the line of the finding's own file at which to start looking, if one is known."""
    include: Step | Cause | None = None
    match finding.reason:
        case PullsIn(chain=[first, *_]) | InCycle(chain=[first, *_]):
            include = first
        case OverBudget(heaviest=heaviest, cause=cause):
            include = cause or heaviest
    return include.line if include and include.file == finding.file else None


def _pulls_in(reason: PullsIn) -> str:
    if not reason.chain:
        text = f"it pulls in {reason.header}, but {NO_CHAIN}"
    else:
        text = chain_text(reason.chain)
    if reason.header_lacks_path:
        text += f"; the path of {reason.header} is unknown, so it may be forbidden"
    return "possibly " * reason.is_possible + text


def _over_budget(reason: OverBudget) -> str:
    verb = "with its possible includes it pulls in" if reason.is_possible else "it pulls in"
    text = f"{verb} {counted(reason.size, reason.scale.measure)}"
    if reason.size_before is not None:
        text += f", up from {reason.size_before:,}"
    text += f", over the budget of {reason.limit:,}"
    if reason.cause:
        return f"{text}; the new include {cause_text(reason.cause)} adds {reason.cause.weight:,}"
    if reason.heaviest and reason.size_before is None:
        return f"{text}; the heaviest include is {include_text(reason.heaviest)}"
    return text


def _grew(reason: Grew) -> str:
    sources = counted(reason.source_count, "source")
    possible = ", with possible includes" * reason.with_possible_includes
    change = change_text(reason.units.before, reason.units.after, with_percent=True)
    side = "over" if reason.is_over else "within"
    return (
        f"{reason.scale.measure} of {sources} that both have{possible}: {change}, "
        f"{side} the limit of {reason.max_percent:g}%"
    )
