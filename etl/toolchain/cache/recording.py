"""Works out all that a new trace rests on. A trace for which that fails is not stored."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from etl.file_kinds import tails
from etl.records.compiler import ANY_NAME
from etl.toolchain import flags
from etl.toolchain.cache.observations import Observation, Observer
from etl.toolchain.cache.tables import StoredFile, StoredTrace, Tables
from etl.toolchain.cache.texts import Texts
from etl.toolchain.commands import Command
from etl.toolchain.search_path import SearchPath, places
from etl.toolchain.tracing import Search, Trace, TracedFile

_IMPLICIT_HEADER = "stdc-predef.h"  # GCC looks for it in every unit


class Recorder:
    """Adds to the tables what new traces need. The observer must know their search paths."""

    def __init__(self, tables: Tables, observer: Observer, texts: Texts) -> None:
        self._tables = tables
        self._observer = observer
        self._texts = texts
        self._probes: dict[int, list[Search]] = {}  # by the file's number
        # These give a position in the tables, or None for what must not be stored.
        self._file_number = cache(self._add_file)
        self._observation_number = cache(self._add_observation)
        self._are_settled = cache(self._are_probes_settled)

    def record(self, key: str, command: Command, trace: Trace) -> StoredTrace | None:
        """Gives the trace in the form for storing, or None if a later load could not trust it."""
        has_probe_in_flag = any("has_include" in word.lower() for word in command.arguments)
        if trace.error or not trace.is_explained or has_probe_in_flag or self._has_twins(trace):
            return None
        files = [number for number in map(self._file_number, trace.files) if number is not None]
        of_flags = self._numbered(self._of_flags(command, trace))
        probes = frozenset(probe for n in self._probes.keys() & files for probe in self._probes[n])
        if len(files) < len(trace.files) or of_flags is None:
            return None
        if not self._are_settled(trace.search_path, probes):
            return None
        self._tables.search_paths.append(trace.search_path)
        search_path = len(self._tables.search_paths) - 1
        return StoredTrace(key, files, trace.forced, search_path, list(of_flags))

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
            self._probes[len(self._tables.files)] = probes
        self._tables.files.append(StoredFile(traced, observations))
        return len(self._tables.files) - 1

    def _add_observation(self, observation: Observation) -> int | None:
        if not self._observer.is_settled(observation):
            return None
        self._tables.observations.append(observation)
        return len(self._tables.observations) - 1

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
        forced = set(flags.forced_headers(command.arguments))
        forced.update(*map(tails, trace.forced))  # a wrapper may have named it in any of these ways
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
