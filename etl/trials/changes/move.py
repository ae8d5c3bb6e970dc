"""The change that lets a source include a header that it used to get through another."""

import os
from collections.abc import Sequence
from functools import reduce

from etl.c_text.conditions import both
from etl.trials.changes.change import Change
from etl.trials.changes.source_text import SourceText
from etl.trials.workspace.preprocessed import Route
from etl.trials.workspace.workspace import Workspace


def move_into(
    workspace: Workspace, source: str, route: Route, folders: Sequence[str]
) -> Change | None:
    """Takes a source, how it came to the header, and the folders that it searches for one.

    The new line goes right after the include that led to the header, so that the header comes as
    near as it can to where it was. It keeps every `#if` that stood on the way there.
    Gives None if there is no sound place.
    """
    if route.chain[0].file != source:
        return None  # a flag forces it in
    files = {file: SourceText(file, workspace.text(file)) for file, _ in route.chain}
    found = [files[file].include_at(step.line, step.spelling) for file, step in route.chain]
    chain = [include for include in found if include]
    if len(chain) < len(found) or chain[-1].is_next or chain[-1].form == "macro":
        return None  # `#include_next` and macros can mean something else in another file

    echo = route.chain[-1].echo
    spelling = echo.spelling
    if echo.is_quoted and workspace.tree.holds(route.header):
        spelling = _quoted_spelling([os.path.dirname(source), *folders], route.header, spelling)
    lines = [f'#include "{spelling}"' if echo.is_quoted else f"#include <{spelling}>"]
    conditions = dict.fromkeys(include.condition for include in chain)
    further = [test for test in conditions if test and test != chain[0].condition]
    if condition := reduce(both, further, ""):
        lines = [f"#if {condition}", *lines, "#endif"]
    edit = files[source].insertion(chain[0], lines)
    return Change(edits=((source, edit),), includes=frozenset([(source, spelling)]))


def _quoted_spelling(folders: Sequence[str], header: str, spelling: str) -> str:
    """The old spelling if it finds the header from the source, or else the plainest that does."""

    def resolved(name: str) -> str | None:
        paths = (os.path.join(folder, name) for folder in folders)
        return next((os.path.realpath(path) for path in paths if os.path.isfile(path)), None)

    others = [os.path.relpath(header, os.path.realpath(folder)) for folder in folders]
    others.sort(key=lambda name: (name.startswith("../"), name.count("/")))
    return next((name for name in [spelling, *others] if resolved(name) == header), spelling)
