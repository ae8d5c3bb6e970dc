"""Whether sources mean in a group, or after a precompiled header, what they meant alone.

A leak is anything of one source, or of that header, that changes another. Macros show in the text.
A declaration that wins a lookup, a pragma, and variables that become one show in the code.
"""

import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from etl.trials.checks.assembly import LOCAL, Assembly, symbols_in
from etl.trials.checks.initialisers import MERGED
from etl.trials.checks.objects import readable
from etl.trials.checks.text import first_difference
from etl.trials.checks.words import bare_code, words_of
from etl.trials.workspace.preprocessed import Preprocessed

_MACRO_LINE = re.compile(rb"^#(?:define|undef) .*\n", re.MULTILINE)
_CODE_PRAGMA = re.compile(
    rb"""^\#pragma\ (?: GCC\ (?:(?P<push>push)|(?P<pop>pop)|(?P<reset>reset))_options
    | GCC\ (?:target|optimize) | clang\ (?:optimize|fp) | STDC | float_control ).*""",
    re.MULTILINE | re.VERBOSE,
)
_CLEAN_UP_TABLE = ".uleb128"  # a function's table of exception handlers has more for each

# The parts of an instruction that depend on the code around it, on x86-64 and AArch64.
_PLACE = re.compile(r"-?\d*\(%[re][bs]p\)|\(%rip\)|\[(?:sp|x29)[^\]]*\]!?|%\w+|\b[wx]\d+\b|[ \t,]+")
_HOUSEKEEPING = re.compile(
    r"(?:mov\w?|lea\w?|ld[rp]\w?|ldur\w?|st[rp]\w?|stur\w?|nop|push\w?|pop\w?|leave|ret\w?)$"
    r"|(?:jmp|b)\.L$|\.(?:byte|[su]leb128|cfi_lsda)|\.long0$|and[bl]\$1$"
)
_MOVES_STACK = re.compile(r"%rsp$|\bsp\b(?!.*\])")


class Leak(NamedTuple):
    """What changes, and in which of the members. A member goes by its place in the group."""

    member: int
    reason: str
    other: int | None = None  # the member that causes it, if that shows


def text_leaks(
    members: Sequence[Preprocessed], together: Preprocessed, label: Callable[[str], str]
) -> Iterator[Leak]:
    """Each file of the project must give the code that it gave alone, and no external lose a name.

    Externals may differ otherwise, as their text depends on which of them is read first.
    """
    pieces = set(together.pieces)
    for place, alone in enumerate(members):
        if reason := _project_change(alone, together, label):
            yield Leak(place, reason)
            continue
        lost = set[str]().union(*map(names_in, set(alone.pieces) - pieces))
        for piece in pieces if lost else ():
            lost -= names_in(piece)
        if lost:
            yield Leak(place, f"an external header would no longer give `{min(lost)}`")


def lasting_pragma(text: Preprocessed) -> str | None:
    """Gives a pragma that is still in force at the end, and would show only in optimised code."""
    in_force: list[bytes | None] = [None]
    for piece in (piece for piece in text.pieces if b"#pragma" in piece):
        for pragma in _CODE_PRAGMA.finditer(piece):
            if pragma["push"]:
                in_force.append(in_force[-1])
            elif pragma["pop"]:
                in_force = in_force[:-1] or [None]
            else:
                in_force[-1] = None if pragma["reset"] else pragma[0]
    return in_force[-1].decode(errors="replace") if in_force[-1] else None


def is_same_but_for_macros(one: Preprocessed, other: Preprocessed) -> bool:
    """Whether the project's files give the same code in both, so that one compile does for both."""
    return not (_project_change(one, other, str) or _project_change(other, one, str))


def _project_change(
    alone: Preprocessed, together: Preprocessed, label: Callable[[str], str]
) -> str | None:
    for path, texts in alone.code.items():
        if texts <= (now := together.code.get(path, set())):
            continue
        now = {_MACRO_LINE.sub(b"", text) for text in now}
        if lost := {_MACRO_LINE.sub(b"", text) for text in texts} - now - {b""}:
            difference = first_difference(max(lost, key=len), max(now, key=len, default=b""))
            return f"{label(path)} would preprocess differently: {difference}"
    return None


@lru_cache(maxsize=20_000)
def names_in(code: bytes) -> frozenset[str]:
    """Takes a piece of preprocessed code, and gives its words that could have been declared."""
    return words_of(bare_code(os.fsdecode(code)))


def code_leaks(
    members: Sequence[Assembly], together: Assembly, constants: Collection[str] = ()
) -> Iterator[Leak]:
    """Each function and variable must be what it was alone, and as many copies must be left.

    `constants` are variables that never change once they are made, so that one copy will do.
    """
    merged = _merged_steps(together)
    for place, alone in enumerate(members):
        if name := next(_changed(alone, together), None):
            hint = _newly_used(name, alone, together)
            yield Leak(place, f"{name_of(name)} would compile to other code or data{hint}")
        elif not _merged_steps(alone) <= merged:
            yield Leak(place, "its static initialisers would compile to other code")

    copies = _copies(together)
    for name, count in sum(map(_copies, members), Counter[str]()).items():
        if copies[name] < count and name not in constants:
            first, *others = (at for at, alone in enumerate(members) if name in _copies(alone))
            yield from (Leak(other, merging(name), first) for other in others)

    last = len(members) - 1
    if not merged <= sum(map(_merged_steps, members), Counter[str]()):
        yield Leak(last, "other static initialisers would run")
    had = set[str]().union(*({*alone.strong, *_copies(alone, state=False)} for alone in members))
    if added := {*together.strong, *_copies(together, state=False)} - had:
        yield Leak(last, f"the program would gain {name_of(min(added))}")


def merging(name: str) -> str:
    """Says that two sources each have their own variable of this name, and would share one."""
    return f"each has its own {name_of(name)}, and only one would be left"


def name_of(symbol: str) -> str:
    """A name of an `Assembly`, as it is written in code."""
    return f"`{readable(symbol.removesuffix(LOCAL))}`"


def _copies(unit: Assembly, *, state: bool = True) -> Counter[str]:
    """What each source has for itself: variables, and entries other than merged initialisers."""
    entries = Counter({name: n for name, n in unit.entries.items() if not MERGED.match(name)})
    return entries | unit.state if state else entries


def _changed(alone: Assembly, together: Assembly) -> Iterator[str]:
    for name, texts in alone.definitions.items():
        now = together.definitions.get(name)
        if MERGED.match(name):
            continue
        if now is None:
            # It may go if it was only there for a clean-up, which has gone too.
            if name in alone.strong or name in together.used:
                yield name
        elif not all(any(_is_same(text, other) for other in now) for text in texts - now):
            yield name


def _newly_used(name: str, alone: Assembly, together: Assembly) -> str:
    """Names one symbol that a definition would start or stop using, if there is one."""
    before, after = (
        {symbol for text in unit.definitions.get(name, ()) for symbol in symbols_in(text)}
        for unit in (alone, together)
    )
    for symbols, words in ((after - before, "using"), (before - after, "not using")):
        if named := [symbol for symbol in symbols if not symbol.startswith(".L")]:
            return f", {words} {name_of(min(named))}"
    return ""


def _is_same(alone: str, together: str) -> bool:
    """Even without optimising, a compiler leaves out the clean-up after a call that it has seen
    cannot throw. So a function with clean-ups may have more steps, but never other ones."""
    if alone.partition("\n")[0] != together.partition("\n")[0]:  # the linkage
        return False
    if together.count(_CLEAN_UP_TABLE) > alone.count(_CLEAN_UP_TABLE):
        return _steps([alone]) <= _steps([together])
    return ".cfi_lsda" in alone and _steps([together]) <= _steps([alone])


def _merged_steps(unit: Assembly) -> Counter[str]:
    merged = (texts for name, texts in unit.definitions.items() if MERGED.match(name))
    return _steps(text for texts in merged for text in texts)


def _steps(texts: Iterable[str]) -> Counter[str]:
    """Counts instructions by their names, symbols and constants, less those that only move data."""
    lines = (line for text in texts for line in text.splitlines()[1:])
    steps = (_PLACE.sub("", line) for line in lines if not _MOVES_STACK.search(line))
    return Counter(step for step in steps if not _HOUSEKEEPING.match(step))
