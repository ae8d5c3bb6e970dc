"""What the preprocessor saw in a build. Files go by their absolute paths, without symlinks."""

from msgspec import Struct

from etl.records.listing import Directive
from etl.records.snapshot import Origin


class Include(Struct, frozen=True, array_like=True, gc=False):
    """An `#include` that the preprocessor obeyed, even if a guard then skipped the header."""

    line: int  # as the compiler counts, which `#line` changes
    spelling: str
    is_next: bool  # `#include_next`
    header: str | None  # None if it was not found


class Reading(Struct, frozen=True, cache_hash=True, gc=False):
    """One pass of the preprocessor through a file. Other macros can make it another."""

    file: str
    line_count: int
    includes: tuple[Include, ...]


class Unit(Struct, omit_defaults=True):
    """One command's translation unit."""

    source: str
    readings: list[int]  # positions in the build's list; the source's own is among them
    forced: list[str]  # the headers that flags, or the compiler itself, put before the source
    error: str | None = None  # the readings then stop short


class Layout(Struct):
    """Where a project lies."""

    root: str
    build_folder: str | None  # None if the project is built among its sources, or it is unknown

    def is_inside(self, path: str) -> bool:
        """Tells if a file is under the root."""
        return path.startswith(self.root.rstrip("/") + "/")


class Build(Struct, tag="build"):
    """All that later stages need of a compilation database. They run nothing and open no file."""

    origin: Origin
    layout: Layout
    units: list[Unit]
    readings: list[Reading]  # most are the same in many units, and are here once
    directives: dict[str, list[Directive]]  # in the text of the project's files, reached or not
