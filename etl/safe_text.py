"""File names are the user's text. These keep one from acting on a terminal or a spreadsheet."""

import re

# Control characters, and those that break or reorder a line.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r"\s*[=+@-]")


def printable(text: str) -> str:
    """Gives the text with each control character written as an escape, such as `\\x1b`."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def spreadsheet_text(text: str) -> str:
    """Gives the text for a CSV cell. A leading apostrophe stops it from running as a formula."""
    return f"'{printable(text)}" if _FORMULA.match(text) else printable(text)
