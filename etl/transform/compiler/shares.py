"""Splits each command among the sources that it compiles: one, or the members of a unity source."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import rustworkx as rx

from etl.records.compiler import Build, Unit
from etl.transform.compiler.readings import Readings
from etl.transform.graph.digraph import as_edges, digraph


class Share(NamedTuple):
    """One source's part in one command. Readings go by their positions in the build's list."""

    command: int  # the position of its `Unit`
    source: int
    forced: set[int]
    pulled_in: Sequence[int]  # the readings that it would have if it were compiled alone
    parsed: Sequence[int]  # less those of a precompiled header, or of an earlier member


def members_of(unit: Unit) -> list[str]:
    """Gives the members of a unity source. One that failed stays whole, as some are unknown."""
    return [] if unit.error else unit.members


def sources_of(unit: Unit) -> list[str]:
    """Gives the sources that a command compiles."""
    return members_of(unit) or [unit.source]


def shares_of(
    build: Build, numbers: Mapping[str, int], readings: Readings, spared: Sequence[int]
) -> list[Share]:
    """Gives all shares. `spared` has for each unit how many readings it need not parse."""
    shares: list[Share] = []
    for position, unit in enumerate(build.units):
        source, forced = numbers[unit.source], {numbers[path] for path in unit.forced}
        parsed = unit.readings[spared[position] :]
        whole = Share(position, source, forced - {source}, unit.readings, parsed)
        members = [numbers[path] for path in dict.fromkeys(members_of(unit))]
        shares += _split(whole, members, readings, len(numbers)) if members else [whole]
    return shares


def _split(whole: Share, members: list[int], readings: Readings, size: int) -> Iterator[Share]:
    """A member pulls in all that its includes lead to, even where a guard then skipped it."""
    files = dict(zip(whole.pulled_in, readings.files[whole.pulled_in].tolist(), strict=True))
    edges = as_edges((file, h) for at, file in files.items() for h in readings.headers[at])
    graph = digraph(size, edges)
    # To its members, whatever else the unity source includes is like a forced header.
    forced = whole.forced | set(graph.successor_indices(whole.source)) - set(members)
    shared = forced.union(*(rx.descendants(graph, header) for header in forced))

    spans = _spans([at for at in whole.parsed if files[at] != whole.source], files, members)
    precompiled = whole.pulled_in[: len(whole.pulled_in) - len(whole.parsed)]
    # A member takes a file as it read it itself, or else as the first before it did.
    first_read: dict[int, list[int]] = {}
    for span in reversed(spans):
        first_read |= _by_file(span, files)
    in_precompiled = _by_file(precompiled, files)
    for member, span in zip(members, spans, strict=True):
        own = _by_file(span, files)
        pulled_in = []
        for file in sorted({member, *shared, *rx.descendants(graph, member)}):
            elsewhere = [] if file in in_precompiled else first_read.get(file, [])
            pulled_in += in_precompiled.get(file, []) + own.get(file, elsewhere)
        yield Share(whole.command, member, forced, pulled_in, span)


def _spans(parsed: list[int], files: Mapping[int, int], members: list[int]) -> list[list[int]]:
    """Gives the readings that each member was first to make. Its own is the last of them."""
    spans: list[list[int]] = [[] for _ in members]
    current = 0
    for position in parsed:
        spans[current].append(position)
        if files[position] == members[current] and current + 1 < len(members):
            current += 1
    return spans


def _by_file(positions: Sequence[int], files: Mapping[int, int]) -> dict[int, list[int]]:
    by_file = defaultdict(list)
    for position in positions:
        by_file[files[position]].append(position)
    return by_file
