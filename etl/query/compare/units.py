"""What two builds really parse for the same sources, command by command."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from itertools import product
from typing import Literal, NamedTuple

from etl.query.compare.comparison import Comparison
from etl.query.graph import Graph
from etl.query.graph.sets import sizes
from etl.query.measures import Scale

# How a unit is compiled differently, so that it can grow with no change to the code.
Difference = Literal["new precompiled header", "lost precompiled header", "left unity", "regrouped"]


class Pair(NamedTuple):
    """The size of one unit in both snapshots. That of a precompiled header may be in only one."""

    source: str
    before: int
    after: int
    difference: Difference | None = None


class Units(NamedTuple):
    """The units that can be compared, and the size of each source's others."""

    pairs: list[Pair]
    added: dict[str, int]
    removed: dict[str, int]
    share_parsing: bool = False  # by a precompiled header, or in a unity source
    regrouped: bool = False  # some members of unity sources are taken as if compiled alone

    @property
    def before(self) -> int:
        """The size of all that is compared, in the old snapshot."""
        return sum(pair.before for pair in self.pairs)

    @property
    def after(self) -> int:
        """The same in the new one."""
        return sum(pair.after for pair in self.pairs)


class _Unit(NamedTuple):
    source: str
    unit: int
    target: str | None
    header_count: int
    total_lines: int
    compiled_lines: int
    precompiled_header: str | None
    builds_precompiled: bool
    unity_source: str | None


def compare_sources(
    old: Graph, new: Graph, olds: Collection[str], news: Collection[str], scale: Scale
) -> Units:
    """Takes some sources of each graph. Each is one unit, for snapshots that know no commands."""
    before, after = sizes(old, list(olds), scale), sizes(new, list(news), scale)
    return Units(
        [Pair(source, before[source], after[source]) for source in after if source in before],
        {source: size for source, size in after.items() if source not in before},
        {source: size for source, size in before.items() if source not in after},
    )


def compare_units(
    both: Comparison, olds: Collection[str], news: Collection[str], scale: Scale
) -> Units:
    """Takes some sources of each snapshot. Their precompiled headers count with them."""
    before, after = _units(both.old, scale), _units(both.new, scale)
    paired = [
        pair
        for source in news
        if source in olds
        for pair in _paired(before[source], after[source])
        if not pair[1].builds_precompiled
    ]
    kept_before, kept_after = {old for old, _ in paired}, {new for _, new in paired}
    gone = [unit for units in before.values() for unit in units if unit not in kept_before]
    come = [unit for units in after.values() for unit in units if unit not in kept_after]

    def size(unit: _Unit) -> int:
        return unit.header_count if scale.measure == "headers" else unit.compiled_lines

    # The first member of a unity source parses the headers for all. So where members come and go,
    # lines pass between those that are compared and those that are not.
    unsteady = {unit.target for unit in gone + come if unit.unity_source}
    moved = _with_other_mates(paired)

    def pair_of(old: _Unit, new: _Unit, was: int, now: int) -> Pair:
        shares_less = new in moved and now - was > max(new.total_lines - old.total_lines, 0)
        is_regrouped = shares_less and scale.measure == "lines"
        difference = _difference(old, new) or ("regrouped" if is_regrouped else None)
        return Pair(new.source, was, now, difference)

    pairs, regrouped = [], False
    unsteady_pairs = defaultdict(list)  # by target
    for old, new in paired:
        is_unsteady = old.unity_source and new.unity_source and unsteady & {old.target, new.target}
        if is_unsteady and scale.measure == "lines":
            unsteady_pairs[new.target].append((old, new))
        else:
            pairs.append(pair_of(old, new, size(old), size(new)))

    old_alone, new_alone = _lines_alone(gone), _lines_alone(come)
    for members in unsteady_pairs.values():
        alone = [Pair(n.source, old_alone(o), new_alone(n), _difference(o, n)) for o, n in members]
        compiled = [pair_of(old, new, was, size(new)) for old, new, was in _heirs(members, gone)]
        # Counting them alone must not hide that the build itself parses more for them.
        is_slower = _growth(compiled) > max(_growth(alone), 0)
        pairs += compiled if is_slower else alone
        regrouped |= not is_slower

    was_used = {old.precompiled_header for old, _ in paired}
    is_used = {new.precompiled_header for _, new in paired}
    removed, was_built = _by_source(gone, olds, was_used, size)
    added, built = _by_source(come, news, is_used, size)
    for source in {**was_built, **built}:
        difference: Difference | None = None if source in was_built else "new precompiled header"
        pairs.append(Pair(source, was_built[source], built[source], difference))
    shares = scale.measure == "lines" and any(n.compiled_lines < n.total_lines for _, n in paired)
    return Units(pairs, added, removed, shares, regrouped)


def _units(graph: Graph, scale: Scale) -> defaultdict[str, list[_Unit]]:
    """Gives the units of each source, under the labels of the graph."""
    labels = {file.label: label for label, file in graph.files.items()}
    units = defaultdict(list)
    for unit in graph.snapshot.fetch(_Unit, "units", externals=scale.externals):
        units[labels[unit.source]].append(unit._replace(source=labels[unit.source]))
    return units


def _paired(olds: list[_Unit], news: list[_Unit]) -> Iterator[tuple[_Unit, _Unit]]:
    """Pairs a source's units: those of one target first, and of these the nearest in size."""
    left_old, left_new = set(olds), set(news)
    for old, new in sorted(product(olds, news), key=lambda pair: _distance(*pair)):
        if old in left_old and new in left_new:
            left_old.remove(old)
            left_new.remove(new)
            yield old, new


def _distance(old: _Unit, new: _Unit) -> tuple[bool, int]:
    return old.target != new.target, abs(new.total_lines - old.total_lines)


def _with_other_mates(paired: list[tuple[_Unit, _Unit]]) -> set[_Unit]:
    """Gives the new units that are no longer in one unity source with all their old mates."""
    members = [(old, new) for old, new in paired if old.unity_source and new.unity_source]
    successors = defaultdict(set)
    for old, new in members:
        successors[old.unity_source].add(new.unity_source)
    return {new for old, new in members if len(successors[old.unity_source]) > 1}


def _heirs(
    members: list[tuple[_Unit, _Unit]], gone: list[_Unit]
) -> Iterator[tuple[_Unit, _Unit, int]]:
    """Gives each pair with its old lines, and those that it may have taken over from gone mates."""
    groups = {old.unity_source for old, _ in members}
    left = sum(unit.compiled_lines for unit in gone if unit.unity_source in groups)
    for old, new in members:
        taken = min(left, max(new.compiled_lines - old.compiled_lines, 0))
        left -= taken
        yield old, new, old.compiled_lines + taken


def _growth(pairs: list[Pair]) -> float:
    """Gives the growth of the pairs together, as a part of their old size."""
    before = sum(pair.before for pair in pairs)
    return (sum(pair.after for pair in pairs) - before) / max(before, 1)


def _lines_alone(units: list[_Unit]) -> Callable[[_Unit], int]:
    """Takes units, for their precompiled headers. Gives the lines of one outside its group."""
    precompiled = {u.precompiled_header: u.total_lines for u in units if u.builds_precompiled}
    return lambda unit: max(unit.total_lines - precompiled.get(unit.precompiled_header, 0), 0)


def _by_source(
    units: list[_Unit],
    sources: Collection[str],
    used: Collection[str | None],
    size: Callable[[_Unit], int],
) -> tuple[Counter[str], Counter[str]]:
    """Sums the units of the `sources`, and apart from them those that build a `used` header."""
    ordinary: Counter[str] = Counter()
    precompiling: Counter[str] = Counter()
    for unit in units:
        if unit.builds_precompiled and unit.precompiled_header in used:
            precompiling[unit.source] += size(unit)
        elif unit.source in sources:
            ordinary[unit.source] += size(unit)
    return ordinary, precompiling


def _difference(old: _Unit, new: _Unit) -> Difference | None:
    if old.unity_source and not new.unity_source:
        return "left unity"
    if old.precompiled_header and not new.precompiled_header:
        return "lost precompiled header"
    return None
