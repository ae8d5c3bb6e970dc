"""What planning takes, and what it gives."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple


class Request(NamedTuple):
    """A build to plan for. It needs nothing more from the database of snapshots."""

    database: Path  # the compile_commands.json
    root: str
    build_folder: str | None
    change_counts: Mapping[str, int]  # by real path; empty if the snapshot has none
    group_size: int  # 1 if there are to be no groups
    may_precompile: bool
    jobs: int | None

    @property
    def build_top(self) -> Path:
        """The folder in which the build was configured, which may be among the sources."""
        return Path(self.build_folder or self.database.parent)


class Member(NamedTuple):
    """One source in a plan."""

    path: str  # absolute, as its command spells it
    label: str
    has_a_turn: bool  # its place in the order of linking can show
    reason: str | None  # why it is not with others, or has no precompiled header


class PrecompiledHeader(NamedTuple):
    """The headers that some sources get before their own text."""

    target: str | None  # the one that builds it, which is the quickest of those that use it
    language: str
    headers: Sequence[str]  # each is `<name>`, or an absolute path
    seconds: float


class Group(NamedTuple):
    """Sources that are compiled as one, in this order. One alone is a group too."""

    target: str | None
    members: Sequence[Member]
    precompiled: PrecompiledHeader | None
    # CPU time, or None if it was not measured.
    seconds_before: float | None
    seconds_after: float | None

    @property
    def is_changed(self) -> bool:
        """Whether the plan has it compiled in another way than today."""
        return len(self.members) > 1 or self.precompiled is not None


class Plan(NamedTuple):
    """Every source of the build is in one group."""

    groups: Sequence[Group]
    notes: Sequence[str]  # sentences on what is kept apart or left alone
    whole_targets: Collection[str]  # the proof holds only if these are linked with all sources
    kept_seconds: float  # for the precompiled headers that the build has already
    optimises_when_linking: bool  # -flto moves much of the work to where it is not timed
    was_interrupted: bool

    def precompiled_headers(self) -> list[PrecompiledHeader]:
        """Gives each one that some group uses."""
        return list(dict.fromkeys(g.precompiled for g in self.groups if g.precompiled))

    def clean_build(self) -> tuple[float, float]:
        """Gives the CPU seconds to compile everything, before and after."""
        before = sum(group.seconds_before or 0 for group in self.groups)
        after = sum(group.seconds_after or 0 for group in self.groups)
        targets = {group.target for group in self.groups}
        after += sum(h.seconds for h in self.precompiled_headers() if h.target in targets)
        return before + self.kept_seconds, after + self.kept_seconds

    def rebuild(self) -> tuple[float, float]:
        """Gives the CPU seconds to compile after an edit to one source, as means over them all."""
        count = sum(len(group.members) for group in self.groups)
        before = sum(group.seconds_before or 0 for group in self.groups)
        after = sum((group.seconds_after or 0) * len(group.members) for group in self.groups)
        return before / count, after / count


class PlanProgress(NamedTuple):
    """How far planning is."""

    stage: str
    done: int
    total: int
