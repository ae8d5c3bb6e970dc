"""What all changes to the text of a project have in common."""

from collections.abc import Callable
from typing import NamedTuple

from etl.trials.changes.source_text import TextEdit, edited


class Change(NamedTuple):
    """Edits to files, and what may differ afterwards in the text that is still read."""

    edits: tuple[tuple[str, TextEdit], ...]  # each with the real path of its file
    includes: frozenset[tuple[str, str]]  # the file and spelling of those that come or go

    @property
    def paths(self) -> set[str]:
        """The files that it edits."""
        return {path for path, _ in self.edits}

    def along_with(self, other: "Change") -> "Change":
        """Both changes as one. Their edits must not overlap."""
        return Change(self.edits + other.edits, self.includes | other.includes)

    def texts(self, text_of: Callable[[str], bytes], *, steady: bool) -> dict[str, bytes]:
        """The new text of each file. With `steady`, all other lines keep their numbers."""
        return {
            path: edited(text_of(path), [e for p, e in self.edits if p == path], steady=steady)
            for path in self.paths
        }
