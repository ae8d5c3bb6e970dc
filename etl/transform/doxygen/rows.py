"""The rows of the tables that describe a site itself: documents, links, maps and areas."""

from collections.abc import Iterator

import numpy as np

from etl.records.doxygen import Document
from etl.records.snapshot import Rows
from etl.transform.doxygen.documents.current import Current
from etl.transform.doxygen.maps.links import Links
from etl.transform.doxygen.maps.placed_map import PlacedMap

_MAPS_PER_BATCH = 1000


def site_rows(current: Current, placed_maps: list[PlacedMap], links: Links) -> Iterator[Rows]:
    """Gives the rows, parents before children, and then their totals."""
    documents = _used_documents(current, placed_maps)
    yield Rows(
        "documents",
        {
            "document_id": np.arange(len(documents)),
            "path": [document.path for document in documents],
            "format": [document.format for document in documents],
            "sha256": [document.sha256 for document in documents],
        },
    )
    yield _links(placed_maps, links)
    yield _maps(placed_maps, documents)
    for first in range(0, len(placed_maps), _MAPS_PER_BATCH):
        yield _areas(placed_maps[first : first + _MAPS_PER_BATCH], first)
    counts = {"map_count": len(placed_maps), "area_count": sum(len(p.files) for p in placed_maps)}
    yield Rows("snapshots", {name: np.array([count]) for name, count in counts.items()})


def _used_documents(current: Current, placed_maps: list[PlacedMap]) -> list[Document]:
    described = [*current.pages.values(), *current.compounds.values()]
    used = {d.document.path for d in described} | {p.document.path for p in placed_maps}
    used |= {listed.document.path for listed in current.listings.values()}
    return [d for d in current.documents if d.path in used or d.content.index]


def _links(placed_maps: list[PlacedMap], links: Links) -> Rows:
    used = np.zeros(len(links.values), np.bool_)
    for placed in placed_maps:
        used[placed.link_ids] = True
    ids = np.flatnonzero(used)
    values = [links.values[link] for link in ids.tolist()]
    return Rows(
        "links", {"link_id": ids, "href": [v[0] for v in values], "title": [v[1] for v in values]}
    )


def _maps(placed_maps: list[PlacedMap], documents: list[Document]) -> Rows:
    document_ids = {document.path: number for number, document in enumerate(documents)}
    return Rows(
        "maps",
        {
            "map_id": np.arange(len(placed_maps)),
            "document_id": np.array([document_ids[p.document.path] for p in placed_maps], np.int32),
            "file_id": np.array([placed.root for placed in placed_maps], np.int32),
            "direction": [placed.direction for placed in placed_maps],
            "area_count": np.array([len(placed.files) for placed in placed_maps], np.int32),
        },
    )


def _areas(placed_maps: list[PlacedMap], first_map: int) -> Rows:
    sizes = np.array([len(placed.files) for placed in placed_maps])
    coords = np.concatenate([placed.map.coords for placed in placed_maps])
    return Rows(
        "areas",
        {
            "map_id": np.repeat(np.arange(len(placed_maps)) + first_map, sizes),
            "position": np.arange(len(coords)) - np.repeat(np.cumsum(sizes) - sizes, sizes) + 1,
            "node_number": np.concatenate([placed.map.numbers for placed in placed_maps]),
            **dict(zip(("x1", "y1", "x2", "y2"), coords.T, strict=True)),
            "file_id": np.concatenate([placed.files for placed in placed_maps]),
            "link_id": np.concatenate([placed.link_ids for placed in placed_maps]),
        },
    )
