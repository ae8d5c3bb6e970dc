"""The sources to rebuild after some files changed. In doubt, a source is listed."""

from collections.abc import Iterable
from typing import NamedTuple

from etl.file_kinds import is_c_family
from etl.query.changed_files import ChangedFiles, comparable, place_of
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
    finder = ChangedFiles(snapshot, files)
    changed: dict[int, File] = {}
    unknown, taken_as = [], {}
    for typed in dict.fromkeys(paths):
        path = comparable(typed)
        own = finder.own_files_at(path)
        if not own and is_c_family(path):
            unknown.append(typed)
        meant = (own or finder.behind(path)) + finder.made_from(path)
        # With listings, a name that could be the project's file is already a possible include.
        if not snapshot.totals.is_from_compiler and not (own and snapshot.totals.has_sizes):
            meant += finder.externals_spelled(path)
        if any(place_of(file) != path for file in meant):
            taken_as[typed] = list(dict.fromkeys(file.label for file in meant))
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
