"""The page that documents one file: its `#include` list, and the graphs that it shows."""

import re
from collections.abc import Iterator

from etl import page_names
from etl.extract.doxygen.readers.areas import read_areas, split_areas
from etl.extract.doxygen.readers.heading import Page, read_path, require_own_page
from etl.extract.doxygen.readers.markup import FOREIGN_TARGETS, Element, parse_contents, text_of
from etl.file_kinds import base_name, is_c_family
from etl.records.doxygen import Content, FileEntry, Include, Map

# From 1.13.2 an IDL import lacks its opening quote. A C++20 module has no quotes at all.
_STATEMENT = re.compile(
    r'#?(?:include|import)\s*(?:"?(?P<quoted>[^<].*)"|<(?P<angled>.+)>|(?<=\s)(?P<bare>[\w.:]+));?',
    re.DOTALL,
)
_NAME_WITH_EXTENSION = re.compile(r"[^\s()]*\.[A-Za-z+]+")


def read_file_page(key: str, page: Page) -> Content:
    """Takes a page and its name. Gives nothing if it is no file's, as a class's page is not."""
    if page_names.is_opaque(key):
        # This may be any kind of page. The index, or else the heading, tells if it is a file's.
        words = _NAME_WITH_EXTENSION.findall(page.heading)
        name = next((base_name(word) for word in words if is_c_family(word)), None)
    else:
        require_own_page(page, key)
        name = base_name(page_names.decode(key))
        # A heading drops a "%". The search page all_2 decodes as a folder, with no name.
        if not name or (name not in page.heading and not is_c_family(name)):
            return Content()

    root = parse_contents(page.text)
    pictures = dict(_pictures(root))
    entry = FileEntry(key, name and read_path(page, name), [], list(pictures))
    for code in filter(_is_list_entry, root.iter("code")):
        if statement := _STATEMENT.fullmatch(text_of(code)):
            entry.includes.append(_include(statement, code))
        elif _is_among_entries(code):
            entry.unread_entry = text_of(code)
    return Content(file=entry, maps=list(_embedded_maps(root, pictures, name)))


def _is_list_entry(code: Element) -> bool:
    """Documentation text can quote an `#include` too, but Doxygen puts that in a paragraph."""
    after, block = code.getnext(), code.getparent()
    if after is None or after.tag != "br" or block is None or (code.tail or "").strip():
        return False
    if block.tag != "p":
        return block.tag == "body" or block.get("class") in ("textblock", "contents")
    # Before 1.6 the list has a paragraph of its own, which opens with a line break.
    outer = block.getparent()
    return block.text == "\n" and (outer is None or outer.get("class") in (None, "contents"))


def _is_among_entries(code: Element) -> bool:
    """Whether it is in the list's own block, and so an entry whatever it says."""
    block = code.getparent()
    return (
        block is not None and block.get("class") == "textblock" and not (block.text or "").strip()
    )


def _include(statement: re.Match[str], code: Element) -> Include:
    spelling = statement["quoted"] or statement["angled"] or statement["bare"]
    include = Include(spelling, is_quoted=statement["quoted"] is not None)
    anchor = next(code.iter("a"), code)
    if (href := anchor.get("href")) is None:
        return include
    if anchor.get("class") == "elRef" or not page_names.is_local(href):
        include.external = True
    else:
        include.key = _linked_key(page_names.stem(href), base_name(spelling))
    return include


def _linked_key(linked: str, name: str) -> str | None:
    """The page name of the file that an entry links, given the base name that it spells."""
    # Without case, "_data_source" is the page of DataSource and the listing of Data.
    for key in (linked, page_names.without_listing(linked)):
        if base_name(page_names.decode(key)) == name:
            return key
    if page_names.is_other_page(linked):  # a C++20 module whose file has no page
        return None
    return page_names.without_listing(linked)


def _pictures(page: Element) -> Iterator[tuple[str, str]]:
    """The file name of each include graph, with the name of the map that it uses."""
    for picture in page.iter("img", "iframe", "object", "embed"):
        name = base_name(picture.get("src") or picture.get("data") or "")
        stem = page_names.stem(name)
        if page_names.split_graph_name(stem) or (
            page_names.is_opaque(stem) and not page_names.is_other_graph(stem)
        ):
            yield name, picture.get("usemap", "").removeprefix("#")


def _embedded_maps(page: Element, pictures: dict[str, str], name: str | None) -> Iterator[Map]:
    maps = {element.get(a): element for element in page.iter("map") for a in ("name", "id")}
    for picture, map_name in pictures.items():
        if map_name in maps:
            areas = [dict(area.items()) for area in maps[map_name].iter("area")]
            map_ = read_areas(page_names.stem(picture), None, areas)
            boxes = enumerate(split_areas(areas)[0])
            map_.foreign_boxes = [at for at, box in boxes if box.get("target") in FOREIGN_TARGETS]
            if name and not name.endswith("dep") and not page_names.is_opaque(map_name[1:]):
                is_reverse = map_name.removesuffix("_map").endswith("dep")
                map_.direction = "included-by" if is_reverse else "includes"
            yield map_
