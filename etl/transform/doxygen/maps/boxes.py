"""Names for the boxes that have no link into the site: from labels, or by redrawing the graph."""

from collections import deque

import numpy as np

from etl import page_names
from etl.records.arrays import NONE
from etl.transform.doxygen.files.catalog import Catalog
from etl.transform.doxygen.lists.resolving import Lists
from etl.transform.doxygen.maps.links import Links
from etl.transform.doxygen.maps.placed_map import PlacedMap


def name_boxes(placed_maps: list[PlacedMap], links: Links, lists: Lists, catalog: Catalog) -> None:
    """Fills in the file of each root, and of each unlinked box that can be named."""
    if not lists.includes:
        _name_tag_file_links(placed_maps, links, catalog)
    for placed in placed_maps:
        if placed.map.has_root:
            placed.files[0] = placed.root
        if placed.direction == "includes" and placed.map.labels:
            _name_by_labels(placed, placed.map.labels, lists, catalog)
        elif placed.direction == "includes" and placed.root in lists.sealed:
            _name_by_redrawing(placed, lists, catalog)


def _name_tag_file_links(placed_maps: list[PlacedMap], links: Links, catalog: Catalog) -> None:
    """Where nothing spells a header of another project, its page name has to do."""
    stems = {
        link: page_names.stem(href)
        for link, (href, _) in enumerate(links.values)
        if href and not page_names.is_local(href)
    }
    names = {link: page_names.decode(s) for link, s in stems.items() if "." in page_names.decode(s)}
    for placed in placed_maps if names else ():
        if placed.direction == "includes" and not placed.map.labels:
            for box, link in enumerate(placed.link_ids.tolist()):
                if link in names:
                    placed.files[box] = catalog.external(names[link])


def _name_by_labels(placed: PlacedMap, labels: list[str], lists: Lists, catalog: Catalog) -> None:
    for box in np.flatnonzero(placed.files == NONE).tolist():
        # Under a sealed file, a label that no list has is a project file's, not a new external.
        if labels[box] in catalog.by_spelling or (labels[box] and placed.root not in lists.sealed):
            placed.files[box] = catalog.external(labels[box])


def _name_by_redrawing(placed: PlacedMap, lists: Lists, catalog: Catalog) -> None:
    """Only where the lists put every link in the very place that the map has it."""
    linked = placed.files.tolist()
    if NONE not in linked:
        return
    expected = _area_order(placed.root, len(linked), lists.includes)
    if len(expected) == len(linked) and all(
        file == link or (link == NONE and catalog.is_external(file))
        for file, link in zip(expected, linked, strict=True)
    ):
        placed.files[:] = expected


def _area_order(root: int, size: int, includes: dict[int, list[int]]) -> list[int]:
    """Doxygen keeps the first nodes breadth-first and numbers them depth-first. Graphviz then
    writes, node by node, the children that it has not yet written."""
    visible: set[int] = set()
    queue = deque([root])
    while queue and len(visible) < size:
        if (file := queue.popleft()) not in visible:
            visible.add(file)
            queue.extend(includes.get(file, ()))

    numbers: dict[int, int] = {}
    stack = [root]
    while stack:
        if (file := stack.pop()) in visible and file not in numbers:
            numbers[file] = len(numbers)
            stack.extend(reversed(includes.get(file, ())))

    order, unwritten = [root], visible - {root}
    for file in numbers:
        if children := unwritten.intersection(includes.get(file, ())):
            order += sorted(children, key=numbers.__getitem__)
            unwritten -= children
    return order
