"""The renamed files that the view `file_matches` cannot tell by their code alone."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from etl.file_kinds import base_name
from etl.query.graph import Graph


class _Text(NamedTuple):
    """All that a snapshot knows of a file's text."""

    kind: str
    code: str | int | None  # its hash, or else the file's length
    headers: tuple[str, ...]

    @property
    def is_telling(self) -> bool:
        """Whether it sets a file apart. Many have the same length, or the same few includes."""
        return isinstance(self.code, str) or (self.code is not None and bool(self.headers))


class Renames:
    """Takes two graphs and the new label of each old file that is known to be in both.

    It adds to `new_labels`. Two files are never paired by their names alone.
    """

    def __init__(self, old: Graph, new: Graph, matched: Mapping[str, str]) -> None:
        self._old, self._new = old.with_possible(), new.with_possible()
        self.new_labels = dict(matched)
        self._removed = _own(old) - matched.keys()
        self._added = _own(new).difference(matched.values())
        if self._removed and self._added:
            self._pair_same_text()
        if self._removed and self._added:
            self._pair_replacements()

    def is_unchanged(self, old_label: str) -> bool:
        """Whether a paired file is known to have the same code and includes in both."""
        new_label = self.new_labels[old_label]
        text = self._text(self._old, old_label, self.new_labels)
        keeps_name = text.code is not None and base_name(old_label) == base_name(new_label)
        return text == self._text(self._new, new_label, {}) and (text.is_telling or keeps_name)

    def _pair_same_text(self) -> None:
        """Pairs files that have no code of their own, or the same code as some other file."""
        # A file and its header may be renamed together, so headers that are not paired yet all
        # count as the same. `is_unchanged` looks again.
        old_names = self.new_labels | dict.fromkeys(self._removed, "")
        new_names = dict.fromkeys(self._added, "")
        olds = {file: self._text(self._old, file, old_names) for file in self._removed}
        news = {file: self._text(self._new, file, new_names) for file in self._added}
        # Twins keep their names where they can. Between the others it makes no difference.
        for twins in _alike(
            {file: (text, base_name(file)) for file, text in olds.items()},
            {file: (text, base_name(file)) for file, text in news.items()},
        ):
            self._pair(*twins)
        for twins in _alike(
            {file: olds[file] for file in self._removed if olds[file].is_telling},
            {file: news[file] for file in self._added},
        ):
            self._pair(*twins)

    def _pair_replacements(self) -> None:
        """Pairs a header with the new one that all its includers have taken in its place."""
        olds, news = defaultdict(set), defaultdict(set)
        for before, after in self.new_labels.items():
            lost = self._old.includes(before).keys() & self._removed
            if lost and (gained := self._new.includes(after).keys() & self._added):
                for header in lost:
                    olds[header].add(after)
                for header in gained:
                    news[header].add(after)
        for old_headers, new_headers in _alike(
            {header: frozenset(includers) for header, includers in olds.items()},
            {header: frozenset(includers) for header, includers in news.items()},
        ):
            if len(old_headers) == len(new_headers) == 1:
                self._pair(old_headers, new_headers)

    def _pair(self, olds: list[str], news: list[str]) -> None:
        for old, new in zip(olds, news, strict=False):
            self.new_labels[old] = new
            self._removed.remove(old)
            self._added.remove(new)

    def _text(self, graph: Graph, label: str, names: Mapping[str, str]) -> _Text:
        """Some of the file's headers go by these other `names`."""
        file = graph.files[label]
        code = file.code_hash if self._both_have_hashes and file.code_hash else file.line_count
        headers = sorted(names.get(header, header) for header in graph.includes(label))
        return _Text(file.kind, code, tuple(headers))

    @cached_property
    def _both_have_hashes(self) -> bool:
        return all(any(f.code_hash for f in g.files.values()) for g in (self._old, self._new))


def _own(graph: Graph) -> set[str]:
    """Of a file without a path, nothing shows that it has moved."""
    return {label for label, file in graph.files.items() if file.kind != "external" and file.path}


def _alike(
    olds: Mapping[str, Hashable], news: Mapping[str, Hashable]
) -> Iterable[tuple[list[str], list[str]]]:
    """Takes what each old and new file is like, and gives those that are alike together."""
    groups: defaultdict[Hashable, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, files in enumerate((olds, news)):
        for file in sorted(files):
            groups[files[file]][side].append(file)
    return groups.values()
