"""Changed files as one patch for `git apply`."""

import difflib
import io
import os
import re
from collections.abc import Iterator, Mapping

_NEEDS_ESCAPE = re.compile(rb'["\\\x00-\x1f\x7f]')


def patch_of(files: Mapping[str, tuple[bytes, bytes]]) -> bytes:
    """Takes the old and new text of files, by their paths from the project's root.

    It has no `diff --git` lines. With them git would take the paths from the top of the
    repository, and pass over the patch in silence where the project is a folder of a larger one.
    """
    return b"".join(line for path in sorted(files) for line in _diff(path, *files[path]))


def _diff(path: str, old: bytes, new: bytes) -> Iterator[bytes]:
    # For git only a line feed ends a line.
    old_lines, new_lines = io.BytesIO(old).readlines(), io.BytesIO(new).readlines()
    names = _name(f"a/{path}"), _name(f"b/{path}")
    for line in difflib.diff_bytes(difflib.unified_diff, old_lines, new_lines, *names):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def _name(path: str) -> bytes:
    name = os.fsencode(path)
    if _NEEDS_ESCAPE.search(name):
        return b'"%s"' % _NEEDS_ESCAPE.sub(lambda match: b"\\%03o" % match[0][0], name)
    return name + b"\t" if b" " in name else name
