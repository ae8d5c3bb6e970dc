"""From all graphs in a site to one current include graph per file and direction."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from etl import page_names
from etl.file_kinds import base_name, is_c_family
from etl.records.arrays import NONE
from etl.records.snapshot import Direction
from etl.transform.doxygen.catalog import Catalog
from etl.transform.doxygen.current import Current
from etl.transform.doxygen.maps.direction import settle_directions
from etl.transform.doxygen.maps.drawing import Drawing
from etl.transform.doxygen.maps.links import Links
from etl.transform.doxygen.maps.roots import find_roots
from etl.transform.doxygen.problems import Problems

# An SVG has labels and edges, and a map file has the ids that a map in a page has lost.
_PREFERENCE = {"svg": 0, "map": 1, "html": 2}


class Placed(NamedTuple):
    drawings: list[Drawing]
    links: Links
    skipped: int  # graphs of classes, calls and such


def place_drawings(
    current: Current, catalog: Catalog, assumed: Direction | None, problems: Problems
) -> Placed:
    current_pages = {page.document.path for page in current.pages.values()}
    pairs = [
        (document, graph)
        for document in current.documents
        if document.format != "html" or document.path in current_pages
        for graph in document.content.graphs
    ]
    links = Links([graph for _, graph in pairs], catalog)
    everything = [
        Drawing(document, graph, ids, links.files[ids], direction=graph.direction)
        for (document, graph), ids in zip(pairs, links.ids, strict=True)
    ]
    for drawing in everything:
        if drawing.graph.foreign_boxes:
            drawing.files[drawing.graph.foreign_boxes] = NONE
    everything = _without_emptied(everything, problems)

    _place_by_page(everything, current, catalog)
    for drawing in everything:
        _place_by_name(drawing, catalog)
    others = {d for d in everything if d.root == NONE and _is_other_kind(d, links)}
    drawings = _with_roots([d for d in everything if d not in others], catalog, problems)
    drawings = [d for d in drawings if not _is_stale(d, current, catalog, problems)]
    drawings = _one_each(settle_directions(drawings, catalog, assumed, problems), problems)

    for drawing in drawings:
        catalog.offer_path(drawing.root, drawing.graph.path)
    return Placed(drawings, links, len({drawing.graph.name for drawing in others}))


def _without_emptied(drawings: list[Drawing], problems: Problems) -> list[Drawing]:
    """An empty map is sound in a very old site, and cut off in one whose maps have wrappers."""
    if not any(d.graph.path for d in drawings if d.document.format == "map"):
        return drawings
    empty = {
        d for d in drawings if d.document.format == "map" and not d.graph.path and not d.graph.links
    }
    for drawing in (d for d in drawings if d in empty):
        problems.add(drawing.document, "broken", "it is empty")
    return [drawing for drawing in drawings if drawing not in empty]


def _place_by_page(drawings: list[Drawing], current: Current, catalog: Catalog) -> None:
    shown = {
        page_names.stem(picture): (key, picture)
        for key, page in current.pages.items()
        for picture in page.entry.pictures
    }
    directions = {d.graph.name: d.direction for d in drawings if d.direction}
    for drawing in drawings:
        key, picture = shown.get(drawing.graph.name, (None, ""))
        if key and (drawing.document.format != "svg" or picture.endswith(".svg")):
            drawing.root, drawing.is_shown = catalog.project_file(key), True
            drawing.direction = drawing.direction or directions.get(drawing.graph.name)


def _place_by_name(drawing: Drawing, catalog: Catalog) -> None:
    named = page_names.split_graph_name(drawing.graph.name)
    if named is None:
        return
    key, direction = named
    name = base_name(drawing.graph.path or (catalog.text(drawing.root) if drawing.is_shown else ""))
    if direction == "included-by" and name == base_name(page_names.decode(f"{key}__dep")):
        key, direction = f"{key}__dep", "includes"  # the file's own name ends in "_dep"
    if (
        drawing.is_shown
        or page_names.is_opaque(key)
        or name in ("", base_name(page_names.decode(key)))
    ):
        drawing.direction = direction
        if not drawing.is_shown:
            drawing.root = catalog.project_file(key)


def _is_other_kind(drawing: Drawing, links: Links) -> bool:
    if links.leaves_file_pages[drawing.link_ids].any():
        return True
    if is_c_family(drawing.graph.path or ""):
        return False
    return page_names.is_short(drawing.graph.name) or not drawing.members()


def _with_roots(drawings: list[Drawing], catalog: Catalog, problems: Problems) -> list[Drawing]:
    for drawing in drawings:
        if drawing.root != NONE and drawing.root not in catalog.paths:
            catalog.offer_path(drawing.root, drawing.graph.path)
    find_roots([drawing for drawing in drawings if drawing.root == NONE], catalog, problems)
    return [drawing for drawing in drawings if drawing.root != NONE]


def _is_stale(drawing: Drawing, current: Current, catalog: Catalog, problems: Problems) -> bool:
    if drawing.is_shown:
        return False
    key, reason = catalog.keys[drawing.root], None
    if key in current.pages:
        reason = f"the page of {catalog.text(drawing.root)} does not show this graph"
    elif current.indexed is not None:
        root = current.indexed.get(key or "")
        gone = [file for file in drawing.members() if catalog.keys[file] not in current.indexed]
        if root is None or not root.has_page:
            reason = f"the file index has no page for {catalog.text(drawing.root)}"
        elif gone:
            reason = f"the file index does not list {catalog.text(min(gone))}"
    if reason:
        problems.add(drawing.document, "stale", reason)
    return reason is not None


def _one_each(drawings: list[Drawing], problems: Problems) -> list[Drawing]:
    copies: defaultdict[tuple[int, Direction | None], list[Drawing]] = defaultdict(list)
    for drawing in drawings:
        copies[drawing.root, drawing.direction].append(drawing)
    chosen = []
    for group in copies.values():
        if agreeing := group if len(group) == 1 else _agreeing(group, problems):
            chosen.append(min(agreeing, key=lambda d: _PREFERENCE.get(d.document.format, 0)))
    return chosen


def _agreeing(copies: list[Drawing], problems: Problems) -> list[Drawing]:
    """What a page itself shows is current. Without a page, copies that differ are all in doubt."""
    shown = [d for d in copies if d.is_shown and d.document.format != "map"]
    agreeing = [drawing for drawing in copies if _agree(drawing, (shown or copies)[0])]
    if shown or len(agreeing) == len(copies):
        for drawing in copies:
            if drawing not in agreeing:
                problems.add(drawing.document, "stale", "its file's page shows another graph")
        return agreeing
    names = ", ".join(drawing.document.path for drawing in copies)
    for drawing in copies:
        problems.add(drawing.document, "conflict", f"these graphs of one file differ: {names}")
    return []


def _agree(one: Drawing, other: Drawing) -> bool:
    if one.members() != other.members():
        return False
    has_svg = "svg" in (one.document.format, other.document.format)
    return has_svg or np.array_equal(one.graph.coords, other.graph.coords)
