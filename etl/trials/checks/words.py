"""The words of a file, and which of them stand where a compiler may not have looked."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from etl.c_text.directives import scan
from etl.c_text.lexing import SOFT_BREAK, without_comments
from etl.toolchain.system_text import from_file

# No header gives these, unless it defines one as a macro.
KEYWORDS = frozenset(
    re.findall(
        r"\w+",
        """alignas alignof asm auto bool break case catch char class co_await co_return co_yield
        concept const const_cast consteval constexpr constinit continue decltype default defined
        delete do double dynamic_cast else enum explicit export extern false final float for friend
        goto if inline int long mutable namespace new noexcept nullptr operator override private
        protected public register reinterpret_cast requires restrict return short signed sizeof
        static static_assert static_cast struct switch template this thread_local throw true try
        typedef typeid typename typeof union unsigned using virtual void volatile while _Alignas
        _Alignof _Atomic _Bool _Complex _Generic _Noreturn _Pragma _Static_assert _Thread_local""",
    )
)
_COMPILERS_OWN = re.compile(r"__(\w+__|builtin_\w+|asm|inline|restrict|typeof|int128|thread)")
_WORD = re.compile(r"\b[A-Za-z_]\w*")
_MEMBER = re.compile(r"(?:\.|->)\s*([A-Za-z_]\w*)")
_LITERAL = re.compile(r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.[^'\n]{0,8})'""")
_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w*)(.*)", re.MULTILINE)
# A parameter of the type `auto` makes a template too, but a variable in a loop's head does not.
_TEMPLATE_OR_END = re.compile(
    r"""\b(?:for|if|while|switch)\s*\(
    | (?P<template>\btemplate\s*< | [(,]\s*(?:[\w:]+\s+){0,2}auto\b)
    | (?P<end>[{};])""",
    re.VERBOSE,
)
_GOES_ON = re.compile(r"\s*[{,]")


class Words(NamedTuple):
    """What a file mentions outside its comments, strings and `#include` lines."""

    all: frozenset[str]
    members: frozenset[str]  # after `.` or `->`
    plain: frozenset[str]  # anywhere else
    unchecked: frozenset[str]  # the plain ones in a branch of `#if`, a macro or a template
    tested: frozenset[str]  # by `#if`, but for the include guard
    branches: bytes  # the code that stands in a branch of `#if`


@lru_cache(maxsize=2_000)
def words_in(text: bytes) -> Words:
    """Takes the bytes of a file."""
    decoded = from_file(text)
    guard = scan(decoded).guard
    code, branches, tests, macros = [], [], [], []
    depth = 0
    for line in _LITERAL.sub('""', plain_text(text)).split("\n"):
        if not (directive := _DIRECTIVE.match(line)):
            code.append(line)
            if depth > bool(guard):
                branches.append(line)
            continue
        keyword, argument = directive.groups()
        depth += keyword.startswith("if") - (keyword == "endif")
        if keyword.startswith(("if", "elif")):
            tests.append(argument)
        elif keyword == "define":
            macros.append(_WORD.sub("", argument, count=1))
    everything = "\n".join([*code, *tests, *macros])
    unchecked = "\n".join([*branches, *tests, *macros, *_templates("\n".join(code))])
    return Words(
        all=frozenset(_WORD.findall(everything)),
        members=frozenset(_MEMBER.findall(everything)),
        plain=frozenset(_WORD.findall(_MEMBER.sub(" ", everything))),
        unchecked=frozenset(_WORD.findall(_MEMBER.sub(" ", unchecked))),
        tested=words_of(" ".join(tests)) - {guard},
        branches=os.fsencode("\n".join(branches)),
    )


def plain_text(text: bytes) -> str:
    """Takes the bytes of a file. Gives its text without comments, each directive on a line."""
    return without_comments(from_file(text)).replace(SOFT_BREAK, " ")


def bare_code(text: str) -> str:
    """Takes text without comments. Gives it without directives, and with its literals emptied."""
    return _LITERAL.sub('""', _DIRECTIVE.sub("", text))


def words_of(code: str) -> frozenset[str]:
    """The words in some code that a header could have declared."""
    words = set(_WORD.findall(code)) - KEYWORDS
    return frozenset(word for word in words if not _COMPILERS_OWN.fullmatch(word))


def _templates(code: str) -> Iterator[str]:
    """The text of each template. Most of it is checked only once something instantiates it."""
    start, depth = None, 0
    for token in _TEMPLATE_OR_END.finditer(code):
        if token["template"]:
            start = token.start() if start is None else start
        elif token["end"] and start is not None:
            depth += (token[0] == "{") - (token[0] == "}")
            # A constructor's body can follow braces that only initialise a member.
            if depth <= 0 and not _GOES_ON.match(code, token.end()):
                yield code[start : token.end()]
                start, depth = None, 0
    if start is not None:
        yield code[start:]
