"""Wording that the commands and the report share."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    """Gives "1 source" or "1,200 sources". The noun may be given in the plural."""
    return f"{count:,} {noun.removesuffix('s')}{'s' * (count != 1)}"


def some(names: Sequence[str], most: int = 3, joint: str = "and") -> str:
    """Gives "a, b, c and 7 more"."""
    more = len(names) - most
    return ", ".join(names[:most]) + (f" {joint} {more:,} more" if more > 0 else "")


def share(part: float | None, whole: float | None) -> float | None:
    """Gives a percentage, or None if the part is unknown or the whole is nothing."""
    return round(100 * part / whole, 2) if whole and part is not None else None
