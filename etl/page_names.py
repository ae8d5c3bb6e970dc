"""Doxygen's page names: `Foo_Bar.h` is documented on `Foo__Bar_8h` or `_foo___bar_8h`."""

import hashlib
import re
from contextlib import suppress
from functools import lru_cache
from urllib.parse import unquote

from etl.records.snapshot import Direction

MAIN_PAGE = "index"
FILE_INDEX = "files"

_CODES = {
    "_": "__",
    **{char: f"_{digit}" for digit, char in enumerate(":/<>*&|.!", start=1)},
    **{
        char: f"_0{digit}"
        for digit, char in zip("0123456789abcdefghijkl", ", {}?^%()+=$\\@][#\"~';`", strict=True)
    },
}
_CHARS = {code: char for char, code in _CODES.items()}
_ESCAPE = re.compile(r"(?:_x[89A-F][0-9A-F])+|_0[0-9a-lA-D]|_[_1-9a-z]")
_LONGEST_NAME = 127

HASHED_FOLDERS = r"d[0-9a-f]/d[0-9a-f]{2}"
_SUBFOLDERS = re.compile(rf"\b{HASHED_FOLDERS}/")
_LOCAL_LINK = re.compile(rf"\$?(?:(?:\.\./\.\./)?{HASHED_FOLDERS}/)?[^/$]+")
_LISTING = re.compile(r"(.*[^_](?:__)*)[_-]source")
_SHORT = re.compile(r"a\d{5,}")
_HASHED = re.compile(r".{96}[0-9a-f]{32}")
_GRAPH = re.compile(r"(.+?)(__dep)?__incl\b")
_OTHER_PAGE = re.compile(
    r"class|struct|union|interface|namespace|concept|module__|group__|dir_|functions|globals"
)
_DIRECTORY_PAGE = re.compile(r"dir_(?:[0-9a-f]{32}|\d{6}(?:_\d{6})?)")
_OTHER_GRAPH = re.compile(
    r"(_i?cgraph|__(coll|inherit)__graph|^inherit_graph_\d+|^dir_[0-9a-f]+_dep|^graph_legend)"
    r"(_org)?$"
)


@lru_cache(maxsize=1 << 16)
def decode(key: str) -> str:
    """The base name or path tail that a page name stands for, in either case setting."""
    return _ESCAPE.sub(_unescape, key) if "_" in key else key


def _unescape(match: re.Match[str]) -> str:
    code = match[0]
    if len(code) > 3:
        with suppress(UnicodeDecodeError):
            return bytes.fromhex(code.replace("_x", "")).decode()
        return code.replace("_x", "X")
    return _CHARS.get(code.lower()) or code[1].upper()


def encode(tail: str, *, keeps_case: bool) -> str:
    """The page name that Doxygen gives to a base name or path tail."""

    def escape(char: str) -> str:
        if not char.isascii():
            return "".join(f"_x{byte:02X}" for byte in char.encode())
        return f"_{char.lower()}" if char.isupper() and not keeps_case else _CODES.get(char, char)

    name = "".join(map(escape, tail))
    if len(name) <= _LONGEST_NAME:
        return name
    return name[:96] + hashlib.md5(name.encode(), usedforsecurity=False).hexdigest()


def shows_case_kept(key: str) -> bool | None:
    """The `CASE_SENSE_NAMES` setting behind a page name, if it has a capital to tell by."""
    if is_opaque(key):
        return None
    if any(char.isupper() for char in _ESCAPE.sub("", key)):
        return True
    return False if any(char.isupper() for char in decode(key)) else None


def is_short(name: str) -> bool:
    """Whether a name is one of the counters that SHORT_NAMES gives, such as `a00017`."""
    return _SHORT.fullmatch(name) is not None


def is_opaque(name: str) -> bool:
    """Whether decoding fails: a counter, a hash, or raw Unicode, of which Doxygen drops bytes."""
    return is_short(name) or _HASHED.fullmatch(name) is not None or not name.isascii()


@lru_cache(maxsize=1 << 16)
def stem(href: str) -> str:
    """A link or file name without its folders, tag file, anchor and extension."""
    name = href.partition("#")[0].rpartition("/")[2].rpartition("$")[2]
    return unquote(name.partition(".")[0])


def without_listing(name: str) -> str:
    """The page name behind `PAGE_source`, or the name itself."""
    listing = _LISTING.fullmatch(name)
    return listing[1] if listing else name


def is_local(href: str) -> bool:
    """Whether a link stays in the site. Those that come from a tag file do not."""
    return _LOCAL_LINK.fullmatch(href) is not None


def has_subfolders(path: str) -> bool:
    """Whether a path has the two folders that CREATE_SUBDIRS adds, such as `d4/d09/`."""
    return _SUBFOLDERS.search(path) is not None


def without_subfolders(path: str) -> str:
    """Gives the path that a document would have without CREATE_SUBDIRS."""
    return _SUBFOLDERS.sub("", path)


def is_other_page(name: str) -> bool:
    """Whether a name looks like that of a class, group or such.

    `class__y_8h` is a file, by its dot. A file `concepts` is not told from the list of concepts.
    """
    if _OTHER_PAGE.match(name) is None:
        return False
    return is_directory_page(name) or "." not in decode(name)


def is_directory_page(name: str) -> bool:
    """Whether a name is that of a folder's page."""
    return _DIRECTORY_PAGE.fullmatch(name) is not None


def is_other_graph(name: str) -> bool:
    """Whether a name is that of a graph of classes, calls, folders or such."""
    return _OTHER_GRAPH.search(name) is not None


def split_graph_name(name: str) -> tuple[str, Direction] | None:
    """The page and direction that the name of an include graph states."""
    match = _GRAPH.match(name)
    if match is None:
        return None
    return match[1], "included-by" if match[2] else "includes"
