"""What the preprocessor made of one command, in a form that can be compared before and after."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from etl.records.compiler import Include, Reading
from etl.toolchain import tracing
from etl.toolchain.output import Echo, Piece, code_blocks

# With the definitions of macros, as a header can define another one and still use none of them.
PREPROCESS = (*tracing.PREPROCESS, "-dD")

_LINE_NUMBER_BUILTINS = (b"__builtin_LINE", b"__builtin_source_location")


class FollowedInclude(NamedTuple):
    """An include of a project file that the preprocessor followed."""

    file: str
    echo: Echo


class Route(NamedTuple):
    """How the preprocessor came to read a header."""

    header: str
    chain: tuple[FollowedInclude, ...]  # outermost first


class Preprocessed(NamedTuple):
    """One command's output. Files go by the real paths of their originals."""

    readings: list[Reading]
    starts: list[str]  # the source, and the headers that are forced on it
    pieces: list[bytes]  # all the code, the system's too, split where the file changes
    all_code: dict[str, set[bytes]]  # of each file: a text for each time that it is read
    code: dict[str, set[bytes]]  # the same for the project's files alone
    includes: dict[str, set[Include]]  # also those that a guard then skips
    routes: dict[tuple[str, str], Route]  # by the including file and the spelling
    other_files: frozenset[str]  # those that it reads outside the copy
    search_folders: list[str]  # for a quoted include, after the includer's own

    @property
    def line_counts(self) -> Counter[str]:
        """The size of every file that it reads."""
        return line_counts(self.readings)

    @property
    def hides_line_numbers(self) -> bool:
        """Whether the object can hold line numbers that this output does not show."""
        return any(name in piece for piece in self.pieces for name in _LINE_NUMBER_BUILTINS)

    def is_same_code(self, other: "Preprocessed") -> bool:
        """Whether the compiler proper gets the same from both."""
        return b"".join(self.pieces) == b"".join(other.pieces)


def read_output(
    trace: tracing.Trace,
    texts: list[tuple[int, Piece, bytes]],
    original_of: Callable[[str], str],
    is_projects: Callable[[str], bool],
) -> Preprocessed:
    """Takes what `Tracer.trace_with_text` gave for a run in the copy, and sorts it by file."""
    readings = [_renamed(reading, original_of) for reading in trace.readings]
    pieces: list[bytes] = []
    parts: list[list[bytes]] = [[] for _ in readings]
    chains: dict[int, tuple[FollowedInclude, ...]] = {}
    routes: dict[tuple[str, str], Route] = {}
    way_in: tuple[FollowedInclude, ...] = ()  # the chain of the next file that is entered
    cause = None  # the include that the last piece ended in, if a project file has it
    for position, piece, text in texts:
        path = readings[position].file
        if position not in chains:
            chains[position] = way_in
            if cause:
                routes.setdefault((cause.file, cause.echo.spelling), Route(path, way_in))
        is_followed = piece.ends_with_echo and is_projects(path)
        cause = FollowedInclude(path, piece.echoes[-1]) if is_followed else None
        way_in = (*chains[position], cause) if cause else chains[position]
        if code := _code(text):
            pieces.append(code)
            parts[position].append(code)

    all_code: dict[str, set[bytes]] = {}
    includes: dict[str, set[Include]] = {}
    for reading, its_parts in zip(readings, parts, strict=True):
        all_code.setdefault(reading.file, set()).add(_shared(b"".join(its_parts)))
        includes.setdefault(reading.file, set()).update(reading.includes)
    return Preprocessed(
        readings=readings,
        starts=list(map(original_of, [trace.source, *trace.forced])),
        pieces=pieces,
        all_code=all_code,
        code={path: code for path, code in all_code.items() if is_projects(path)},
        includes=includes,
        routes=routes,
        other_files=frozenset(r.file for r in trace.readings if original_of(r.file) == r.file),
        search_folders=list(map(original_of, trace.search_path.for_quotes)),
    )


def line_counts(readings: Iterable[Reading]) -> Counter[str]:
    """Takes the readings of one unit. Gives the lines that each file has there."""
    counts: Counter[str] = Counter()
    for reading in readings:
        counts[reading.file] += reading.line_count
    return counts


# Most sources read the same headers, so these three have mostly been asked the same before.
@lru_cache(maxsize=50_000)
def _renamed(reading: Reading, original_of: Callable[[str], str]) -> Reading:
    includes = (replace(i, header=i.header and original_of(i.header)) for i in reading.includes)
    return replace(reading, file=original_of(reading.file), includes=tuple(includes))


@lru_cache(maxsize=50_000)
def _code(text: bytes) -> bytes:
    """A piece without its markers and indentation."""
    return _shared(b"".join(code_blocks(text)))


@lru_cache(maxsize=50_000)
def _shared(code: bytes) -> bytes:
    """One object for equal texts, as each source would otherwise hold a copy of each header."""
    return code
