"""Between Unicode, as JSON and databases hold it, and the text that Python has for file names.

The two differ for a name that is not valid UTF-8, and where the locale's encoding is not UTF-8.
All text about a build is of the second kind while compilers run and files are opened.
"""

import codecs
import os


def from_unicode(text: str) -> str:
    """Gives the text that stands for this one's UTF-8 bytes in a path or a command."""
    return os.fsdecode(text.encode())


def from_file(content: bytes) -> str:
    """Takes the bytes of a file. Gives its text without a byte order mark."""
    return os.fsdecode(content.removeprefix(codecs.BOM_UTF8))


def to_unicode(text: str) -> str:
    """The reverse of `from_unicode`. A byte that is not UTF-8 becomes an escape, as in `\\xe9`."""
    return os.fsencode(text).decode(errors="backslashreplace")
