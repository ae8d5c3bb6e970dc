"""How far each file's list can be trusted: as far as the worst doubt on its way allows."""

from collections.abc import Sequence

from etl.records.arrays import Ints
from etl.transform.facts import Doubt
from etl.transform.graph.walks import nearest_targets

_MILDEST_FIRST = ("likely", "conditional", "partial")


def worst_doubts(doubts: Sequence[Doubt], edges: Ints) -> dict[int, Doubt]:
    """Gives the doubt of each file that is not exact. Of equally bad ones, the nearest wins."""
    worst: dict[int, Doubt] = {}
    for completeness in _MILDEST_FIRST:
        # Reversed, so that the first doubt about a file is the one that stays.
        alike = [doubt for doubt in reversed(doubts) if doubt.completeness == completeness]
        spreading = {doubt.file: doubt for doubt in alike if doubt.spreads}
        nearest = nearest_targets(sorted(spreading), edges)
        worst |= {file: spreading[origin] for file, origin in nearest.items()}
        worst |= {doubt.file: doubt for doubt in alike}
    return worst


def further_doubts(
    doubts: Sequence[Doubt], edges: Ints, worst: dict[int, Doubt]
) -> dict[int, Doubt]:
    """Gives, for each `conditional` file, a doubt that would have made it `likely`.

    `conditional` alone promises that the possible includes have the rest. For these they may not.
    """
    likely = worst_doubts([doubt for doubt in doubts if doubt.completeness == "likely"], edges)
    return {file: likely[file] for file in likely if worst[file].completeness == "conditional"}
