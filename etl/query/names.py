"""Finding the file or directory that a user means by a name."""

import os
import re
from typing import NamedTuple
from unicodedata import normalize

from etl.errors import EtlError
from etl.file_kinds import base_name, has_tail
from etl.query.caveats import Caveat, Namesakes
from etl.query.files import File, all_files
from etl.query.snapshot import LoadedSnapshot


class Found(NamedTuple):
    """The file that a name means, with a caveat if it could have meant others."""

    file: File
    caveats: list[Caveat]


def plain_name(name: str) -> str:
    """Gives a typed name, label or path in the one form in which they are compared.

    That has no brackets as in `<vector>`, backslash, leading `./` or last `/`. Accents are
    composed, because macOS stores one as a character of its own and a keyboard does not.
    """
    if name.startswith("<") and name.endswith(">"):
        name = name[1:-1]
    return normalize("NFC", name).replace("\\", "/").removeprefix("./").rstrip("/")


def files_named(snapshot: LoadedSnapshot, typed: str) -> list[File]:
    """Gives the files whose label ends in the typed name, in whole folder and file names.

    A snapshot from a compiler also knows each file by its absolute path, and an external by any
    tail of that.
    """
    tail, root = plain_name(typed), snapshot.totals.root
    return [
        file
        for file in _with_base_name(snapshot, typed)
        if has_tail(plain_name(file.label), tail)
        or (file.kind == "external" and has_tail(plain_name(file.path or ""), tail))
        or (root and file.path and plain_name(os.path.join(root, file.path)) == tail)
    ]


def find_file(snapshot: LoadedSnapshot, typed: str, *, externals: bool = True) -> Found:
    """Gives the one file that a name means, or raises an `EtlError` that lists the candidates.

    A whole label wins over longer ones that end in it. Without `externals`, those are refused.
    """
    named = files_named(snapshot, typed)
    candidates = [file for file in named if externals or file.kind != "external"]
    if not named:
        near = [file.label for file in _with_base_name(snapshot, typed)]
        near = near or _similar_labels(snapshot, base_name(plain_name(typed)))
        hint = "Did you mean:" if near else "`etl files` lists those that it has."
        raise EtlError(f"Snapshot {snapshot.name} has no file {typed}. {hint}", near)
    if not candidates:
        raise EtlError(f"{typed} is external, so Doxygen did not see what it includes.")
    if len(candidates) == 1:
        return Found(candidates[0], _other_spellings(snapshot, candidates[0]))

    labels = [file.label for file in candidates]
    for whole in (typed, plain_name(typed), normalize("NFD", plain_name(typed))):
        if whole in labels:
            others = tuple(label for label in labels if label != whole)
            return Found(candidates[labels.index(whole)], [Namesakes(whole, others)])
    raise EtlError(f"{typed} could be any of these:", labels)


def find_includer(snapshot: LoadedSnapshot, typed: str) -> Found:
    """Like `find_file`, among the files whose own includes the snapshot knows."""
    return find_file(snapshot, typed, externals=snapshot.knows.externals)


def directories_named(snapshot: LoadedSnapshot, typed: str) -> list[str]:
    """Gives the directory with this whole path, or else all whose path ends in it."""
    tail = plain_name(typed) or "."
    plain = {directory: plain_name(directory) for directory in _all_directories(snapshot)}
    return [d for d in plain if plain[d] == tail] or [d for d in plain if has_tail(plain[d], tail)]


def find_directory(snapshot: LoadedSnapshot, typed: str) -> str:
    """Gives the one directory that a name means, or raises an `EtlError` that lists candidates."""
    named = directories_named(snapshot, typed)
    if not named:
        message = f"Snapshot {snapshot.name} has no directory {typed}. It has:"
        raise EtlError(message, _all_directories(snapshot))
    if len(named) > 1:
        raise EtlError(f"{typed} could be any of these:", named)
    return named[0]


def _all_directories(snapshot: LoadedSnapshot) -> list[str]:
    """Gives each directory that has a file of the project in or below it."""
    labels = (file.label for file in all_files(snapshot) if file.kind != "external")
    found = {label[: slash.start()] for label in labels for slash in re.finditer("(?!^)/", label)}
    return [".", *sorted(found - {"."})]


def _other_spellings(snapshot: LoadedSnapshot, file: File) -> list[Caveat]:
    """On Windows and macOS <Windows.h> and <windows.h> are one header, but to Doxygen two."""
    if file.kind != "external" or snapshot.knows.externals:
        return []
    others = tuple(label for (label,) in snapshot.rows("other_spellings", label=file.label))
    return [Namesakes(file.label, others)] if others else []


def _with_base_name(snapshot: LoadedSnapshot, typed: str) -> list[File]:
    name = base_name(plain_name(typed))
    names = {"label": typed, "name": name, "decomposed_name": normalize("NFD", name)}
    return snapshot.fetch(File, "files", "ids_named", **names)


def _similar_labels(snapshot: LoadedSnapshot, name: str) -> list[str]:
    import difflib

    files = all_files(snapshot)
    names = difflib.get_close_matches(name.lower(), {file.name.lower() for file in files}, n=5)
    return [file.label for near in names for file in files if file.name.lower() == near]
