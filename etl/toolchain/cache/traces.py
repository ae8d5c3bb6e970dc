"""The stored traces of one compilation database."""

import os
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import TypeVar

from msgspec import Struct

from etl.records.compiler import ANY_NAME
from etl.toolchain import flags
from etl.toolchain.cache import storage
from etl.toolchain.cache.observations import EVERYWHERE, Observation, Observer
from etl.toolchain.cache.texts import Texts
from etl.toolchain.commands import Command
from etl.toolchain.search_path import SearchPath, places
from etl.toolchain.tracing import Search, Trace, TracedFile

H = TypeVar("H", bound=Hashable)

# Traces kept for each command, on average. A pull request and its base then share one cache.
_GENERATIONS = 3
_IMPLICIT_HEADER = "stdc-predef.h"  # GCC looks for it in every unit


class _File(Struct, frozen=True, array_like=True, gc=False):
    traced: TracedFile
    observations: tuple[int, ...]


class _Entry(Struct, array_like=True, gc=False):
    """A trace. Its numbers are positions in the lists of `_Stored`."""

    key: str
    files: list[int]
    forced: list[str]
    search_path: int
    observations: list[int]  # those that belong to its flags, and to none of its files


class _Stored(Struct):
    entries: list[_Entry] = []  # the last used come first
    files: list[_File] = []
    observations: list[Observation] = []
    search_paths: list[SearchPath] = []


class TraceCache:
    """Make it, `get` what it has, run the rest, `put` that, and `save`."""

    def __init__(self, database: Path, texts: Texts) -> None:
        self._place = storage.place_of(database, ".traces")
        self._stored = stored = storage.read(self._place, _Stored) or _Stored()
        self._texts = texts
        self._observer = Observer(texts)
        self._observer.add_folders(stored.search_paths)
        self._changes = list(map(self._observer.changes, stored.observations))
        self._changed_files = {
            number
            for number, file in enumerate(stored.files)
            if any(self._changes[each] for each in file.observations)
        }
        self._by_key = defaultdict(list)
        for entry in stored.entries:
            self._by_key[entry.key].append(entry)
        self._used: dict[str, _Entry] = {}
        self._has_news = False
        self._probes: dict[int, list[Search]] = {}  # of new files
        self._file_number = cache(self._add_file)
        self._observation_number = cache(self._add_observation)

    def get(self, key: str) -> Trace | None:
        """Gives the trace that the command would give now, if there is one."""
        if not (entry := next(filter(self._holds, self._by_key[key]), None)):
            return None
        self._used[key] = entry
        files = self._stored.files
        traced = [files[number].traced for number in entry.files]
        search_path = self._stored.search_paths[entry.search_path]
        return Trace(traced, entry.forced, search_path, is_reused=True)

    def put(self, new: Iterable[tuple[str, Command, Trace]]) -> None:
        """Takes new traces with their keys. Keeps those of which it knows all that they rest on."""
        new = [(key, c, trace) for key, c, trace in new if trace.is_explained and not trace.error]
        self._observer.add_folders({trace.search_path for _, _, trace in new})
        are_probes_settled = cache(self._are_probes_settled)
        for key, command, trace in new:
            files = [n for n in map(self._file_number, trace.files) if n is not None]
            others = self._numbered(self._of_flags(command, trace))
            probes = frozenset(p for n in self._probes.keys() & files for p in self._probes[n])
            if (
                len(files) == len(trace.files)
                and others is not None
                and not any("has_include" in word.lower() for word in command.arguments)
                and are_probes_settled(trace.search_path, probes)
                and not self._has_twins(trace)
            ):
                self._stored.search_paths.append(trace.search_path)
                search_path = len(self._stored.search_paths) - 1
                self._used[key] = _Entry(key, files, trace.forced, search_path, list(others))
                self._has_news = True

    def save(self) -> None:
        """Writes the cache, less its oldest traces."""
        if self._has_news:
            older = [e for e in self._stored.entries if self._used.get(e.key) is not e]
            entries = [*self._used.values(), *older]
            sources = {self._stored.files[entry.files[-1]].traced.name for entry in entries}
            most = _GENERATIONS * max(len(self._used), len(sources))
            storage.write(self._place, _only_what_is_needed(entries[:most], self._stored))

    def _holds(self, entry: _Entry) -> bool:
        changed = (self._stored.files[n] for n in self._changed_files.intersection(entry.files))
        observations = [*entry.observations, *(n for file in changed for n in file.observations)]
        folders = set[str]().union(*(self._changes[number] for number in observations))
        search_path = self._stored.search_paths[entry.search_path]
        return EVERYWHERE not in folders and folders.isdisjoint(search_path.folders)

    def _add_file(self, traced: TracedFile) -> int | None:
        probes: list[Search] = []
        for kind, name in self._texts.dependencies(traced.reading.file):
            if kind == "embed" or name == ANY_NAME:
                return None  # there is no telling where the compiler looked
            if kind == "probe":
                probes += (name, os.path.dirname(traced.name)), (name, None)
        content = self._observer.content(traced.name)
        searched = self._searched([*traced.searches, *probes])
        if (observations := self._numbered([content, *searched])) is None:
            return None
        if probes:
            self._probes[len(self._stored.files)] = probes
        self._stored.files.append(_File(traced, observations))
        return len(self._stored.files) - 1

    def _add_observation(self, observation: Observation) -> int | None:
        if not self._observer.is_settled(observation):
            return None
        self._stored.observations.append(observation)
        return len(self._stored.observations) - 1

    def _numbered(self, observations: Iterable[Observation]) -> tuple[int, ...] | None:
        numbers = set(map(self._observation_number, observations))
        return None if None in numbers else tuple(sorted(n for n in numbers if n is not None))

    def _searched(self, searches: Iterable[Search]) -> Iterator[Observation]:
        for spelling, folder in searches:
            if beside := folder and self._observer.beside(folder, spelling):
                yield beside
            if not (beside and beside.found):
                yield self._observer.holders(spelling)

    def _of_flags(self, command: Command, trace: Trace) -> Iterator[Observation]:
        """Observes the forced headers, and each file that a flag names, such as a header map."""
        forced = {*flags.forced_headers(command.arguments), *map(os.path.basename, trace.forced)}
        yield from self._searched((name, command.directory) for name in forced)
        yield self._observer.holders(_IMPLICIT_HEADER)
        for path in flags.possible_files(command.arguments):
            yield (beside := self._observer.beside(command.directory, path))
            if beside.found:
                yield self._observer.content(beside.found)

    def _are_probes_settled(self, search_path: SearchPath, probes: frozenset[Search]) -> bool:
        """A file that a probe found may have been deleted since, which only its folder shows."""
        return all(
            self._observer.has_same_entries(os.path.dirname(place))
            for name, beside in probes
            for folder in (beside or "/", *search_path.folders)
            for place in places(folder, name)
        )

    def _has_twins(self, trace: Trace) -> bool:
        """GCC takes two equal `#pragma once` files for one if their time stamps are equal too."""
        paths = {file.reading.file for file in trace.files}
        distinct = dict(zip(map(self._texts.digest, paths), paths, strict=True))
        try:
            return any(b"once" in Path(p).read_bytes() for p in paths - set(distinct.values()))
        except OSError:
            return True


def _only_what_is_needed(entries: list[_Entry], old: _Stored) -> _Stored:
    """Gives the entries with lists of their own, in which nothing is unused or there twice."""
    files: dict[_File, int] = {}
    observations: dict[Observation, int] = {}
    search_paths: dict[SearchPath, int] = {}

    @cache
    def observation(number: int) -> int:
        return _number(old.observations[number], observations)

    @cache
    def file(number: int) -> int:
        renumbered = tuple(sorted(map(observation, old.files[number].observations)))
        return _number(_File(old.files[number].traced, renumbered), files)

    kept = [
        _Entry(
            entry.key,
            list(map(file, entry.files)),
            entry.forced,
            _number(old.search_paths[entry.search_path], search_paths),
            list(map(observation, entry.observations)),
        )
        for entry in entries
    ]
    return _Stored(kept, list(files), list(observations), list(search_paths))


def _number(value: H, numbers: dict[H, int]) -> int:
    return numbers.setdefault(value, len(numbers))
