"""The areas of an image map, in a `.map` file or inside a page: its boxes, and its edges.

From Doxygen 1.9.7 edges have areas, which are polygons. So are boxes, if DOT_NODE_ATTR gives them
another shape. Inside a page the areas have lost their ids.
"""

import re
from collections.abc import Sequence

import numpy as np

from etl import page_names
from etl.errors import DamagedDocumentError
from etl.extract.doxygen.readers.markup import Attributes, integers
from etl.records.arrays import NONE, Ints
from etl.records.doxygen import Link, Map
from etl.records.snapshot import Direction

_EDGE_ID = re.compile(r"edge\d+_Node(\d{1,9})_Node(\d{1,9})")
# How far the corners of two boxes may lie apart, once both are scaled to a width and height of 1.
_SHAPE_TOLERANCE = 0.12

# Equal links become one object, which is then sent to the main process once per batch.
_shared_links: dict[Link, Link] = {}


def read_areas(name: str, path: str | None, areas: Sequence[Attributes]) -> Map:
    """Takes the picture's name, its root's path where that is known, and its areas in order."""
    boxes, edges = split_areas(areas)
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
        coords=_coords(boxes),
        has_root=bool(links) and links[0][0] is None,
    )
    if numbers is not None and ids.startswith("Node0"):
        _add_edges(map_, edges)
    return map_


def split_areas(areas: Sequence[Attributes]) -> tuple[Sequence[Attributes], list[Attributes]]:
    """Gives the boxes, and the edges."""
    if "poly" not in [area.get("shape") for area in areas]:
        return areas, []
    is_box = [area.get("shape") != "poly" or _is_round_box(area, areas[0]) for area in areas]
    return (
        [area for area, chosen in zip(areas, is_box, strict=True) if chosen],
        [area for area, chosen in zip(areas, is_box, strict=True) if not chosen],
    )


def _is_round_box(polygon: Attributes, first: Attributes) -> bool:
    """An edge has no link, is never the first area, and is not of the first area's shape."""
    if "id" in polygon:
        return not polygon["id"].startswith("edge")
    if "href" in polygon or polygon is first:
        return True
    if first.get("shape") != "poly":
        return False
    one, other = (_scaled(_corners(area)) for area in (polygon, first))
    return one.shape == other.shape and bool(np.abs(one - other).max() < _SHAPE_TOLERANCE)


def _scaled(corners: Ints) -> Ints:
    scaled: Ints = (corners - corners.min(axis=0)) / np.ptp(corners, axis=0).clip(1)
    return scaled


def _coords(boxes: Sequence[Attributes]) -> Ints:
    """The left, top, right and bottom of each box."""
    rectangles = [box.get("coords", "") for box in boxes if box.get("shape", "rect") == "rect"]
    coords = integers(",".join(rectangles), 4 * len(boxes))
    if coords is None or len(rectangles) < len(boxes):
        coords = np.array(
            [[*c.min(axis=0), *c.max(axis=0)] for c in map(_corners, boxes)], np.int32
        )
    return coords.reshape(-1, 4)


def _corners(area: Attributes) -> Ints:
    """Points whose extent is that of the area."""
    shape, text = area.get("shape", "rect"), area.get("coords", "").replace(" ", "")
    counts = {"rect": 4, "circle": 3, "poly": max((text.count(",") + 1) // 2 * 2, 2)}
    if shape not in counts:
        raise DamagedDocumentError(f"an area has the unknown shape {shape!r}")
    if (values := integers(text, counts[shape])) is None:
        raise DamagedDocumentError("an area does not have the whole-number coordinates it needs")
    if shape == "circle":
        return np.array([values[:2] - values[2], values[:2] + values[2]])
    return values.reshape(-1, 2)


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
