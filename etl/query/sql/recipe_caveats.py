"""Why a recipe's answer lacks rows, and which of several snapshots a caveat is about."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from etl.errors import EtlError
from etl.query.caveats import Caveat
from etl.query.snapshot import LoadedSnapshot

Need: TypeAlias = Literal[
    "sources", "unread headers", "brought lines", "units", "seconds", "changes"
]
# What a snapshot must have, or the recipe gives no rows whatever the project is like.
_NEEDS: dict[str, tuple[Need, ...]] = {
    "best_cuts_in_a_directory": ("sources",),
    "cost_by_target": ("units",),
    "headers_nobody_includes": ("unread headers",),
    "headers_that_bring_most": ("sources", "brought lines"),
    "headers_that_rebuild_most": ("sources",),
    "headers_with_most_churn": ("changes",),
    "headers_worth_splitting": ("sources",),
    "heaviest_sources": ("sources",),
    "precompiled_header_candidates": ("sources",),
    "slowest_sources": ("seconds",),
    "sources_to_rebuild": ("sources",),
}


@dataclass(frozen=True)
class InSnapshot:
    """A caveat that holds for one of several snapshots that were asked."""

    snapshot: str
    caveat: Caveat


@dataclass(frozen=True)
class Lacks:
    """The snapshot gives no rows, because it lacks what the recipe needs."""

    snapshot: str
    need: Need


@dataclass(frozen=True)
class CannotAnswer:
    """One of several snapshots is left out, as a name that was typed does not suit it."""

    snapshot: str
    error: EtlError


@dataclass(frozen=True)
class ComparedWithItself:
    """A diff has the same snapshot on both sides."""

    snapshot: str


RecipeCaveat: TypeAlias = Caveat | InSnapshot | Lacks | CannotAnswer | ComparedWithItself


def lack_of(snapshot: LoadedSnapshot, recipe: str) -> Lacks | None:
    """Gives the first thing that the recipe of this name needs, and the snapshot does not have."""
    lacking = [need for need in _NEEDS.get(recipe, ()) if not _has(snapshot, need)]
    return Lacks(snapshot.name, lacking[0]) if lacking else None


def _has(snapshot: LoadedSnapshot, need: Need) -> bool:
    knows = snapshot.knows
    return {
        "sources": snapshot.totals.source_count > 0,
        "unread headers": not knows.each_source,
        "brought lines": knows.brought_lines,
        "units": knows.units,
        "seconds": knows.seconds,
        "changes": knows.changes,
    }[need]
