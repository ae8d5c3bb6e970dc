"""What the top of a page says: the project, and the file that the page is about.

Titles are translated and headers can be replaced, so only markup and file names are relied on.
"""

from typing import NamedTuple, cast

from lxml import etree

from etl import page_names
from etl.errors import DamagedDocumentError
from etl.extract.doxygen.readers.markup import Element, text_of

_HEADING = etree.XPath('descendant::div[@class="title"][1]')
_BANNER = etree.XPath('descendant::div[@id="projectname"][1]')
_NUMBER = etree.XPath('descendant::span[@id="projectnumber"][1]')
_TRAIL = etree.XPath('descendant::li[@class="navelem"]/descendant::a[contains(@href, "dir_")]')


class Page(NamedTuple):
    """A parsed page, with the two lines that name what it is about."""

    root: Element
    title: str  # of the browser's window, such as "Demo: lib/a.h File Reference"
    heading: str  # the large line above the contents, such as "a.h File Reference"


def as_page(root: Element) -> Page:
    """Takes the root element of a page."""
    headings = _find(_HEADING, root) or list(root.iter("h1"))
    heading = headings[0].text if headings else None
    return Page(root, text_of(next(root.iter("title"), None)), heading or "")


def read_project(page: Page) -> tuple[str | None, str | None]:
    """Gives the project's name and version, where the page states them."""
    banners = _find(_BANNER, page.root)
    if not banners:
        name, colon, _ = page.title.rpartition(": ")
        return (name.strip() if colon else None), None
    number = "".join(map(text_of, _find(_NUMBER, banners[0]))).strip()
    name = " ".join(text_of(banners[0]).strip().removesuffix(number).split())
    return name or None, number or None


def read_path(page: Page, name: str) -> str:
    """Takes the page of a file with this base name, and gives as much of its path as is shown.

    That is in the title, unless FULL_PATH_NAMES=NO has left more of it in the trail of folders.
    """
    titled = _path_in_title(page, name)
    folders = [
        text_of(link)
        for link in _find(_TRAIL, page.root)
        if page_names.is_directory_page(page_names.stem(link.get("href", "")))
    ]
    path = "/".join([*folders, name])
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


def _find(path: etree.XPath, element: Element) -> list[Element]:
    return cast(list[Element], path(element))


def _path_in_title(page: Page, name: str) -> str:
    """The word that ends in the name. The heading shows what the translation puts before it."""
    before = page.title.rpartition(name if name in page.title else name.replace("%", ""))[0]
    translation = page.heading.partition(name)[0]
    if translation and not translation.endswith("/"):
        before = before.rpartition(translation)[2]
    return before.split()[-1] + name if before.endswith("/") else name
