"""What the top of a page says: the project, and the file that the page is about.

Titles are translated and headers can be replaced, so only markup and file names are relied on.
These few texts are searched for, because parsing every page for them would double a load's work.
"""

import re
from html import unescape
from typing import NamedTuple

from etl import page_names
from etl.errors import DamagedDocumentError

# A minified page has no quotes around its attributes, and a custom header can have single ones.
_TITLE = re.compile(r"<title\b[^<>]*>([^<]*)")
_HEADING = re.compile(r'<div class="?title"?>([^<]*)')
_OLD_HEADING = re.compile(r"<h1\b[^<>]*>([^<]*)")
_BANNER = re.compile(r"<div [^<>]*?\bid=.?projectname\b[^<>]*+>(.{0,1000}?)</div>", re.DOTALL)
_NUMBER = re.compile(r"id=.?projectnumber\b[^<>]*>([^<]*)")
_FOLDER = re.compile(r'<li class="?navelem"?>\s*<a [^<>]*?\bdir_[0-9a-f]{6}[^<>]*+>([^<]*)')
_TAG = re.compile(r"<[^<>]*>")


class Page(NamedTuple):
    """A page's markup, with the two lines that name what it is about."""

    text: str
    title: str  # of the browser's window, such as "Demo: lib/a.h File Reference"
    heading: str  # the large line above the contents, such as "a.h File Reference"


def as_page(text: str) -> Page:
    """Takes the markup of a page."""
    return Page(text, _first(_TITLE, text), _first(_HEADING, text) or _first(_OLD_HEADING, text))


def read_project(page: Page) -> tuple[str | None, str | None]:
    """Gives the project's name and version, where the page states them."""
    banner = _BANNER.search(page.text)
    if banner is None:
        name, colon, _ = page.title.rpartition(": ")
        return (name.strip() if colon else None), None
    number = _first(_NUMBER, banner[1]).strip()
    name = unescape(_TAG.sub("", banner[1])).strip().removesuffix(number)
    return " ".join(name.split()) or None, number or None


def read_path(page: Page, name: str) -> str:
    """Takes the page of a file with this base name, and gives as much of its path as is shown.

    That is in the title, unless FULL_PATH_NAMES=NO has left more of it in the trail of folders.
    """
    titled = _path_in_title(page, name)
    path = "/".join([*map(unescape, _FOLDER.findall(page.text)), name])
    return path if path.endswith(titled) else titled


def require_own_page(page: Page, key: str) -> None:
    """Raises DamagedDocumentError if the page is not about the file that its name stands for.

    On a disk that ignores case, the page of `ITEM.h` overwrites that of `item.h`.
    """
    tail, shown = page_names.decode(key), f"{page.heading} {page.title}"
    is_other_case = tail not in shown and tail.lower() in shown.lower()
    if is_other_case and "." in tail and not page_names.is_opaque(key):
        raise DamagedDocumentError(
            f"it should be about {tail}, but a file whose name differs only in case overwrote it; "
            "run Doxygen with CASE_SENSE_NAMES = NO"
        )


def _first(pattern: re.Pattern[str], text: str) -> str:
    match = pattern.search(text)
    return unescape(match[1]) if match else ""


def _path_in_title(page: Page, name: str) -> str:
    """The word that ends in the name. The heading shows what the translation puts before it."""
    before = page.title.rpartition(name if name in page.title else name.replace("%", ""))[0]
    translation = page.heading.partition(name)[0]
    if translation and not translation.endswith("/"):
        before = before.rpartition(translation)[2]
    return before.split()[-1] + name if before.endswith("/") else name
