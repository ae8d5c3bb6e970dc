"""Whether a bare map whose file name is lost shows includes or includers. Both look alike."""

from collections import defaultdict

from etl.file_kinds import is_source
from etl.records.snapshot import Direction
from etl.transform.doxygen.catalog import Catalog
from etl.transform.doxygen.maps.drawing import Drawing
from etl.transform.doxygen.problems import Problems

_OPPOSITE: dict[Direction, Direction] = {"includes": "included-by", "included-by": "includes"}
_UNDECIDED = (
    "nothing tells whether this is an include or an included-by graph; "
    "settle it with --direction includes or --direction included-by"
)


def settle_directions(
    drawings: list[Drawing], catalog: Catalog, assumed: Direction | None, problems: Problems
) -> list[Drawing]:
    undecided = [drawing for drawing in drawings if drawing.direction is None]
    if not undecided:
        return drawings
    evidence = _Evidence(drawings, catalog)
    for drawing in undecided:
        drawing.direction = evidence.from_content(drawing)
    while undecided := [drawing for drawing in undecided if drawing.direction is None]:
        for drawing in undecided:
            drawing.direction = evidence.from_other_maps(drawing)
        if all(drawing.direction is None for drawing in undecided):
            break
    for drawing in undecided:
        drawing.direction = assumed
        if assumed is None:
            problems.add(drawing.document, "unknown direction", _UNDECIDED)
    return [drawing for drawing in drawings if drawing.direction]


class _Evidence:
    def __init__(self, drawings: list[Drawing], catalog: Catalog) -> None:
        self.members = {drawing: drawing.members() for drawing in drawings}
        self.with_blank = {drawing for drawing in drawings if drawing.has_blank()}
        self.largest = max(len(drawing.files) for drawing in drawings)
        self.of_root: defaultdict[int, list[Drawing]] = defaultdict(list)
        for drawing in drawings:
            self.of_root[drawing.root].append(drawing)

        # A source file is a sign of direction only if nothing suggests that it is included.
        sources = {file for file in range(len(catalog)) if is_source(catalog.text(file))}
        included = [d for d in drawings if d.root in sources or d.direction == "includes"]
        self.sources = sources.difference(*(self.members[drawing] for drawing in included))
        self.sources -= {d.root for d in drawings if len(self._copies(d)) < len(self._twins(d))}
        self.any_sources = sources
        self.blanks_are_headers = not any(map(self._has_blank_includer, drawings))

    def from_content(self, drawing: Drawing) -> Direction | None:
        members = self.members[drawing]
        includes = (self.blanks_are_headers and drawing in self.with_blank) or (
            drawing.root in self.sources and members.isdisjoint(self.any_sources)
        )
        included_by = not members.isdisjoint(self.sources)
        if includes == included_by:
            return None
        return "includes" if includes else "included-by"

    def from_other_maps(self, drawing: Drawing) -> Direction | None:
        signs = {_OPPOSITE[d.direction] for d in self._opposites(drawing) if d.direction}
        signs |= {copy.direction for copy in self._copies(drawing) if copy.direction}
        return signs.pop() if len(signs) == 1 else None

    def _twins(self, drawing: Drawing) -> list[Drawing]:
        return [other for other in self.of_root[drawing.root] if other is not drawing]

    def _copies(self, drawing: Drawing) -> list[Drawing]:
        return [t for t in self._twins(drawing) if self.members[t] == self.members[drawing]]

    def _opposites(self, drawing: Drawing) -> list[Drawing]:
        """The maps that must run the other way."""
        members = self.members[drawing]
        twins = [
            twin
            for twin in self._twins(drawing)
            if members.isdisjoint(self.members[twin]) and (members or self.members[twin])
        ]
        mutual = [
            other
            for member in members
            for other in self.of_root.get(member, ())
            if drawing.root in self.members[other] and not self._could_be_cycle(drawing, other)
        ]
        return twins + mutual

    def _could_be_cycle(self, one: Drawing, other: Drawing) -> bool:
        """Two files of a cycle have the same files in their maps, as far as those are not cut."""
        files = {d: self.members[d] | {d.root} for d in (one, other)}
        return all(
            files[b] <= files[a] or len(a.files) == self.largest or not a.graph.has_root
            for a, b in ((one, other), (other, one))
        )

    def _has_blank_includer(self, drawing: Drawing) -> bool:
        """With HIDE_UNDOC_RELATIONS=NO, undocumented includers are blank boxes too."""
        return drawing in self.with_blank and (
            drawing.direction == "included-by"
            or (drawing.direction is None and not self.members[drawing].isdisjoint(self.sources))
            or any(
                other in self.with_blank and None in (drawing.direction, other.direction)
                for other in self._opposites(drawing)
            )
        )
