"""Parsing for the readers. It is strict, so that damage is an error and not a shorter list."""

import re
from collections.abc import Mapping
from typing import Any, cast

import numpy as np
from lxml import etree

from etl import limits
from etl.errors import DamagedDocumentError
from etl.records.arrays import Ints

Element = etree._Element
Attributes = Mapping[str, str]

# A link from a tag file can look local, but it opens in one of these.
FOREIGN_TARGETS = ("_parent", "_blank")

# Doxygen passes a brief's "&foo;" and control characters through, which XML forbids.
_STRAY_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)")
_CONTROLS = bytes(set(range(1, 32)) - set(b"\t\n\r"))
_STAND_INS = re.compile(b"[%s]" % re.escape(_CONTROLS))
_PRIVATE_USE = 0xF0000
_RESTORE = {_PRIVATE_USE + code: code for code in _CONTROLS}
# "&amp;" comes last, or it could make new entities.
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'", "&#39;": "'", "&#160;": " "}
_ENTITIES |= {"&nbsp;": " ", "&amp;": "&"}
# numpy must see nothing else: its versions differ on other text, and ten digits can overflow.
_MEMBERS = '<table class="memberdecls">'
_INTEGERS = re.compile(r"(?:-?\d{1,9}+(?:,-?\d{1,9}+)*+)?", re.ASCII)


def element_text(text: str, tag: str) -> str:
    """Gives the outermost `tag` alone, so that no entity definition around it is ever read."""
    start, end = text.find(f"<{tag}"), text.rfind(f"</{tag}>")
    if not 0 <= start < end:
        raise DamagedDocumentError(f"it is incomplete: there is no closing </{tag}>")
    return text[start : end + len(tag) + 3]


def parse_xml(text: str) -> Element:
    """Gives the root element, or raises DamagedDocumentError."""
    return cast(Element, _parse(text, _TREE_PARSER))


def parse_contents(page: str) -> Element:
    """Gives the tree of an HTML page, or raises DamagedDocumentError.

    It leaves out the menus above the heading and the tables of members, which are most of the work.
    """
    start, *tables = page[max(page.find('<div class="headertitle">'), 0) :].split(_MEMBERS)
    text = "".join([start, *(table.partition("</table>")[2] for table in tables)])
    if len(text) > limits.PAGE_TAGS and text.count("<") > limits.PAGE_TAGS:
        raise DamagedDocumentError(f"it has more than the limit of {limits.PAGE_TAGS:,} tags")
    try:
        root = etree.fromstring(text.encode(), _HTML_PARSER)
    except etree.XMLSyntaxError as error:
        raise DamagedDocumentError(f"it cannot be parsed: {error.msg}") from None
    if root is None or _HTML_PARSER.error_log.filter_from_fatals():
        raise DamagedDocumentError("its markup is nested too deeply, or is not HTML")
    return root


def parse_attributes(text: str) -> list[Attributes]:
    """Gives the attributes of every element, in order. This is quicker than building a tree."""
    return cast(list[Attributes], _parse(text, _ATTRIBUTE_PARSER))


class _AttributeCollector:
    def __init__(self) -> None:
        self.found: list[Attributes] = []

    def start(self, tag: str, attributes: Attributes) -> None:
        self.found.append(attributes)

    def close(self) -> list[Attributes]:
        """lxml calls this after an error too, so nothing carries over to the next document."""
        found, self.found = self.found, []
        return found


_HTML_PARSER = etree.HTMLParser(encoding="utf-8", huge_tree=True)
_TREE_PARSER = etree.XMLParser(resolve_entities="internal", remove_blank_text=True)
_ATTRIBUTE_PARSER = etree.XMLParser(
    resolve_entities="internal", target=cast(Any, _AttributeCollector())
)


def _parse(text: str, parser: Any) -> object:
    """Control characters come back as stand-ins, which `restore` turns back in names."""
    data = (_STRAY_AMPERSAND.sub("&amp;", text) if "&" in text else text).encode()
    if len(data.translate(None, _CONTROLS)) != len(data):
        data = _STAND_INS.sub(lambda match: chr(_PRIVATE_USE + match[0][0]).encode(), data)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise DamagedDocumentError(f"its markup is damaged: {error.msg}") from None


def restore(name: str) -> str:
    """Gives a parsed name with the control characters that it had before parsing."""
    return name if name.isascii() else name.translate(_RESTORE)


def without_entities(text: str) -> str:
    """Gives code as it was before Doxygen escaped it. Any other `&name;` is the code's own."""
    for entity, character in _ENTITIES.items() if "&" in text else ():
        text = text.replace(entity, character)
    return text


def text_of(element: Element | None) -> str:
    """Gives all the text inside an element, without its markup."""
    if element is None:
        return ""
    return "".join(element.itertext()) if len(element) else element.text or ""


def integers(text: str, count: int) -> Ints | None:
    """Exactly `count` comma-separated integers, or None."""
    if not _INTEGERS.fullmatch(text):
        return None
    values = np.fromstring(text, dtype=np.int32, sep=",")
    return values if len(values) == count else None
