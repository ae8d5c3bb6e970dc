"""From all graphs in a site to one current include graph per file and direction."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from etl import page_names
from etl.file_kinds import base_name, is_c_family
from etl.records.arrays import NONE
from etl.records.snapshot import Direction
from etl.transform.doxygen.documents.current import Current
from etl.transform.doxygen.documents.problems import Problems
from etl.transform.doxygen.files.catalog import Catalog
from etl.transform.doxygen.maps.direction import settle_directions
from etl.transform.doxygen.maps.links import Links
from etl.transform.doxygen.maps.placed_map import PlacedMap
from etl.transform.doxygen.maps.roots import find_roots

# An SVG has labels and edges, and a map file has the ids that a map in a page has lost.
_PREFERENCE = {"svg": 0, "map": 1, "html": 2}


class Placement(NamedTuple):
    """The include graphs of a site, and the links of their boxes."""

    placed_maps: list[PlacedMap]
    links: Links
    skipped: int  # graphs of classes, calls and such


def place_maps(
    current: Current, catalog: Catalog, assumed: Direction | None, problems: Problems
) -> Placement:
    """Gives the current include graphs with their roots. `assumed` is the user's --direction."""
    current_pages = {page.document.path for page in current.pages.values()}
    pairs = [
        (document, map_)
        for document in current.documents
        if document.format != "html" or document.path in current_pages
        for map_ in document.content.maps
    ]
    links = Links([map_ for _, map_ in pairs], catalog)
    everything = [
        PlacedMap(document, map_, ids, links.files[ids], direction=map_.direction)
        for (document, map_), ids in zip(pairs, links.ids, strict=True)
    ]
    for placed in everything:
        if placed.map.foreign_boxes:
            placed.files[placed.map.foreign_boxes] = NONE
    everything = _without_emptied(everything, problems)

    _place_by_page(everything, current, catalog)
    for placed in everything:
        _place_by_name(placed, catalog)
    others = {p for p in everything if p.root == NONE and _is_other_kind(p, links)}
    placed_maps = _with_roots([p for p in everything if p not in others], catalog, problems)
    placed_maps = [p for p in placed_maps if not _is_stale(p, current, catalog, problems)]
    placed_maps = _one_each(settle_directions(placed_maps, catalog, assumed, problems), problems)

    for placed in placed_maps:
        catalog.offer_path(placed.root, placed.map.path)
    return Placement(placed_maps, links, len({placed.map.name for placed in others}))


def _without_emptied(placed_maps: list[PlacedMap], problems: Problems) -> list[PlacedMap]:
    """An empty map is sound in a very old site, and damaged in one whose maps have wrappers."""
    if not any(p.map.path for p in placed_maps if p.document.format == "map"):
        return placed_maps
    empty = {
        p for p in placed_maps if p.document.format == "map" and not p.map.path and not p.map.links
    }
    for placed in (p for p in placed_maps if p in empty):
        problems.add(placed.document, "broken", "it is empty")
    return [placed for placed in placed_maps if placed not in empty]


def _place_by_page(placed_maps: list[PlacedMap], current: Current, catalog: Catalog) -> None:
    """Gives each map that a file's page shows that file as its root."""
    shown = {
        page_names.stem(picture): (key, picture)
        for key, page in current.pages.items()
        for picture in page.entry.pictures
    }
    directions = {p.map.name: p.direction for p in placed_maps if p.direction}
    for placed in placed_maps:
        key, picture = shown.get(placed.map.name, (None, ""))
        if key and (placed.document.format != "svg" or picture.endswith(".svg")):
            placed.root, placed.is_shown = catalog.project_file(key), True
            placed.direction = placed.direction or directions.get(placed.map.name)


def _place_by_name(placed: PlacedMap, catalog: Catalog) -> None:
    """Takes root and direction from the map's name, unless the path in the map contradicts it."""
    named = page_names.split_graph_name(placed.map.name)
    if named is None:
        return
    key, direction = named
    name = base_name(placed.map.path or (catalog.text(placed.root) if placed.is_shown else ""))
    if direction == "included-by" and name == base_name(page_names.decode(f"{key}__dep")):
        key, direction = f"{key}__dep", "includes"  # the file's own name ends in "_dep"
    if (
        placed.is_shown
        or page_names.is_opaque(key)
        or name in ("", base_name(page_names.decode(key)))
    ):
        placed.direction = direction
        if not placed.is_shown:
            placed.root = catalog.project_file(key)


def _is_other_kind(placed: PlacedMap, links: Links) -> bool:
    """Whether a map without a root is a graph of classes, calls or such, and not of includes."""
    if links.leaves_file_pages[placed.link_ids].any():
        return True
    if is_c_family(placed.map.path or ""):
        return False
    return page_names.is_short(placed.map.name) or not placed.members()


def _with_roots(
    placed_maps: list[PlacedMap], catalog: Catalog, problems: Problems
) -> list[PlacedMap]:
    for placed in placed_maps:
        if placed.root != NONE and placed.root not in catalog.paths:
            catalog.offer_path(placed.root, placed.map.path)
    find_roots([placed for placed in placed_maps if placed.root == NONE], catalog, problems)
    return [placed for placed in placed_maps if placed.root != NONE]


def _is_stale(placed: PlacedMap, current: Current, catalog: Catalog, problems: Problems) -> bool:
    if placed.is_shown:
        return False
    key, reason = catalog.keys[placed.root], None
    if key in current.pages:
        reason = f"the page of {catalog.text(placed.root)} does not show this graph"
    elif current.indexed is not None:
        root = current.indexed.get(key or "")
        gone = [file for file in placed.members() if catalog.keys[file] not in current.indexed]
        if root is None or not root.has_page:
            reason = f"the file index has no page for {catalog.text(placed.root)}"
        elif gone:
            reason = f"the file index does not list {catalog.text(min(gone))}"
    if reason:
        problems.add(placed.document, "stale", reason)
    return reason is not None


def _one_each(placed_maps: list[PlacedMap], problems: Problems) -> list[PlacedMap]:
    copies: defaultdict[tuple[int, Direction | None], list[PlacedMap]] = defaultdict(list)
    for placed in placed_maps:
        copies[placed.root, placed.direction].append(placed)
    chosen = []
    for group in copies.values():
        agreeing = group if len(group) == 1 else _agreeing(group, problems)
        if agreeing:
            chosen.append(min(agreeing, key=lambda p: _PREFERENCE.get(p.document.format, 0)))
    return chosen


def _agreeing(copies: list[PlacedMap], problems: Problems) -> list[PlacedMap]:
    """What a page itself shows is current. Without a page, copies that differ are all in doubt."""
    shown = [p for p in copies if p.is_shown and p.document.format != "map"]
    agreeing = [placed for placed in copies if _agree(placed, (shown or copies)[0])]
    if shown or len(agreeing) == len(copies):
        for placed in copies:
            if placed not in agreeing:
                problems.add(placed.document, "stale", "its file's page shows another graph")
        return agreeing
    names = ", ".join(placed.document.path for placed in copies)
    for placed in copies:
        problems.add(placed.document, "conflict", f"these graphs of one file differ: {names}")
    return []


def _agree(one: PlacedMap, other: PlacedMap) -> bool:
    if one.members() != other.members():
        return False
    has_svg = "svg" in (one.document.format, other.document.format)
    return has_svg or np.array_equal(one.map.coords, other.map.coords)
