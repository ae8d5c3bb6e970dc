"""What a check finds. A finding has a reason, and each kind of reason has its own facts."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from etl.query.compare.blame import Cause, Edit
from etl.query.compare.units import Difference, Units
from etl.query.graph import Step
from etl.query.measures import Scale

# unsettled: the data cannot decide. old: no worse than in the baseline. holds: a total that is
# within its limit. The last two are no failure.
Status: TypeAlias = Literal["breach", "unsettled", "old", "holds"]


@dataclass(frozen=True, slots=True)
class PullsIn:
    """The file pulls in a forbidden header, or possibly does."""

    header: str
    chain: list[Step]  # empty if none is known
    is_possible: bool = False
    header_lacks_path: bool = False  # so it may not be forbidden at all


@dataclass(frozen=True, slots=True)
class OverBudget:
    """The file pulls in too much, or would with its possible includes."""

    scale: Scale
    size: int
    limit: int
    is_possible: bool
    heaviest: Step | None  # of its own includes
    size_before: int | None = None  # in the baseline
    cause: Cause | None = None  # of its growth since then


@dataclass(frozen=True, slots=True)
class InCycle:
    """The file pulls itself in, or possibly does."""

    chain: list[Step]  # empty if none is known
    is_possible: bool


class Recompiled(NamedTuple):
    """What sources gained by being compiled in another way."""

    how: Difference
    weight: int
    source_count: int


@dataclass(frozen=True, slots=True)
class Grew:
    """How the sources that both snapshots have changed in total."""

    scale: Scale
    units: Units
    source_count: int
    max_percent: float
    is_over: bool
    with_possible_includes: bool
    causes: list[Cause]
    edits: list[Edit]
    recompiled: list[Recompiled]


@dataclass(frozen=True, slots=True)
class Unknown:
    """The input does not show something that the rule needs."""

    what: Literal[
        "headers", "old headers", "externals", "lines", "files", "sources", "shared sources"
    ]
    doubt: str | None = None
    remedy: str | None = None


Reason: TypeAlias = PullsIn | OverBudget | InCycle | Grew | Unknown


class Finding(NamedTuple):
    """One way in which one file does not keep a rule. `file` is empty if it is about many."""

    rule: str
    status: Status
    file: str
    reason: Reason | None = None  # an old finding is not worked out
    # Why what would be a breach is only unsettled.
    unless: Literal["path unknown", "baseline short", "baseline unlisted"] | None = None
