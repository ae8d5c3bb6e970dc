"""One reader per format. To add a format, write a module like these and list it in READERS."""

from typing import Protocol

from etl.extract.doxygen.readers import image_map, page, svg, xml
from etl.records.doxygen import Content


class Reader(Protocol):
    """What the module of each format provides."""

    def claims(self, name: str, head: bytes) -> bool:
        """Whether a file with this base name and these first bytes is of the format."""

    def read(self, name: str, text: str) -> Content:
        """Gives all that a document holds, or raises DamagedDocumentError. Never a part."""


# The first to claim a file reads it.
READERS: dict[str, Reader] = {"map": image_map, "svg": svg, "xml": xml, "html": page}
