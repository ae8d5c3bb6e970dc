"""Finds the `#include` lines in C or C++ text, and the conditions around each.

This is no preprocessor: it knows no macro's value, and reads no other file.
"""

import hashlib
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from etl import limits
from etl.c_text.conditions import Branch, Group, join_conditions, next_branch, undefined_macro
from etl.c_text.lexing import SOFT_BREAK, count_breaks, without_comments
from etl.errors import DamagedDocumentError
from etl.records.listing import Directive, Form, Listing

_DIRECTIVE = re.compile(r"\n[^\S\n]*+(?:#|%:)([^\n]*)")
_KEYWORD = re.compile(r"\s*(\w*)\s*")
_HEADER_NAME = re.compile(r'"([^"]+)"|<([^>]+)>')
_MACRO_WITH_VALUE = re.compile(r"\s*define\s+\w++(?!\s*+1?\s*$)")
_FLAG = re.compile(r"(\w+)(?:\s+1)?")
# A line that does more than choose, complain or set an option, as those around a guard may.
_SUBSTANCE = re.compile(r"\n[^\S\n]*+(?!#\s*(?:if|el|endif|pragma|error|warning))\S")

_INCLUDING = frozenset(["include", "include_next", "import"])
_OPENING = frozenset(["if", "ifdef", "ifndef"])
_CONTINUING = frozenset(["elif", "elifdef", "elifndef", "else"])


class _Line(NamedTuple):
    number: int
    position: int
    keyword: str
    argument: str


def scan(text: str, name: str = "", numbers: Sequence[int] = ()) -> Listing:
    """Takes the text of a file and its base name, which helps to tell its include guard.
    If lines are missing from the text, `numbers` has the number of each that is there.

    Gives its includes, but for those that no compiler can reach, as under `#if 0`.
    Raises DamagedDocumentError past the limits on nesting and on the number of directives.
    """
    code = "\n" + without_comments(text)
    found = _Found()
    for line in _directive_lines(code, numbers):
        found.add(line)
    if found.open:
        found.note_flaw(f"the #if of line {found.open[-1].group.line} has no #endif")

    guard = _guard(found.branches, code, name)
    join_conditions(found.branches, guard)
    for directive, branch in found.includes:
        directive.condition = (branch and branch.condition) or None
    return Listing(
        line_count=count_breaks(code, 0, len(code)) - code.endswith(("\n", SOFT_BREAK)),
        includes=[directive for directive, _ in found.includes],
        guard=undefined_macro(guard) if guard else None,
        flags=list(found.flags),
        flaw=found.flaw,
        code_hash=_code_hash(code),
    )


def only_directives(text: str) -> str:
    """Takes the text of a file, and gives it without its code."""
    found = _DIRECTIVE.findall("\n" + without_comments(text))
    return "".join(f"#{body.replace(SOFT_BREAK, '')}\n" for body in found)


def _code_hash(code: str) -> str | None:
    """Hashes the code and the macros with values. A rename often changes guard and includes."""

    def kept(directive: re.Match[str]) -> str:
        return directive[1] if _MACRO_WITH_VALUE.match(directive[1]) else ""

    bare = "".join(_DIRECTIVE.sub(kept, code).split()).encode(errors="backslashreplace")
    return hashlib.sha256(bare).hexdigest()[:16] if bare else None


def _directive_lines(code: str, numbers: Sequence[int]) -> Iterator[_Line]:
    breaks, counted = 0, 0
    for match in _DIRECTIVE.finditer(code):
        breaks += count_breaks(code, counted, match.start(1))
        counted = match.start(1)
        number = numbers[breaks - 1] if numbers else breaks
        body = match[1].replace(SOFT_BREAK, "")
        if keyword := _KEYWORD.match(body):
            yield _Line(number, match.start(), keyword[1], body[keyword.end() :].rstrip())


class _Found:
    """What the directives so far have shown."""

    def __init__(self) -> None:
        self.includes: list[tuple[Directive, Branch | None]] = []
        self.branches: list[Branch] = []
        self.open: list[Branch] = []  # those around the current line, the outermost first
        self.flags: dict[str, None] = {}  # a set that keeps its order
        self.flaw: str | None = None

    def add(self, line: _Line) -> None:
        branch = self.open[-1] if self.open else None
        if line.keyword in _OPENING:
            self._start_branch(Group(line.number, line.position), line)
        elif line.keyword in _CONTINUING or line.keyword == "endif":
            self._end_branch(line)
        elif branch and branch.is_dead:
            return
        elif line.keyword in _INCLUDING and line.argument:
            self.includes.append((_include(line), branch))
        elif line.keyword == "define" and (flag := _FLAG.fullmatch(line.argument)):
            self.flags[flag[1]] = None
            if branch:
                branch.flags.add(flag[1])
        if len(self.includes) + len(self.branches) > limits.DIRECTIVES:
            raise DamagedDocumentError(
                f"it has more than the limit of {limits.DIRECTIVES:,} #include and #if lines"
            )

    def note_flaw(self, flaw: str) -> None:
        self.flaw = self.flaw or flaw

    def _start_branch(self, group: Group, line: _Line) -> None:
        if len(self.open) >= limits.CONDITION_DEPTH:
            raise DamagedDocumentError(
                f"its #if lines nest deeper than the limit of {limits.CONDITION_DEPTH}"
            )
        outer = self.open[-1] if self.open else None
        self.branches.append(next_branch(group, outer, line.keyword, line.argument))
        self.open.append(self.branches[-1])

    def _end_branch(self, line: _Line) -> None:
        if not self.open:
            self.note_flaw(f"the #{line.keyword} of line {line.number} has no #if")
        elif line.keyword == "endif":
            self.open.pop().group.end = line.position
        else:
            self._start_branch(self.open.pop().group, line)


def _include(line: _Line) -> Directive:
    is_next = line.keyword == "include_next"
    if name := _HEADER_NAME.match(line.argument):
        form: Form = "quoted" if name[1] else "angled"
        return Directive(line.number, name[1] or name[2], form, is_next=is_next)
    return Directive(line.number, " ".join(line.argument.split()), "macro", is_next=is_next)


def _guard(branches: list[Branch], code: str, name: str) -> Branch | None:
    """The branch that is taken the first time that the file is read, and never again.

    `#ifndef NOMINMAX` and `#define NOMINMAX` look the same, but a flag can decide them. So a guard
    must also hold all of the file, or be named after it.
    """
    first = _SUBSTANCE.search(code)
    for branch in branches:
        macro, group = undefined_macro(branch), branch.group
        if branch.outer or macro is None or macro not in branch.flags or not (first and group.end):
            continue
        holds_first = group.start < first.start() < group.end
        if (holds_first and not _SUBSTANCE.search(code, group.end)) or _is_named_after(macro, name):
            return branch
    return None


def _is_named_after(macro: str, name: str) -> bool:
    """As LIB_MY_FILE_H_ is after my-file.h. HAVE_TIME_H is a setting, even in a file time.h."""
    words = "_".join(re.findall(r"[A-Z\d]+", name.upper()))
    return "_" in words and f"_{words}_" in f"_{macro.upper()}_" and "HAVE_" not in macro
