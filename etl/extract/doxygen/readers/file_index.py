"""`files.html`: every file of the run that has a page or a listing.

From 1.8 it is a tree whose nesting is in the row ids. Before that each row spells out a path.
"""

import zlib

from etl import page_names
from etl.extract.doxygen.readers.index_sentences import INTRODUCES_EVERY_FILE
from etl.extract.doxygen.readers.markup import Element
from etl.file_kinds import base_name
from etl.records.doxygen import Index, IndexEntry


def read_index(page: Element) -> Index | None:
    """Takes `files.html`, and gives its files, or None if it lists none."""
    folders: dict[str, str] = {}
    entries, has_paths = [], False
    for cell in page.iter("td"):
        row = cell.getparent()
        if row is None or cell.get("class") not in ("entry", "indexkey"):
            continue
        label = next(
            (e for e in cell.iter("a", "b") if e.get("class") == "el" or e.tag == "b"), None
        )
        if label is None or not label.text:
            continue
        row_id = row.get("id", "")
        parent_id = row_id[:-1].rpartition("_")[0] + "_"
        if parent_id in folders:  # the label of a file with namesakes repeats its folders
            is_folder = page_names.is_directory_page(page_names.stem(label.get("href", "")))
            path = folders[parent_id] + (label.text if is_folder else base_name(label.text))
        else:
            path = (cell.text or "").strip() + label.text
        has_paths |= path != label.text
        folders[row_id] = f"{path}/"
        if entry := _entry(path, label.get("href"), cell):
            entries.append(entry)
    has_subfolders = any(page_names.has_subfolders(a.get("href", "")) for a in page.iter("a"))
    return Index(entries, _has_every_file(page), has_subfolders, has_paths) if entries else None


def checksum(sentence: str) -> str:
    """Gives the short text by which `index_sentences.py` knows a sentence, however it is spaced."""
    return f"{zlib.crc32(' '.join(sentence.split()).encode()):08x}"


def _has_every_file(page: Element) -> bool:
    """Only the opening sentence tells whether undocumented files are listed too."""
    return any(checksum(text) in INTRODUCES_EVERY_FILE for text in page.itertext())


def _entry(path: str, href: str | None, cell: Element) -> IndexEntry | None:
    listing = next((a.get("href") for a in cell.iter("a") if a.get("href", href) != href), None)
    link = href or listing
    if not link or not page_names.is_local(link):
        return None
    name = page_names.stem(link)
    key = name if href else page_names.without_listing(name)
    if page_names.is_other_page(key) and base_name(page_names.decode(key)) != base_name(path):
        return None
    return IndexEntry(key, path, has_page=href is not None, has_listing=listing is not None)
