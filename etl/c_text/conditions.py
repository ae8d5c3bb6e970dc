"""The branches of `#if` groups, and the condition of each as text. Nothing is evaluated."""

import re
from dataclasses import dataclass, field

# A chain of `#elif` repeats all earlier tests, so the text would grow with the square of it.
_LONGEST_CONDITION = 1000

_NEVER = re.compile(r"\(* ?(?:0|false) ?\)*")
_ALWAYS = re.compile(r"\(* ?1 ?\)*")
_DEFINED = re.compile(r"(!?) ?(?:defined ?\( ?(\w+) ?\)|defined (\w+))")
_ONE_TERM = re.compile(r"!?\w+(?:\([^()]*\))?")
_WRAPPED = re.compile(r"(!?) ?\( ?(!? ?defined\b[\w ()]*?) ?\)")


@dataclass(slots=True, eq=False)
class Group:
    """From an `#if` to its `#endif`. Positions are in the text."""

    line: int
    start: int
    end: int | None = None
    earlier_fail: str = ""  # the condition that none of the branches so far was taken
    is_decided: bool = False  # one of the branches so far is always taken


@dataclass(slots=True, eq=False)
class Branch:
    """The lines after one `#if`, `#elif` or `#else`."""

    group: Group
    outer: "Branch | None"
    test: str  # what must hold within the outer branch; empty if nothing
    is_dead: bool  # no macro can make a compiler take it, as under `#if 0`
    flags: set[str] = field(default_factory=set)  # the macros defined directly in it
    condition: str = ""  # with those of the outer branches, once `join_conditions` has run


def next_branch(group: Group, outer: Branch | None, keyword: str, argument: str) -> Branch:
    """Takes an `#if`, `#elif` or `#else` line of the group, and gives the branch that it starts."""
    test = _test(keyword, " ".join(argument.split())[:_LONGEST_CONDITION])
    is_never, is_always = _NEVER.fullmatch(test), _ALWAYS.fullmatch(test)
    is_dead = bool(is_never) or group.is_decided or (outer is not None and outer.is_dead)
    branch = Branch(group, outer, both(group.earlier_fail, "" if is_always else test), is_dead)
    if is_always:
        group.is_decided = True
    elif not is_never:
        group.earlier_fail = both(group.earlier_fail, _opposite(test))
    return branch


def join_conditions(branches: list[Branch], guard: Branch | None) -> None:
    """Sets the condition of each branch. They must be in the order of the text."""
    for branch in branches:
        outer = branch.outer.condition if branch.outer else ""
        branch.condition = "" if branch is guard else both(outer, branch.test)


def undefined_macro(branch: Branch) -> str | None:
    """X, if the branch tests nothing but that X is not defined."""
    match = _DEFINED.fullmatch(branch.test)
    return match[2] if match and match[1] else None


def _test(keyword: str, argument: str) -> str:
    """All ways to ask whether one macro is defined come out as `defined(X)` or `!defined(X)`."""
    if keyword == "else":
        return "1"
    if keyword.endswith("def"):
        return f"{'!' * keyword.endswith('ndef')}defined({argument.partition(' ')[0]})"
    wrapped = _WRAPPED.fullmatch(argument)
    if defined := _DEFINED.fullmatch(wrapped[2] if wrapped else argument):
        is_negated = bool(defined[1]) != bool(wrapped and wrapped[1])
        return f"{'!' * is_negated}defined({defined[2] or defined[3]})"
    return argument or "?"


def _opposite(test: str) -> str:
    if not _ONE_TERM.fullmatch(test):
        return f"!({test})"
    return test[1:] if test.startswith("!") else f"!{test}"


def both(first: str, second: str) -> str:
    """Takes two conditions, of which either may be empty. Gives the one that both of them hold."""
    if not first or not second:
        return first or second
    text = f"{_as_operand(first)} && {_as_operand(second)}"
    return text if len(text) <= _LONGEST_CONDITION else f"...{text[-_LONGEST_CONDITION:]}"


def _as_operand(test: str) -> str:
    """In brackets, if it has an operator outside brackets that binds less tightly than `&&`."""
    if "||" not in test and "?" not in test:
        return test
    depth = 0
    for token in re.findall(r"[()?]|\|\|", test):
        depth += (token == "(") - (token == ")")
        if depth == 0 and token != ")":
            return f"({test})"
    return test
