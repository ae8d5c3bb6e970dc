"""The stored traces of one compilation database."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from etl.toolchain.cache import storage
from etl.toolchain.cache.observations import EVERYWHERE, Observer
from etl.toolchain.cache.recording import Recorder
from etl.toolchain.cache.tables import StoredTrace, Tables, only_what_is_needed
from etl.toolchain.cache.texts import Texts
from etl.toolchain.commands import Command
from etl.toolchain.tracing import Trace

# Traces kept for each command, on average. A pull request and its base then share one cache.
_GENERATIONS = 3


class TraceCache:
    """Make it, `get` what it has, run the rest, `put` that, and `save`."""

    def __init__(self, database: Path, texts: Texts) -> None:
        self._place = storage.place_of(database, ".traces")
        self._tables = tables = storage.read(self._place, Tables) or Tables()
        self._texts = texts
        self._observer = Observer(texts)
        self._observer.add_folders(tables.search_paths)
        self._changes = list(map(self._observer.changes, tables.observations))
        self._changed_files = {
            number
            for number, file in enumerate(tables.files)
            if any(self._changes[each] for each in file.observations)
        }
        self._by_key = defaultdict(list)
        for entry in tables.entries:
            self._by_key[entry.key].append(entry)
        self._used: dict[str, StoredTrace] = {}
        self._has_news = False

    def get(self, key: str) -> Trace | None:
        """Gives the trace that the command would give now, if there is one."""
        if not (entry := next(filter(self._holds, self._by_key[key]), None)):
            return None
        self._used[key] = entry
        files = self._tables.files
        traced = [files[number].traced for number in entry.files]
        search_path = self._tables.search_paths[entry.search_path]
        return Trace(traced, entry.forced, search_path, is_reused=True)

    def put(self, new: Sequence[tuple[str, Command, Trace]]) -> None:
        """Takes new traces with their keys. Keeps those of which it knows all that they rest on."""
        self._observer.add_folders({trace.search_path for _, _, trace in new})
        recorder = Recorder(self._tables, self._observer, self._texts)
        for key, command, trace in new:
            if entry := recorder.record(key, command, trace):
                self._used[key] = entry
                self._has_news = True

    def save(self) -> None:
        """Writes the cache, less its oldest traces."""
        if self._has_news:
            older = [e for e in self._tables.entries if self._used.get(e.key) is not e]
            entries = [*self._used.values(), *older]
            sources = {self._tables.files[entry.files[-1]].traced.name for entry in entries}
            most = _GENERATIONS * max(len(self._used), len(sources))
            storage.write(self._place, only_what_is_needed(entries[:most], self._tables))

    def _holds(self, entry: StoredTrace) -> bool:
        changed = (self._tables.files[n] for n in self._changed_files.intersection(entry.files))
        observations = [*entry.observations, *(n for file in changed for n in file.observations)]
        folders = set[str]().union(*(self._changes[number] for number in observations))
        search_path = self._tables.search_paths[entry.search_path]
        return EVERYWHERE not in folders and folders.isdisjoint(search_path.folders)
