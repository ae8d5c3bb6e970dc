"""A snapshot on its way into the database, whatever input it came from."""

from collections.abc import Iterable
from datetime import UTC, date, datetime
from typing import Any, Literal, NamedTuple, TypeAlias

from msgspec import Struct, field

Direction: TypeAlias = Literal["includes", "included-by"]


class Origin(Struct):
    """Where and when an input was found."""

    source: str  # its absolute path
    folder: str  # the last part of that path that says more than "docs" or "html"
    digest: str  # of all its documents
    other_graphs: int  # class, call and such graphs that their names gave away
    # Where files were named one by one: the others of their folder, as paths from the site.
    left_out: list[str] = []
    read_at: datetime = field(default_factory=lambda: datetime.now(UTC))


class Options(Struct, frozen=True):
    """The user's choices that change what transform makes."""

    direction: Direction | None = None
    strip_prefixes: tuple[str, ...] = ()


class Problem(Struct):
    """Something that a load left out or has doubts about: a row of `load_problems`."""

    document: str
    problem: str
    detail: str


class Heading(Struct, tag="snapshot"):
    """What is known of a snapshot before its rows are."""

    origin: Origin
    options: Options
    project: str | None
    version: str | None
    doxygen_version: str | None
    skipped_graphs: int
    problems: list[Problem]
    has_includes: bool
    has_every_file: bool
    input_kind: Literal["doxygen", "compiler"] = "doxygen"
    root: str | None = None  # the folder that the paths of a compiler's files start from
    build_folder: str | None = None
    changes_since: date | None = None


class Rows(Struct, tag="rows"):
    """A run of one table's rows, as columns. Ids count from 0 within the snapshot."""

    table: str
    columns: dict[str, Any]  # integers as arrays, all else as lists
    total: int = 0  # the rows of all runs of a large table


class Snapshot(NamedTuple):
    """All that a load writes for one input."""

    heading: Heading
    rows: Iterable[Rows]  # parents before children; may be computed as it is read

    @property
    def origin(self) -> Origin:
        """Where its input was found, as a site or a build also tells."""
        return self.heading.origin


class Replaced(NamedTuple):
    """The totals of a snapshot that a load replaced, named as in `snapshots`."""

    file_count: int
    source_count: int
    include_count: int
    pair_count: int
    compile_seconds: float | None
    changes_since: date | None


class Kept(NamedTuple):
    """A snapshot from the same path that a load did not replace."""

    snapshot: str
    reason: str


class Outcome(NamedTuple):
    """What a load did with one input."""

    snapshot: str
    changed: bool
    replaced: Replaced | None = None
    kept: Kept | None = None
