"""What the preprocessor made of one command, in a form that can be compared before and after."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from etl.toolchain.output import Echo, Piece, code_blocks, read_piece, split_pieces

# With the definitions of macros, as a header can define another one and still use none of them.
PREPROCESS = ("-E", "-dI", "-dD")

_LINE_NUMBER_BUILTINS = (b"__builtin_LINE", b"__builtin_source_location")
_MARKED_AS_USED = re.compile(
    rb"^(?!#).*(?:__attribute__ ?\(\((?:[^;]*, ?)? ?|gnu::)_*(?:used|retain)_*\b", re.MULTILINE
)


class FollowedInclude(NamedTuple):
    """An include of a project file that the preprocessor followed."""

    file: str
    echo: Echo


class Route(NamedTuple):
    """How the preprocessor came to read a header."""

    header: str
    chain: tuple[FollowedInclude, ...]  # outermost first


class Preprocessed(NamedTuple):
    """One command's output. Files go by their real paths."""

    line_counts: Counter[str]  # of every file that it reads
    pieces: list[bytes]  # all the code, the system's too, split where the file changes
    code: dict[str, set[bytes]]  # of the project's files: a text for each time that one is read
    echoes: dict[str, set[Echo]]  # also those that a guard then skips
    routes: dict[tuple[str, str], Route]  # by the including file and the spelling
    other_files: frozenset[str]  # those that it reads outside the copy
    hides_line_numbers: bool  # the object can hold some that this output does not show

    def is_same_code(self, other: "Preprocessed") -> bool:
        """Whether the compiler proper gets the same from both."""
        return b"".join(self.pieces) == b"".join(other.pieces)


def files_read(output: bytes) -> set[str]:
    """Takes the preprocessor's output. Gives each file that it read, as it spells the path."""
    return {piece.name for piece, _, _ in _pieces(output) if piece.step != "return"}


def read_output(output: bytes, identify: Callable[[str], tuple[str, bool]]) -> Preprocessed:
    """Takes what a command gave under the flags PREPROCESS, and sorts it by file.

    `identify` takes a path in the output. It gives the real one, and whether it is the project's.
    """
    line_counts: Counter[str] = Counter()
    pieces = []
    code: dict[str, set[bytes]] = {}
    echoes: dict[str, set[Echo]] = {}
    routes: dict[tuple[str, str], Route] = {}
    other_files = set()
    stack: list[_OpenFile] = []

    def close(file: _OpenFile) -> None:
        if file.is_project:
            code.setdefault(file.path, set()).add(_shared(b"".join(file.code)))

    cause = None  # the include that the last piece ended in, if a project file has it
    for piece, text, lines in _pieces(output):
        if piece.step == "return" and len(stack) > 1:
            close(stack.pop())
        elif piece.step == "enter" or not stack:
            chain = (stack[-1].chain if stack else ()) + ((cause,) if cause else ())
            stack.append(_OpenFile(*identify(piece.name), chain, []))
            if cause:
                key = cause.file, cause.echo.spelling
                routes.setdefault(key, Route(stack[-1].path, chain))
        file, cause = stack[-1], None
        line_counts[file.path] += lines
        if text:
            pieces.append(text)
        if file.is_project:
            file.code.append(text)
            echoes.setdefault(file.path, set()).update(piece.echoes)
            if piece.ends_with_echo:
                cause = FollowedInclude(file.path, piece.echoes[-1])
        else:
            other_files.add(file.path)
    while stack:
        close(stack.pop())
    hides = any(builtin in output for builtin in _LINE_NUMBER_BUILTINS)
    return Preprocessed(line_counts, pieces, code, echoes, routes, frozenset(other_files), hides)


def source_size(outputs: Iterable[Preprocessed]) -> int:
    """Takes the outputs of one source's commands. Gives its lines as a snapshot counts them."""
    most: Counter[str] = Counter()
    for output in outputs:
        most |= output.line_counts
    return most.total()


def text_change(
    before: Preprocessed, after: Preprocessed, edited: Collection[tuple[str, str]]
) -> tuple[str, str] | None:
    """The first project file that is still read but not as before, and what differs in it.

    `edited` has the file and spelling of each include that was cut or added.
    """
    for path, texts in after.code.items():
        if path not in before.code:
            return path, "it was not read before"
        if new := texts - before.code[path] - {b""}:
            return path, _first_difference(max(before.code[path], key=len), min(new))
        old_spellings, new_spellings = (
            {echo.spelling for echo in side.echoes[path]} for side in (before, after)
        )
        for spelling in sorted(old_spellings ^ new_spellings):
            if (path, spelling) not in edited:
                verb = "skips" if spelling in old_spellings else "obeys"
                return path, f"it now {verb} its #include of {spelling}"
    return None


def loses_used_attribute(before: Preprocessed, after: Preprocessed) -> bool:
    """Whether code is gone that was marked to stay in the program even though nothing uses it."""
    return any(map(_MARKED_AS_USED.search, set(before.pieces).difference(after.pieces)))


class _OpenFile(NamedTuple):
    path: str
    is_project: bool
    chain: tuple[FollowedInclude, ...]
    code: list[bytes]


def _first_difference(old: bytes, new: bytes) -> str:
    old_lines, new_lines = old.splitlines(), new.splitlines()
    was, now = next(pair for pair in zip_longest(old_lines, new_lines) if pair[0] != pair[1])
    if now is None or (was is not None and now in old_lines and was not in new_lines):
        return f"it loses `{_excerpt(was, 0)}`"
    if was is None or was in new_lines:
        return f"it gains `{_excerpt(now, 0)}`"
    same = next(at for at, (a, b) in enumerate(zip_longest(was, now)) if a != b)
    return f"`{_excerpt(was, same)}` becomes `{_excerpt(now, same)}`"


def _excerpt(line: bytes, around: int, width: int = 60) -> str:
    start = max(0, min(around - width // 2, len(line) - width))
    text = line[start : start + width].decode(errors="replace")
    return "..." * (start > 0) + text + "..." * (start + width < len(line))


def _pieces(output: bytes) -> Iterator[tuple[Piece, bytes, int]]:
    return filter(None, map(_read, split_pieces(output)))


# Most sources read the same headers, so most pieces have been seen before.
@lru_cache(maxsize=50_000)
def _read(text: bytes) -> tuple[Piece, bytes, int] | None:
    """A piece, its code without markers and indentation, and its size as a load counts it."""
    if not (piece := read_piece(text)):
        return None
    code = b"".join(code_blocks(text))
    definitions = text.count(b"\n#define ") + text.count(b"\n#undef ")
    return piece, _shared(code), piece.line_count - definitions


@lru_cache(maxsize=50_000)
def _shared(code: bytes) -> bytes:
    """One object for equal texts, as each source would otherwise hold a copy of each header."""
    return code
