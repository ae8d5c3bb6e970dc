"""Graphviz's client-side image maps, as Doxygen 1.5.2 to 1.18 leaves them in `.map` files.

Before 1.6.0 there is no <map> wrapper, tags are not closed, and a map without links is empty.
Before 1.8.2 the id is "G". Before 1.8.15 only linked boxes appear. From 1.9.7 edges have areas.
A copy saved from a web view has any name, and line numbers around it.
"""

import re

from etl import page_names
from etl.errors import DamagedDocumentError
from etl.extract.doxygen.readers.areas import read_areas
from etl.extract.doxygen.readers.markup import element_text, parse_attributes, restore
from etl.extract.doxygen.readers.plain_map import read_plain_map
from etl.file_kinds import extension
from etl.records.doxygen import Content

_START = re.compile(rb"[^<]*(?:<\?xml[^<]*)?<(?:map\s+(?:id|name)|area\s+(?:shape|href))=")
_UNCLOSED_AREA = re.compile(r'(<area(?:\s+\w+="[^"]*")*\s*)>')


def claims(name: str, head: bytes) -> bool:
    """A sound map is known by its first tag, whatever its name."""
    if _START.match(head.replace(b"\0", b"")):
        return True
    if extension(name) != "map":
        return False
    # Linkers and bundlers write ".map" files too, so damaged ones are known by Doxygen's names.
    stem = page_names.stem(name)
    is_doxygens = page_names.split_graph_name(stem) is not None or page_names.is_opaque(stem)
    return is_doxygens or b"<" in head[:1] or b"<area" in head


def read(name: str, text: str) -> Content:
    """Takes a map's file name and text, and gives its one picture."""
    if map_ := read_plain_map(page_names.stem(name), text):
        return Content(maps=[map_])
    wrapper, *areas = parse_attributes(_as_xml(text))
    path = wrapper.get("id") or wrapper.get("name")
    path = None if path in (None, "G") else restore(path)
    return Content(maps=[read_areas(page_names.stem(name), path, areas)])


def _as_xml(text: str) -> str:
    if "/>" not in text:
        text = _UNCLOSED_AREA.sub(r"\1/>", text)
    if "<map" in text:
        return element_text(text, "map")
    if "<area" in text or not text.strip():
        return f"<map>{text}</map>"
    raise DamagedDocumentError("it is not a client-side image map")
