"""The sources to rebuild after some files changed. In doubt, a source is listed."""

from collections.abc import Iterable
from typing import NamedTuple

from etl.query.changed_files import Change, ChangedFiles
from etl.query.files import File, all_files
from etl.query.snapshot import LoadedSnapshot


class Affected(NamedTuple):
    """The sources, in order, and what became of the paths that were given."""

    sources: list[File]
    in_doubt: list[File]  # those of the sources that are listed only as some input is unknown
    changes: list[Change]
    # Generated files that a program made of these sources could write. Their users are not listed.
    maybe_rewritten: list[File]


def affected(snapshot: LoadedSnapshot, paths: Iterable[str]) -> Affected:
    """Takes paths as git gives them. A source is affected if compiling it may read one."""
    files = all_files(snapshot)
    finder, dependents = ChangedFiles(snapshot, files), _Dependents(snapshot, files)
    changes = [finder.change_at(path) for path in dict.fromkeys(paths) if path]
    reached = dependents.of(file for change in changes for file in change.files)
    doubted = dependents.of(dependents.with_unknown_inputs) if changes else set()
    sources = [f for f in files if f.kind == "source" and (f in reached or f in doubted)]
    in_doubt = [source for source in sources if source not in reached]
    lists_some = 0 < len(sources) < snapshot.totals.source_count
    generated = [file for file in finder.generated() if file not in reached] if lists_some else []
    return Affected(sources, in_doubt, changes, generated)


class _Dependents:
    """Follows a change through includes, imports of modules and unity sources."""

    def __init__(self, snapshot: LoadedSnapshot, files: list[File]) -> None:
        self._snapshot = snapshot
        self._by_id = {file.file_id: file for file in files}
        by_label = {file.label: file for file in files}
        # A link is a module or a unity source. Each row has a file that goes into it, or needs it.
        links = [
            (by_label[label], role, link) for label, role, link in snapshot.rows("affected_links")
        ]
        self._given = [(file, link) for file, role, link in links if role != "import"]
        self._needed = [(file, link) for file, role, link in links if role != "module"]
        known = {link for _, link in self._given} | {"std", "std.compat"}
        self.with_unknown_inputs = [
            *(file for file in files if file.kind == "source" and file.completeness == "partial"),
            *(file for file, link in self._needed if link not in known),
        ]

    def of(self, changed: Iterable[File]) -> set[File]:
        """Gives the files, and all that depend on them in any of the three ways."""
        reached: set[File] = set()
        fresh = set(changed)
        while fresh:
            reached |= fresh | self._includers(fresh)
            links = {link for file, link in self._given if file in reached}
            fresh = {file for file, link in self._needed if link in links} - reached
        return reached

    def _includers(self, headers: set[File]) -> set[File]:
        """Gives all files that pull in one of the headers, or possibly do."""
        found: set[int] = set()
        for header in sorted(headers, key=lambda header: -header.includer_count):
            # What pulls in an includer of a header pulls in that header too, unless an include
            # may be taken for one source and skipped for the next.
            if header.file_id not in found or self._snapshot.knows.each_source:
                rows = self._snapshot.rows("affected_includers", header_id=header.file_id)
                found.update(file_id for (file_id,) in rows)
        return {self._by_id[file_id] for file_id in found}
