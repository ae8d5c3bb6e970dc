"""The stated `#include` lists, as file numbers, and how far each can be relied on."""

import re
from dataclasses import dataclass, field

import rustworkx as rx

from etl.file_kinds import MODULE_EXTENSIONS, PARSED_EXTENSIONS, extension, is_c_family
from etl.records.arrays import Ints
from etl.transform.doxygen.catalog import Catalog
from etl.transform.doxygen.current import Current, Described
from etl.transform.doxygen.entries import Resolver
from etl.transform.doxygen.maps.placed_map import PlacedMap
from etl.transform.doxygen.problems import Problems
from etl.transform.graph.digraph import as_edges, digraph, flags, reaching

_FIRST_WITH_MODULES = (1, 9, 8)


@dataclass
class Lists:
    includes: dict[int, list[int]] = field(default_factory=dict)  # in source order
    unsure: set[int] = field(default_factory=set)  # an entry may hide a project file
    in_doubt: set[int] = field(default_factory=set)  # no list or graph of these can be relied on
    sealed: set[int] = field(default_factory=set)  # lists alone give all that these pull in

    def edges(self) -> Ints:
        return as_edges((file, h) for file, headers in self.includes.items() for h in headers)

    def sure(self) -> set[int]:
        return self.includes.keys() - self.unsure


def resolve_lists(
    current: Current,
    placed_maps: list[PlacedMap],
    undocumented: set[int],
    catalog: Catalog,
    problems: Problems,
) -> Lists:
    own_map = {placed.root: placed for placed in placed_maps if placed.direction == "includes"}
    resolver = Resolver(current, undocumented, catalog)
    parsed = _parsed_extensions(current, catalog)
    # SHOW_INCLUDE_FILES=NO leaves no mark, except that no page has a list.
    pages = current.pages if any(page.entry.includes for page in current.pages.values()) else {}
    lists = Lists(in_doubt=set(map(catalog.project_file, current.in_doubt)))
    for key, (document, entry) in (pages | current.compounds).items():
        file = catalog.project_file(key)
        if not entry.includes and file in own_map and document.format == "html":
            continue
        if (ending := extension(name := catalog.text(file))) not in parsed:
            lists.in_doubt.add(file)
            if is_c_family(name):
                fix = f"EXTENSION_MAPPING = {ending}=C++"
                problems.add(
                    document, "unparsed", f"Doxygen sees the includes of {name} only with {fix}"
                )
            continue
        if key in pages and _spellings(pages[key]) != _spellings(Described(document, entry)):
            lists.in_doubt.add(file)
            problems.add(pages[key].document, "conflict", f"{document.path} lists other includes")
        resolved = [
            resolver.resolve(file, include, own_map.get(file)) for include in entry.includes
        ]
        lists.includes[file] = list(dict.fromkeys(h for h, _ in resolved if h is not None))
        if not all(is_sure for _, is_sure in resolved):
            lists.unsure.add(file)

    unknown = ~flags(len(catalog), [*lists.sure(), *catalog.spellings])
    lists.sealed = set((~reaching(unknown, lists.edges())).nonzero()[0].tolist())
    lists.sealed -= catalog.spellings.keys()
    return lists


def _spellings(described: Described) -> set[str]:
    return {include.spelling for include in described.entry.includes}


def _parsed_extensions(current: Current, catalog: Catalog) -> set[str]:
    """Doxygen gives a file of any other kind an empty list, without having looked inside."""
    described = [*current.pages.items(), *current.compounds.items()]
    proven = (catalog.project_file(key) for key, (_, entry) in described if entry.includes)
    version = re.findall(r"\d{1,4}", current.most_stated("doxygen_version") or "")
    return {
        *PARSED_EXTENSIONS,
        *(MODULE_EXTENSIONS if tuple(map(int, version)) >= _FIRST_WITH_MODULES else ()),
        *(
            ending
            for document in current.documents
            for ending in document.content.mapped_extensions
        ),
        *(extension(catalog.text(file)) for file in proven),
    }


def without_contradicted(
    placed_maps: list[PlacedMap], lists: Lists, catalog: Catalog, problems: Problems
) -> list[PlacedMap]:
    """A graph that shows a pull-in which the lists rule out is of an older run."""
    if not lists.sealed:
        return placed_maps
    graph = digraph(len(catalog), lists.edges())
    kept = []
    for placed in placed_maps:
        if placed.direction == "included-by":
            extra = (placed.members() & lists.sealed) - rx.ancestors(graph, placed.root)
        elif placed.root in lists.sealed:
            extra = placed.members() - rx.descendants(graph, placed.root)
        else:
            extra = set()
        if extra:
            detail = f"it shows {catalog.text(min(extra))}, which the include lists rule out"
            problems.add(placed.document, "stale", detail)
        else:
            kept.append(placed)
    return kept
