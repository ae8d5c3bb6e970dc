"""What an input says about the code. Every answer is worked out from these facts alone.

Each kind of input numbers its files, and all facts refer to files by those numbers.
"""

from collections.abc import Callable, Iterator, Sequence
from posixpath import dirname
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from msgspec import Struct

from etl.records.arrays import Floats, Ints
from etl.records.snapshot import Heading, Rows

Kind: TypeAlias = Literal["source", "header", "external"]
# A forced include comes from a compiler flag, and so has no line that could be cut.
Evidence: TypeAlias = Literal["stated", "deduced", "forced"]
# Why an include is only possible: Doxygen skipped its line, could not resolve its name, or
# matched the name of a system header to a file of the project.
Reason: TypeAlias = Literal["skipped", "unresolved", "namesake"]

NO_FILES: Ints = np.zeros(0, np.int32)
NO_EDGES: Ints = np.zeros((0, 2), np.int32)
NO_TRIPLES: Ints = np.zeros((0, 3), np.int32)
NO_QUADRUPLES: Ints = np.zeros((0, 4), np.int32)


class File(Struct, gc=False):
    label: str  # what users see; no two files of a snapshot have the same
    name: str  # the base name
    kind: Kind
    path: str | None = None
    page_key: str | None = None
    line_count: int | None = None  # its own lines
    code_hash: str | None = None  # stays the same when the file is renamed
    change_count: int | None = None

    @property
    def directory(self) -> str | None:
        """The folder part of the path, if that is known."""
        return self.path and (dirname(self.path) or ".")


class IncludeLine(Struct, gc=False):
    """One `#include` line that the input shows."""

    file: int
    line: int
    spelling: str  # without quotes or brackets
    header: int | None  # None where no one file is known to be meant
    condition: str | None
    taken: bool  # in the configuration that the snapshot is of


class PossibleInclude(Struct, gc=False):
    """A direct include that the file would have under other macros or include paths."""

    file: int
    header: int
    reason: Reason
    line: int | None = None
    condition: str | None = None


class Doubt(Struct, gc=False):
    """A reason why a file is not `exact`. A file that no doubt reaches is `exact`."""

    file: int
    completeness: Literal["likely", "conditional", "partial"]
    phrase: str  # names the file, and the line where that is known
    remedy: str  # what would settle it, as a sentence
    spreads: bool = True  # to all that pull the file in, or possibly do


class Unseen(NamedTuple):
    """The includes that an incomplete input neither shows nor rules out.

    Savings are counted as if they all existed, so that a cut saves at least what is promised.
    """

    includes: Ints = NO_EDGES
    may_include_anything: Ints = NO_FILES
    may_include_externals: Ints = NO_FILES


class Differences(NamedTuple):
    """Where a source's own translation unit differs from the union of all of them.

    A header's includes and lines depend on the macros of the source that pulls it in.
    """

    omitted_includes: Ints = NO_TRIPLES  # (source, file, header): it reads the file without that
    line_counts: Ints = NO_TRIPLES  # (source, file, lines), in place of the file's line_count
    # (source, file, header, line): it skips that line, but includes the header by another.
    omitted_lines: Ints = NO_QUADRUPLES


class UnitCost(Struct, gc=False):
    """What one command costs for one source: a row of `source_units`."""

    source: int
    target: str | None
    precompiled_header: str | None
    builds_precompiled: bool
    unity_source: str | None
    header_count: int
    project_header_count: int
    total_lines: int
    project_total_lines: int
    compiled_lines: int
    project_compiled_lines: int
    compile_seconds: float | None = None
    header_seconds: float | None = None
    is_estimate: bool = False


class Parses(NamedTuple):
    """How the lines below each file count in the sums over a whole build.

    A source's count once. But a unity source is parsed in place of its members, so it counts once
    and they do not. And a precompiled header counts minus once for each source that is spared it.
    Those two have numbers after the last file's, and their includes are in `Facts.reaches`.

    The minus, and not lines of 0 in each user, makes savings right: a header that is cut out of
    the precompiled one is parsed again by every source that still pulls it in.
    """

    counts: Ints  # by number
    seconds_per_line: Floats  # likewise, over all commands; 0 without --time
    spared: Ints  # the (source, file) pairs that the source takes from a precompiled header


class Compilation(NamedTuple):
    """What only the commands of a build show."""

    units: Sequence[UnitCost]
    parses: Parses
    rebuild_lines: Ints  # by file: of all commands that read it
    rebuild_seconds: Floats
    repeated_lines: int


class Facts(NamedTuple):
    """Edges are arrays with one (file, header) row each."""

    files: dict[int, File]  # the numbers may have gaps
    includes: dict[Evidence, Ints]  # direct ones; an include may be given more than once
    has_every_include: bool  # on the way from any source; savings are then exact
    doubts: Sequence[Doubt] = ()
    include_lines: Sequence[IncludeLine] = ()
    possible_includes: Sequence[PossibleInclude] = ()
    reaches: Ints = NO_EDGES  # the file pulls in the header, by a chain that is not known
    unnamed_counts: Ints = NO_EDGES  # (file, how many more headers it has that nothing names)
    unseen: Unseen = Unseen()
    differences: Differences = Differences()
    compilation: Compilation | None = None

    def has_sizes(self) -> bool:
        """Tells if the input gives the lines of files."""
        return any(file.line_count is not None for file in self.files.values())

    def is_timed(self) -> bool:
        """Tells if the input gives the seconds of commands."""
        units = self.compilation.units if self.compilation else ()
        return any(unit.compile_seconds is not None for unit in units)


class Gathered(NamedTuple):
    """What each kind of input is turned into."""

    heading: Heading
    files: dict[int, File]
    own_rows: Iterator[Rows]  # of the tables that describe the input itself, such as documents
    # Runs in a worker while the rows above are written, and so must be fit to pickle.
    work_out_facts: Callable[[], Facts]
