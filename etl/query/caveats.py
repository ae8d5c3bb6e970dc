"""What a reader must know to trust an answer, and which answer needs which of that.

Caveats are data. `etl.wording.notes` has their sentences.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from etl.query.files import File, Kind
from etl.query.measures import Measure, Scale
from etl.query.snapshot import Completeness, LoadedSnapshot

# The caveats that are the same sentence every time.
Remark: TypeAlias = Literal[
    "union over build",
    "no sources",
    "externals not read",
    "externals have no size",
    "savings are lower bounds",
    "possible not counted",
    "brought lines overlap",
    "brought lines are rough",
    "seconds are estimates",
    "seconds count externals",
    "header seconds are sampled",
    "shorter chain may exist",
    "change may be in the inputs",
    "no file in both",
    "other kind of input",
    "other listings",
    "commands not known",
    "unity regrouped",
    "weights are of sources alone",
]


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
class LeftOut:
    """`count` files that may belong in the answer are not in it."""

    why: Literal["only possible", "path unknown", "depth unknown"]
    count: int


@dataclass(frozen=True)
class ChurnCounted:
    """Churn is of the commits since this date, and of rebuilds in this measure."""

    since: str
    measure: Measure


Caveat: TypeAlias = (
    Remark
    | FileInDoubt
    | SnapshotInDoubt
    | FilesMayBeMissing
    | UnnamedBoxes
    | Namesakes
    | LeftOut
    | ChurnCounted
)


def about_snapshot(snapshot: LoadedSnapshot) -> list[Caveat]:
    """For any answer about the whole snapshot."""
    caveats: list[Caveat] = [
        SnapshotInDoubt(snapshot.name, completeness, count, snapshot.totals.file_count)
        for completeness, count in snapshot.totals.inexact_counts.items()
    ]
    return caveats + about_missing_files(snapshot)


def about_missing_files(snapshot: LoadedSnapshot) -> list[Caveat]:
    """For a list of files that gives each one's own doubt."""
    return [] if snapshot.totals.has_every_file else [FilesMayBeMissing(snapshot.name)]


def about_headers_of(snapshot: LoadedSnapshot, file: File) -> list[Caveat]:
    """For the list of what one file pulls in."""
    caveats: list[Caveat] = []
    if file.completeness is None:
        caveats += about_snapshot(snapshot)
    elif file.completeness != "exact":
        caveats.append(FileInDoubt(file.label, file.completeness, file.doubt, file.remedy))
    if file.further_doubt:
        caveats.append(FileInDoubt(file.label, "likely", file.further_doubt, None))
    if file.unnamed_count:
        caveats.append(UnnamedBoxes(file.label, file.unnamed_count))
    return caveats + about_includes_of(snapshot, [file.kind])


def about_includes_of(snapshot: LoadedSnapshot, kinds: Iterable[Kind]) -> list[Caveat]:
    """For an answer that shows what files of these kinds include."""
    is_union = snapshot.knows.each_source and any(kind != "source" for kind in kinds)
    return ["union over build"] if is_union else []


def about_ways_to(snapshot: LoadedSnapshot, kind: Kind) -> list[Caveat]:
    """For an answer on what does, or does not, pull in a header of this kind."""
    return ["externals not read"] if kind == "external" and not snapshot.knows.externals else []


def about_sources(snapshot: LoadedSnapshot) -> list[Caveat]:
    """For an answer that lists or counts sources."""
    return [] if snapshot.totals.source_count else ["no sources"]


def about_counts(snapshot: LoadedSnapshot) -> list[Caveat]:
    """For figures about the whole snapshot, which count only sure includes."""
    caveats = about_snapshot(snapshot)
    return [*caveats, "possible not counted"] if snapshot.totals.possible_pair_count else caveats


def about_sizes(snapshot: LoadedSnapshot, scale: Scale) -> list[Caveat]:
    """For figures on this scale."""
    lacks = scale == ("lines", True) and snapshot.knows.lines and not snapshot.knows.externals
    return ["externals have no size"] if lacks else []


def about_costs(snapshot: LoadedSnapshot, *, externals: bool) -> list[Caveat]:
    """For a ranking by what all sources together read."""
    sizes = about_sizes(snapshot, Scale("lines", externals))
    return about_counts(snapshot) + (about_sources(snapshot) or sizes)


def about_brought_lines(snapshot: LoadedSnapshot) -> list[Caveat]:
    """For a ranking by what headers bring."""
    if snapshot.knows.each_source and not snapshot.knows.brought_lines:
        return ["brought lines overlap", "brought lines are rough"]
    return ["brought lines overlap"] if snapshot.totals.source_count else []


def about_estimated_seconds(snapshot: LoadedSnapshot, *, externals: bool) -> list[Caveat]:
    """For the seconds that a header brings, or a cut saves."""
    if not snapshot.knows.seconds:
        return []
    return (
        ["seconds are estimates"]
        if externals
        else ["seconds are estimates", "seconds count externals"]
    )


def about_churn(snapshot: LoadedSnapshot) -> list[Caveat]:
    """For a ranking by churn."""
    measure: Measure = "seconds" if snapshot.knows.seconds else "lines"
    return [ChurnCounted(snapshot.totals.changes_since or "", measure)]


def about_measured_seconds(files: Iterable[File]) -> list[Caveat]:
    """For the seconds of these files."""
    return ["header seconds are sampled"] if any(file.is_estimate for file in files) else []
