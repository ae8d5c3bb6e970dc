"""Which file a compiler would open for an `#include`, given that its include paths are unknown.

Doxygen does not know them either. It looks beside the includer, and then takes any one input whose
path ends in the spelling, even for `<errno.h>`. If several do, or none, it records an external.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from etl.file_kinds import (
    HEADER_EXTENSIONS,
    LISTED_EXTENSIONS,
    STANDARD_HEADERS,
    base_name,
    extension,
    has_tail,
    is_system_header,
    tails,
)
from etl.transform.doxygen.files.catalog import Catalog

# Why the meaning of an include is in doubt. `doubts.py` has a sentence for each.
Cause: TypeAlias = Literal[
    "ambiguous", "namesake", "shadowing", "unread", "undocumented", "macro", "lineless"
]
_QT_HEADER = re.compile(r"Qt?[A-Z]")


class Meaning(NamedTuple):
    """What one include stands for."""

    header: int | None  # the answer; None if nothing names it
    recorded_as: int | None  # what Doxygen records if it takes the line
    others: tuple[int, ...] = ()  # project files that other include paths would make it
    cause: Cause | None = None


class Finder:
    """Finds the project's files by the spelling of an include."""

    def __init__(self, files: Iterable[int], catalog: Catalog) -> None:
        self.catalog = catalog
        self.by_path: defaultdict[str, list[int]] = defaultdict(list)
        self.by_tail: defaultdict[str, list[int]] = defaultdict(list)
        self.by_lower_name: defaultdict[str, list[int]] = defaultdict(list)
        for file in files:
            path = catalog.text(file)
            self.by_path[path].append(file)
            self.by_lower_name[base_name(path).lower()].append(file)
            for tail in tails(path):
                self.by_tail[tail].append(file)
        self.folders = {name for path in self.by_path for name in path.split("/")[:-1]}
        self._plain: dict[tuple[str, bool, int], Meaning] = {}

    def meaning(self, file: int, spelling: str, is_quoted: bool, recorded: int) -> Meaning:
        """Takes an include of `file`, and the file that Doxygen records for it."""
        if plain := self._plain.get((spelling, is_quoted, recorded)):
            return plain
        beside = self._beside(file, spelling) if is_quoted else []
        fitting = self._ending_in(spelling)
        if self.catalog.is_external(recorded):
            meaning = self._of_external(file, spelling, is_quoted, beside or fitting)
        elif beside == [recorded]:
            meaning = Meaning(recorded, recorded)
        else:
            rivals = [recorded, *beside, *fitting]
            meaning = self._of_project_file(file, spelling, is_quoted, recorded, rivals)
        # Most includes mean the same in every file, and are met again and again.
        namesakes = self.by_lower_name.get(base_name(spelling).lower(), [])
        if namesakes in ([], [recorded]) and not _is_supplied(spelling) and meaning.cause is None:
            self._plain[spelling, is_quoted, recorded] = meaning
        return meaning

    def meaning_of_next(self, file: int, spelling: str) -> Meaning:
        """`#include_next` goes on to a later include path, which is mostly the system's."""
        external = self.catalog.external(spelling)
        others = _without(self._ending_in(spelling), file)
        return Meaning(external, None, others, "ambiguous" if others else None)

    def guess_record(self, file: int, spelling: str, is_quoted: bool, drawn: set[int]) -> int:
        """What Doxygen would record for a line that no list has. `drawn` is from its graphs."""
        fitting = (is_quoted and self._beside(file, spelling)) or self._ending_in(spelling)
        if len(fitting) > 1:
            fitting = [header for header in fitting if header in drawn]
        return fitting[0] if len(fitting) == 1 else self.catalog.external(spelling)

    def _of_external(
        self, file: int, spelling: str, is_quoted: bool, fitting: list[int]
    ) -> Meaning:
        external, is_supplied = self.catalog.external(spelling), _is_supplied(spelling)
        if not fitting and not is_supplied:
            # A build can install kernel/timer.h as pkg/timer.h, and a disk can ignore case.
            fitting = self.by_lower_name.get(base_name(spelling).lower(), [])
        if others := _without(fitting, file):
            return Meaning(external, external, others, "namesake" if is_supplied else "ambiguous")
        is_projects = not is_supplied and (is_quoted or self._looks_like_the_projects(spelling))
        return Meaning(external, external, (), "unread" if is_projects else None)

    def _looks_like_the_projects(self, spelling: str) -> bool:
        """As <mylib/config.h> does in a project with a folder mylib.

        So do <table.inc> and <Widgets> in any, because Doxygen passes over such files by default.
        """
        folder, slash, _ = spelling.partition("/")
        is_fragment = extension(spelling) in HEADER_EXTENSIONS - LISTED_EXTENSIONS
        is_bare = not (slash or extension(spelling) or _QT_HEADER.match(spelling))
        return is_fragment or is_bare or (bool(slash) and folder in self.folders)

    def _of_project_file(
        self, file: int, spelling: str, is_quoted: bool, recorded: int, rivals: list[int]
    ) -> Meaning:
        path = self.catalog.text(recorded)
        # Doxygen compares the ends of paths as text, and so takes compat.h for pat.h.
        is_by_chance = path.endswith(spelling) and not has_tail(path, spelling)
        is_systems = not is_quoted and (
            is_system_header(spelling) or (recorded == file and spelling in STANDARD_HEADERS)
        )
        if is_systems or is_by_chance:
            others = _without(rivals, file)
            external = self.catalog.external(spelling)
            return Meaning(external, recorded, others, "namesake" if others else None)
        if others := _without(rivals, file, recorded):
            return Meaning(recorded, recorded, others, "ambiguous")
        return Meaning(recorded, recorded, (), "shadowing" if _is_supplied(spelling) else None)

    def _beside(self, file: int, spelling: str) -> list[int]:
        """A compiler looks here first for a quoted name, whatever its include paths."""
        folder = posixpath.dirname(self.catalog.text(file))
        return self.by_path.get(posixpath.normpath(posixpath.join(folder, _slashed(spelling))), [])

    def _ending_in(self, spelling: str) -> list[int]:
        return self.by_tail.get(posixpath.normpath(_slashed(spelling)).rpartition("../")[2], [])


def _is_supplied(spelling: str) -> bool:
    """Whether the compiler or the system has a header of this name."""
    return spelling in STANDARD_HEADERS or is_system_header(spelling)


def _slashed(spelling: str) -> str:
    return spelling.replace("\\", "/")


def _without(files: list[int], *left_out: int) -> tuple[int, ...]:
    return tuple(file for file in dict.fromkeys(files) if file not in left_out)
