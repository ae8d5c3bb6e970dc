"""The text that users see for each file. No two files of a snapshot show the same."""

from collections import Counter

import numpy as np

from etl import page_names
from etl.file_kinds import base_name, has_tail, is_source
from etl.records.arrays import Flags
from etl.records.listing import Listing
from etl.transform.doxygen.files.catalog import Catalog
from etl.transform.facts import File, Kind


def describe_files(
    catalog: Catalog, in_use: Flags, listings: dict[int, Listing], strip_prefixes: tuple[str, ...]
) -> dict[int, File]:
    """Gives the files in use, by number, with their paths less the first prefix that fits."""
    files = np.flatnonzero(in_use).tolist()
    prefixes = [prefix.replace("\\", "/").rstrip("/") + "/" for prefix in strip_prefixes]
    prefixes.sort(key=len, reverse=True)
    paths = [_stripped(catalog.paths.get(file), prefixes) for file in files]
    texts = [path or catalog.text(file) for file, path in zip(files, paths, strict=True)]
    labels = _distinct(dict(zip(files, texts, strict=True)), catalog)
    described = {
        file: File(label, base_name(text), _kind(file, catalog), path, catalog.keys[file])
        for file, label, text, path in zip(files, labels, texts, paths, strict=True)
    }
    for file, listing in listings.items():
        described[file].line_count = listing.line_count
        described[file].code_hash = listing.code_hash
    return described


def _kind(file: int, catalog: Catalog) -> Kind:
    if catalog.is_external(file):
        return "external"
    return "source" if is_source(catalog.text(file)) else "header"


def _stripped(path: str | None, prefixes: list[str]) -> str | None:
    return path and next((path[len(p) :] for p in prefixes if path.startswith(p)), path)


def _distinct(texts: dict[int, str], catalog: Catalog) -> list[str]:
    """An external keeps its spelling. A project file that clashes takes the next way out."""

    def longer_tail(file: int, text: str) -> str:
        tail = page_names.decode(catalog.keys[file] or "")
        return tail if has_tail(tail, text) else text

    def relative(file: int, text: str) -> str:
        return f"./{text}" if text in catalog.by_spelling else text

    def keyed(file: int, text: str) -> str:
        return f"{text} ({catalog.keys[file] or file})"

    for way_out in (longer_tail, relative, keyed):
        counts = Counter(texts.values())
        for file, text in texts.items():
            if counts[text] > 1 and not catalog.is_external(file):
                texts[file] = way_out(file, text)
    return list(texts.values())
