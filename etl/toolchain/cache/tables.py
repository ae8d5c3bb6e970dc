"""The form in which traces are stored. What several of them share is there once."""

from collections.abc import Hashable
from functools import cache
from typing import TypeVar

from msgspec import Struct

from etl.toolchain.cache.observations import Observation
from etl.toolchain.search_path import SearchPath
from etl.toolchain.tracing import TracedFile

H = TypeVar("H", bound=Hashable)


class StoredFile(Struct, frozen=True, array_like=True, gc=False):
    """A pass through a file, with the positions of the observations that it rests on."""

    traced: TracedFile
    observations: tuple[int, ...]


class StoredTrace(Struct, array_like=True, gc=False):
    """A trace. Its numbers are positions in the lists of `Tables`."""

    key: str
    files: list[int]
    forced: list[str]
    search_path: int
    observations: list[int]  # those that belong to its flags, and to none of its files


class Tables(Struct):
    """All that is stored for one compilation database."""

    entries: list[StoredTrace] = []  # the last used come first
    files: list[StoredFile] = []
    observations: list[Observation] = []
    search_paths: list[SearchPath] = []


def only_what_is_needed(entries: list[StoredTrace], old: Tables) -> Tables:
    """Gives the entries with tables of their own, in which nothing is unused or there twice."""
    files: dict[StoredFile, int] = {}
    observations: dict[Observation, int] = {}
    search_paths: dict[SearchPath, int] = {}

    @cache
    def observation(number: int) -> int:
        return _number(old.observations[number], observations)

    @cache
    def file(number: int) -> int:
        renumbered = tuple(sorted(map(observation, old.files[number].observations)))
        return _number(StoredFile(old.files[number].traced, renumbered), files)

    kept = [
        StoredTrace(
            entry.key,
            list(map(file, entry.files)),
            entry.forced,
            _number(old.search_paths[entry.search_path], search_paths),
            list(map(observation, entry.observations)),
        )
        for entry in entries
    ]
    return Tables(kept, list(files), list(observations), list(search_paths))


def _number(value: H, numbers: dict[H, int]) -> int:
    return numbers.setdefault(value, len(numbers))
