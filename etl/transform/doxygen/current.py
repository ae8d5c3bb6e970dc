"""Which pages and XML files belong to the latest run. Doxygen never clears its output folder."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Literal, NamedTuple

from etl import page_names
from etl.file_kinds import PARSED_EXTENSIONS, base_name, extension, is_c_family
from etl.records.doxygen import Document, FileEntry, Index, IndexEntry
from etl.transform.doxygen.catalog import Catalog
from etl.transform.doxygen.problems import Problems

_UNSTATED = (None, "", "My Project")  # the last is the default PROJECT_NAME


class Described(NamedTuple):
    document: Document
    entry: FileEntry


class _Indexing(NamedTuple):
    document: Document
    files: Index


@dataclass
class Current:
    documents: list[Document]
    pages: dict[str, Described]
    compounds: dict[str, Described]
    html_index: Index | None
    indexed: dict[str, IndexEntry] | None  # by key; None if the site has no index
    has_every_file: bool  # of the run; otherwise a whole source can be missing without a sign
    in_doubt: set[str]  # keys whose list may be another file's, or another run's

    def most_stated(self, fact: Literal["project", "version", "doxygen_version"]) -> str | None:
        """An index is always of the latest run, so it outvotes the pages."""
        stating = [d.content for d in self.documents if getattr(d.content, fact) not in _UNSTATED]
        voters = [content for content in stating if content.index] or stating
        votes = Counter(getattr(content, fact) for content in voters)
        return str(votes.most_common(1)[0][0]) if votes else None


def current_files(documents: list[Document], catalog: Catalog, problems: Problems) -> Current:
    html, xml = (_indexing(documents, kind, problems) for kind in ("html", "xml"))
    if html and xml and _are_of_different_runs(html, xml, documents):
        detail = "the HTML and the XML are of different runs; only the XML is used"
        problems.add(html.document, "conflict", detail)
        html, documents = None, [document for document in documents if document.format == "xml"]
    html_index, xml_index = (indexing.files if indexing else None for indexing in (html, xml))
    documents = [
        *_in_layout_of(html_index, [d for d in documents if d.format != "xml"]),
        *_in_layout_of(xml_index, [d for d in documents if d.format == "xml"]),
    ]
    index = xml_index or html_index
    current = Current(
        documents=documents,
        pages=_described(documents, "html", html_index or xml_index, problems),
        compounds=_described(documents, "xml", xml_index, problems),
        html_index=html_index,
        indexed={entry.key: entry for entry in index.entries} if index else None,
        has_every_file=index is not None and index.has_every_file,
        in_doubt=set(),
    )
    if indexing := xml or html:
        _check_index(indexing, current, problems)
    _record_paths(current, catalog)
    return current


def _indexing(documents: list[Document], kind: str, problems: Problems) -> _Indexing | None:
    found = [
        _Indexing(d, d.content.index) for d in documents if d.format == kind and d.content.index
    ]
    if all(indexing.files == found[0].files for indexing in found):
        return found[0] if found else None
    for indexing in found:
        problems.add(indexing.document, "conflict", "the folder has file indexes of different runs")
    return None


def _are_of_different_runs(html: _Indexing, xml: _Indexing, documents: list[Document]) -> bool:
    stating = (d for d in documents if d is html.document or d.format == "xml")
    versions = {document.content.version for document in stating} - {None}
    shown, stated = _indexed_code(html.files), _indexed_code(xml.files)
    return (
        len(versions) > 1 or not shown <= stated or (html.files.has_every_file and shown != stated)
    )


def _indexed_code(index: Index) -> set[str]:
    return {entry.key for entry in index.entries if extension(entry.path) in PARSED_EXTENSIONS}


def _in_layout_of(index: Index | None, documents: list[Document]) -> list[Document]:
    """Switching CREATE_SUBDIRS leaves every file behind once more, in the other place."""
    if index is None:
        return documents
    copies = Counter(base_name(document.path) for document in documents)
    return [
        document
        for document in documents
        if copies[base_name(document.path)] == 1
        or page_names.has_subfolders(document.path) == index.has_subfolders
    ]


def _described(
    documents: list[Document], kind: str, index: Index | None, problems: Problems
) -> dict[str, Described]:
    with_page = {entry.key for entry in index.entries if entry.has_page} if index else None
    found: defaultdict[str, list[Described]] = defaultdict(list)
    for document in documents:
        entry = document.content.file
        if entry is None or document.format != kind:
            continue
        if (entry.key in with_page) if with_page is not None else (entry.path or entry.includes):
            found[entry.key].append(Described(document, entry))
        elif entry.includes:
            problems.add(document, "stale", "the site's file index does not list it")

    described = {}
    for key, copies in found.items():
        if all(copy.entry.includes == copies[0].entry.includes for copy in copies):
            described[key] = copies[0]
        else:
            for copy in copies:
                problems.add(copy.document, "conflict", "another copy lists other includes")
    return described


def _check_index(indexing: _Indexing, current: Current, problems: Problems) -> None:
    entries = indexing.files.entries
    paths: defaultdict[str, list[str]] = defaultdict(list)
    for entry in entries:
        paths[entry.key].append(entry.path)
    for key, sharing in paths.items():
        if len(set(sharing)) > 1:
            current.in_doubt.add(key)
            problems.add(
                indexing.document, "conflict", f"Doxygen gave {' and '.join(sharing)} one page"
            )

    present = {page_names.stem(document.path) for document in current.documents}
    present |= current.pages.keys() | current.compounds.keys()
    absent = [
        e.path for e in entries if e.has_page and e.key not in present and is_c_family(e.path)
    ]
    if absent:
        detail = (
            f"{len(absent)} of the files it lists have no page in the input, such as {absent[0]}"
        )
        problems.add(indexing.document, "missing", detail)


def _record_paths(current: Current, catalog: Catalog) -> None:
    for key, described in (current.pages | current.compounds).items():
        catalog.offer_path(catalog.project_file(key), described.entry.path)
    entries = current.html_index.entries if current.html_index else []
    has_paths = current.html_index is not None and current.html_index.has_paths
    # The index's tree can start below the top of the paths that the pages give.
    tops = {
        path.removesuffix(entry.path)
        for entry in entries
        if (path := catalog.paths.get(catalog.by_key.get(entry.key, -1), "")).endswith(entry.path)
    }
    top = tops.pop() if len(tops) == 1 else ""
    for entry in entries:
        if entry.key not in current.compounds and (has_paths or page_names.is_opaque(entry.key)):
            catalog.offer_path(catalog.project_file(entry.key), top + entry.path)
    for key in current.indexed or ():
        catalog.project_file(key)
