"""Names for the boxes that have no link into the site: from labels, or by redrawing the graph."""

from collections import deque

import numpy as np

from etl import page_names
from etl.records.arrays import NONE
from etl.transform.doxygen.catalog import Catalog
from etl.transform.doxygen.lists import Lists
from etl.transform.doxygen.maps.drawing import Drawing
from etl.transform.doxygen.maps.links import Links


def name_boxes(drawings: list[Drawing], links: Links, lists: Lists, catalog: Catalog) -> None:
    if not lists.includes:
        _name_tag_file_links(drawings, links, catalog)
    for drawing in drawings:
        if drawing.graph.has_root:
            drawing.files[0] = drawing.root
        if drawing.direction == "includes" and drawing.graph.labels:
            _name_by_labels(drawing, drawing.graph.labels, lists, catalog)
        elif drawing.direction == "includes" and drawing.root in lists.sealed:
            _name_by_redrawing(drawing, lists, catalog)


def _name_tag_file_links(drawings: list[Drawing], links: Links, catalog: Catalog) -> None:
    """Where nothing spells a header of another project, its page name has to do."""
    stems = {
        link: page_names.stem(href)
        for link, (href, _) in enumerate(links.values)
        if href and not page_names.is_local(href)
    }
    names = {link: page_names.decode(s) for link, s in stems.items() if "." in page_names.decode(s)}
    for drawing in drawings if names else ():
        if drawing.direction == "includes" and not drawing.graph.labels:
            for box, link in enumerate(drawing.link_ids.tolist()):
                if link in names:
                    drawing.files[box] = catalog.external(names[link])


def _name_by_labels(drawing: Drawing, labels: list[str], lists: Lists, catalog: Catalog) -> None:
    for box in np.flatnonzero(drawing.files == NONE).tolist():
        # Under a sealed file, a label that no list has is a project file's, not a new external.
        if labels[box] in catalog.by_spelling or (labels[box] and drawing.root not in lists.sealed):
            drawing.files[box] = catalog.external(labels[box])


def _name_by_redrawing(drawing: Drawing, lists: Lists, catalog: Catalog) -> None:
    """Only where the lists put every link in the very place that the map has it."""
    linked = drawing.files.tolist()
    if NONE not in linked:
        return
    expected = _area_order(drawing.root, len(linked), lists.includes)
    if len(expected) == len(linked) and all(
        file == link or (link == NONE and catalog.is_external(file))
        for file, link in zip(expected, linked, strict=True)
    ):
        drawing.files[:] = expected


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

    order = [root]
    for file in numbers:
        order += sorted(visible.intersection(includes.get(file, ())), key=numbers.__getitem__)
    return list(dict.fromkeys(order))
