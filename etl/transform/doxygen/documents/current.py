"""Which pages and XML files belong to the latest run. Doxygen never clears its output folder."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Literal, NamedTuple

from etl import page_names
from etl.file_kinds import is_c_family
from etl.records.doxygen import Document, FileEntry, Index, IndexEntry
from etl.records.listing import Listing
from etl.transform.doxygen.documents.indexes import (
    Indexing,
    are_of_different_runs,
    find_index,
    in_layout_of,
)
from etl.transform.doxygen.documents.problems import Problems

_UNSTATED = (None, "", "My Project")  # the last is the default PROJECT_NAME


class Described(NamedTuple):
    """What a page or an XML compound says of a file, and which document that is."""

    document: Document
    entry: FileEntry


class Listed(NamedTuple):
    """The listing of a file, and the document that holds it."""

    document: Document
    path: str
    listing: Listing


@dataclass
class Current:
    """The documents of the latest run. Those about one file go by its page name."""

    documents: list[Document]
    pages: dict[str, Described]
    compounds: dict[str, Described]
    listings: dict[str, Listed]
    html_index: Index | None
    indexed: dict[str, IndexEntry] | None  # by key; None if the site has no index
    has_every_file: bool  # of the run; otherwise a whole source can be missing without a sign
    shared_pages: set[str]  # the page names that Doxygen gave to several files

    def most_stated(self, fact: Literal["project", "version", "doxygen_version"]) -> str | None:
        """Gives what most documents state. An index is of the latest run, so it outvotes pages."""
        stating = [d.content for d in self.documents if getattr(d.content, fact) not in _UNSTATED]
        voters = [content for content in stating if content.index] or stating
        votes = Counter(getattr(content, fact) for content in voters)
        return str(votes.most_common(1)[0][0]) if votes else None


def current_files(documents: list[Document], problems: Problems) -> Current:
    """Sorts out a site's documents, and reports those that it leaves out."""
    html, xml = (find_index(documents, kind, problems) for kind in ("html", "xml"))
    if html and xml and are_of_different_runs(html, xml, documents):
        detail = "the HTML and the XML are of different runs; only the XML is used"
        problems.add(html.document, "conflict", detail)
        html, documents = None, [document for document in documents if document.format == "xml"]
    html_index, xml_index = (indexing.files if indexing else None for indexing in (html, xml))
    documents = [
        *in_layout_of(html_index, [d for d in documents if d.format != "xml"]),
        *in_layout_of(xml_index, [d for d in documents if d.format == "xml"]),
    ]
    index = xml_index or html_index
    current = Current(
        documents=documents,
        pages=_described(documents, "html", html_index or xml_index, problems),
        compounds=_described(documents, "xml", xml_index, problems),
        listings=_listings(documents, html_index, xml_index, problems),
        html_index=html_index,
        indexed={entry.key: entry for entry in index.entries} if index else None,
        has_every_file=index is not None and index.has_every_file,
        shared_pages=set(),
    )
    if indexing := xml or html:
        _check_index(indexing, current, problems)
    return current


def report_empty_run(current: Current, problems: Problems) -> None:
    """Names the cause for a site that Doxygen wrote, but that has no file of C or C++."""
    for document in [d for d in current.documents if d.content.doxygen_version][:1]:
        detail = "Doxygen read no C or C++ file; check INPUT, RECURSIVE and FILE_PATTERNS"
        if not current.has_every_file:
            detail += ", or set EXTRACT_ALL = YES if none is documented"
        problems.add(document, "missing", detail)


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


def _listings(
    documents: list[Document], html: Index | None, xml: Index | None, problems: Problems
) -> dict[str, Listed]:
    """Those of the XML, and of the HTML where the XML has none."""
    in_xml = {entry.key for entry in xml.entries} if xml else None
    in_html = {entry.key for entry in html.entries if entry.has_listing} if html else in_xml
    found: dict[str, defaultdict[str, list[Listed]]] = {
        "html": defaultdict(list),
        "xml": defaultdict(list),
    }
    for document in documents:
        if listed := document.content.listed:
            indexed = in_xml if document.format == "xml" else in_html
            if indexed is None or listed.key in indexed:
                found[document.format][listed.key].append(
                    Listed(document, listed.path, listed.listing)
                )
            elif listed.listing.includes and document.format == "html":
                problems.add(document, "stale", "the site's file index does not list it")

    listings = {}
    for key, copies in (found["html"] | found["xml"]).items():
        if all(copy.listing == copies[0].listing for copy in copies):
            listings[key] = copies[0]
        else:
            for copy in copies:
                problems.add(copy.document, "conflict", "another copy has another listing")
    return listings


def _check_index(indexing: Indexing, current: Current, problems: Problems) -> None:
    entries = indexing.files.entries
    paths: defaultdict[str, list[str]] = defaultdict(list)
    for entry in entries:
        paths[entry.key].append(entry.path)
    for key, sharing in paths.items():
        if len(set(sharing)) > 1:
            current.shared_pages.add(key)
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
