"""The files of a snapshot, and finding the one that a user means by a name."""

import os
from typing import Literal, NamedTuple, TypeAlias
from unicodedata import normalize

from etl.errors import EtlError
from etl.file_kinds import base_name, has_tail
from etl.query.caveats import (
    Caveat,
    Completeness,
    FileInDoubt,
    Namesakes,
    UnionOverBuild,
    UnnamedBoxes,
)
from etl.query.snapshot import LoadedSnapshot

Kind: TypeAlias = Literal["source", "header", "external"]


class File(NamedTuple):
    """A source, header or external, with its counts. docs/schema.md describes each column."""

    file_id: int
    label: str
    name: str
    path: str | None
    page_key: str | None
    kind: Kind
    direct_count: int
    header_count: int
    project_header_count: int
    unnamed_count: int
    possible_count: int
    includer_count: int
    source_count: int
    completeness: Completeness | None  # an external has none
    doubt: str | None
    remedy: str | None
    further_doubt: str | None
    line_count: int | None
    total_lines: int | None
    project_total_lines: int | None
    cycle: int | None

    @property
    def may_lack_headers(self) -> bool:
        """Whether the input cannot rule out headers beyond the sure and the possible ones."""
        return self.completeness in ("likely", "partial") or self.further_doubt is not None


class Found(NamedTuple):
    """The file that a name means, with a caveat if it could have meant others."""

    file: File
    caveats: list[Caveat]


class _Label(NamedTuple):
    label: str


def all_files(snapshot: LoadedSnapshot) -> list[File]:
    """Gives every file of the snapshot, externals too, in the order of their labels."""
    return snapshot.fetch(File, "files", "ids_of_snapshot")


def plain_name(typed: str) -> str:
    """Gives a name as labels have it: without the brackets of `<vector>`, `./` or backslashes."""
    if typed.startswith("<") and typed.endswith(">"):
        typed = typed[1:-1]
    return typed.replace("\\", "/").removeprefix("./")


def files_named(snapshot: LoadedSnapshot, typed: str) -> list[File]:
    """Gives the files whose label ends in the typed name, in whole folder and file names.

    A snapshot from a compiler also knows each file by its absolute path, and an external by any
    tail of that.
    """
    # macOS stores an accent as a character of its own, and a keyboard does not.
    tail = normalize("NFC", plain_name(typed))
    root = snapshot.totals.root
    return [
        file
        for file in _with_base_name(snapshot, typed)
        if file.label == typed
        or has_tail(normalize("NFC", file.label), tail)
        or (file.kind == "external" and has_tail(file.path or "", tail))
        or (root and file.path and plain_name(os.path.join(root, file.path)) == plain_name(typed))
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
    for whole in (typed, *(normalize(form, plain_name(typed)) for form in ("NFC", "NFD"))):
        if whole in labels:
            others = tuple(label for label in labels if label != whole)
            return Found(candidates[labels.index(whole)], [Namesakes(whole, others)])
    raise EtlError(f"{typed} could be any of these:", labels)


def find_includer(snapshot: LoadedSnapshot, typed: str) -> Found:
    """Like `find_file`, among the files whose own includes the snapshot knows."""
    return find_file(snapshot, typed, externals=snapshot.totals.is_from_compiler)


def file_completeness(snapshot: LoadedSnapshot, file: File) -> Completeness:
    """Gives how sure the file's list is. A compiler's external is as sure as the whole build."""
    return file.completeness or snapshot.completeness()


def file_caveats(snapshot: LoadedSnapshot, file: File) -> list[Caveat]:
    """Gives what a reader must know about the list of headers that the file pulls in."""
    caveats: list[Caveat] = []
    if file.completeness is None:
        caveats += snapshot.caveats()
    elif file.completeness != "exact":
        caveats.append(FileInDoubt(file.label, file.completeness, file.doubt, file.remedy))
    if file.further_doubt:
        caveats.append(FileInDoubt(file.label, "likely", file.further_doubt, None))
    if file.unnamed_count:
        caveats.append(UnnamedBoxes(file.label, file.unnamed_count))
    if snapshot.totals.is_from_compiler and file.kind != "source":
        caveats.append(UnionOverBuild())
    return caveats


def _other_spellings(snapshot: LoadedSnapshot, file: File) -> list[Caveat]:
    """On Windows and macOS <Windows.h> and <windows.h> are one header, but to Doxygen two."""
    if file.kind != "external" or snapshot.totals.is_from_compiler:
        return []
    others = snapshot.fetch(_Label, "other_spellings", label=file.label)
    return [Namesakes(file.label, tuple(other.label for other in others))] if others else []


def _with_base_name(snapshot: LoadedSnapshot, typed: str) -> list[File]:
    name = base_name(plain_name(typed))
    return snapshot.fetch(
        File,
        "files",
        "ids_named",
        label=typed,
        name=name,
        composed_name=normalize("NFC", name),
        decomposed_name=normalize("NFD", name),
    )


def _similar_labels(snapshot: LoadedSnapshot, name: str) -> list[str]:
    import difflib

    files = all_files(snapshot)
    names = difflib.get_close_matches(name.lower(), {file.name.lower() for file in files}, n=5)
    return [file.label for near in names for file in files if file.name.lower() == near]
