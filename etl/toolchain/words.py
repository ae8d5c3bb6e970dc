"""The words of a command line, found without a shell."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from etl import limits
from etl.errors import DamagedDocumentError
from etl.toolchain import system_text

# `shlex` reads a character at a time, which takes seconds on the commands of a large build.
_QUOTED = r"""\\(.)|"((?:[^"\\]|\\.)*+)"|'([^']*+)'"""
_WORD = re.compile(rf"""((?:[^\s"'\\]++|{_QUOTED})+)|\S""", re.DOTALL | re.ASCII)
_QUOTED_PART = re.compile(_QUOTED, re.DOTALL)
_ESCAPE_IN_QUOTES = re.compile(r"""\\([\\"$`])""")


def split(text: str) -> list[str]:
    """Gives the words of a command, with quotes and backslashes read as a POSIX shell does."""
    words = []
    for match in _WORD.finditer(text):
        if match[1] is None:
            raise DamagedDocumentError("its command has a quote that is never closed")
        words.append(_QUOTED_PART.sub(_unquoted, match[1]))
    return words


def _unquoted(part: re.Match[str]) -> str:
    escaped, in_double_quotes, in_single_quotes = part.groups("")
    return escaped or in_single_quotes or _ESCAPE_IN_QUOTES.sub(r"\1", in_double_quotes)


def with_response_files(words: Iterable[str], directory: str) -> list[str]:
    """Gives the words with each `@file` replaced by what the file holds, as compilers do."""
    bytes_left = limits.COMMAND_BYTES

    def expand(words: Iterable[str], depth: int) -> Iterator[str]:
        nonlocal bytes_left
        for word in words:
            if not word.startswith("@"):
                yield word
                continue
            path = os.path.join(directory, word[1:])
            if not os.path.isfile(path):
                raise DamagedDocumentError(f"its response file {word[1:]} does not exist")
            if depth == limits.RESPONSE_FILE_DEPTH:
                raise DamagedDocumentError(f"its response files nest more than {depth} deep")
            bytes_left -= os.path.getsize(path)
            if bytes_left < 0:
                raise DamagedDocumentError(
                    f"its response files hold more than {limits.COMMAND_BYTES:,} bytes"
                )
            text = system_text.from_file(Path(path).read_bytes())
            if "\0" in text:
                raise DamagedDocumentError(f"its response file {word[1:]} is binary, or UTF-16")
            yield from expand(split(text), depth + 1)

    return list(expand(words, 0))
