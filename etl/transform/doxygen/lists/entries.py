"""Which file an entry of an `#include` list stands for.

XML resolves every entry. A page leaves an entry as plain text both when it is unresolved and when
it is an undocumented project file, whose own includes then go unseen.
"""

import posixpath
from typing import NamedTuple

from etl.file_kinds import LISTED_EXTENSIONS, STANDARD_HEADERS, base_name, extension, has_tail
from etl.records.doxygen import Include
from etl.transform.doxygen.documents.current import Current
from etl.transform.doxygen.files.catalog import Catalog
from etl.transform.doxygen.maps.placed_map import PlacedMap


class Resolved(NamedTuple):
    """The file that Doxygen recorded for an entry."""

    file: int | None  # None where naming any file would be a guess
    is_certain: bool


class Resolver:
    """Knows which files a site has, and which it could be leaving out."""

    def __init__(self, current: Current, linked_by_listing: set[int], catalog: Catalog) -> None:
        self.catalog = catalog
        index = current.html_index
        entries = index.entries if index else []
        self.knows_every_file = current.has_every_file
        self.knows_every_header = any(entry.has_listing for entry in entries)
        without_page = {catalog.project_file(e.key) for e in entries if not e.has_page}
        self.undocumented = without_page if index else linked_by_listing
        self.namesakes = catalog.by_base_name(
            catalog.by_key if current.indexed is None else current.indexed
        )

    def resolve(self, file: int, include: Include, placed: PlacedMap | None) -> Resolved:
        """Takes an entry in the list of `file`, and that file's include graph if it has one."""
        if include.key:
            return Resolved(self.catalog.project_file(include.key), is_certain=True)
        if include.external:
            return Resolved(self.catalog.external(include.spelling), is_certain=True)
        return self._resolve_plain_text(file, include.spelling, placed)

    def _resolve_plain_text(self, file: int, spelling: str, placed: PlacedMap | None) -> Resolved:
        namesakes = self.namesakes.get(base_name(spelling), [])
        if self.undocumented.isdisjoint(namesakes):
            return self._external(spelling)
        fitting = self._fitting(file, spelling, namesakes)
        candidates = self.undocumented.intersection(fitting or self._might_fit(spelling, namesakes))
        if placed:
            candidates &= placed.possible_children()
        if not candidates:
            return self._external(spelling)
        has_edges = placed is not None and placed.map.edges is not None
        if len(fitting) == 1 or (fitting and has_edges and len(candidates) == 1):
            return Resolved(candidates.pop(), is_certain=True)
        # A graph gives the pull-in anyway. Without one, the spelling is all that is known.
        return Resolved(None if placed else self.catalog.external(spelling), is_certain=False)

    def _fitting(self, file: int, spelling: str, namesakes: list[int]) -> list[int]:
        """Doxygen looks beside the includer first, then compares the ends of paths as text."""
        paths = self.catalog.paths
        beside = posixpath.normpath(
            posixpath.join(posixpath.dirname(paths.get(file, "")), spelling)
        )
        tail = spelling.rpartition("./")[2]
        found = [namesake for namesake in namesakes if paths.get(namesake) == beside]
        return found or [n for n in namesakes if self.catalog.text(n).endswith(tail)]

    def _might_fit(self, spelling: str, namesakes: list[int]) -> list[int]:
        """A path can be shorter than the spelling: if it is unknown, or by STRIP_FROM_PATH."""
        return [
            namesake for namesake in namesakes if has_tail(spelling, self.catalog.text(namesake))
        ]

    def would_know(self, spelling: str) -> bool:
        """Whether the site would show a project file of this name, if there were one."""
        return (
            self.knows_every_file
            or spelling in STANDARD_HEADERS
            or (self.knows_every_header and extension(spelling) in LISTED_EXTENSIONS)
        )

    def _external(self, spelling: str) -> Resolved:
        return Resolved(self.catalog.external(spelling), self.would_know(spelling))
