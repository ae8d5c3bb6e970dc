"""Which lines count in Doxygen's configuration, and what the others make possible."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from etl.records.arrays import Ints
from etl.transform.doxygen.listings.mentions import Mention
from etl.transform.facts import IncludeLine, PossibleInclude, Reason
from etl.transform.graph.digraph import as_edges, as_tuples


class Choices(NamedTuple):
    """What the mentions change in Doxygen's record, and add to it."""

    taken: Ints  # includes; Doxygen recorded most of them too
    mistaken: Ints  # includes that Doxygen would record for a line that means another file
    lines: list[IncludeLine]
    possible: list[PossibleInclude]


def choose(mentions: list[Mention], recorded_edges: Ints) -> Choices:
    """Takes the mentions, file by file, and the direct includes that lists and graphs give."""
    is_conditional = any(mention.condition for mention in mentions)
    recorded = set(as_tuples(recorded_edges)) if is_conditional else set()
    taken, mistaken, lines = set(), set(), []
    possible: list[PossibleInclude] = []
    for file, group in groupby(mentions, attrgetter("file")):
        own = list(group)
        holding = _conditions_that_hold(own, recorded)
        for mention in own:
            is_taken = mention.condition is None or (
                mention.condition in holding and (file, mention.recorded_as) in recorded
            )
            if is_taken and mention.header is not None:
                taken.add((file, mention.header))
            if mention.recorded_as is not None and mention.recorded_as != mention.header:
                mistaken.add((file, mention.recorded_as))
            if mention.line is not None:
                lines.append(_as_line(mention, mention.line, is_taken))
            if mention.others or not is_taken:
                possible += _possible_includes(mention, is_taken)
    return Choices(
        taken=as_edges(taken),
        mistaken=as_edges(mistaken - taken),
        lines=lines,
        possible=[step for step in possible if (step.file, step.header) not in taken],
    )


def _conditions_that_hold(mentions: list[Mention], recorded: set[tuple[int, int]]) -> set[str]:
    """Takes one file's mentions. A header that Doxygen recorded was taken on one line at least.

    If it has several lines, the other lines under the same conditions can tell which. Where they
    do not, and it has no unconditional line, all that may have been taken count as taken.
    """
    telling = (m for m in mentions if m.recorded_as is not None and not m.is_respelled)
    conditional = [(mention.condition, mention) for mention in telling if mention.condition]
    if not conditional:
        return set()
    failing = {condition for condition, m in conditional if (m.file, m.recorded_as) not in recorded}
    in_record = [(c, m.recorded_as) for c, m in conditional if (m.file, m.recorded_as) in recorded]
    explained = {mention.recorded_as for mention in mentions if mention.condition is None}

    unrefuted = {(condition, header) for condition, header in in_record if condition not in failing}
    line_counts = Counter(header for _, header in unrefuted)
    holding = {c for c, header in unrefuted if line_counts[header] == 1 and header not in explained}
    explained |= {header for condition, header in in_record if condition in holding}
    holding |= {condition for condition, header in unrefuted if header not in explained}
    # Doxygen also skips lines for other reasons, such as \cond, so a refuted condition can hold.
    explained |= {header for condition, header in in_record if condition in holding}
    return holding | {condition for condition, header in in_record if header not in explained}


def _as_line(mention: Mention, line: int, is_taken: bool) -> IncludeLine:
    file, spelling, header = mention.file, mention.spelling, mention.header
    return IncludeLine(file, line, spelling, header, mention.condition, is_taken)


def _possible_includes(mention: Mention, is_taken: bool) -> Iterator[PossibleInclude]:
    file, line, condition = mention.file, mention.line, mention.condition
    if not is_taken and mention.header is not None:
        yield PossibleInclude(file, mention.header, "skipped", line, condition)
    reason: Reason = "namesake" if mention.cause == "namesake" else "unresolved"
    for other in mention.others:
        yield PossibleInclude(file, other, reason, line, condition)
