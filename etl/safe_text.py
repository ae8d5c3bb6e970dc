"""File names are the user's text. These keep one from acting on its reader, or telling too much."""

import os
import re

# Control characters, and those that break or reorder a line.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r"\s*[=+@-]")
# The input may come from another machine, so the usual places count as well as our own.
_HOMES = [
    re.escape(os.path.expanduser("~").rstrip("/\\")),
    r"/home/[^/\s]+|/Users/[^/\s]+|/root|[A-Za-z]:[/\\]Users[/\\][^/\\]+",
]
_HOME = rf"(?<![^\s'\"`<(=])(?:{'|'.join(filter(None, _HOMES))})(?=[/\\]|$)"


def printable(text: str) -> str:
    """Gives the text with each control character written as an escape, such as `\\x1b`."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def spreadsheet_text(text: str) -> str:
    """Gives the text for a CSV cell. A leading apostrophe stops it from running as a formula."""
    return f"'{printable(text)}" if _FORMULA.match(text) else printable(text)


def shareable(text: str) -> str:
    """Gives the text for a page or a comment that is passed on: printable, with ~ for a home."""
    return printable(re.sub(_HOME, "~", text))
