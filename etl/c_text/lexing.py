"""C and C++ text without the parts that can look like a directive and are none."""

import re

# Stands for a line break that does not end a directive: after a backslash, or inside a comment.
SOFT_BREAK = "\r"

_CONTINUATION = re.compile(r"\\[ \t]*\n")
# Whatever is left open runs to the end of its line or of the text, so nothing is searched twice.
_COMMENT_OR_LITERAL = re.compile(
    r"""
      //[^\n]*
    | /\*.*?(?:\*/|\Z)
    | "(?:(?<=\bR")|(?<=\b[uUL]R")|(?<=\bu8R"))(?P<fence>[^\s()\\"]{0,16})\(.*?(?:\)(?P=fence)"|\Z)
    | "[^"\\\n]*(?:\\[^\n][^"\\\n]*)*+"?
    | '(?:[^'\\\n]|\\[^\n][^'\n]{0,8})'
    | \#[ \t]*(?:include|import)\w*[ \t]*(?:<[^>\n\#]*>|"[^"\n\#]*")  # "//" is no comment here
    """,
    re.VERBOSE | re.DOTALL,
)


def without_comments(text: str) -> str:
    """Takes a file's text, and gives it with comments and raw strings blanked out.

    Every line break is kept, as a newline or as SOFT_BREAK, so that lines can still be counted.
    """
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return _COMMENT_OR_LITERAL.sub(_blanked, _CONTINUATION.sub(SOFT_BREAK, text))


def count_breaks(code: str, start: int, end: int) -> int:
    """How many lines end between two positions of what `without_comments` gave."""
    return code.count("\n", start, end) + code.count(SOFT_BREAK, start, end)


def _blanked(match: re.Match[str]) -> str:
    token = match[0]
    is_comment = token[0] == "/"
    if not is_comment and match["fence"] is None:
        return token
    return (" " if is_comment else '""') + SOFT_BREAK * count_breaks(token, 0, len(token))
