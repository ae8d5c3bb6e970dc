"""Which sources of a library may become one member of it.

From a static library the linker takes only the members that a program needs. A source that shares
a member with another comes along with it, and brings all that it needs itself. That is harmless
unless it brings a static initialiser, a symbol that is defined twice, or a need that only some
programs meet. Those are its *baggage*, and only sources with the same baggage are grouped.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from typing import NamedTuple

import rustworkx as rx

from etl.trials.checks.assembly import Assembly
from etl.trials.checks.leaks import initialisers_can_show
from etl.trials.plan.sources import Source

# Defining one of these replaces the runtime's own, for the whole program.
_REPLACES_RUNTIME = re.compile(r"main|malloc|calloc|realloc|free|_Z(nw|na|dl|da)[a-zP].*")


class Baggage(NamedTuple):
    """What a program could notice if the linker took one source of a library."""

    key: Hashable  # equal for sources with the same baggage
    own: str | None  # what the source itself adds to that


def baggage(sources: Sequence[Source], programs: Collection[str]) -> dict[Source, Baggage]:
    """Takes all sources of a build, and gives the baggage of each that compiles."""
    compiled = [source for source in sources if source.settings]
    by_setting = [
        _Build(compiled, [source.settings[setting].code.assembly for source in compiled], programs)
        for setting in (0, -1)
    ]
    return {
        source: Baggage(None, None)
        if source.command.target in programs
        else Baggage(
            key=tuple(build.keys[place] for build in by_setting),
            own=next(filter(None, (build.effects[place] for build in by_setting)), None),
        )
        for place, source in enumerate(compiled)
    }


class _Build:
    """The symbols of all sources under one setting of NDEBUG. Sources go by their places."""

    def __init__(
        self, sources: Sequence[Source], units: Sequence[Assembly], programs: Collection[str]
    ) -> None:
        self._sources, self._units, self._programs = sources, units, programs
        self._definers: defaultdict[str, list[int]] = defaultdict(list)
        for place, unit in enumerate(units):
            for symbol in unit.strong | (unit.weak & unit.definitions.keys()):
                self._definers[symbol].append(place)
        self._strong = set[str]().union(*(unit.strong for unit in units))
        self._optional = set[str]().union(*(u.weak - u.definitions.keys() for u in units))

        needs: rx.PyDiGraph[int, None] = rx.PyDiGraph()
        needs.add_nodes_from(range(len(units)))
        needs.add_edges_from_no_data([(at, n) for at in needs.nodes() for n in self._needed(at)])
        rivals = [frozenset(self._rivals(place)) for place in needs.nodes()]
        self.effects = [self._effect(place, rivals[place]) for place in needs.nodes()]
        brought: list[set[int]] = [set() for _ in units]
        for place in needs.nodes():
            if self.effects[place]:
                for bringer in {place, *rx.ancestors(needs, place)}:
                    brought[bringer].add(place)
        self.keys = list(zip(rivals, map(frozenset, brought), strict=True))

    def _needed(self, place: int) -> Iterator[int]:
        """Gives the sources that it makes the linker take. Its own target is looked in first."""
        unit, target = self._units[place], self._target(place)
        if target in self._programs:
            return
        for symbol in unit.used - unit.definitions.keys() - unit.weak:
            definers = self._definers.get(symbol, [])
            yield from [at for at in definers if self._target(at) == target][:1] or definers

    def _rivals(self, place: int) -> Iterator[Hashable]:
        """Gives the other sources that define its symbols, and other targets that compile it."""
        path = self._sources[place].command.path
        unit = self._units[place]
        if self._target(place) in self._programs:
            return
        for symbol in (unit.strong | unit.weak) & self._strong & unit.definitions.keys():
            for other in self._definers[symbol]:
                if other != place:
                    is_copy = self._sources[other].command.path == path
                    yield self._target(other) if is_copy else other

    def _effect(self, place: int, rivals: Collection[Hashable]) -> str | None:
        """Says how a program can tell that the linker took this source, if it can."""
        unit = self._units[place]
        if self._target(place) in self._programs:
            return "a place in only one program"
        if initialisers_can_show(unit):
            return "a static initialiser"
        replaces = any(map(_REPLACES_RUNTIME.fullmatch, unit.strong))
        if replaces or any(isinstance(rival, int) for rival in rivals):
            return "a symbol that is defined elsewhere too"
        if not self._optional.isdisjoint(unit.strong):
            return "a symbol that another source uses only if it is there"
        return None

    def _target(self, place: int) -> str | None:
        return self._sources[place].command.target
