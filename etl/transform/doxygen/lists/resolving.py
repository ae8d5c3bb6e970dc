"""The stated `#include` lists, as file numbers, and how far each can be relied on."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from etl.file_kinds import MODULE_EXTENSIONS, PARSED_EXTENSIONS, extension, is_c_family
from etl.records.arrays import Ints
from etl.records.doxygen import FileEntry, Include
from etl.transform.doxygen.documents.current import Current, Described
from etl.transform.doxygen.documents.problems import Problems
from etl.transform.doxygen.files.catalog import Catalog
from etl.transform.doxygen.lists.entries import Resolver
from etl.transform.doxygen.maps.placed_map import PlacedMap
from etl.transform.graph.digraph import as_edges, flags
from etl.transform.graph.walks import reaching

_FIRST_WITH_MODULES = (1, 9, 8)


class Entry(NamedTuple):
    """One entry of a list, with the file that Doxygen recorded for it where that is known."""

    include: Include
    header: int | None


@dataclass
class Lists:
    """The lists of a site, by file. Each reason is worded to follow the file's name."""

    entries: dict[int, list[Entry]] = field(default_factory=dict)
    includes: dict[int, list[int]] = field(default_factory=dict)  # in source order, each once
    unsure: dict[int, str] = field(default_factory=dict)  # why its list may be short
    conflicts: dict[int, str] = field(default_factory=dict)  # why even its graph may be wrong
    sealed: set[int] = field(default_factory=set)  # lists alone give all that these pull in
    are_of_two_runs: bool = False  # a page and the XML disagree

    def edges(self) -> Ints:
        """Gives the direct includes of all lists."""
        return as_edges((file, h) for file, headers in self.includes.items() for h in headers)

    def sure(self) -> set[int]:
        """Gives the files whose list is whole, and has no entry in doubt."""
        return self.includes.keys() - self.unsure.keys()

    def seal(self, catalog: Catalog) -> None:
        """Works out `sealed`, anew if a list has come into doubt."""
        is_unknown = ~flags(len(catalog), [*self.sure(), *catalog.spellings])
        is_sealed = ~reaching(is_unknown, self.edges())
        self.sealed = set(is_sealed.nonzero()[0].tolist()) - catalog.spellings.keys()


def resolve_lists(
    current: Current,
    placed_maps: list[PlacedMap],
    resolver: Resolver,
    catalog: Catalog,
    problems: Problems,
) -> Lists:
    """Gives the list of each file that has one, from its XML or else from its page."""
    own_map = {placed.root: placed for placed in placed_maps if placed.direction == "includes"}
    parsed = _parsed_extensions(current, catalog)
    # SHOW_INCLUDE_FILES=NO leaves no mark, except that no page has a list.
    has_lists = any(p.entry.includes or p.entry.unread_entry for p in current.pages.values())
    pages = current.pages if has_lists else {}
    lists = Lists()
    for key in current.shared_pages:
        lists.conflicts[catalog.project_file(key)] = "shares its page with another file"
    for key, described in (pages | current.compounds).items():
        file, (document, entry) = catalog.project_file(key), described
        is_empty = not entry.includes and not entry.unread_entry
        if is_empty and file in own_map and document.format == "html":
            continue  # a file with a graph has includes, so its page has left the list out
        if extension(catalog.text(file)) not in parsed:
            if key not in current.listings:
                lists.conflicts[file] = "has an extension that Doxygen does not take for C or C++"
                _report_unparsed(described, catalog.text(file), problems)
            continue
        if key in pages and _disagree(pages[key].entry, entry):
            lists.conflicts[file] = "has other includes on its page than in its XML"
            lists.are_of_two_runs = True
            problems.add(pages[key].document, "conflict", f"{document.path} lists other includes")
        _add_list(lists, file, described, resolver, own_map.get(file))
    lists.seal(catalog)
    return lists


def _add_list(
    lists: Lists, file: int, described: Described, resolver: Resolver, own_map: PlacedMap | None
) -> None:
    entries = lists.entries[file] = []
    for include in described.entry.includes:
        header, is_certain = resolver.resolve(file, include, own_map)
        entries.append(Entry(include, header))
        if not is_certain:
            reason = f"includes {include.spelling}, which could be an undocumented file"
            lists.unsure.setdefault(file, reason)
    if unread := described.entry.unread_entry:
        lists.unsure[file] = f"has an entry in its list that was not understood: {unread[:200]}"
    lists.includes[file] = list(dict.fromkeys(h for _, h in entries if h is not None))


def _report_unparsed(described: Described, name: str, problems: Problems) -> None:
    if is_c_family(name):
        fix = f"EXTENSION_MAPPING = {extension(name)}=C++"
        detail = f"Doxygen sees the includes of {name} only with {fix}"
        problems.add(described.document, "unparsed", detail)


def _disagree(page: FileEntry, compound: FileEntry) -> bool:
    shown, stated = ({include.spelling for include in e.includes} for e in (page, compound))
    return not shown <= stated if page.unread_entry else shown != stated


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
