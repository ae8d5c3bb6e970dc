"""Doxygen's XML: file compounds, `index.xml` and `Doxyfile.xml`.

Only the few elements that matter are cut out and parsed. The rest is most of the bytes, and holds
the documentation text that so often makes Doxygen's XML ill-formed. Up to 1.13.2 the text of
<includes> is not escaped either.
"""

import re
from html import escape

from etl.errors import DamagedDocumentError
from etl.extract.doxygen.readers.listing import read_xml_listing
from etl.extract.doxygen.readers.markup import (
    Element,
    element_text,
    parse_xml,
    restore,
    without_entities,
)
from etl.file_kinds import base_name, extension
from etl.page_names import has_subfolders
from etl.records.doxygen import Content, FileEntry, Include, Index, IndexEntry, ListedFile

_WANTED = re.compile(rb'<compounddef [^>]*kind="file"|<doxygenindex|<doxyfile')
_INCLUDES = re.compile(r"(<includes\b[^>]*>)(.*?)(</includes>)")
_AFTER_INCLUDES = re.compile(r"<(?:includedby|incdepgraph|inner\w+|sectiondef|briefdescription)\b")
_INDEXED_FILE = re.compile(r'<compound refid="[^"]*" kind="file">\s*<name>[^<]*</name>')
_OPTION = re.compile(
    r"<option\s+id=.(?:PROJECT_N|EXTENSION_MAPPING|INPUT_FILTER|FILTER_).*?</option>", re.DOTALL
)
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_VERSION = re.compile(r'<dox[^>]* version="([\d.]+)')


def claims(name: str, head: bytes) -> bool:
    """Most XML files are of classes and such, which their first lines tell."""
    if extension(name) != "xml":
        return False
    head = head.replace(b"\0", b"")
    ends_before_its_kind = len(head) < 1000 and b"</" not in head and b"/>" not in head
    is_wanted_by_name = "_8" in name or name.lower() == "index.xml"
    return (is_wanted_by_name and ends_before_its_kind) or _WANTED.search(head) is not None


def read(name: str, text: str) -> Content:
    """Takes the text of a file compound, of the index or of the settings."""
    head = text[:1000]
    if "<doxyfile" in head:
        return _read_settings(element_text(text, "doxyfile"))
    if "<doxygenindex" in head:
        content = _read_index(element_text(text, "doxygenindex"))
    else:
        content = _read_compound(element_text(element_text(text, "doxygen"), "compounddef"))
    if version := _VERSION.search(head):
        content.doxygen_version = version[1]
    return content


def _read_settings(text: str) -> Content:
    wanted = _CDATA.sub(lambda data: escape(data[1]), "".join(_OPTION.findall(text)))
    options = parse_xml(f"<options>{wanted}</options>")
    values = {o.get("id"): [(value.text or "").strip('"') for value in o] for o in options}
    mappings = (value.lower().partition("=") for value in values.get("EXTENSION_MAPPING", []))
    return Content(
        project="".join(values.get("PROJECT_NAME", [])) or None,
        version="".join(values.get("PROJECT_NUMBER", [])) or None,
        mapped_extensions=[
            ending.lstrip(".").replace("no_extension", "")
            for ending, _, language in mappings
            if language in ("c", "c++", "objective-c")
        ],
        filtered_listings=_filtered_listings(values),
    )


def _filtered_listings(values: dict[str | None, list[str]]) -> list[str]:
    """Without FILTER_SOURCE_FILES a listing has the file's own text, whatever Doxygen parsed."""
    if values.get("FILTER_SOURCE_FILES") != ["YES"]:
        return []
    filters = [*values.get("FILTER_PATTERNS", []), *values.get("FILTER_SOURCE_PATTERNS", [])]
    filters.append("*=" + "".join(values.get("INPUT_FILTER", [])))
    parts = (entry.partition("=") for entry in filters)
    return [base_name(pattern) for pattern, _, program in parts if program.strip('"')]


def _read_index(text: str) -> Content:
    files = "".join(f"{opening}</compound>" for opening in _INDEXED_FILE.findall(text))
    entries = [
        IndexEntry(_key(file, "refid"), restore(file.findtext("name") or ""), True, False)
        for file in parse_xml(f"<files>{files}</files>")
    ]
    return Content(
        index=Index(
            entries, has_every_file=True, has_subfolders=has_subfolders(files), has_paths=False
        )
    )


def _read_compound(text: str) -> Content:
    location = text.rfind("<location ")  # members' locations come before the file's own
    rest = _AFTER_INCLUDES.search(text)
    if location < 0:
        raise DamagedDocumentError("the file compound has no <location>")
    opening = _INCLUDES.sub(_escaped, text[: rest.start() if rest else location])
    compound = parse_xml(opening + text[location:])
    if len(compound.findall("includes")) != text.count("<includes "):
        raise DamagedDocumentError("an <includes> element is out of place")
    key = _key(compound, "id")
    path = restore(next(compound.iterfind("location"), compound).get("file", ""))
    if not key or not path:
        raise DamagedDocumentError("the file compound has no id or no path")
    includes = [_include(entry) for entry in compound.iterfind("includes")]
    content = Content(file=FileEntry(key, path, includes, pictures=[]))
    if (markup := _own_listing(text, location)) is not None:
        content.listed = ListedFile(key, path, read_xml_listing(markup, base_name(path)))
    return content


def _include(entry: Element) -> Include:
    key = _key(entry, "refid") or None
    return Include(restore(entry.text or ""), key, key is None, entry.get("local") == "yes")


def _own_listing(text: str, location: int) -> str | None:
    """The one directly before the file's location. Any other is a sample in its documentation."""
    start, end = text.rfind("<programlisting", 0, location), text.rfind("</", 0, location)
    if start < 0 or not text.startswith("</programlisting>", end):
        return None
    return text[start:end]


def _escaped(entry: re.Match[str]) -> str:
    return entry[1] + escape(without_entities(entry[2])) + entry[3]


def _key(element: Element, attribute: str) -> str:
    return restore(base_name(element.get(attribute, "")))
