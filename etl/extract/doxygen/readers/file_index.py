"""`files.html`: every file of the run that has a page or a listing.

From 1.8 it is a tree whose nesting is in the row ids. Before that each row spells out a path.
"""

import zlib

from etl import page_names
from etl.extract.doxygen.readers.markup import Element
from etl.file_kinds import base_name
from etl.records.doxygen import Index, IndexEntry

# Only the opening sentence tells whether undocumented files are listed too. These are the CRC-32s
# of that sentence under EXTRACT_ALL=YES, in each OUTPUT_LANGUAGE of Doxygen 1.9.1 to 1.18.
_INTRODUCES_EVERY_FILE = """
    08e7da38 0e73f268 1bbdb8cb 1edb9381 2cbec2d2 2d19f987 35e5d583 38849ecd 421b466f 45328769
    4a825c66 5407891f 56060b01 572793e3 58cac70e 5f289b63 61d2c4d6 6315a4d1 63844b29 68a3e01a
    6913d85f 6ca23a81 7b17c4a5 7e6d922b 83b4ca75 84c64e5c 931cb557 94e96b40 99db1500 a9b6b257
    ad4edc7f b77354e5 bec876b4 c09b6a8a caf2a9ac d30e11eb d3430357 e270e844 e832c663 ec2b7235
    f416db66 f60f847d ff020acd
"""


def read_index(page: Element) -> Index | None:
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


def _has_every_file(page: Element) -> bool:
    sentences = (" ".join(text.split()) for text in page.itertext())
    checksums = {f"{zlib.crc32(sentence.encode()):08x}" for sentence in sentences}
    return not checksums.isdisjoint(_INTRODUCES_EVERY_FILE.split())


def _entry(path: str, href: str | None, cell: Element) -> IndexEntry | None:
    listing = next((a.get("href") for a in cell.iter("a") if a.get("href", href) != href), None)
    link = href or listing
    if not link or not page_names.is_local(link) or page_names.is_other_page(page_names.stem(link)):
        return None
    name = page_names.stem(link)
    key = name if href else page_names.without_listing(name)
    return IndexEntry(key, path, has_page=href is not None, has_listing=listing is not None)
