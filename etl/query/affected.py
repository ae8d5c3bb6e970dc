"""The sources to rebuild after some files changed. In doubt, a source is listed."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from etl.file_kinds import base_name, has_tail, is_c_family
from etl.query.files import File, all_files
from etl.query.snapshot import LoadedSnapshot


class Affected(NamedTuple):
    """The sources, in order, and what became of the paths that were given."""

    sources: list[File]
    in_doubt: list[File]  # those of the sources that are listed only because they are partial
    unknown_paths: list[str]  # of C or C++ files that the snapshot lacks
    taken_as: dict[str, list[str]]  # the labels, for each path that is not itself one


class _Id(NamedTuple):
    file_id: int


def affected(snapshot: LoadedSnapshot, paths: Iterable[str]) -> Affected:
    """Takes paths as git gives them. A source is affected if it is one, or may pull one in."""
    files = all_files(snapshot)
    by_name = defaultdict(list)
    for file in files:
        by_name[_comparable(base_name(file.name)).lower()].append(file)

    changed: dict[int, File] = {}
    unknown, taken_as = [], {}
    for typed in dict.fromkeys(paths):
        path = _comparable(typed)
        namesakes = by_name[base_name(path).lower()]
        meant = _own_files_at(path, namesakes)
        if not meant and is_c_family(path):
            unknown.append(typed)
        # With listings, a name that could be the project's file is already a possible include.
        if not snapshot.totals.is_from_compiler and not (meant and snapshot.totals.has_sizes):
            meant += _externals_spelled(path, namesakes)
        if any(_place(file) != path for file in meant):
            taken_as[typed] = [file.label for file in meant]
        changed |= {file.file_id: file for file in meant}

    reached = changed.keys() | _includers(snapshot, changed.values())
    may_be_included = any(file.kind != "source" for file in changed.values()) or bool(unknown)
    sources = [
        file
        for file in files
        if file.kind == "source"
        and (file.file_id in reached or (may_be_included and file.completeness == "partial"))
    ]
    in_doubt = [source for source in sources if source.file_id not in reached]
    return Affected(sources, in_doubt, unknown, taken_as)


def _comparable(path: str) -> str:
    """Without the differences between systems, and without a leading ./ or ../."""
    return re.sub(r"^(\.\.?/)+", "", unicodedata.normalize("NFC", path).replace("\\", "/"))


def _place(file: File) -> str:
    return _comparable(file.path if file.path and file.kind != "external" else file.label)


def _own_files_at(path: str, namesakes: list[File]) -> list[File]:
    """The project's file at that path. Failing that, those that lack or add leading folders."""
    own = [file for file in namesakes if file.kind != "external"]
    if exact := [file for file in own if _place(file) == path]:
        return exact
    shorter = [file for file in own if has_tail(path, _place(file) if file.path else file.name)]
    longest = max((len(_place(file)) for file in shorter if file.path), default=0)
    return [
        file
        for file in own
        if has_tail(_place(file), path)
        or (file in shorter and (not file.path or len(_place(file)) == longest))
    ]


def _externals_spelled(path: str, namesakes: list[File]) -> list[File]:
    """Doxygen takes any header that it did not read or find for an external."""
    return [
        file
        for file in namesakes
        if file.kind == "external" and has_tail(path.lower(), _place(file).lower())
    ]


def _includers(snapshot: LoadedSnapshot, headers: Iterable[File]) -> set[int]:
    """The ids of all files that pull in one of the headers, or possibly do."""
    found: set[int] = set()
    for header in sorted(headers, key=lambda header: -header.includer_count):
        # What pulls in an includer of a header pulls in that header too. Not so from a compiler,
        # where an include may be taken for one source and skipped for the next.
        if header.file_id not in found or snapshot.totals.is_from_compiler:
            rows = snapshot.fetch(_Id, "affected_includers", header_id=header.file_id)
            found.update(row.file_id for row in rows)
    return found
