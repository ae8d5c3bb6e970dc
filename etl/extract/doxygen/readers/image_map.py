"""Graphviz's client-side image maps, as Doxygen 1.5.2 to 1.18 leaves them in `.map` files.

Before 1.6.0 there is no <map> wrapper, tags are not closed, and a map without links is empty.
Before 1.8.2 the id is "G". Before 1.8.15 only linked boxes appear. From 1.9.7 edges have areas.
A copy saved from a web view has any name, and line numbers around it.
"""

import re
from collections.abc import Sequence

import numpy as np

from etl import page_names
from etl.errors import DamagedDocumentError
from etl.extract.doxygen.readers.markup import (
    Attributes,
    element_text,
    integers,
    parse_attributes,
    restore,
)
from etl.records.arrays import NONE, Ints
from etl.records.doxygen import Content, Link, Map
from etl.records.snapshot import Direction

_START = re.compile(rb"[^<]*(?:<\?xml[^<]*)?<(?:map\s+(?:id|name)|area\s+(?:shape|href))=")
_UNCLOSED_AREA = re.compile(r'(<area(?:\s+\w+="[^"]*")*\s*)>')
_EDGE_ID = re.compile(r"edge\d+_Node(\d{1,9})_Node(\d{1,9})")

# Equal links become one object, which is then sent to the main process once per batch.
_shared_links: dict[Link, Link] = {}


def claims(name: str, head: bytes) -> bool:
    if _START.match(head.replace(b"\0", b"")):
        return True
    # Linkers and bundlers write ".map" files too, so damaged ones are known by Doxygen's names.
    stem = page_names.stem(name)
    is_doxygens = page_names.split_graph_name(stem) is not None or page_names.is_opaque(stem)
    return name.endswith(".map") and (is_doxygens or b"<" in head[:1] or b"<area" in head)


def read(name: str, text: str) -> Content:
    wrapper, *areas = parse_attributes(_as_xml(text))
    path = wrapper.get("id") or wrapper.get("name")
    path = None if path in (None, "G") else restore(path)
    return Content(maps=[read_areas(page_names.stem(name), path, areas)])


def _as_xml(text: str) -> str:
    if "/>" not in text:
        text = _UNCLOSED_AREA.sub(r"\1/>", text)
    if "<map" in text:
        return element_text(text, "map")
    if "<area" in text or not text.strip():
        return f"<map>{text}</map>"
    raise DamagedDocumentError("it is not a client-side image map")


def read_areas(name: str, path: str | None, areas: Sequence[Attributes]) -> Map:
    """Also serves the maps inside pages, whose areas have lost their ids."""
    outlines = [area.get("coords", "") for area in areas]
    coords = integers(",".join(outlines), 4 * len(areas))
    boxes, polygons = areas, []
    if coords is None:  # some are edges, or damaged
        polygons = [area for area in areas if area.get("shape") == "poly"]
        boxes = [area for area in areas if area.get("shape") != "poly"]
        outlines = [box.get("coords", "").replace(" ", "") for box in boxes]
        coords = integers(",".join(outlines), 4 * len(boxes))
    if coords is None:
        raise DamagedDocumentError("a box does not have four whole-number coordinates")

    ids = ",".join([box.get("id", "") for box in boxes])
    numbers = integers(ids.lower().replace("node", ""), len(boxes))
    links = [(box.get("href"), box.get("title")) for box in boxes]
    if len(_shared_links) > 100_000:
        _shared_links.clear()
    map_ = Map(
        name=name,
        path=path,
        links=list(map(_shared_links.setdefault, links, links)),
        numbers=np.full(len(boxes), NONE, np.int32) if numbers is None else numbers,
        coords=coords.reshape(-1, 4),
        has_root=bool(links) and links[0][0] is None,
    )
    if numbers is not None and ids.startswith("Node0"):
        _add_edges(map_, polygons)
    return map_


def _add_edges(map_: Map, polygons: Sequence[Attributes]) -> None:
    positions = {number: position for position, number in enumerate(map_.numbers.tolist())}
    edges = []
    for polygon in polygons:
        match = _EDGE_ID.fullmatch(polygon.get("id", ""))
        if not match or int(match[1]) not in positions or int(match[2]) not in positions:
            raise DamagedDocumentError("an edge area does not join two boxes of the map")
        edges.append((positions[int(match[1])], positions[int(match[2])]))
    if len({0}.union(*edges)) < len(map_.links):
        return  # a group graph, or a Graphviz that writes no edge areas
    map_.edges = np.array(edges, np.int32).reshape(-1, 2)
    if page_names.split_graph_name(map_.name) is None:
        map_.direction = _direction_of_arrows(map_.coords, edges, polygons)


def _direction_of_arrows(
    coords: Ints, edges: list[tuple[int, int]], polygons: Sequence[Attributes]
) -> Direction | None:
    """An edge's area touches the includer and leaves room for the arrowhead. Flat edges tie."""
    votes = set()
    for (start, end), polygon in list(zip(edges, polygons, strict=True))[:20]:
        text = polygon.get("coords", "")
        points = integers(text, (text.count(",") + 1) // 2 * 2)
        if start != end and points is not None and len(points):
            lead = _gap(points, coords[end]) - _gap(points, coords[start])
            if abs(lead) > 3:
                votes.add(lead > 0)
    if len(votes) != 1:
        return None
    return "includes" if votes.pop() else "included-by"


def _gap(points: Ints, box: Ints) -> int:
    corners = points.reshape(-1, 2)
    return int(np.maximum(box[:2] - corners, corners - box[2:]).max(axis=1).clip(0).min())
