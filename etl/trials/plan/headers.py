"""Chooses the headers to precompile for sources with the same flags, if that pays."""

import os
from collections import Counter
from collections.abc import Collection, Sequence

from etl.trials.changes.precompile import Precompiled, header_file, precompile
from etl.trials.checks.leaks import lasting_pragma, text_leaks
from etl.trials.plan.cmake import can_be_named
from etl.trials.plan.sources import Alone, Source
from etl.trials.workspace.compiled import Failure, warnings_in
from etl.trials.workspace.preprocessed import Route
from etl.trials.workspace.workspace import Workspace

# Precompiling a header costs about as much as reading it twice.
_FEWEST_READERS = 3
# A header that only a few groups read would slow the others down more than it helps those.
_SHARE_OF_READERS = 1 / 5
# An edit to a precompiled header rebuilds every source, so that must be nearly true already.
_SHARE_OF_READERS_OF_OWN = 3 / 4
_SAMPLE_SIZE = 5
_FEWEST_LINES = 1000
_LEAST_GAIN = 0.1  # seconds; less is within the noise of the measurement


def choose_headers(
    workspace: Workspace, groups: Sequence[Sequence[Source]], often_changed: Collection[str]
) -> Precompiled | None:
    """Takes the likely groups of one target, and the real paths of files that change often.

    The project's own headers are tried with the externals, and then the externals alone.
    """
    sources = [source for group in groups for source in group]
    reads = [set[str]().union(*(source.line_counts for source in group)) for group in groups]
    common = _common_headers(sources, reads, often_changed)
    externals = tuple(name for name, is_own in common.items() if not is_own)
    for headers in filter(None, dict.fromkeys([tuple(common), externals])):
        header = header_file(workspace, headers)
        text = workspace.preprocess(sources[0].settings[0].unit.with_source(header))
        if isinstance(text, Failure) or not text.code.keys().isdisjoint(often_changed):
            continue
        lines = text.line_counts
        is_fit = lines.total() >= _FEWEST_LINES and not lasting_pragma(text)
        if is_fit and _fits_most(workspace, header, sources):
            shares = [sum(map(lines.__getitem__, paths)) / lines.total() for paths in reads]
            if precompiled := _if_it_pays(workspace, sources[0], headers, shares):
                return precompiled
    return None


def _common_headers(
    sources: Sequence[Source], reads: Sequence[set[str]], often_changed: Collection[str]
) -> dict[str, bool]:
    """Gives the names of headers that enough groups read, and whether each is the project's own.

    Those are the externals that the project's files include, and its headers that sources do.
    """
    readers = Counter(path for paths in reads for path in paths)
    texts = [source.settings[0].text for source in sources]
    routes = [
        (route, route.header in text.code) for text in texts for route in text.routes.values()
    ]
    unsteady = set(often_changed)
    unsteady |= {
        step.file for route, _ in routes if route.header in unsteady for step in route.chain
    }
    chosen: dict[str, tuple[str, bool]] = {}
    for route, is_own in routes:
        share = _SHARE_OF_READERS_OF_OWN if is_own else _SHARE_OF_READERS
        if (
            readers[route.header] >= max(_FEWEST_READERS, share * len(reads))
            and route.header not in unsteady
            and not (is_own and len(route.chain) > 1)
            and not route.chain[-1].echo.is_next
        ):
            chosen.setdefault(route.header, (_name(route, is_own), is_own))
    return {name: is_own for name, is_own in chosen.values() if can_be_named(name)}


def _name(route: Route, is_own: bool) -> str:
    """A header is named so that it is found as before, since `__FILE__` shows how that was."""
    includer, echo = route.chain[-1]
    beside = os.path.join(os.path.dirname(includer), echo.spelling)
    is_beside = is_own and echo.is_quoted and os.path.realpath(beside) == route.header
    return beside if is_beside else f"<{echo.spelling}>"


def _fits_most(workspace: Workspace, header: str, sources: Sequence[Source]) -> bool:
    """Tries a few sources, as each misfit that is found only in its group costs several runs."""
    sample = sources[:: max(1, len(sources) // _SAMPLE_SIZE)]
    return sum(not _fits(workspace, header, s.settings[0]) for s in sample) <= len(sample) // 4


def _fits(workspace: Workspace, header: str, alone: Alone) -> bool:
    unit = alone.unit.with_flags("-include", header)
    text = workspace.preprocess(unit)
    if isinstance(text, Failure) or any(text_leaks([alone.text], text, str)):
        return False
    if text.code.keys() <= alone.text.code.keys():
        return True
    # It sees more of the project's headers, and their names may clash with its own.
    parsed = workspace.run(unit, "-fsyntax-only")
    warned = warnings_in(alone.code.messages).keys()
    return not parsed.error and warnings_in(parsed.messages).keys() <= warned


def _if_it_pays(
    workspace: Workspace, like: Source, headers: Sequence[str], shares: Sequence[float]
) -> Precompiled | None:
    """`shares` has, for each group, the share of the headers' lines that it reads anyway."""
    empty = like.as_built.with_source(header_file(workspace, []))
    precompiled = precompile(workspace, like.as_built, headers)
    if isinstance(precompiled, Failure):
        return None
    action = ("-fsyntax-only", "-x", like.command.language)
    reading = workspace.run(precompiled.as_text(empty), *action)
    loading = workspace.run(precompiled.as_built(empty), *action)
    starting = workspace.run(empty, *action)
    gain = sum(shares) * (reading.seconds - starting.seconds) - precompiled.seconds
    gain -= len(shares) * (loading.seconds - starting.seconds)
    return precompiled if gain > _LEAST_GAIN and not loading.error else None
