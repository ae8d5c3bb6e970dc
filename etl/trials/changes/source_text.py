"""Edits to the `#include` lines of a C or C++ file, which leave all its other bytes alone.

No encoding is assumed, and line ends stay as they are.
"""

import codecs
import os
import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from etl.c_text.directives import scan
from etl.c_text.lexing import SOFT_BREAK, without_comments
from etl.file_kinds import base_name
from etl.records.listing import Directive
from etl.toolchain import system_text

_GAP = rb"(?:[ \t]|\\\r?\n|/\*.*?\*/)*"
_INCLUDE = re.compile(rb"(?:#|%:)" + _GAP + rb"\w+" + _GAP + rb'(?:"[^"]*"|<[^>]*>|\w+(?:\(.*\))?)')
_LINE_END = re.compile(rb"\r\n|\n|\r")
_OPENS_BLOCK = re.compile(rb"[ \t]*#[ \t]*if")
_CLOSES_BLOCK = re.compile(rb"[ \t]*#[ \t]*endif")


class TextEdit(NamedTuple):
    """New bytes for a part of a file."""

    start: int
    end: int
    text: bytes
    # The same edit, padded so that every other line keeps its number and so its `__LINE__`.
    steady_text: bytes


class SourceText:
    """A file's bytes, as logical lines: a backslash or a comment can join several lines in one."""

    def __init__(self, path: str, text: bytes) -> None:
        decoded = system_text.from_file(text)
        self.includes = scan(decoded, base_name(path)).includes
        self.path = path
        self.text = text
        body = text.removeprefix(codecs.BOM_UTF8)
        sizes = map(len, body.splitlines(keepends=True))
        self._line_starts = [*accumulate(sizes, initial=len(text) - len(body)), len(text)]
        spans = (1 + line.count(SOFT_BREAK) for line in without_comments(decoded).split("\n"))
        self._first_lines = list(accumulate(spans, initial=0))  # of each logical line, from 0

    def include_at(self, line: int, spelling: str) -> Directive | None:
        """The include that a compiler reports. Its line number is off after a `#line`."""
        alike = [i for i in self.includes if i.spelling == spelling or i.form == "macro"]
        on_line = next((include for include in alike if include.line == line), None)
        return on_line or (alike[0] if len(alike) == 1 else None)

    def text_above(self, include: Directive) -> bytes:
        """All that comes before an include's line."""
        return self.text[: self._span(self._logical_line(include))[0]]

    def line_of(self, include: Directive) -> bytes:
        """An include's line, with its comments."""
        return self.text[slice(*self._span(self._logical_line(include)))]

    def deletion(self, include: Directive) -> TextEdit:
        """The edit that cuts an include, with its comment and an `#if` that it leaves empty."""
        text, line = self.text, self._logical_line(include)
        start, end = self._span(line)
        directive = _INCLUDE.search(text, self._line_starts[include.line - 1], end)
        if directive and (
            text[start : directive.start()].strip() or b"\n" in text[directive.end() : end].rstrip()
        ):
            # A comment before it, or one that goes on below it, is about more than the include.
            start, end = directive.span()
        else:
            start, end = self._emptied_block(line) or (start, end)
            if text.endswith((b"\n\n", b"\n\r\n"), 0, start):
                end = blank.end() if (blank := _LINE_END.match(text, end)) else end
        return TextEdit(start, end, b"", b"".join(_LINE_END.findall(text, start, end)))

    def insertion(self, after: Directive, lines: Sequence[str]) -> TextEdit:
        """The edit that adds lines below an include."""
        line = self._logical_line(after)
        start, end = self._span(line)
        line_end = (_LINE_END.findall(self.text, 0, end) or [b"\n"])[-1]
        added = b"".join(os.fsencode(new) + line_end for new in lines)
        if not self.text.endswith(line_end, start, end):
            added = line_end + added
        return TextEdit(end, end, added, added + b"#line %d\n" % (self._first_lines[line + 1] + 1))

    def _logical_line(self, include: Directive) -> int:
        return bisect_right(self._first_lines, include.line - 1) - 1

    def _span(self, line: int) -> tuple[int, int]:
        first, after = self._first_lines[line : line + 2]
        return self._line_starts[first], self._line_starts[after]

    def _emptied_block(self, line: int) -> tuple[int, int] | None:
        """From `#if` to `#endif`, if only this logical line is between them."""
        if not 0 < line < len(self._first_lines) - 2:
            return None
        above, below = self._span(line - 1), self._span(line + 1)
        if _OPENS_BLOCK.match(self.text, *above) and _CLOSES_BLOCK.match(self.text, *below):
            return above[0], below[1]
        return None


def edited(text: bytes, edits: Sequence[TextEdit], *, steady: bool = False) -> bytes:
    """The text after edits that do not overlap. With `steady`, its lines keep their numbers."""
    for edit in sorted(edits, reverse=True):
        text = text[: edit.start] + (edit.steady_text if steady else edit.text) + text[edit.end :]
    return text
