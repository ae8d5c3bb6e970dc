"""Wording that the commands and the report share."""


def counted(count: int, noun: str) -> str:
    """Gives "1 source" or "1,200 sources". The noun may be given in the plural."""
    return f"{count:,} {noun.removesuffix('s')}{'s' * (count != 1)}"
