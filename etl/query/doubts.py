"""The causes behind a snapshot's doubts. Doubts that the same remedy settles are one cause."""

from collections import defaultdict
from typing import NamedTuple

from etl.query.snapshot import Completeness, LoadedSnapshot


class CountedDoubt(NamedTuple):
    """One doubt, and how many files have it."""

    completeness: Completeness
    remedy: str
    doubt: str
    file_count: int


class CauseOfDoubt(NamedTuple):
    """The doubts that one remedy settles, the most widespread first."""

    completeness: Completeness
    remedy: str
    doubts: list[CountedDoubt]

    @property
    def file_count(self) -> int:
        """The number of files that have one of the doubts."""
        return sum(doubt.file_count for doubt in self.doubts)


def causes_of_doubt(snapshot: LoadedSnapshot) -> list[CauseOfDoubt]:
    """Gives why the snapshot's files are not exact, the cause of the most files first."""
    doubts = snapshot.fetch(CountedDoubt, "doubts")
    by_remedy = defaultdict(list)
    for doubt in sorted(doubts, key=lambda doubt: (-doubt.file_count, doubt)):
        by_remedy[doubt.completeness, doubt.remedy].append(doubt)
    causes = [CauseOfDoubt(*key, doubts) for key, doubts in by_remedy.items()]
    return sorted(causes, key=lambda cause: -cause.file_count)
