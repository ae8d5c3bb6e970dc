"""Which sources of a library may become one member of it.

From a static library the linker takes only the members that a program needs. A source that shares
a member with another comes along with it, and brings all that it needs itself. That is harmless
unless it brings a static initialiser, a symbol that is defined twice, or a need that some program
does not meet. Those are its *baggage*, and only sources with the same baggage are grouped.
"""

import os
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import rustworkx as rx

from etl.trials.checks.assembly import Assembly
from etl.trials.checks.initialisers import initialisers_can_show
from etl.trials.checks.leaks import names_in
from etl.trials.plan.sources import Source
from etl.trials.plan.targets import Targets
from etl.trials.workspace.workspace import Workspace

# Defining one of these replaces the runtime's own, for the whole program.
_REPLACES_RUNTIME = re.compile(r"main|malloc|calloc|realloc|free|_Z(nw|na|dl|da)[a-zP].*")
_DEFINED = re.compile(r": (?:shared |common )?definition of (\S+)")
_WRAP = "__wrap_"


class Baggage(NamedTuple):
    """What a program could notice if the linker took one source of a library."""

    key: Hashable  # equal for sources with the same baggage
    own: str | None  # what the source itself adds to that


def baggage(
    workspace: Workspace, sources: Sequence[Source], targets: Targets
) -> dict[Source, Baggage]:
    """Takes the sources of a build that compile, and gives the baggage of each."""
    unmet = _unmet_by_externals(workspace, sources, targets)
    by_setting = [
        _Build(sources, [source.settings[at].code.assembly for source in sources], targets, unmet)
        for at in (0, -1)
    ]
    return {
        source: Baggage(None, None)
        if source.command.target in targets.whole
        else Baggage(
            key=tuple(build.keys[place] for build in by_setting),
            own=next(filter(None, (build.effects[place] for build in by_setting)), None),
        )
        for place, source in enumerate(sources)
    }


def wrapped_calls(sources: Sequence[Source]) -> Iterator[tuple[Source, Source, str]]:
    """Gives a caller, the source that it calls and the symbol, wherever a mock can come between.

    The linker's `--wrap` redirects only the calls that leave an object file.
    """
    mocks = (name for source in sources for name in source.exports if name.startswith(_WRAP))
    for name in sorted({mock.removeprefix(_WRAP) for mock in mocks}):
        definers = [source for source in sources if name in source.exports]
        for caller in (source for source in sources if name in source.needs):
            yield from ((caller, definer, name) for definer in definers)


def _unmet_by_externals(
    workspace: Workspace, sources: Sequence[Source], targets: Targets
) -> dict[str | None, set[str]]:
    """Gives, for each library, the needs from outside the build that some user of it leaves unmet.

    One example is `cos`, where a program does not link the maths library.
    """
    exported = set[str]().union(*(source.exports for source in sources))
    by_target = defaultdict(list)
    for source in sources:
        by_target[source.command.target].append(source)
    unmet = {}
    for target, members in by_target.items():
        if target in targets.whole or (libraries := targets.always_linked_with(target)) is None:
            continue
        needs = {
            name
            for source in members
            for name in source.needs - exported
            if _is_declared(name, source)
        }
        like = max(members, key=lambda source: source.command.language == "c++").as_built
        # The linker says which library defines each symbol that it is asked to trace.
        flags = "".join(f"-Wl,-u,{name},-y,{name}\n" for name in sorted(needs))
        action = [f"@{workspace.add_file('flags', os.fsencode(flags))}", "-Wl,--no-demangle"]
        action += (word for word in libraries if word.startswith(("-l", "-L", "-pthread", "/")))
        action += "-o", workspace.add_file("program", b"")
        main = workspace.add_file("main.c", b"int main(void) { return 0; }\n")
        linked = workspace.run(like.with_source(main), "-w", *action)
        unmet[target] = needs - set(_DEFINED.findall(linked.messages + os.fsdecode(linked.output)))
    return unmet


def _is_declared(name: str, source: Source) -> bool:
    """Assembly also names the compiler's own helpers, and words that are no symbols at all."""
    pieces = (piece for alone in source.settings for piece in alone.text.pieces)
    return name.startswith("_Z") or any(name in names_in(piece) for piece in pieces)


class _Build:
    """The symbols of all sources under one setting of NDEBUG. Sources go by their places."""

    def __init__(
        self,
        sources: Sequence[Source],
        units: Sequence[Assembly],
        targets: Targets,
        unmet: dict[str | None, set[str]],
    ) -> None:
        self._sources, self._units, self._targets, self._unmet = sources, units, targets, unmet
        self._may_be_absent = cache(self._is_not_always_linked)
        self._definers: defaultdict[str, list[int]] = defaultdict(list)
        for place, unit in enumerate(units):
            for symbol in unit.exports:
                self._definers[symbol].append(place)
        self._strong = set[str]().union(*(unit.strong for unit in units))
        self._optional = set[str]().union(*(unit.weak - unit.exports for unit in units))

        members = [at for at in range(len(units)) if self._target(at) not in targets.whole]
        needs: rx.PyDiGraph[int, None] = rx.PyDiGraph()
        needs.add_nodes_from(range(len(units)))
        needs.add_edges_from_no_data([(at, other) for at in members for other in self._needed(at)])
        self.effects: dict[int, str | None] = {}
        brought: defaultdict[int, set[Hashable]] = defaultdict(set)
        for place in members:
            lacks = self._lacks(place)
            effect = self._effect(place)
            self.effects[place] = effect or (f"a need for {min(lacks)}" if lacks else None)
            if own := [*lacks, *([place] if effect else [])]:
                for bringer in {place, *rx.ancestors(needs, place)}:
                    brought[bringer].update(own)
        self.keys = {at: (frozenset(self._rivals(at)), frozenset(brought[at])) for at in members}

    def _needed(self, place: int) -> Iterator[int]:
        """Gives the sources that it makes the linker take. Its own target is looked in first."""
        for symbol in self._units[place].needs:
            definers = self._definers.get(symbol, [])
            own = [at for at in definers if self._target(at) == self._target(place)]
            yield from own[:1] or definers

    def _lacks(self, place: int) -> set[str]:
        """Gives the symbols and targets that it needs, and that some user of its library lacks."""
        target = self._target(place)
        lacks = set(self._unmet.get(target, set()) & self._units[place].needs)
        for symbol in self._units[place].needs & self._definers.keys():
            givers = sorted({str(self._target(at)) for at in self._definers[symbol]})
            if str(target) not in givers and all(self._may_be_absent(target, g) for g in givers):
                lacks.add(givers[0])
        return lacks

    def _is_not_always_linked(self, target: str | None, giver: str) -> bool:
        libraries = self._targets.always_linked_with(target)
        if libraries is None:
            return giver in self._targets.programs
        return self._targets.files_of(giver).isdisjoint(map(os.path.basename, libraries))

    def _rivals(self, place: int) -> Iterator[Hashable]:
        """Gives the other sources that define its symbols, and other targets that compile it."""
        path = self._sources[place].command.path
        for symbol in self._units[place].exports & self._strong:
            for other in self._definers[symbol]:
                if other != place:
                    is_copy = self._sources[other].command.path == path
                    yield self._target(other) if is_copy else other

    def _effect(self, place: int) -> str | None:
        """Says how a program can tell that the linker took this source, if it can."""
        unit = self._units[place]
        if initialisers_can_show(unit):
            return "a static initialiser"
        replaces = any(map(_REPLACES_RUNTIME.fullmatch, unit.strong))
        if replaces or any(isinstance(rival, int) for rival in self._rivals(place)):
            return "a symbol that is defined elsewhere too"
        if not self._optional.isdisjoint(unit.strong):
            return "a symbol that another source uses only if it is there"
        return None

    def _target(self, place: int) -> str | None:
        return self._sources[place].command.target
