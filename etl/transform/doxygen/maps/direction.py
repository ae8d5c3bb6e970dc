"""Whether a bare map whose file name is lost shows includes or includers. Both look alike."""

from collections import defaultdict

from etl.file_kinds import is_source
from etl.records.snapshot import Direction
from etl.transform.doxygen.documents.problems import Problems
from etl.transform.doxygen.files.catalog import Catalog
from etl.transform.doxygen.maps.placed_map import PlacedMap

_OPPOSITE: dict[Direction, Direction] = {"includes": "included-by", "included-by": "includes"}
_UNDECIDED = (
    "nothing tells whether this is an include or an included-by graph; "
    "settle it with --direction includes or --direction included-by"
)


def settle_directions(
    placed_maps: list[PlacedMap], catalog: Catalog, assumed: Direction | None, problems: Problems
) -> list[PlacedMap]:
    """Gives the maps whose direction is known, can be told, or is `assumed`. Reports the others."""
    undecided = [placed for placed in placed_maps if placed.direction is None]
    if not undecided:
        return placed_maps
    evidence = _Evidence(placed_maps, catalog)
    for placed in undecided:
        placed.direction = evidence.from_content(placed)
    while undecided := [placed for placed in undecided if placed.direction is None]:
        for placed in undecided:
            placed.direction = evidence.from_other_maps(placed)
        if all(placed.direction is None for placed in undecided):
            break
    for placed in undecided:
        placed.direction = assumed
        if assumed is None:
            problems.add(placed.document, "unknown direction", _UNDECIDED)
    return [placed for placed in placed_maps if placed.direction]


class _Evidence:
    """The signs of direction in a site's maps. Maps that have the same root are *twins*."""

    def __init__(self, placed_maps: list[PlacedMap], catalog: Catalog) -> None:
        self.members = {placed: placed.members() for placed in placed_maps}
        self.with_blank = {placed for placed in placed_maps if placed.has_blank()}
        self.largest = max(len(placed.files) for placed in placed_maps)
        self.of_root: defaultdict[int, list[PlacedMap]] = defaultdict(list)
        for placed in placed_maps:
            self.of_root[placed.root].append(placed)

        # A source file is a sign of direction only if nothing suggests that it is included.
        sources = {file for file in range(len(catalog)) if is_source(catalog.text(file))}
        included = [p for p in placed_maps if p.root in sources or p.direction == "includes"]
        self.sources = sources.difference(*(self.members[placed] for placed in included))
        self.sources -= {p.root for p in placed_maps if len(self._copies(p)) < len(self._twins(p))}
        self.any_sources = sources
        self.blanks_are_headers = not any(map(self._has_blank_includer, placed_maps))

    def from_content(self, placed: PlacedMap) -> Direction | None:
        """Goes by the map's own boxes: nothing includes a source, and a blank box is a header."""
        members = self.members[placed]
        includes = (self.blanks_are_headers and placed in self.with_blank) or (
            placed.root in self.sources and members.isdisjoint(self.any_sources)
        )
        included_by = not members.isdisjoint(self.sources)
        if includes == included_by:
            return None
        return "includes" if includes else "included-by"

    def from_other_maps(self, placed: PlacedMap) -> Direction | None:
        """Goes by the maps that must run the same way or the other way, if those all agree."""
        signs = {_OPPOSITE[p.direction] for p in self._opposites(placed) if p.direction}
        signs |= {copy.direction for copy in self._copies(placed) if copy.direction}
        return signs.pop() if len(signs) == 1 else None

    def _twins(self, placed: PlacedMap) -> list[PlacedMap]:
        return [other for other in self.of_root[placed.root] if other is not placed]

    def _copies(self, placed: PlacedMap) -> list[PlacedMap]:
        return [t for t in self._twins(placed) if self.members[t] == self.members[placed]]

    def _opposites(self, placed: PlacedMap) -> list[PlacedMap]:
        """The maps that must run the other way."""
        members = self.members[placed]
        twins = [
            twin
            for twin in self._twins(placed)
            if members.isdisjoint(self.members[twin]) and (members or self.members[twin])
        ]
        mutual = [
            other
            for member in members
            for other in self.of_root.get(member, ())
            if placed.root in self.members[other] and not self._could_be_cycle(placed, other)
        ]
        return twins + mutual

    def _could_be_cycle(self, one: PlacedMap, other: PlacedMap) -> bool:
        """Two files of a cycle have the same files in their maps, unless those are truncated."""
        files = {p: self.members[p] | {p.root} for p in (one, other)}
        return all(
            files[b] <= files[a] or len(a.files) == self.largest or not a.map.has_root
            for a, b in ((one, other), (other, one))
        )

    def _has_blank_includer(self, placed: PlacedMap) -> bool:
        """With HIDE_UNDOC_RELATIONS=NO, undocumented includers are blank boxes too."""
        return placed in self.with_blank and (
            placed.direction == "included-by"
            or (placed.direction is None and not self.members[placed].isdisjoint(self.sources))
            or any(
                other in self.with_blank and None in (placed.direction, other.direction)
                for other in self._opposites(placed)
            )
        )
