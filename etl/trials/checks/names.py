"""Names that a file uses where the compiler did not look, and that a change takes away.

The compiler is silent about a branch of `#if` that it skips, an argument that a macro drops, a
macro that nobody expands and most of a template that nobody instantiates. Another build will look
there. This goes by words alone, so it errs on the side of keeping a line.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Set
from functools import lru_cache
from typing import NamedTuple

from etl.file_kinds import base_name
from etl.trials.changes.source_text import SourceText
from etl.trials.checks.declarations import Declarations, declarations_in
from etl.trials.checks.words import KEYWORDS, Words, words_in, words_of
from etl.trials.workspace.preprocessed import Preprocessed
from etl.trials.workspace.tree import Tree, reached_from

# Also in a comment, which is how a configuration header shows an option that is off.
_MAY_DEFINE = re.compile(rb"#[ \t]*(?:define|undef|cmakedefine(?:01)?|mesondefine)[ \t]+(\w+)")
_DEFINES = re.compile(rb"^[ \t]*#[ \t]*define[ \t]+(\w+)", re.MULTILINE)


class Loss(NamedTuple):
    """The names that a unit had before a change, or would have had in another build, and lacks."""

    offered: Set[str] = frozenset()  # declarations, definitions and macros
    words: Set[str] = frozenset()  # those that no remaining code has at all, such as members

    def along_with(self, other: "Loss") -> "Loss":
        """What either of two units loses."""
        return Loss(self.offered | other.offered, self.words | other.words)

    def beyond(self, output: Preprocessed) -> "Loss":
        """Those that a unit does not have anyway."""
        has = _declarations(output, output.all_code)
        offered = _less(self.offered, (names.declared | names.macros for names in has))
        return Loss(offered, _less(self.words, (names.words for names in has)))

    def used_in(self, words: Words) -> Set[str]:
        """Those that a file uses anywhere. This is for one that no compiler could judge."""
        return (self.offered & words.plain) | (self.words & words.members)


class NameCheck:
    """Compares the names of one unit before and after a change."""

    def __init__(
        self, before: Preprocessed, after: Preprocessed, tree: Tree, text_of: Callable[[str], bytes]
    ) -> None:
        """`text_of` gives what a file holds with the change."""
        self._before = before
        self._after = after
        self._tree = tree
        self._text_of = text_of
        self._gone_files = {p for p in before.all_code.keys() - after.all_code if os.path.isfile(p)}
        self._remaining = _declarations(after, after.all_code)
        self.loss = self._loss()

    def objection(self) -> tuple[str, str] | None:
        """A file of the project that is still read, and what it may miss."""
        found = [*self._unchecked_uses(), *self._uses_by_luck(), *self._options()]
        return min(found, default=None)

    def lost_definition(self) -> str | None:
        """A function or template of the project that is still declared, but no longer defined."""
        gone = _declarations(self._before, self._before.code.keys() & self._gone_files)
        remaining = _declarations(self._after, self._after.code)
        completed = _union(names.completed for names in gone)
        return min(completed & _union(names.declared for names in remaining), default=None)

    def _loss(self) -> Loss:
        after = self._after.all_code
        gone = [
            declarations_in(code)
            for path, texts in self._before.all_code.items()
            for code in texts.difference(after.get(path, ()))
        ]
        own = set(filter(self._tree.holds, self._gone_files))
        gone += [declarations_in(words_in(self._text_of(path)).branches) for path in own]
        loss = _difference(gone, self._remaining)

        system = _union(_found(_DEFINES, self._text_of(path)) for path in self._gone_files - own)
        system = _less(system - KEYWORDS, (names.macros for names in self._remaining))
        # A macro of the project counts even if it stays defined: the remaining code may only give
        # it a default.
        macros = _union(_found(_MAY_DEFINE, self._text_of(p)) for p in self._in_other_builds(own))
        # So does a name that remains but loses an overload, as `abs` does without <cmath>.
        overloads = _union(n.overloads for n in _declarations(self._before, self._gone_files))
        overloads |= _union(names.completed for names in _declarations(self._before, own))
        return loss._replace(offered=loss.offered | system | macros | overloads)

    def _in_other_builds(self, paths: Set[str]) -> set[str]:
        """These files, what they are made from or replaced with, and what only they may include."""
        tree = self._tree
        others = _union(tree.namesakes(path) | tree.templates(path) for path in paths)
        still_read = _union({path} | tree.templates(path) for path in self._after.code)
        found = tree.pulled_in_by(paths | others) - still_read
        return set(filter(os.path.isfile, found))

    def _unchecked_uses(self) -> Iterator[tuple[str, str]]:
        for path in self._after.code:
            words = words_in(self._text_of(path))
            compiled = _union(names.words for names in _declarations(self._after, [path]))
            unchecked = words.unchecked | (words.plain - compiled)
            for name in (self.loss.offered & unchecked) | (self.loss.words & words.all):
                yield path, f"uses {name} in a macro, a template or a branch of #if"

    def _uses_by_luck(self) -> Iterator[tuple[str, str]]:
        """Names from a header that is still read, but now only thanks to a branch of `#if`."""
        sure = self._surely_read(self._after)
        unsure = (self._surely_read(self._before) - sure) & self._after.all_code.keys()
        if unsure:
            loss = _difference(_declarations(self._after, unsure), _declarations(self._after, sure))
            for path in sure & self._after.code.keys():
                for name in loss.offered & words_in(self._text_of(path)).plain:
                    yield path, f"uses {name}, which it would get only through a branch of #if"

    def _options(self) -> Iterator[tuple[str, str]]:
        """Tests of an option under which a header that is gone may offer names unknown here."""
        own = sorted(filter(self._tree.holds, self._gone_files))
        settings = [path for path in own if self._may_define_anything(path)]
        switches = {macro: path for path in own for macro in self._switches(path)}
        if not (settings or switches):
            return
        outside = _declarations(self._after, self._after.all_code.keys() - self._after.code.keys())
        for path in self._after.code:
            tested = words_in(self._text_of(path)).tested
            for macro in tested & switches.keys():
                if path in self._tree.leading_to([switches[macro]]):
                    header = base_name(switches[macro])
                    yield path, f"tests {macro}, which also decides what {header} includes"
            for macro in _less(tested, (names.macros for names in outside)) if settings else ():
                if not macro.startswith("_") and macro != "NDEBUG":
                    header = base_name(settings[0])
                    yield path, f"tests {macro}, which {header} may define in another build"

    def _may_define_anything(self, path: str) -> bool:
        """Whether it seems to hold a build's settings, and no template lists those."""
        is_settings = "conf" in base_name(path).lower() or self._tree.is_generated(path)
        return is_settings and not self._tree.templates(path)

    def _switches(self, path: str) -> set[str]:
        """The macros in the conditions of the includes that this build skips in a file."""
        obeyed = {include.spelling for include in self._before.includes[path]}
        conditions = _conditions(path, self._text_of(path))
        return _union(words_of(test) for name, test in conditions.items() if name not in obeyed)

    def _surely_read(self, output: Preprocessed) -> set[str]:
        """The files that a unit reaches without passing a branch of `#if` in the project."""

        def steps(path: str) -> Iterator[str]:
            conditions = _conditions(path, self._text_of(path)) if path in output.code else {}
            for include in output.includes.get(path, ()):
                if include.header and not conditions.get(include.spelling):
                    yield include.header

        return reached_from(output.starts, steps)


def _declarations(output: Preprocessed, paths: Iterable[str]) -> list[Declarations]:
    return [declarations_in(code) for path in paths for code in output.all_code.get(path, ())]


def _difference(gone: list[Declarations], remaining: list[Declarations]) -> Loss:
    """A name is lost once it loses any part that it played, such as the body of a class."""

    def lost(part: Callable[[Declarations], Set[str]]) -> set[str]:
        return _less(_union(map(part, gone)), map(part, remaining))

    bodies = lost(lambda names: names.defined)
    # <iosfwd> keeps the name `ostream`, which is of little use without the class behind it.
    aliases = {
        alias
        for names in remaining
        for alias, meaning in names.aliases.items()
        if not bodies.isdisjoint(meaning)
    }
    offered = bodies | aliases | lost(lambda names: names.declared) | lost(lambda n: n.macros)
    return Loss(offered, lost(lambda names: names.words))


@lru_cache(maxsize=2_000)
def _conditions(path: str, text: bytes) -> dict[str, str]:
    """The condition of each include by its spelling. It is empty if any such line has none."""
    includes = SourceText(path, text).includes
    always = {include.spelling for include in includes if not include.condition}
    return {i.spelling: "" if i.spelling in always else i.condition or "" for i in includes}


@lru_cache(maxsize=2_000)
def _found(pattern: re.Pattern[bytes], text: bytes) -> frozenset[str]:
    return frozenset(map(os.fsdecode, pattern.findall(text)))


def _union(sets: Iterable[Set[str]]) -> set[str]:
    return set[str]().union(*sets)


def _less(names: Set[str], others: Iterable[Set[str]]) -> set[str]:
    return set(names).difference(*others)
