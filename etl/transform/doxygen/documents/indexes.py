"""The file indexes, `files.html` and `index.xml`, which Doxygen writes anew in every run."""

from collections import Counter
from typing import NamedTuple

from etl import page_names
from etl.file_kinds import PARSED_EXTENSIONS, base_name, extension
from etl.records.doxygen import Document, Index
from etl.transform.doxygen.documents.problems import Problems


class Indexing(NamedTuple):
    """An index, and the document that holds it."""

    document: Document
    files: Index


def find_index(documents: list[Document], kind: str, problems: Problems) -> Indexing | None:
    """Gives the index of the "html" or the "xml", unless there is none or copies differ."""
    found = [
        Indexing(d, d.content.index) for d in documents if d.format == kind and d.content.index
    ]
    if all(indexing.files == found[0].files for indexing in found):
        return found[0] if found else None
    for indexing in found:
        problems.add(indexing.document, "conflict", "the folder has file indexes of different runs")
    return None


def are_of_different_runs(html: Indexing, xml: Indexing, documents: list[Document]) -> bool:
    """Whether the two outputs state other versions of the project, or list other files."""
    stating = (d for d in documents if d is html.document or d.format == "xml")
    versions = {document.content.version for document in stating} - {None}
    shown, stated = _indexed_code(html.files), _indexed_code(xml.files)
    return (
        len(versions) > 1 or not shown <= stated or (html.files.has_every_file and shown != stated)
    )


def _indexed_code(index: Index) -> set[str]:
    return {entry.key for entry in index.entries if extension(entry.path) in PARSED_EXTENSIONS}


def in_layout_of(index: Index | None, documents: list[Document]) -> list[Document]:
    """Gives the documents less the old copies that switching CREATE_SUBDIRS leaves behind."""
    if index is None:
        return documents
    copies = Counter(base_name(document.path) for document in documents)
    return [
        document
        for document in documents
        if copies[base_name(document.path)] == 1
        or page_names.has_subfolders(document.path) == index.has_subfolders
    ]
