"""Which names a piece of C or C++ offers, as far as its words and brackets show.

This is no parser. It is for text that no compiler has judged, where a rough answer is all there is.
"""

import re
from collections.abc import Iterator, Mapping, Set
from functools import lru_cache
from typing import NamedTuple

from etl.trials.checks.words import bare_code, words_of

_MACRO = re.compile(r"^#define (\w+)", re.MULTILINE)
_BRACKET_OR_BETWEEN = re.compile(r"[(){};]|[^(){};]+")
_FUNCTION_POINTER = re.compile(r"\(\s*\*\s*(\w+)\s*\)")
# The names between these braces are as visible as those outside.
_OPEN_SCOPE = re.compile(r'\bnamespace\b|\bextern\s*""\s*$|\benum\b[\w\s:]*$')
_TEMPLATE_ARGUMENTS = re.compile(r"<[^<>]*>")
_VALUE_OR_BASES = re.compile(r"=[^,{]*|(?<!:):(?!:)[^{]*")
# In these, `@` stands for template arguments, and all brackets are empty.
_DECLARED = re.compile(r"\b([A-Za-z_]\w*)\s*@?\s*(?:final\s*)?(?=[(\[,{]|$)")
_FUNCTION_OR_SPECIALISATION = re.compile(r"\b([A-Za-z_]\w*)\s*(?:@?\s*\(|@\s*\{)")
_OWNER_OF_MEMBER = re.compile(r"\b(\w+)\s*@?\s*::\s*~?(?:operator\b|\w+\s*(?:\(|$))")
_FUNCTION_TEMPLATE = re.compile(r"template\s*@.*\(", re.DOTALL)
_USING = re.compile(r"using\b[^=]*$")
_ALIAS = re.compile(r"\btypedef\b|\busing\s+\w+\s*=")


class Declarations(NamedTuple):
    """The names in some code, by the part that they play there."""

    words: Set[str]  # all, also those of members and local variables
    macros: Set[str]
    declared: Set[str]  # outside any class or function
    defined: Set[str]  # those of them that have a body
    completed: Set[str]  # functions with a body, and classes that get a member or a variant
    # Those that a use may pick although the name has another meaning too: plain functions,
    # specialisations, and names that `using` brings in.
    overloads: Set[str]
    aliases: Mapping[str, Set[str]]  # the words that each typedef stands for


@lru_cache(maxsize=20_000)
def declarations_in(code: bytes) -> Declarations:
    """Takes code without comments."""
    text = code.decode(errors="replace")
    macros = frozenset(_MACRO.findall(text))
    text = bare_code(text)
    declared: set[str] = set()
    defined: set[str] = set()
    completed: set[str] = set()
    overloads: set[str] = set()
    aliases: dict[str, Set[str]] = {}
    for statement in statements(_FUNCTION_POINTER.sub(r" \1 ", text)):
        head = _VALUE_OR_BASES.sub("", _without_template_arguments(statement))
        names = words_of(" ".join(_DECLARED.findall(head)))
        declared |= names
        if _USING.match(statement):
            overloads |= names
        elif owners := _OWNER_OF_MEMBER.findall(head):
            completed.update(owners)
        elif found := names.intersection(_FUNCTION_OR_SPECIALISATION.findall(head)):
            if head.endswith("{}"):
                completed |= found
            if not _FUNCTION_TEMPLATE.match(head):
                overloads |= found
        if head.endswith("{}"):
            defined |= names
        elif _ALIAS.search(statement):
            aliases |= dict.fromkeys(names, words_of(statement))
    return Declarations(
        words_of(text) | macros, macros, declared, defined, completed, overloads, aliases
    )


def statements(code: str) -> Iterator[str]:
    """Takes what `bare_code` gave. Gives each outermost declaration, with its brackets emptied."""
    depth, statement = 0, ""
    for token in _BRACKET_OR_BETWEEN.findall(code):
        if depth:
            depth += (token in ("(", "{")) - (token in (")", "}"))
            if not depth and statement.endswith("{}"):
                yield statement
                statement = ""
        elif token in (";", "}") or (token == "{" and _OPEN_SCOPE.search(statement)):
            yield "" if "namespace" in statement.split() else statement.strip()
            statement = ""
        elif token in ("(", "{"):
            depth = 1
            statement += "()" if token == "(" else "{}"
        else:
            statement += token
    yield statement.strip()


def _without_template_arguments(statement: str) -> str:
    count = 1
    while count:
        statement, count = _TEMPLATE_ARGUMENTS.subn("@", statement)
    return statement
