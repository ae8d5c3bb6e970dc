"""The snapshots of a database: listing them, choosing one, and saying how sure it is."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from etl.database import bundled_sql
from etl.database.address import Database
from etl.database.reading import Record, Session, reading
from etl.errors import EtlError

# From the surest to the least sure.
Completeness: TypeAlias = Literal["exact", "likely", "conditional", "partial"]

# A name's parts: a mark such as the "-rc" of 2.0-rc1, a number, or any other character.
_NAME_PART = re.compile(
    r"(?<=\d)[-._~]?(?P<mark>dev|alpha|beta|pre|rc)(?![a-z])|(?P<number>[0-9]{1,18})|.", re.DOTALL
)
_MARKS_IN_ORDER = ["dev", "alpha", "beta", "pre", "rc"]
_MARK, _END, _NUMBER, _CHARACTER = range(4)


class Knows(NamedTuple):
    """What a snapshot's input showed, or its load measured."""

    lines: bool  # the files have sizes
    externals: bool  # they have paths, sizes and includes, as the project's files do
    each_source: bool  # it has a graph of its own, and a header's includes are the union of those
    units: bool  # what each command really parses
    other_dependencies: bool
    brought_lines: bool  # source by source
    seconds: bool
    changes: bool


class Totals(NamedTuple):
    """A row of the table `snapshots`."""

    snapshot: str
    snapshot_id: int
    project: str | None
    version: str | None
    doxygen_version: str | None
    input_kind: Literal["doxygen", "compiler"]
    source: str
    root: str | None
    fingerprint: str
    loaded_at: datetime
    has_every_file: bool
    file_count: int
    source_count: int
    exact_file_count: int
    conditional_file_count: int
    further_doubt_count: int
    partial_file_count: int
    include_count: int
    pair_count: int
    possible_pair_count: int
    total_lines: int | None
    map_count: int
    area_count: int
    problem_count: int
    skipped_graph_count: int
    etl_version: str
    build_folder: str | None
    project_total_lines: int | None
    compiled_lines: int | None
    repeated_lines: int | None
    compile_seconds: float | None
    header_seconds: float | None
    changes_since: str | None

    @property
    def likely_file_count(self) -> int:
        """The number of files whose completeness is `likely`."""
        others = self.exact_file_count + self.conditional_file_count + self.partial_file_count
        return self.file_count - others

    @property
    def inexact_counts(self) -> dict[Completeness, int]:
        """The number of files that have each kind of doubt, if any do."""
        counts: dict[Completeness, int] = {
            "partial": self.partial_file_count,
            "conditional": self.conditional_file_count,
            "likely": self.likely_file_count + self.further_doubt_count,
        }
        return {completeness: count for completeness, count in counts.items() if count}

    @property
    def knows(self) -> Knows:
        """Questions ask this, and not which kind of input it was."""
        is_recent = self.etl_version not in ("0.1", "0.2")
        return Knows(
            lines=self.total_lines is not None,
            externals=self.input_kind == "compiler",
            each_source=self.input_kind == "compiler",
            units=self.compiled_lines is not None,
            other_dependencies=is_recent and self.input_kind == "compiler",
            brought_lines=is_recent and self.total_lines is not None,
            seconds=self.compile_seconds is not None,
            changes=self.changes_since is not None,
        )


class Problem(NamedTuple):
    """Something that a load left out or has doubts about."""

    document: str
    problem: str
    detail: str


def least_sure(*values: Completeness) -> Completeness:
    """Gives the value that promises least."""
    return max(values, key=get_args(Completeness).index)


def release_order(name: str) -> tuple[list[tuple[int, int]], str]:
    """Gives the key that sorts names as releases: 1.8, 1.13-rc1, 1.13, 1.13.1."""
    parts = []
    for part in _NAME_PART.finditer(re.sub(r"\bv(?=\d)", "", name.lower())):
        if part["mark"]:
            parts.append((_MARK, _MARKS_IN_ORDER.index(part["mark"])))
        elif part["number"]:
            parts.append((_NUMBER, int(part["number"])))
        else:
            parts.append((_CHARACTER, ord(part[0])))
    return [*parts, (_END, 0)], name


def list_snapshots(session: Session) -> list[Totals]:
    """Gives every snapshot of the database, the earliest release first."""
    snapshots = [
        row._replace(loaded_at=_in_utc(row.loaded_at), has_every_file=bool(row.has_every_file))
        for row in session.fetch(Totals, "snapshots")
    ]
    return sorted(snapshots, key=lambda totals: release_order(totals.snapshot))


def _in_utc(moment: datetime | str) -> datetime:
    if isinstance(moment, str):  # SQLite keeps a time as text, in UTC
        return datetime.fromisoformat(moment).replace(tzinfo=UTC)
    return moment.astimezone(UTC)


class LoadedSnapshot:
    """One snapshot of an open database. Without a name, the database must hold just one."""

    def __init__(self, session: Session, name: str | None) -> None:
        snapshots = {totals.snapshot: totals for totals in list_snapshots(session)}
        if not snapshots:
            raise EtlError(f"{session.database} has no snapshot. Run `etl load PATH` first.")
        if name is None and len(snapshots) > 1:
            raise EtlError("Choose one of these with --snapshot:", list(snapshots))
        if name is not None and name not in snapshots:
            raise EtlError(f"There is no snapshot {name}. There are:", list(snapshots))
        self.session = session
        self.name = next(iter(snapshots)) if name is None else name
        self.totals = snapshots[self.name]
        self.knows = self.totals.knows

    def fetch(
        self, record: type[Record], query: str, chosen: str | None = None, /, **parameters: object
    ) -> list[Record]:
        """Like `Session.fetch`, with `:snapshot` and `:snapshot_id` filled in."""
        parameters |= {"snapshot": self.name, "snapshot_id": self.totals.snapshot_id}
        return self.session.fetch(record, query, chosen, **parameters)

    def rows(self, query: str, /, **parameters: object) -> list[Any]:
        """Like `fetch`, but gives plain tuples."""
        parameters |= {"snapshot": self.name, "snapshot_id": self.totals.snapshot_id}
        return self.session.run(bundled_sql.read("queries", query), **parameters).rows

    def problems(self) -> list[Problem]:
        """Gives what the load left out or has doubts about."""
        return self.fetch(Problem, "problems")

    def completeness(self) -> Completeness:
        """Gives that of the least sure file, or `partial` if whole files may be missing."""
        if not self.totals.has_every_file:
            return "partial"
        return least_sure("exact", *self.totals.inexact_counts)


@contextmanager
def open_snapshot(database: Database, name: str | None) -> Iterator[LoadedSnapshot]:
    """Gives a snapshot to ask. On SQLite a load waits until the block ends, so keep it short."""
    with reading(database) as session:
        yield LoadedSnapshot(session, name)
