"""A graph on its way to becoming facts."""

from dataclasses import dataclass

from etl.records.arrays import NONE, Ints
from etl.records.doxygen import Document, Map
from etl.records.snapshot import Direction


@dataclass(slots=True, eq=False)
class PlacedMap:
    """A map with the file of each box. `place_maps` gives it its root and its direction."""

    document: Document
    map: Map
    link_ids: Ints
    files: Ints  # per box; NONE until something names it
    root: int = NONE
    direction: Direction | None = None
    is_shown: bool = False  # a current page shows it

    def members(self) -> set[int]:
        """The named files other than the root."""
        return set(self.files.tolist()) - {NONE, self.root}

    def possible_children(self) -> set[int]:
        """Even a truncated graph shows all of its root's own."""
        if (edges := self.map.edges) is None:
            return self.members()
        return set(self.files[edges[edges[:, 0] == 0, 1]].tolist())

    def has_blank(self) -> bool:
        """Whether a box other than the first has no link."""
        return any(href is None for href, _ in self.map.links[1:])
