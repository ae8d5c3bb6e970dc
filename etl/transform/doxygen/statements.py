"""Everything that the documents state, as plain columns."""

from typing import NamedTuple

import numpy as np

from etl.file_kinds import is_c_family, is_source
from etl.records.arrays import NONE, Flags, Ints
from etl.transform.doxygen.documents.current import Current
from etl.transform.doxygen.files.catalog import Catalog
from etl.transform.doxygen.listings.mentions import Mentions
from etl.transform.doxygen.lists.resolving import Lists
from etl.transform.doxygen.maps.columns import MapColumns, as_columns
from etl.transform.doxygen.maps.placed_map import PlacedMap
from etl.transform.graph.digraph import flags, union


class Statements(NamedTuple):
    """A column per property of a file, then the direct includes and the maps."""

    in_use: Flags  # others were met only in stale documents, or are not C or C++
    is_source: Flags
    is_external: Flags
    has_list: Flags  # and every entry of it is certain
    has_listing: Flags
    is_sealed: Flags  # lists alone give all that it pulls in
    blank_counts: Ints  # boxes of its include map that nothing is known to stand for

    losses: dict[int, str]  # by file: the sign that something it includes went unseen
    conflicts: set[int]  # those of them whose documents are at fault, and not only short
    stated: Ints  # as Doxygen recorded them
    maps: MapColumns
    has_every_file: bool


def collect_statements(
    placed_maps: list[PlacedMap],
    lists: Lists,
    mentions: Mentions,
    current: Current,
    catalog: Catalog,
) -> Statements:
    """Gives what the current documents of a site state."""
    size = len(catalog)
    maps = as_columns(placed_maps)
    is_external = flags(size, catalog.spellings)
    has_list = flags(size, lists.sure())
    drawn, with_blank_parent = drawn_edges(placed_maps, catalog)
    stated = union(lists.edges(), drawn[~has_list[drawn[:, 0]]])

    described = [*current.pages, *current.compounds, *(current.indexed or ())]
    described_files = map(catalog.project_file, described)
    in_use = flags(size, [file for file in described_files if is_c_family(catalog.text(file))])
    for files in (stated.ravel(), maps.roots, maps.files[maps.files != NONE]):
        in_use[files] = True
    in_use |= flags(size, mentions.files())

    blank_counts = np.zeros(size, np.int32)
    blank_counts[maps.roots[~maps.is_reverse]] = maps.tally(maps.files == NONE)[~maps.is_reverse]
    sources = flags(size, [file for file in range(size) if is_source(catalog.text(file))])
    losses = dict.fromkeys(with_blank_parent - lists.sealed, "pulls in a file that has no page")
    return Statements(
        in_use=in_use,
        is_source=sources & in_use & ~is_external,
        is_external=is_external,
        has_list=has_list,
        has_listing=flags(size, mentions.listings),
        is_sealed=flags(size, lists.sealed),
        blank_counts=blank_counts,
        losses=losses | lists.unsure | lists.conflicts,
        conflicts=set(lists.conflicts),
        stated=stated,
        maps=maps,
        has_every_file=current.has_every_file,
    )


def drawn_edges(placed_maps: list[PlacedMap], catalog: Catalog) -> tuple[Ints, set[int]]:
    """Gives the edges between named files, and the roots under which an unlinked box has children.

    Such a box is a project file with no page. Its label is only a spelling, which another file
    could share, so its includes are not carried over to other graphs.
    """
    found: list[Ints] = [np.zeros((0, 2), np.int32)]
    is_external, with_blank_parent = flags(len(catalog), catalog.spellings), set()
    for placed in placed_maps:
        if placed.map.edges is not None:
            edges = placed.files[placed.map.edges]
            edges = edges if placed.direction == "includes" else edges[:, ::-1]
            from_blank = (edges[:, 0] == NONE) | is_external[edges[:, 0]]
            if placed.direction == "includes" and from_blank.any():
                with_blank_parent.add(placed.root)
            found.append(edges[~from_blank & (edges[:, 1] != NONE)])
    return np.concatenate(found), with_blank_parent
