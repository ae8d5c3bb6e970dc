"""What a reader must know to trust an answer. These are data: each front end has its own words."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Completeness: TypeAlias = Literal["exact", "likely", "conditional", "partial"]


@dataclass(frozen=True)
class FileInDoubt:
    """The list of what one file pulls in is not exact."""

    file: str
    completeness: Completeness
    doubt: str | None
    remedy: str | None


@dataclass(frozen=True)
class SnapshotInDoubt:
    """`count` of the snapshot's `file_count` files have this completeness."""

    snapshot: str
    completeness: Completeness
    count: int
    file_count: int


@dataclass(frozen=True)
class FilesMayBeMissing:
    """Nothing shows that the input holds every file of the project."""

    snapshot: str


@dataclass(frozen=True)
class FileNotInSnapshot:
    """A question about every snapshot leaves this one out, as nothing in it has that name."""

    name: str
    snapshot: str


@dataclass(frozen=True)
class UnnamedBoxes:
    """The file's map shows `count` more headers, whose names the input does not give."""

    file: str
    count: int


@dataclass(frozen=True)
class Namesakes:
    """The name that was typed means `file`, and could also mean the `others`."""

    file: str
    others: tuple[str, ...]


@dataclass(frozen=True)
class UnionOverBuild:
    """A compiler read headers once for each source, and the answer joins all those readings."""


@dataclass(frozen=True)
class NoSources:
    """The question counts sources, and the snapshot has only headers."""


@dataclass(frozen=True)
class ExternalsNotRead:
    """Doxygen does not read external headers, so one of them may pull in another unseen."""


@dataclass(frozen=True)
class ExternalsHaveNoSize:
    """The lines come from Doxygen's listings, and so leave out headers from outside the project."""


@dataclass(frozen=True)
class SavingsAreLowerBounds:
    """Savings are counted as if every include that the input cannot rule out did exist."""


@dataclass(frozen=True)
class PossibleNotCounted:
    """The figures leave out the snapshot's possible includes."""


@dataclass(frozen=True)
class PossibleLeftOut:
    """`count` more files would be in the answer if possible includes had been asked for."""

    count: int


@dataclass(frozen=True)
class UnknownPaths:
    """`count` files were left out because the input does not say which folder they are in."""

    count: int


@dataclass(frozen=True)
class UnknownDepths:
    """`count` files were left out because no chain of includes to them is known."""

    count: int


@dataclass(frozen=True)
class ShorterChainMayExist:
    """The input may lack an include that would make the chain shorter."""


Caveat: TypeAlias = (
    FileInDoubt
    | SnapshotInDoubt
    | FilesMayBeMissing
    | FileNotInSnapshot
    | UnnamedBoxes
    | Namesakes
    | UnionOverBuild
    | NoSources
    | ExternalsNotRead
    | ExternalsHaveNoSize
    | SavingsAreLowerBounds
    | PossibleNotCounted
    | PossibleLeftOut
    | UnknownPaths
    | UnknownDepths
    | ShorterChainMayExist
)
