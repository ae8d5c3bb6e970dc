"""A snapshot's include graph, read from the database only as far as it is walked."""

from collections.abc import Iterable, Mapping
from typing import Any

from etl.database import bundled_sql
from etl.query.files import File
from etl.query.include_graph import Step, omitted_includes
from etl.query.snapshot import LoadedSnapshot

# One query reads the includes of this many files. A walk over a whole project then needs few
# queries, and a walk over a corner of it reads little.
_FILES_AT_ONCE = 256

_Steps = dict[str, Step]  # the includes of one file, by header


class LazyGraph:
    """Takes a snapshot and all its files. Files go by their labels.

    `renamed` gives some files another label, so that two snapshots can speak of the same file.
    """

    def __init__(
        self, snapshot: LoadedSnapshot, files: Iterable[File], renamed: Mapping[str, str] = {}
    ) -> None:
        self.snapshot, self._renamed = snapshot, renamed
        self.files = {renamed.get(file.label, file.label): file for file in files}
        self.label_of = {file.file_id: label for label, file in self.files.items()}
        self._ids = sorted(self.label_of)
        self._place = {file_id: place for place, file_id in enumerate(self._ids)}
        self._sure: dict[str, _Steps] = {}
        self._possible: dict[str, _Steps] = {}

    def includes(self, file: str, *, possible: bool = False) -> _Steps:
        """The file's direct includes, by header. With `possible`, those of both kinds."""
        if file not in self._sure:
            self._sure |= self._read_around(file, "lazy_includes")
        if possible and self.possible_includes(file):
            return self._possible[file] | self._sure[file]
        return self._sure[file]

    def possible_includes(self, file: str) -> _Steps:
        """The direct includes that the file has only under other macros or include paths."""
        if file not in self._possible:
            self._possible |= self._read_around(file, "lazy_possible_includes")
        return self._possible[file]

    def pulled_in(self, file: str, *, possible: bool = False) -> list[str]:
        """All that the file pulls in, as the load stored it."""
        rows = self._rows("lazy_pull_ins", file_id=self.files[file].file_id, possible=possible)
        return [self.label_of[header] for (header,) in rows]

    def omitted_includes(self, file: str) -> set[tuple[str, str]]:
        """The (file, header) includes of the build that this source's translation unit lacks."""
        if not self.snapshot.totals.is_from_compiler or self.files[file].kind != "source":
            return set()
        omitted = omitted_includes(self.snapshot, self.files[file])
        renamed = self._renamed
        return {(renamed.get(start, start), renamed.get(end, end)) for start, end in omitted}

    def _read_around(self, file: str, query: str) -> dict[str, _Steps]:
        """The includes of the file and of its neighbours in the order of ids."""
        first = self._place[self.files[file].file_id] // _FILES_AT_ONCE * _FILES_AT_ONCE
        ids, label_of = self._ids[first : first + _FILES_AT_ONCE], self.label_of
        found: dict[str, _Steps] = {label_of[file_id]: {} for file_id in ids}
        rows = self._rows(query, first=ids[0], last=ids[-1])
        for file_id, header_id, evidence, line, condition, reason in rows:
            includer, header = label_of[file_id], label_of[header_id]
            found[includer][header] = Step(includer, header, evidence, line, condition, reason)
        return found

    def _rows(self, query: str, **parameters: object) -> list[Any]:
        return self.snapshot.session.run(bundled_sql.read("queries", query), **parameters).rows
