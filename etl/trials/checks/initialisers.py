"""What a unit runs before `main`, or puts in a table, although nothing names it."""

import re
from typing import Literal, TypeAlias

from etl.trials.checks.assembly import Assembly, symbols_in

# A compiler keeps the order of a unit's initialisers only within each of the first two kinds.
Kind: TypeAlias = Literal["ordinary", "of templates", "unordered"]

# The compiler makes one function of these for a whole unit, so a group's has those of all members.
MERGED = re.compile(r"_GLOBAL__sub_[ID]|_Z41__static_initialization_and_destruction_0|__tls_init")
_MADE_BY_COMPILER = re.compile(rf"{MERGED.pattern}|__tcf|__cxx_global_|\.L$")
# The constructors and destructors of std::string and its allocator, and the runtime's part.
_MAKES_A_STRING = re.compile(
    r"""_ZN(Ss|SaIcE|St15__new_allocatorIcE|St(7__cxx11|3__1)12basic_stringIc\w*?EE)[CD][12]
    | __cxa_atexit | __dso_handle | _Unwind_Resume | __stack_chk_ | __clang_call_terminate""",
    re.VERBOSE,
)


def kinds_of_initialisers(unit: Assembly) -> set[Kind]:
    """Gives an empty set for a unit that has none."""
    if not (unit.entries or unit.shared_entries):
        return set()
    if not all(map(_MADE_BY_COMPILER.match, [*unit.entries, *unit.shared_entries])):
        return {"unordered"}  # `__attribute__((constructor))`, or an entry in a section
    variables = {name for name in _used_by_initialisers(unit) & unit.data if name[:2] != ".L"}
    kinds: set[Kind] = {"of templates" if name in unit.weak else "ordinary" for name in variables}
    return kinds or {"ordinary"}


def initialisers_can_show(unit: Assembly) -> bool:
    """Whether they do more than fill the unit's own variables with constants and strings."""
    if not (kinds := kinds_of_initialisers(unit)):
        return False
    return "unordered" in kinds or not all(
        name in unit.data or _MADE_BY_COMPILER.match(name) or _MAKES_A_STRING.match(name)
        for name in _used_by_initialisers(unit)
    )


def _used_by_initialisers(unit: Assembly) -> set[str]:
    made = filter(_MADE_BY_COMPILER.match, unit.definitions)
    return {used for name in made for text in unit.definitions[name] for used in symbols_in(text)}
