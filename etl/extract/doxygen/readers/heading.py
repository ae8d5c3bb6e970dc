"""What the top of a page says: the project, and the file that the page is about.

Titles are translated and headers can be replaced, so only markup and file names are relied on.
"""

from etl import page_names
from etl.errors import DamagedDocumentError
from etl.extract.doxygen.readers.markup import Element, text_of


def read_project(page: Element) -> tuple[str | None, str | None]:
    """Gives the project's name and version, where the page states them."""
    banner = _first(page, "div", "id", "projectname")
    if banner is None:
        name, colon, _ = _title(page).rpartition(": ")
        return (name.strip() if colon else None), None
    number = text_of(_first(banner, "span", "id", "projectnumber")).strip()
    return " ".join(text_of(banner).strip().removesuffix(number).split()) or None, number or None


def read_heading(page: Element) -> str:
    """Gives the large line above the contents, such as "a.h File Reference"."""
    title = _first(page, "div", "class", "title")
    title = next(page.iter("h1"), None) if title is None else title
    return "" if title is None else title.text or ""


def read_path(page: Element, name: str) -> str:
    """Takes the page of a file with this base name, and gives as much of its path as is shown.

    That is in the title, unless FULL_PATH_NAMES=NO has left more of it in the trail of folders.
    """
    titled = _path_in_title(name, read_heading(page), _title(page))
    trail = (a for li in page.iter("li") if li.get("class") == "navelem" for a in li.iter("a"))
    folders = [
        text_of(a)
        for a in trail
        if page_names.is_directory_page(page_names.stem(a.get("href", "")))
    ]
    path = "/".join([*folders, name])
    return path if path.endswith(titled) else titled


def require_own_page(page: Element, key: str) -> None:
    """Raises DamagedDocumentError if the page is not about the file that its name stands for.

    On a disk that ignores case, the page of `ITEM.h` overwrites that of `item.h`.
    """
    tail, shown = page_names.decode(key), f"{read_heading(page)} {_title(page)}"
    is_other_case = tail not in shown and tail.lower() in shown.lower()
    if is_other_case and "." in tail and not page_names.is_opaque(key):
        raise DamagedDocumentError(
            f"it should be about {tail}, but a file whose name differs only in case overwrote it; "
            "run Doxygen with CASE_SENSE_NAMES = NO"
        )


def _first(page: Element, tag: str, attribute: str, value: str) -> Element | None:
    return next((e for e in page.iter(tag) if e.get(attribute) == value), None)


def _title(page: Element) -> str:
    return text_of(next(page.iter("title"), None))


def _path_in_title(name: str, heading: str, title: str) -> str:
    """The word that ends in the name. The heading shows what the translation puts before it."""
    before = title.rpartition(name if name in title else name.replace("%", ""))[0]
    translation = heading.partition(name)[0]
    if translation and not translation.endswith("/"):
        before = before.rpartition(translation)[2]
    return before.split()[-1] + name if before.endswith("/") else name
