"""What the search for cuts takes, and what it gives."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

# `small`: it could go, but saves next to nothing. `untried`: it is there on purpose, or no
# compiler could judge it.
Outcome: TypeAlias = Literal["delete", "move", "needed", "small", "untried"]
Stage: TypeAlias = Literal["reading", "trying"]


class Candidate(NamedTuple):
    """An include to try. Its repeats in the same file go with it."""

    file: str  # its label
    line: int | None  # when the snapshot was loaded
    header: str  # its label
    path: str  # the file's real path
    header_path: str


class Request(NamedTuple):
    """A search that is ready to run. It needs nothing more from the database of snapshots."""

    database: Path  # the compile_commands.json whose commands it runs
    root: str
    loaded_at: datetime
    candidates: Sequence[Candidate]  # the costliest first
    most: int  # how many of them to try. Those that are not worth a trial do not count
    jobs: int | None


class CutVerdict(NamedTuple):
    """What the compiler made of one candidate, on top of the changes accepted before it."""

    candidate: Candidate
    outcome: Outcome
    saved_lines: int | None = None  # measured
    moved_to: Sequence[str] = ()  # the sources that get the include
    reason: str | None = None  # why it is needed or untried


class SearchProgress(NamedTuple):
    """How far the search is."""

    stage: Stage
    done: int
    total: int
    compiler_runs: int
    verdict: CutVerdict | None = None  # if one has just been reached


class Findings(NamedTuple):
    """The result of a search. Sizes are preprocessed lines, counted as in a snapshot."""

    verdicts: list[CutVerdict]  # in the order of the candidates
    patch: bytes
    patched_files: list[str]
    patched_headers: list[str]  # those of them that other files include
    lines_before: int
    lines_after: int
    left_to_try: int  # more than none if the search was interrupted
    changed_since_load: list[str]
    changed_during_search: list[str]
