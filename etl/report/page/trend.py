"""How the cost moved over the snapshots of one project, and the includes behind each step."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from etl.query.compare.blame import Edit
from etl.query.compare.diff import Diff, compare
from etl.query.measures import Measure
from etl.query.snapshot import LoadedSnapshot, Totals, list_snapshots
from etl.report.page.notes import step_notes

_MOST_SNAPSHOTS = 10
_MOST_LATER = 3
_CAUSES_PER_STEP = 5
# As in 1.8, v2 or build-117, and not as in the commit 3fa9c12.
_RELEASE_NUMBER = re.compile(r"\d\.\d|(?<![A-Za-z0-9])v?\d+(?![A-Za-z0-9])")


class Change(NamedTuple):
    """What made the build heavier or, with a negative weight, lighter.

    It is an include if it has a `header`, an edit if it has an `edit`, and else a whole source.
    """

    weight: int
    file: str
    header: str | None = None
    line: int | None = None
    condition: str | None = None
    source_count: int = 0
    edit: Edit | None = None


class Point(NamedTuple):
    """One snapshot's cost, and what changed since the one before."""

    name: str
    cost: int
    seconds: float | None
    diff: Diff | None = None
    changes: Sequence[Change] = ()
    notes: Sequence[str] = ()


class Trend(NamedTuple):
    """Costs are in lines if all the snapshots can be compared so, and else in header reads."""

    measure: Measure
    is_in_release_order: bool  # or else in the order of their loading
    points: list[Point]


def trend(snapshot: LoadedSnapshot, measure: Measure) -> Trend | None:
    """Gives the cost of the snapshot and its nearest relatives, or None if it has none."""
    own = snapshot.totals
    alike = [totals for totals in list_snapshots(snapshot.session) if _is_alike(totals, own)]
    is_numbered = all(_RELEASE_NUMBER.search(totals.snapshot) for totals in alike)
    if not is_numbered:
        alike.sort(key=lambda totals: (totals.loaded_at, totals.snapshot_id))
    at = alike.index(own)
    by = None if measure == "lines" else measure  # None is lines, where a pair has them
    later = list(islice(_relatives(snapshot, alike[at + 1 :], by, are_later=True), _MOST_LATER))
    earlier = _relatives(snapshot, reversed(alike[:at]), by, are_later=False)
    before = list(islice(earlier, _MOST_SNAPSHOTS - 1 - len(later)))[::-1]
    if not before and not later:
        return None
    snapshots = [*(other for other, _ in before), snapshot, *(other for other, _ in later)]
    diffs = [diff for _, diff in before + later]
    if any(diff.lines_obstacle for diff in diffs):
        measure = "headers"
    diffs = [
        known if known.scale.measure == measure else _step(old, new, measure)
        for known, (old, new) in zip(diffs, pairwise(snapshots), strict=True)
    ]
    if measure == "lines":  # as in the headline, where a precompiled header counts only once
        costs = [other.totals.total_lines or 0 for other in snapshots]
    else:
        costs = [diffs[0].before.headers, *(diff.after.headers for diff in diffs)]
    points = [Point(snapshots[0].name, costs[0], snapshots[0].totals.compile_seconds)]
    for other, cost, diff in zip(snapshots[1:], costs[1:], diffs, strict=True):
        seconds, notes = other.totals.compile_seconds, step_notes(diff, (points[-1].cost, cost))
        points.append(Point(other.name, cost, seconds, diff, _changes(diff), notes))
    return Trend(measure, is_numbered, points)


def _changes(diff: Diff) -> list[Change]:
    """Gives the largest changes of every kind: those that added, and then those that saved."""
    changes = [Change(edit.weight, edit.file, edit=edit) for edit in diff.edits]
    for sign, causes, sources in (
        (+1, diff.costs, diff.sources_added),
        (-1, diff.savings, diff.sources_removed),
    ):
        changes += [Change(sign * size, source) for source, size in sources[:_CAUSES_PER_STEP]]
        changes += [
            Change(sign * c.weight, c.file, c.header, c.line, c.condition, c.source_count)
            for c in causes
        ]
    felt = (change for change in changes if change.weight)
    return sorted(felt, key=lambda change: (change.weight < 0, -abs(change.weight)))


def _step(old: LoadedSnapshot, new: LoadedSnapshot, by: Measure | None) -> Diff:
    return compare(old, new, by=by, most=_CAUSES_PER_STEP, with_details=False)


def _is_alike(other: Totals, own: Totals) -> bool:
    """A compiler counts other things than Doxygen does, so the two are never compared."""
    is_other_project = other.project and own.project and other.project != own.project
    if other.input_kind != own.input_kind or is_other_project:
        return False
    return other == own or bool(other.source_count and own.source_count)


def _relatives(
    start: LoadedSnapshot, candidates: Iterable[Totals], by: Measure | None, *, are_later: bool
) -> Iterator[tuple[LoadedSnapshot, Diff]]:
    """Walks away from `start`, and keeps each snapshot that is a version of the last one kept.

    Many projects have no name, so two versions are known by having most of their files in common.
    """
    last = start
    for totals in candidates:
        other = LoadedSnapshot(start.session, totals.snapshot)
        old, new = (last, other) if are_later else (other, last)
        diff = _step(old, new, by)
        shared_count = new.totals.file_count - len(diff.files_added)
        if 2 * shared_count > min(old.totals.file_count, new.totals.file_count):
            last = other
            yield other, diff
