"""Names that a file uses where this build does not look.

The compiler is silent about a branch of `#if` that it skips, the argument of a disabled `assert`,
and a macro that nobody expands. This goes by words alone, so it errs on the side of keeping a line.
"""

import os
import re
from collections.abc import Mapping
from functools import lru_cache

from etl.c_text.lexing import without_comments
from etl.trials.workspace.preprocessed import Preprocessed

_NAME = re.compile(r"\b[A-Za-z_]\w*")
_STRING_OR_INCLUDE = re.compile(r'"(?:[^"\\\n]|\\.)*"|#\s*(?:include|import).*')
_DEFINITION = re.compile(r"^#define (\w+).*", re.MULTILINE)


def lost_name(
    before: Preprocessed, after: Preprocessed, texts: Mapping[str, bytes]
) -> tuple[str, str] | None:
    """A project file that is still read, and a name in it that only the code now gone declared."""
    gone = set(before.pieces).difference(after.pieces)
    suspects = set[str]().union(*map(_declared, gone))
    mentions = {path: suspects & _mentioned(texts[path]) for path in after.code}
    lost = set[str]().union(*mentions.values())
    for piece in after.pieces:
        lost -= _declared(piece)
    return min(((path, name) for path in mentions for name in mentions[path] & lost), default=None)


@lru_cache(maxsize=20_000)
def _declared(code: bytes) -> frozenset[str]:
    """Every name in preprocessed code, where the compiler has checked it, and each macro's own."""
    return _names(_DEFINITION.sub(r"\1", os.fsdecode(code)))


@lru_cache(maxsize=2_000)
def _mentioned(text: bytes) -> frozenset[str]:
    return _names(without_comments(os.fsdecode(text)))


def _names(code: str) -> frozenset[str]:
    return frozenset(_NAME.findall(_STRING_OR_INCLUDE.sub(" ", code)))
