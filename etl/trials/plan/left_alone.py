"""The sources that stay out of groups without a trial, and the clashes that need none."""

import math
import os
import statistics
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from etl.phrases import some
from etl.trials.checks.leaks import merging
from etl.trials.plan.cmake import can_be_named
from etl.trials.plan.linking import Baggage
from etl.trials.plan.records import Request
from etl.trials.plan.shared_strings import shared_variables
from etl.trials.plan.sources import Source

_MOST_EDITED_SHARE = 1 / 10
_QT_SOURCE = "mocs_compilation"


def often_changed(change_counts: Mapping[str, int], paths: Collection[str]) -> set[str]:
    """Gives the tenth of these files that changed most, if they changed more than most did."""
    counts = sorted((change_counts[path] for path in paths if path in change_counts), reverse=True)
    if not counts:
        return set()
    last_of_the_top = counts[math.ceil(len(counts) * _MOST_EDITED_SHARE) - 1]
    least = max(last_of_the_top, statistics.median(counts) + 1)
    return {path for path in paths if change_counts.get(path, 0) >= least}


def mark_exceptions(sources: Sequence[Source], request: Request, programs: Collection[str]) -> None:
    """Gives a reason to each source that must stay alone whatever a trial would show."""
    paths = {source: os.path.realpath(source.command.path) for source in sources}
    most_edited = often_changed(request.change_counts, set(paths.values()))
    unread = {s.command.target: s.label for s in sources if not s.settings and _may_be_c(s)}
    with_qt = {s.command.target for s in sources if _QT_SOURCE in os.path.basename(s.command.path)}
    for source in (source for source in sources if not source.reason):
        path, target = paths[source], source.command.target
        if request.build_folder and path.startswith(f"{request.build_folder}/"):
            source.leave_as_it_is("the build generates it")
        elif not (path.startswith(f"{request.root}/") and can_be_named(f"{target}{source.label}")):
            source.leave_as_it_is("a plan cannot name it")
        elif path in most_edited:
            source.keep_alone("it is one of the most edited")
        elif target in with_qt:
            source.keep_alone("Qt's moc must find it among the target's sources")
        elif target in unread and target not in programs:
            source.keep_alone(f"what {unread[target]} would bring to a program is not known")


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
