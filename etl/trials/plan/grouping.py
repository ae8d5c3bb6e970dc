"""Puts sources in groups so that they share as many lines of headers as they can."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence

from etl.trials.plan.linking import Baggage
from etl.trials.plan.sources import Source

# Looking further for each member would make the time grow with the square of a target's size.
_CANDIDATES = 64
# Each clash costs a failed compile, so a source with this many is given up on.
_MOST_CLASHES = 4


class Grouping:
    """Knows which sources may be compiled together, and learns from each clash."""

    def __init__(
        self, sources: Sequence[Source], baggage: Mapping[Source, Baggage], size: int
    ) -> None:
        """Takes all sources in the order of linking, and the most that a group may have."""
        self.size = size
        self._baggage = baggage
        self._places = {source: place for place, source in enumerate(sources)}
        self._apart: set[frozenset[Source]] = set()
        self._clash_counts: Counter[Source] = Counter()
        # Initialisers run in the order of linking, and programs come to rely on that. So those of
        # a group follow each other directly, and the group is linked where the first of them was.
        self._turns: dict[Source, int] = {}
        last_turns: Counter[str | None] = Counter()
        for source in sources:
            if source.has_a_turn:
                last_turns[source.command.target] += 1
                self._turns[source] = last_turns[source.command.target]
        self._variables = {source: source.variables for source in sources}

    def keep_apart(self, source: Source, others: Sequence[Source]) -> None:
        """Records that a source may not be in a group with any of the others."""
        self._apart |= {frozenset([source, other]) for other in others}

    def note_clash(self, source: Source, others: Sequence[Source]) -> None:
        """The same for a clash that a trial has found. Of several others, any may be the cause."""
        if all(frozenset([source, other]) in self._apart for other in others):
            return
        self.keep_apart(source, others)
        for clashing in [source, *others] if len(others) == 1 else [source]:
            self._clash_counts[clashing] += 1
            if self._clash_counts[clashing] == _MOST_CLASHES:
                clashing.keep_alone("it clashes with many sources")

    def groups(self, sources: Sequence[Source]) -> list[list[Source]]:
        """Takes sources of one target with the same flags. Gives each group in its own order."""
        groups = [[source] for source in sources if source.stays_alone]
        kinds: dict[Hashable, list[Source]] = {}
        for source in sorted(sources, key=self._places.__getitem__):
            if not source.stays_alone:
                kind = self._baggage[source].key, source.takes_precompiled
                kinds.setdefault(kind, []).append(source)
        for waiting in kinds.values():
            while waiting:
                group = self._next_group(waiting)
                groups.append(sorted(group, key=lambda s: (s not in self._turns, self._places[s])))
        return groups

    def _next_group(self, waiting: list[Source]) -> list[Source]:
        """Takes the first waiting source out of the list, then each time the one that fits best."""
        group = [waiting.pop(0)]
        shared = dict.fromkeys(waiting[: max(_CANDIDATES, 2 * self.size)], 0)
        read: set[str] = set()
        while len(group) < self.size:
            new = group[-1].line_counts.keys() - read
            read |= new
            for source in shared:
                shared[source] += sum(map(source.line_counts.__getitem__, new))
            by_fit = sorted(shared, key=lambda s: (s not in self._turns, -shared[s]))
            if not (best := next((s for s in by_fit if self._may_join(s, group)), None)):
                break
            group.append(best)
            waiting.remove(best)
            del shared[best]
        return group

    def _may_join(self, source: Source, group: Sequence[Source]) -> bool:
        turns = [self._turns[member] for member in group if member in self._turns]
        if turns and source in self._turns and self._turns[source] != max(turns) + 1:
            return False
        kinds = [member.initialisers for member in (*group, source) if member.initialisers]
        if len(kinds) > 1 and set().union(*kinds) not in ({"ordinary"}, {"of templates"}):
            return False
        return all(
            frozenset([source, member]) not in self._apart
            and source.command.path != member.command.path
            and self._variables[source].isdisjoint(self._variables[member])
            for member in group
        )
