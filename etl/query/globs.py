"""Choosing files by globs, for rules, `--only`, `--exclude` and `etl files` alike.

Globs follow `.gitignore`: one without a slash matches at any depth, one that matches a folder
matches all in it, `!` takes files out again, and the last glob that matches a file decides.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple
from unicodedata import normalize

from etl.errors import EtlError
from etl.file_kinds import STANDARD_HEADERS, base_name
from etl.query.files import File
from etl.query.names import plain_name


class Selection(NamedTuple):
    """The files that globs chose, in the order in which they were given."""

    matched: list[File]
    perhaps: list[File]  # of unknown path, on which it depends whether they match
    each: dict[str, list[File]]  # what each glob without `!` matches on its own


class NoMatchError(EtlError):
    """A glob matches no file."""


def only_and_exclude(only: Iterable[str], exclude: Iterable[str]) -> list[str]:
    """Takes the values of --only and --exclude, and gives them as one list of globs."""
    return [*only, *(f"!{glob}" for glob in exclude)]


def select(
    globs: Sequence[str],
    files: Sequence[File],
    other_names: Mapping[str, Collection[str]] = {},
    *,
    may_be_absent: bool = False,
) -> Selection:
    """Gives the files that the globs choose. With no glob, or only `!` ones, it starts from all.

    A glob that does nothing is usually a typo, so it raises an `EtlError`. With `may_be_absent`,
    one that matches no file is allowed. An external also matches by its `other_names`.
    """
    parsed = [_Glob(glob) for glob in globs]
    names = _Names(files, other_names)
    hits = [names.matching(glob) for glob in parsed]

    starts_from_all = all(glob.takes_out for glob in parsed)
    sure = set(range(len(files))) if starts_from_all else set()
    possible = set(sure)
    for glob, (sure_hits, possible_hits) in zip(parsed, hits, strict=True):
        if not possible_hits and not may_be_absent:
            raise NoMatchError(f"The glob {glob.text} matches no file.{names.hint(glob)}")
        if glob.takes_out:
            sure -= possible_hits
            possible -= sure_hits
        else:
            sure |= sure_hits
            possible |= possible_hits

    def in_order(places: set[int]) -> list[File]:
        return [files[place] for place in sorted(places)]

    each = {}
    for glob, (sure_hits, _) in zip(parsed, hits, strict=True):
        if not glob.takes_out:
            each[glob.text] = in_order(sure_hits)
        elif sure_hits and sure_hits <= sure:
            raise EtlError(f"The glob {glob.text} is undone by a later one. Put it last.")
    return Selection(in_order(sure), in_order(possible - sure), each)


class _Glob:
    def __init__(self, text: str) -> None:
        from pathspec import GitIgnoreSpec  # only a command that is given globs pays for it

        self.text = text
        self.takes_out = text.startswith("!")
        body = text.removeprefix("!")
        if body.startswith("<") and body.endswith(">"):
            body = body[1:-1]
        # A backslash before a name is a Windows folder separator. Elsewhere it escapes.
        body = re.sub(r"\\(?=\w|\*)", "/", normalize("NFC", body))
        self.body = re.sub(r"^\./", "/", body)
        # In .gitignore a leading # would make the line a comment.
        line = re.sub("^#", r"\\#", self.body)
        try:
            patterns = list(GitIgnoreSpec.from_lines([line]).patterns)
        except (ValueError, re.error) as error:
            raise EtlError(f"{text} is not a valid glob: {error}.") from None
        if not patterns or not patterns[0].include or patterns[0].regex is None:
            raise EtlError(f'"{text}" is not a valid glob.')
        self.exact: re.Pattern[str] = patterns[0].regex
        self.any_case = re.compile(self.exact.pattern, re.IGNORECASE)

    def could_match(self, name: str) -> bool:
        """Whether some path that ends in this base name would match."""
        if "/" not in self.body:
            return False
        ending = base_name(self.body.rstrip("/"))
        is_folder = "." not in ending  # which may hold a file of any name
        return is_folder or fnmatchcase(name, ending)


class _Names:
    """The texts by which files are matched, each with its file's place in the list."""

    def __init__(self, files: Sequence[File], other_names: Mapping[str, Collection[str]]) -> None:
        self.exact: list[tuple[int, str]] = []
        self.any_case: list[tuple[int, str]] = []
        self.pathless: list[tuple[int, str]] = []
        for place, file in enumerate(files):
            if file.kind != "external":
                name = plain_name(file.path or file.label).lstrip("/")
                self.exact.append((place, name))
                if not file.path:
                    self.pathless.append((place, base_name(name)))
                continue
            # On Windows and macOS, <Windows.h> and <windows.h> are one file. But Qt's Q* must not
            # match <queue>.
            names = self.exact if file.label in STANDARD_HEADERS else self.any_case
            for name in (file.label, *other_names.get(file.label, ())):
                names.append((place, plain_name(name).lstrip("/")))

    def matching(self, glob: _Glob) -> tuple[set[int], set[int]]:
        """The files that match, and those together with the ones that would with some path."""
        sure = {place for place, name in self.exact if glob.exact.search(name)}
        sure |= {place for place, name in self.any_case if glob.any_case.search(name)}
        perhaps = {place for place, name in self.pathless if glob.could_match(name)}
        return sure, sure | perhaps

    def hint(self, glob: _Glob) -> str:
        """For a glob that matches nothing: a file that it would match but for case or depth."""
        deeper = _Glob(f"**/{glob.body.lstrip('/')}").any_case
        near = next((name for _, name in self.exact if deeper.search(name)), None)
        return f" The nearest is {near}." if near else ""
