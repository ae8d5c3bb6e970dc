"""Takes the values of `-D` flags out of text. Builds pass keys and passwords that way."""

import re
from collections.abc import Sequence

from etl.toolchain import flags

HIDDEN = "***"

# Anything shorter is no secret, and is in most messages for other reasons: `1`, `ON`, `int`.
_SHORTEST = 4
_WORD = re.compile(r"\w+")
# What follows `a.c:1:2: error: `. The place before it must stay readable.
_DIAGNOSIS = re.compile(r"(\b(?:error|warning|note): )(.*)", re.IGNORECASE)


def without_values(text: str, arguments: Sequence[str]) -> str:
    """Gives the text with HIDDEN for each `-D` value of a command, and for each word of one."""
    values = {value.strip("\"'<>") for value in flags.macro_values(arguments)}
    for value in sorted(values, key=len, reverse=True):
        if len(value) >= _SHORTEST:
            text = text.replace(value, HIDDEN)
    # A compiler often quotes one token of a value, or what follows the digits that start it.
    # The words of a path are left alone, as they are the names of the project's own folders.
    words = {word for value in values if not value.startswith("/") for word in _WORD.findall(value)}
    numbers = [word for word in words if word[0].isdigit()]

    def hidden(found: re.Match[str]) -> str:
        word = found[0]
        is_secret = word in words or any(number.endswith(word) for number in numbers)
        return HIDDEN if is_secret and len(word) >= _SHORTEST else word

    return _WORD.sub(hidden, text) if words else text


def messages_without_values(messages: str, arguments: Sequence[str]) -> str:
    """Does the same for what a compiler's errors, warnings and notes say."""
    return _DIAGNOSIS.sub(lambda said: said[1] + without_values(said[2], arguments), messages)
