"""The sources that stay out of groups without a trial, and the clashes that need none."""

import math
import os
import statistics
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from etl.phrases import some
from etl.trials.checks.leaks import lasting_pragma, merging
from etl.trials.plan.cmake import can_be_named
from etl.trials.plan.linking import Baggage
from etl.trials.plan.records import Request
from etl.trials.plan.shared_strings import shared_variables
from etl.trials.plan.sources import Source

_MOST_EDITED_SHARE = 1 / 10
_CMAKES_GROUP = ".dir/Unity/"
_QT_SOURCE = "mocs_compilation"


def often_changed(change_counts: Mapping[str, int], paths: Collection[str]) -> set[str]:
    """Gives the tenth of these files that changed most, if they changed more than most did."""
    counts = sorted((change_counts[path] for path in paths if path in change_counts), reverse=True)
    if not counts:
        return set()
    last_of_the_top = counts[math.ceil(len(counts) * _MOST_EDITED_SHARE) - 1]
    least = max(last_of_the_top, statistics.median(counts) + 1)
    return {path for path in paths if change_counts.get(path, 0) >= least}


def mark_left_alone(sources: Sequence[Source], request: Request, whole: Collection[str]) -> None:
    """Gives a reason to each source that must stay alone whatever a trial would show.

    `whole` has the targets that are linked with all their sources.
    """
    most_edited = often_changed(request.change_counts, {s.as_built.path for s in sources})
    unread = {s.command.target: s.label for s in sources if not s.compiles and _may_be_c(s)}
    with_qt = {s.command.target for s in sources if _QT_SOURCE in os.path.basename(s.command.path)}
    for source in (source for source in sources if not source.reason):
        path, target = source.as_built.path, source.command.target
        pragma = next(filter(None, (lasting_pragma(alone.text) for alone in source.settings)), None)
        if _CMAKES_GROUP in path:
            source.leave_as_it_is("it is a group of CMake's own; configure without UNITY_BUILD")
        elif request.build_folder and path.startswith(f"{request.build_folder}/"):
            source.leave_as_it_is("the build generates it")
        elif not (path.startswith(f"{request.root}/") and can_be_named(f"{target}{source.label}")):
            source.leave_as_it_is("a plan cannot name it")
        elif pragma:
            source.leave_as_it_is(f"its `{pragma}` would stay in force for the next source")
        elif path in most_edited:
            source.keep_alone("it is one of the most edited")
        elif target in with_qt:
            source.keep_alone("Qt's moc must find it among the target's sources")
        elif target in unread and target not in whole:
            source.keep_alone(f"what {unread[target]} would bring to a program is not known")


def why_left_alone(sources: Sequence[Source]) -> Iterator[str]:
    """Gives a sentence for each reason that the sources have so far."""
    by_reason = defaultdict(list)
    for source in sources:
        if source.reason:
            by_reason[source.reason].append(source.label)
    return (f"Left alone: {some(labels)}: {reason}" for reason, labels in by_reason.items())


def foreseen_clashes(sources: Sequence[Source], baggage: Mapping[Source, Baggage]) -> Iterator[str]:
    """Takes sources with the same target and flags. Says what keeps some of them apart."""
    free = [source for source in sources if not source.stays_alone]
    for owners, variables in shared_variables(free).items():
        yield f"{some([source.label for source in owners])}: {merging(variables[0])}"

    if len({baggage[source].key for source in free}) > 1:
        by_effect = defaultdict(list)
        for source in free:
            by_effect[baggage[source].own].append(source.label)
        for effect, labels in by_effect.items():
            if effect:
                yield (
                    f"{some(labels)}: {effect} would come along from a static library, with any "
                    "source that does not already need it"
                )


def _may_be_c(source: Source) -> bool:
    return bool(source.command.error) or not source.command.language.startswith("assembler")
