"""Chains of direct includes, for `check` and the report."""

from collections import defaultdict, deque
from collections.abc import Iterable
from typing import Any

NO_CHAIN = "no full chain of includes is known"


class Includes:
    """Direct includes, from rows of (file, header, evidence)."""

    def __init__(self, rows: Iterable[Any]) -> None:
        self.children: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for file, header, evidence in rows:
            self.children[file][header] = evidence

    def parents_from(self, start: str, until: str | None = None) -> dict[str, str]:
        """Each file's predecessor on a shortest chain. In a cycle, `start` has one too."""
        parents: dict[str, str] = {}
        queue = deque([start])
        while queue and until not in parents:
            file = queue.popleft()
            for header in self.children[file]:
                if header not in parents:
                    parents[header] = file
                    queue.append(header)
        return parents

    def chain(self, start: str, end: str) -> list[str]:
        return chain_in(self.parents_from(start, until=end), start, end)


def chain_in(parents: dict[str, str], start: str, end: str) -> list[str]:
    """From `start` to `end`, both included. Empty if no chain is known."""
    if end not in parents:
        return []
    chain = [end, parents[end]]
    while chain[-1] != start:
        chain.append(parents[chain[-1]])
    return chain[::-1]
