"""How the page writes names, figures and commands."""

import shlex
from collections import Counter
from collections.abc import Iterable

from etl.file_kinds import base_name
from etl.phrases import counted
from etl.query.measures import Measure
from etl.query.rankings import Cut
from etl.query.snapshot import Completeness, Totals
from etl.safe_text import shareable

NOUNS: dict[Measure, str] = {"lines": "line", "headers": "read"}
MEANINGS: dict[Completeness, str] = {
    "exact": "a compiler gives the same project headers",
    "likely": "nothing shows a missing header, but the input cannot rule one out",
    "conditional": "the headers depend on macros or include paths",
    "partial": "the input does not show all the headers",
}


def title(totals: Totals) -> list[str]:
    """Gives the project's name and the snapshot's, or just the one that holds the other."""
    project = totals.project or base_name(shareable(totals.root or "")).removeprefix("~")
    if project.casefold() in totals.snapshot.casefold():
        return [totals.snapshot]
    return [project] if project.endswith(totals.snapshot) else [project, totals.snapshot]


def shown_names(labels: Iterable[str]) -> dict[str, str]:
    """Gives each file a name of its own, though two home folders both show as ~."""
    names = {}
    uses: Counter[str] = Counter()
    for label in labels:
        name = shareable(label)
        uses[name] += 1
        names[label] = name if uses[name] == 1 else f"{name} ({uses[name]})"
    return names


def percent_of(part: float, whole: float) -> str:
    """Gives a share to read at a glance: 43%, 4.3% or <0.1%."""
    percent = 100 * part / whole
    return "<0.1%" if percent < 0.1 else f"{percent:.{int(percent < 9.95)}f}%"


def duration(seconds: float) -> str:
    """Gives CPU time to read at a glance: 0.04 s, 4.1 s, 41 s or 4.1 min."""
    amount, unit = (seconds, "s") if seconds < 120 else (seconds / 60, "min")
    return f"{amount:,.{2 if amount < 1 else 1 if amount < 10 else 0}f} {unit}"


def signed(count: int, noun: str = "") -> str:
    """Gives "+1,200", or with a noun "-3 lines"."""
    return "+-"[count < 0] + counted(abs(count), noun) if noun else f"{count:+,}"


def lines_of(cut: Cut) -> str | None:
    """Gives every line that must go for a cut's saving, as in "3,9"."""
    return ",".join(map(str, [cut.line, *cut.repeats])) if cut.line else None


def command(*arguments: str) -> str:
    """Gives a command of ours that is safe to paste into a shell."""
    return shlex.join(["etl", *map(shareable, arguments)])
