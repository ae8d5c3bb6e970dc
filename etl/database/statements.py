"""The words and parameters of an SQL statement, told apart from its strings and comments."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

_SHARED = r"""
    (?P<space> \s+ | --[^\n\r]* )
  | (?P<string> '(?:[^']|'')*' )
  | (?P<quoted_name> "(?:[^"]|"")*" )
  | (?P<parameter> :[^\W\d]\w* )
  | (?P<word> \w[\w$]* )
  | (?P<symbol> :: | . )
"""
_ONLY_SQLITE = r"(?P<comment> /\*.*?(?:\*/|\Z) ) | (?P<other_quoting> `[^`]*` | \[[^]]*] )"
_ONLY_POSTGRES = r"""
    (?P<comment> /\* )
  | (?P<other_quoting> [Ee]'(?:[^'\\]|\\.|'')*' | (?P<tag>\$(?:[^\W\d]\w*)?\$).*?(?P=tag) )
  | (?P<slice> (?<=\d): )
"""
_SQLITE_TOKEN = re.compile(f"{_ONLY_SQLITE} | {_SHARED}", re.VERBOSE | re.DOTALL)
_POSTGRES_TOKEN = re.compile(f"{_ONLY_POSTGRES} | {_SHARED}", re.VERBOSE | re.DOTALL)
_COMMENT_MARK = re.compile(r"/\*|\*/")


class Token(NamedTuple):
    """A piece of a statement. `kind` is the name of its group in the patterns above."""

    kind: str
    text: str


class Statement:
    """SQL text, read as SQLite or as Postgres would. Its parameters are written `:name`."""

    def __init__(self, text: str, *, postgres: bool) -> None:
        self.text = text
        self._tokens = list(_tokens(text, postgres))
        self.code = [token for token in self._tokens if token.kind not in ("space", "comment")]
        # One name for each use of a parameter, in order.
        self.parameters = [token.text[1:] for token in self.code if token.kind == "parameter"]

    def rewritten(self, parameter: Callable[[int, str], str]) -> str:
        """Gives the text with `parameter(number of the use, name)` in place of each `:name`."""
        uses = (parameter(number, name) for number, name in enumerate(self.parameters))
        return "".join(next(uses) if kind == "parameter" else text for kind, text in self._tokens)

    def for_psycopg(self) -> str:
        """Gives the text with `%(name)s` for each parameter, and every other `%` doubled."""
        return "".join(
            f"%({text[1:]})s" if kind == "parameter" else text.replace("%", "%%")
            for kind, text in self._tokens
        )


def _tokens(text: str, postgres: bool) -> Iterator[Token]:
    pattern = _POSTGRES_TOKEN if postgres else _SQLITE_TOKEN
    start = 0
    while match := pattern.match(text, start):
        kind = str(match.lastgroup)
        end = _end_of_nested_comment(text, start) if postgres and kind == "comment" else match.end()
        yield Token(kind, text[start:end])
        start = end


def _end_of_nested_comment(text: str, start: int) -> int:
    depth = 0
    for mark in _COMMENT_MARK.finditer(text, start):
        depth += 1 if mark[0] == "/*" else -1
        if depth == 0:
            return mark.end()
    return len(text)
