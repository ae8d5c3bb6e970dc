"""Finds what C or C++ text depends on besides its includes: probes, embedded files and modules.

Conditions are not evaluated, so this may give more than a compiler meets, and never less.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from etl.c_text.lexing import SOFT_BREAK, without_comments
from etl.records.compiler import ANY_NAME, DependencyKind

_HINTS = ("has_include", "HAS_INCLUDE", "embed", "import", "module")
_DIRECTIVE = re.compile(r"^[^\S\n]*+(?:#|%:)[^\S\n]*+(if|elif|define|embed)\b(.*)", re.MULTILINE)
_NAME = r'"([^"\n]{1,4096}+)"|<([^>\n]{1,4096}+)>'
# Libraries wrap `__has_include` in macros such as FMT_HAS_INCLUDE, which then are probes too.
_PROBE_WORD = r"\b(?=\w{0,99}(?:has_include|HAS_INCLUDE|__has_embed))\w++"
_PROBE = re.compile(rf"({_PROBE_WORD})\s*+(?:\(\s*+(?:{_NAME}|(\w*+)\s*+(\))?))?")
_MACRO_HEAD = re.compile(r"\s*+(\w++)(?:\(\s*+(\w*+)[^)]*+\))?")
_HEADER_NAME = re.compile(rf"\s*+(?:{_NAME})")
_MODULE = r"(?:\w[\w. ]*+)?:[ ]*+\w[\w.]*+|\w[\w.]*+"
_MODULE_LINE = re.compile(
    rf"^[^\S\n]*+(export\s++)?(module|import)\b[^\S\n]*+(?:{_NAME}|({_MODULE}))[^;\n]*+;",
    re.MULTILINE,
)


class Dependency(NamedTuple):
    """The kind and name are those of an `OtherDependency`."""

    kind: DependencyKind
    name: str


def other_dependencies(text: str) -> list[Dependency]:
    """Takes the text of a file."""
    if not any(hint in text for hint in _HINTS):
        return []
    code = without_comments(text).replace(SOFT_BREAK, "")
    found = set(_modules(code))
    for keyword, rest in _DIRECTIVE.findall(code):
        if keyword == "embed":
            name = _HEADER_NAME.match(rest)
            found.add(Dependency("embed", name[1] or name[2] if name else ANY_NAME))
        else:
            found.update(_probes(rest, is_definition=keyword == "define"))
    return sorted(found)


def _probes(text: str, is_definition: bool) -> Iterator[Dependency]:
    """Takes what follows `#if`, `#elif` or `#define`."""
    head = _MACRO_HEAD.match(text) if is_definition else None
    # The uses of a wrapper are found by its name. Those of any other macro would be missed.
    is_wrapper = bool(head and _PROBE.match(head[1]))
    for probe in _PROBE.finditer(text, head.end() if head else 0):
        word, quoted, angled, argument, is_closed = probe.groups()
        kind: DependencyKind = "embed" if word == "__has_embed" else "probe"
        # In a macro, a name may hold a parameter, and "name" is sought beside the macro's user.
        if head and (quoted or (angled and head[2])):
            yield Dependency(kind, ANY_NAME)
        elif quoted or angled:
            yield Dependency(kind, quoted or angled)
        elif argument is None:  # no call: `defined(__has_include)`, or another name for it
            if head and not is_wrapper and text[head.end() :].strip() == word:
                yield Dependency(kind, ANY_NAME)
        elif not (head and is_wrapper and is_closed and argument in (head[2], "__VA_ARGS__")):
            yield Dependency(kind, ANY_NAME)


def _modules(code: str) -> Iterator[Dependency]:
    own = ""  # the module that the file belongs to, whose partitions it imports as `:name`
    for export, keyword, quoted, angled, spaced_name in _MODULE_LINE.findall(code):
        name = "".join(spaced_name.split())
        if not name:  # a header unit
            yield Dependency("embed", quoted or angled)
        elif keyword == "import":
            yield Dependency("import", own + name if name.startswith(":") else name)
        elif name != ":private":
            own = name.partition(":")[0]
            # Plain `module m;` implements m, and so imports it.
            yield Dependency("module" if export or ":" in name else "import", name)
