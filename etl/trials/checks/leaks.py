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
from etl.trials.checks.objects import readable
from etl.trials.checks.text import first_difference
from etl.trials.checks.words import bare_code, words_of
from etl.trials.workspace.preprocessed import Preprocessed

_MACRO_LINE = re.compile(rb"^#(?:define|undef) .*\n", re.MULTILINE)
# The compiler makes one function of these for a whole unit, so a group's has those of all members.
_MERGED = re.compile(r"_GLOBAL__sub_[ID]|_Z41__static_initialization_and_destruction_0|__tls_init")
_MADE_BY_COMPILER = re.compile(rf"{_MERGED.pattern}|__tcf|__cxx_global_|\.L$")
# The constructors and destructors of std::string and its allocator, and the runtime's part.
_MAKES_A_STRING = re.compile(
    r"""_ZN(Ss|SaIcE|St15__new_allocatorIcE|St(7__cxx11|3__1)12basic_stringIc\w*?EE)[CD][12]
    | __cxa_atexit | __dso_handle | _Unwind_Resume | __stack_chk_ | __clang_call_terminate""",
    re.VERBOSE,
)

# The parts of an instruction that depend on the code around it, on x86-64 and AArch64.
_PLACE = re.compile(r"-?\d*\(%[re][bs]p\)|\[(?:sp|x29)[^\]]*\]!?|%\w+|\b[wx]\d+\b|[ \t,]+")
_HOUSEKEEPING = re.compile(
    r"(?:mov\w?|lea\w?|ld[rp]\w?|ldur\w?|st[rp]\w?|stur\w?|nop|push\w?|pop\w?|leave|ret\w?)$"
    r"|(?:jmp|b)\.L$|\.(?:byte|[su]leb128|cfi_lsda)|\.long0$"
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
        lost = set[str]().union(*map(_names, set(alone.pieces) - pieces))
        for piece in pieces if lost else ():
            lost -= _names(piece)
        if lost:
            yield Leak(place, f"an external header would no longer give `{min(lost)}`")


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
def _names(code: bytes) -> frozenset[str]:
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
            yield Leak(place, f"{name_of(name)} would compile to other code or data")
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


def has_initialisers(unit: Assembly) -> bool:
    """Whether any of the unit runs, or can be found, although nothing names it."""
    return bool(unit.entries)


def initialisers_can_show(unit: Assembly) -> bool:
    """Whether they do more than fill the unit's own variables with constants and strings."""
    if not all(map(_MADE_BY_COMPILER.match, unit.entries)):
        return True
    texts = (
        t for name, ts in unit.definitions.items() if _MADE_BY_COMPILER.match(name) for t in ts
    )
    return any(
        not (name in unit.data or _MADE_BY_COMPILER.match(name) or _MAKES_A_STRING.match(name))
        for text in texts
        for name in symbols_in(text)
    )


def name_of(symbol: str) -> str:
    """A name of an `Assembly`, as it is written in code."""
    return f"`{readable(symbol.removesuffix(LOCAL))}`"


def _copies(unit: Assembly, *, state: bool = True) -> Counter[str]:
    """What each source has for itself: variables, and entries other than merged initialisers."""
    entries = Counter({name: n for name, n in unit.entries.items() if not _MERGED.match(name)})
    return entries | unit.state if state else entries


def _changed(alone: Assembly, together: Assembly) -> Iterator[str]:
    for name, texts in alone.definitions.items():
        now = together.definitions.get(name)
        if _MERGED.match(name):
            continue
        if now is None:
            # It may go if it was only there for a clean-up, which has gone too.
            if name in alone.strong or name in together.used:
                yield name
        elif not all(any(_is_same(text, other) for other in now) for text in texts - now):
            yield name


def _is_same(text: str, other: str) -> bool:
    """Even without optimising, a compiler leaves out the clean-up after a call that it has seen
    cannot throw. So a function with clean-ups may have more steps, but never other ones."""
    shorter, longer = sorted([text, other], key=len)
    if ".cfi_lsda" not in longer or shorter.partition("\n")[0] != longer.partition("\n")[0]:
        return False
    return _steps([shorter]) <= _steps([longer])


def _merged_steps(unit: Assembly) -> Counter[str]:
    merged = (texts for name, texts in unit.definitions.items() if _MERGED.match(name))
    return _steps(text for texts in merged for text in texts)


def _steps(texts: Iterable[str]) -> Counter[str]:
    """Counts instructions by their names, symbols and constants, less those that only move data."""
    lines = (line for text in texts for line in text.splitlines()[1:])
    steps = (_PLACE.sub("", line) for line in lines if not _MOVES_STACK.search(line))
    return Counter(step for step in steps if not _HOUSEKEEPING.match(step))
