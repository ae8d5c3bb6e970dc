"""Signs that Doxygen is still writing a folder, or was stopped before it was done.

Such output looks like that of a smaller project, and would replace a good snapshot.

In `xml/` Doxygen empties `index.xml` first and completes it last. In `html/` it writes the style
sheet first, then each page in turn, which is empty until it is whole, and then the indexes.
A part of a finished site has no style sheet, or has an index, and so can still be loaded.
"""

import posixpath
from pathlib import Path

from etl import page_names
from etl.errors import EtlError
from etl.extract.containers import Member, members
from etl.file_kinds import PAGE_EXTENSIONS, extension

_STYLE_SHEET = "doxygen.css"
_INDEXES = (page_names.MAIN_PAGE, page_names.FILE_INDEX)


def is_unfinished_index(data: bytes) -> bool:
    """Takes the bytes of `index.xml`."""
    return b"</doxygenindex>" not in data.replace(b"\0", b"")


class UnfinishedRuns:
    """Is shown each file of one folder or archive, and then refuses it if it is unfinished."""

    def __init__(self, container: Path) -> None:
        self.container = container
        self.with_style_sheet: set[str] = set()  # folders, as are the next two
        self.with_index: set[str] = set()
        self.with_pages: set[str] = set()
        self.empty_pages: dict[str, str] = {}  # one for each folder
        if container.name == _STYLE_SHEET:  # as in `etl load html/*`
            self.container = container.parent
            for member in members(container.parent):
                self.notice(member)

    def notice(self, member: Member) -> None:
        """Notes what the file's name and size tell."""
        path = page_names.without_subfolders(member.name) if "/" in member.name else member.name
        folder, _, name = path.rpartition("/")
        if name == _STYLE_SHEET:
            self.with_style_sheet.add(folder)
        elif name.partition(".")[0] in _INDEXES and extension(name) != "js":
            self.with_index.add(folder)
        if extension(name) in PAGE_EXTENSIONS:
            self.with_pages.add(folder)
            if member.size == 0 and not member.same_as:
                self.empty_pages[folder] = member.name

    def refuse(self, unfinished_indexes: list[str]) -> None:
        """Raises EtlError at the first sign. It takes the XML indexes that have no end."""
        for index in unfinished_indexes:
            raise self._error(index, "stops before its end")
        for folder in sorted(self.with_style_sheet & self.with_pages):
            if folder in self.empty_pages:
                raise self._error(self.empty_pages[folder], "is empty")
            if folder not in self.with_index:
                raise self._error(posixpath.join(folder, "index.html"), "is not there")

    def _error(self, name: str, sign: str) -> EtlError:
        path = self.container if self.container.name == name else self.container / name
        return EtlError(
            f"Doxygen has not finished: {path} {sign}. Nothing was loaded. "
            "Wait for Doxygen to end, or run it again."
        )
