"""Where and how a source includes a header that it used to get through another."""

import os
from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple

from etl.c_text.conditions import both
from etl.toolchain import flags
from etl.trials.changes.source_text import SourceText, TextEdit
from etl.trials.workspace.preprocessed import Route
from etl.trials.workspace.units import CheckedUnit


class Move(NamedTuple):
    """The include that a source gets."""

    spelling: str
    edit: TextEdit


def move_into(unit: CheckedUnit, route: Route, texts: Mapping[str, bytes]) -> Move | None:
    """Takes a source, and how it came to the header. Gives None if there is no sound place.

    The new line goes right after the include that led to the header, so that the header comes as
    near as it can to where it was. It keeps every `#if` that stood on the way there.
    """
    if route.chain[0].file != unit.path:
        return None  # a flag forces it in
    files = {file: SourceText(file, texts[file]) for file, _ in route.chain}
    found = [files[file].include_at(step.line, step.spelling) for file, step in route.chain]
    chain = [include for include in found if include]
    if len(chain) < len(found) or chain[-1].is_next or chain[-1].form == "macro":
        return None  # `#include_next` and macros can mean something else in another file

    echo = route.chain[-1].echo
    spelling = echo.spelling
    if echo.is_quoted and route.header in texts:
        spelling = _quoted_spelling(unit, route.header, spelling)
    lines = [f'#include "{spelling}"' if echo.is_quoted else f"#include <{spelling}>"]
    conditions = dict.fromkeys(include.condition for include in chain)
    further = [test for test in conditions if test and test != chain[0].condition]
    if condition := reduce(both, further, ""):
        lines = [f"#if {condition}", *lines, "#endif"]
    return Move(spelling, files[unit.path].insertion(chain[0], lines))


def _quoted_spelling(unit: CheckedUnit, header: str, spelling: str) -> str:
    """The old spelling if it finds the header from the source, or else the plainest that does."""
    folders = _search_path(unit)

    def resolved(name: str) -> str | None:
        paths = (os.path.join(folder, name) for folder in folders)
        return next((os.path.realpath(path) for path in paths if os.path.isfile(path)), None)

    others = [os.path.relpath(header, os.path.realpath(folder)) for folder in folders]
    others.sort(key=lambda name: (name.startswith("../"), name.count("/")))
    return next((name for name in [spelling, *others] if resolved(name) == header), spelling)


def _search_path(unit: CheckedUnit) -> list[str]:
    """The folders in which the source's own quoted includes are looked for, in order."""
    given = ["".join(flag) for flag in flags.grouped(unit.command.arguments[1:])]
    folders = [
        os.path.join(unit.command.directory, flag.removeprefix(option))
        for option in ("-iquote", "-I", "-isystem", "-idirafter")
        for flag in given
        if flag.startswith(option)
    ]
    return [os.path.dirname(unit.command.path), *folders]
