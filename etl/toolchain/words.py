"""The words of a command line, found without a shell."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from etl import limits
from etl.errors import DamagedDocumentError
from etl.toolchain import flags, system_text

# `shlex` reads a character at a time, which takes seconds on the commands of a large build.
_QUOTED = r"""\\(.)|"((?:[^"\\]|\\.)*+)"|'([^']*+)'"""
_WORD = re.compile(rf"""((?:[^\s"'\\]++|{_QUOTED})+)|\S""", re.DOTALL | re.ASCII)
_QUOTED_PART = re.compile(_QUOTED, re.DOTALL)
_QUOTE_OR_ESCAPE = re.compile(r"""["'\\]""")
_PLAIN_WORD = re.compile(r"\S+", re.ASCII)
_COMMENT_OR_CONTINUATION = re.compile(r"^[ \t]*#.*|\\\r?\n", re.MULTILINE)
_ESCAPE_IN_QUOTES = re.compile(r"""\\([\\"$`])""")


def split(text: str) -> list[str]:
    """Gives the words of a command, with quotes and backslashes read as a POSIX shell does."""
    if not _QUOTE_OR_ESCAPE.search(text):
        return _PLAIN_WORD.findall(text)
    words = []
    for match in _WORD.finditer(text):
        if match[1] is None:
            raise DamagedDocumentError("its command has a quote that is never closed")
        words.append(_QUOTED_PART.sub(_unquoted, match[1]))
    return words


def _unquoted(part: re.Match[str]) -> str:
    escaped, in_double_quotes, in_single_quotes = part.groups("")
    return escaped or in_single_quotes or _ESCAPE_IN_QUOTES.sub(r"\1", in_double_quotes)


def with_files_of_flags(words: list[str], directory: str) -> list[str]:
    """Gives the words with each `@file`, and Clang's `--config ./file`, replaced by its flags."""
    if not any(word.startswith(("@", "--config")) for word in words):
        return words
    files = _Files()
    configured: list[str] = []  # Clang puts these first
    others: list[str] = []
    for flag in flags.grouped(list(files.expanded(words, directory))):
        path = flags.path_in(flag[-1])
        # Without a slash, the name is one of a file that is installed with the compiler.
        if flag[0].partition("=")[0] == "--config" and "/" in path:
            configured += files.expanded([f"@{path}"], directory, is_configuration=True)
        else:
            others += flag
    return configured + others


class _Files:
    """Reads one command's files of flags, within the limits."""

    def __init__(self) -> None:
        self._bytes_left = limits.COMMAND_BYTES

    def expanded(
        self, words: Iterable[str], folder: str, depth: int = 0, *, is_configuration: bool = False
    ) -> Iterator[str]:
        for word in words:
            if not word.startswith("@"):
                yield word
                continue
            if depth == limits.RESPONSE_FILE_DEPTH:
                raise DamagedDocumentError(f"its response files nest more than {depth} deep")
            text, inner = self._text(word[1:], folder), folder
            if is_configuration:
                inner = os.path.dirname(os.path.join(folder, word[1:]))
                text = _COMMENT_OR_CONTINUATION.sub("", text)
            found = (each.replace("<CFGDIR>", inner) for each in split(text))
            yield from self.expanded(found, inner, depth + 1, is_configuration=is_configuration)

    def _text(self, name: str, folder: str) -> str:
        path = os.path.join(folder, name)
        if not os.path.isfile(path):
            if name.endswith(".modmap"):
                return ""  # CMake writes it during the build, and it only says where modules are
            raise DamagedDocumentError(f"its response file {name} does not exist")
        self._bytes_left -= os.path.getsize(path)
        if self._bytes_left < 0:
            limit = limits.COMMAND_BYTES
            raise DamagedDocumentError(f"its response files hold more than {limit:,} bytes")
        text = system_text.from_file(Path(path).read_bytes())
        if "\0" in text:
            raise DamagedDocumentError(f"its response file {name} is binary, or UTF-16")
        return text
