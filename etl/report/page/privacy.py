"""The page is passed on, so its text must not tell whose machine it was made on."""

import os
import re

from etl.safe_text import printable

_ANY_HOME = r"/home/[^/\s]+|/Users/[^/\s]+|/root|[A-Za-z]:[/\\]Users[/\\][^/\\]+"


def _home_pattern() -> re.Pattern[str]:
    """The input may come from another machine, so the usual places count as well as our own."""
    own = os.path.expanduser("~").rstrip("/\\")
    homes = f"{re.escape(own)}|{_ANY_HOME}" if own else _ANY_HOME
    return re.compile(rf"(?<![^\s'\"<(=])(?:{homes})(?=[/\\]|$)")


_HOME = _home_pattern()


def shown(text: str) -> str:
    """Gives text from the database as the page shows it: printable, with ~ for a home folder."""
    return printable(_HOME.sub("~", text))
