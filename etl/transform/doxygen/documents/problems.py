"""What was left out of a snapshot, or is in doubt."""

from typing import Literal

from etl.records.doxygen import Document
from etl.records.snapshot import Problem

Kind = Literal[
    "broken", "stale", "conflict", "missing", "unparsed", "unknown root", "unknown direction"
]


class Problems:
    """Starts with the documents that could not be read."""

    def __init__(self, documents: list[Document]) -> None:
        self.found: list[Problem] = []
        for document in documents:
            if document.error:
                self.add(document, "broken", document.error)

    def add(self, document: Document, kind: Kind, detail: str) -> None:
        """Notes a problem. The detail is a sentence about the document, without a full stop."""
        self.found.append(Problem(document.path, kind, detail))
