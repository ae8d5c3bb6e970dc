"""The text that `-E -dI` gives, in GCC and in Clang.

    #include "a.h"        -dI repeats each include, also one that a guard then skips
    # 1 "src/a.h" 1       a marker: what follows is from line 1 of src/a.h, which is entered
    int a;
    # 2 "src/main.c" 2    back in src/main.c, at line 2

A marker without 1 or 2 after the name stays in the same file, even where `#line` has changed
the name. A build gives gigabytes of this, so nothing here takes a step in Python per line.
"""

import os
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from msgspec import Struct

NOT_FILES = ("<built-in>", "<command-line>", "<command line>")

_NAME = rb'"((?:[^"\\\n]++|\\.)*+)"'
_CHANGE_OF_FILE = re.compile(rb'\n#(?= \d+ "(?:[^"\\\n]++|\\.)*+" [12])')
_MARKER = re.compile(rb"\n# (\d{1,10}) " + _NAME + rb"( [12])?")
_INCLUDE = re.compile(rb'\n#(include|include_next|import|__include_macros) ([<"])(.*?)[>"].*')
_NOT_CODE = re.compile(rb'\n#(?: \d+ "|(?:include|include_next|import|__include_macros) [<"]).*')
# A list of all lines takes up to 20 times the memory of their text, so they are split by the block.
_BLOCK_OF_LINES = re.compile(rb".{1,100000}[^\n]*", re.DOTALL)
_ONLY_MARKERS = re.compile(rb'(?:\s*\n# \d+ ".*)*+\s*')
_ESCAPE = re.compile(rb"\\([0-3][0-7][0-7]|.)")
_RAW_STRING_START = re.compile(rb'R"([^\s()\\]{0,16})\(')
_TOKEN = re.compile(
    rb"""(?:u8|[uUL])?R"(?P<delimiter>[^\s()\\]{0,16})\(
    | \d[\w.']*+ | \w++ | "(?:[^"\\\n]++|\\.)*+"? | '(?:[^'\\\n]++|\\.)*+'? | (?P<end>\n)""",
    re.VERBOSE,
)


class Echo(NamedTuple):
    """The copy that -dI makes of an `#include`. A macro in it is already expanded."""

    line: int  # as the compiler counts: `#line` shifts it, and in Clang so does a raw string
    spelling: str
    is_quoted: bool
    is_next: bool  # `#include_next`


class Piece(Struct, eq=False, gc=False):
    """What the output says between one change of file and the next. Pieces compare by identity."""

    step: Literal["start", "enter", "return"]
    name: str  # of the file, as the compiler spells it; may be `<built-in>`
    is_before_source: bool  # it ends among the macros and headers that flags put first
    line_count: int  # without the definitions of macros, which -dD and GCC's -g3 add
    echoes: tuple[Echo, ...]
    ends_with_echo: bool  # a file that is entered next is then the one that it names


def split_pieces(output: bytes) -> list[bytes]:
    """Gives the text of each piece, which starts with a line break and then its marker."""
    output = _without_false_directives(output)
    ends = [*map(re.Match.start, _CHANGE_OF_FILE.finditer(output)), len(output)]
    return [b"\n" + output[: ends[0]], *[output[start:end] for start, end in pairwise(ends)]]


def read_piece(text: bytes) -> Piece | None:
    """Reads one text of `split_pieces`. Gives None if it does not start with a marker."""
    if not (first := _MARKER.match(text)):
        return None
    echoes = []
    position, line = 0, 0  # the line after the line break at this position has this number
    after_last = 0
    for found in _INCLUDE.finditer(text):
        if marker := _last_marker(text, position, found.start()):
            position, line = marker.end(), int(marker[1])
        line += text.count(b"\n", position, found.start())
        position, after_last = found.start(), found.end()
        keyword, bracket, spelling = found.groups()
        is_next = keyword == b"include_next"
        echoes.append(Echo(line, os.fsdecode(spelling), bracket == b'"', is_next))
    is_before_source = _name(_last_marker(text, 0, len(text)) or first) in NOT_FILES
    if is_before_source:
        echoes = []  # Clang repeats each -include as a directive
    definitions = text.count(b"\n#define ") + text.count(b"\n#undef ")
    return Piece(
        step="enter" if first[3] == b" 1" else "return" if first[3] else "start",
        name=_name(first),
        is_before_source=is_before_source,
        line_count=sum(block.count(b"\n") for block in code_blocks(text)) - definitions,
        echoes=tuple(echoes),
        ends_with_echo=bool(echoes and _ONLY_MARKERS.fullmatch(text, after_last)),
    )


def code_blocks(text: bytes) -> Iterator[bytes]:
    """Takes one text of `split_pieces`. Gives its lines of code, unindented, many at a time."""
    for block in _BLOCK_OF_LINES.finditer(text):
        lines = _NOT_CODE.sub(b"", block[0]).split(b"\n")
        yield b"\n".join([*filter(None, map(bytes.strip, lines)), b""])


def _last_marker(text: bytes, start: int, end: int) -> re.Match[bytes] | None:
    while (end := text.rfind(b"\n# ", start, end)) >= 0:
        if marker := _MARKER.match(text, end):  # in assembler it may be a comment
            return marker
    return None


def _name(marker: re.Match[bytes]) -> str:
    def unescaped(escape: re.Match[bytes]) -> bytes:
        if len(escape[1]) == 3:
            return bytes([int(escape[1], 8)])
        return {b"n": b"\n", b"t": b"\t"}.get(escape[1], escape[1])

    # No path holds a NUL, and the operating system would refuse to look one up.
    return os.fsdecode(_ESCAPE.sub(unescaped, marker[2]).replace(b"\0", b"\\000"))


def _without_false_directives(output: bytes) -> bytes:
    """Gives the output with `_` for each `#` that starts a line inside a raw string."""
    parts: list[bytes] = []
    copied = position = 0
    while candidate := _RAW_STRING_START.search(output, position):
        # Only the tokens before it on its line tell R"( from the end of a string, as in "ERROR"(.
        line_start = max(position, output.rfind(b"\n", position, candidate.start()) + 1)
        tokens = _TOKEN.finditer(output, line_start)
        if not (token := next((token for token in tokens if token.lastgroup), None)):
            break
        position = token.end()
        if token.lastgroup == "delimiter":
            if (end := output.find(b")" + token["delimiter"] + b'"', position)) < 0:
                break
            parts += output[copied:position], output[position:end].replace(b"\n#", b"\n_")
            copied, position = end, end + len(token["delimiter"]) + 2
    return b"".join([*parts, output[copied:]])
