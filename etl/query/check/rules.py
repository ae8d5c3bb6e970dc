"""The rules file of `etl check`."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec

from etl.errors import EtlError

Globs = str | Annotated[list[str], msgspec.Meta(min_length=1)]
Count = Annotated[int, msgspec.Meta(ge=0)]

DEFAULT_GROWTH_PERCENT = 1.0


class _Rule(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    files: Globs = "**"
    name: str = ""


class Forbid(_Rule, kw_only=True):
    """The files must not pull in any of `headers`."""

    headers: Globs
    may_be_absent: bool = False


class Budget(_Rule, kw_only=True):
    """Each of the files may pull in at most this much."""

    max_headers: Count | None = None
    max_lines: Count | None = None
    externals: bool = True

    def __post_init__(self) -> None:
        if self.max_headers is None and self.max_lines is None:
            raise ValueError("A budget needs max_headers or max_lines")


class NoCycles(_Rule):
    """None of the files may pull itself in."""


class Growth(_Rule, kw_only=True):
    """The sources among the files may together grow by this much over the baseline."""

    max_percent: Annotated[float, msgspec.Meta(ge=0)] = DEFAULT_GROWTH_PERCENT
    by: Literal["lines", "headers"] | None = None
    externals: bool = True


Rule = Forbid | Budget | NoCycles | Growth
# What holds against a baseline when there is no rules file.
DEFAULT_RULES: list[Rule] = [Growth(name="growth")]


class _RulesFile(msgspec.Struct, forbid_unknown_fields=True):
    forbid: list[Forbid] = []
    budget: list[Budget] = []
    no_cycles: list[NoCycles] = []
    growth: list[Growth] = []


def read_rules(path: Path) -> list[Rule]:
    """The rules of a TOML file. Those that it gives no name are called "forbid 1" and so on."""
    try:
        document = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=_RulesFile)
    except (msgspec.DecodeError, UnicodeError) as error:
        is_table = "Expected `array`, got `object`" in str(error)
        hint = ". A rule starts with two brackets, as in [[forbid]]." if is_table else ""
        raise EtlError(f"{path} is not a valid rules file in UTF-8 TOML: {error}{hint}") from None
    rules = [
        msgspec.structs.replace(rule, name=rule.name or f"{kind} {number}")
        for kind, of_kind in msgspec.structs.asdict(document).items()
        for number, rule in enumerate(of_kind, start=1)
    ]
    if not rules:
        raise EtlError(f"{path} has no [[forbid]], [[budget]], [[no_cycles]] or [[growth]] rule.")
    return rules


def as_list(globs: Globs) -> list[str]:
    """A rule may give one glob without the brackets of a list."""
    return [globs] if isinstance(globs, str) else globs
