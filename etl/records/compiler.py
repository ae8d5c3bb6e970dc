"""What the preprocessor saw in a build. Files go by their absolute paths, without symlinks."""

from typing import Literal, TypeAlias

from msgspec import Struct

from etl.records.changes import Changes
from etl.records.listing import Directive
from etl.records.snapshot import Origin

DependencyKind: TypeAlias = Literal["probe", "embed", "import", "module", "folder"]
# The name of a probe or an embed that a macro gives, which may be that of any file.
ANY_NAME = "*"


class Include(Struct, frozen=True, array_like=True, gc=False):
    """An `#include` that the preprocessor obeyed, even if a guard then skipped the header."""

    line: int  # as the compiler counts, which `#line` changes
    spelling: str
    is_next: bool  # `#include_next`
    header: str | None  # None if it was not found


class Reading(Struct, frozen=True, cache_hash=True, gc=False):
    """One pass of the preprocessor through a file. Other macros can make it another."""

    file: str
    line_count: int
    includes: tuple[Include, ...]


class Seconds(Struct, frozen=True):
    """The CPU time that a command takes to compile."""

    whole: float
    headers: float  # the part of it that its headers alone take
    is_estimate: bool  # `headers` was not measured for this command, but worked out from others


class Unit(Struct, omit_defaults=True):
    """One command's translation unit."""

    source: str
    # Positions in the build's list, in the order in which the preprocessor finished the files.
    # So a file comes after all that it was the first to pull in, and the source comes last.
    readings: list[int]
    forced: list[str]  # the headers that flags, or the compiler itself, put before the source
    error: str | None = None  # the readings then stop short
    remedy: str | None = None  # for an error that building the project first would not mend
    target: str | None = None
    # The header that the command uses in precompiled form, and how many of the first readings
    # that stands for. The command that precompiles it has neither.
    precompiled_header: str | None = None
    precompiled_readings: int = 0
    precompiles: bool = False  # it makes a precompiled header, and no object
    members: list[str] = []  # of a unity source: the sources that it includes, in order
    seconds: Seconds | None = None  # only with --time, and only if it compiled


class OtherDependency(Struct, frozen=True, order=True, array_like=True):
    """Something besides its includes that a file depends on.

    probe    a name that `__has_include` asks for, as it is spelled
    embed    a name that `#embed` reads, as it is spelled
    import   a C++20 module that the file imports; a partition has its whole name, `a:b`
    module   a C++20 module that the file provides
    folder   of a source: a search folder that is or passes through a link, from the root
    """

    file: str
    kind: DependencyKind
    name: str


class Layout(Struct):
    """Where a project lies."""

    root: str
    build_folder: str | None  # None if the project is built among its sources, or it is unknown

    def is_inside(self, path: str) -> bool:
        """Tells if a file is under the root."""
        return path.startswith(self.root.rstrip("/") + "/")

    def is_generated(self, path: str) -> bool:
        """Tells if a file is in the build folder."""
        return self.build_folder is not None and path.startswith(f"{self.build_folder}/")


class Build(Struct, tag="build"):
    """All that later stages need of a compilation database. They run nothing and open no file."""

    origin: Origin
    layout: Layout
    units: list[Unit]
    readings: list[Reading]  # most are the same in many units, and are here once
    directives: dict[str, list[Directive]]  # in the text of the project's files, reached or not
    code_hashes: dict[str, str] = {}  # of the project's files, as a `Listing` has them
    other_dependencies: list[OtherDependency] = []
    reused_count: int = 0  # the units whose result came from the cache
    changes: Changes | None = None  # only with --changes-since
