"""A snapshot on its way into the database, whatever input it came from."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, TypeAlias

from msgspec import Struct

Direction: TypeAlias = Literal["includes", "included-by"]


class Origin(Struct):
    """Where a site was found."""

    source: str  # absolute path; tells one input from another
    folder: str  # the last telling part of that path
    digest: str  # of all its documents
    other_graphs: int  # class, call and such graphs that their names gave away


class Options(Struct, frozen=True):
    """The user's choices that change what transform makes."""

    direction: Direction | None = None
    strip_prefixes: tuple[str, ...] = ()


class Problem(Struct):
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


class Rows(Struct, tag="rows"):
    """A run of one table's rows, as columns. Ids count from 0 within the snapshot."""

    table: str
    columns: dict[str, Any]  # integers as arrays, all else as lists
    total: int = 0  # the rows of all runs of a large table


class Snapshot(NamedTuple):
    heading: Heading
    rows: Iterable[Rows]  # parents before children; may be computed as it is read


class Outcome(NamedTuple):
    """What a load did with one site."""

    snapshot: str
    changed: bool
