"""A plan as one CMake file. `plan.cmake.in` has the functions that it calls."""

import os
import platform
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.resources import files
from pathlib import Path

from etl.trials.plan.records import Group, Plan, PrecompiledHeader

# In the build folder; where the CMake file writes the sources of groups.
PLAN_FOLDER = "etl_plan"

# Other characters mean something in a CMake list, a generator expression or an `#include`.
_NAME = re.compile(r"<[\w./+-]+>|[\w./+=~(), -]+")
_BARE_WORD = re.compile(r"[\w./+<>-]+", re.ASCII)
_LANGUAGES = {"c": "C", "c++": "CXX"}
_WIDTH = 98


def can_be_named(name: str) -> bool:
    """Whether a path, or a header's name in angle brackets, can stand in the file."""
    return _NAME.fullmatch(name) is not None


def cmake_file(plan: Plan, source_folder: str) -> bytes:
    """Takes the real path of the folder that has the top CMakeLists.txt."""
    by_target = defaultdict(list)
    for group in plan.groups:
        if group.target:
            by_target[group.target].append(group)
    names = {header: f"headers_{n}" for n, header in enumerate(plan.precompiled_headers(), start=1)}
    calls = []
    for header, name in names.items():
        headers = (_relative(each, source_folder) for each in header.headers)
        calls.append(_call("etl_headers", [name, _LANGUAGES[header.language], *headers], indent=2))
    # Of the targets that share a header, the first in the file builds it.
    builders = {header.target for header in names}
    for target in sorted(by_target, key=lambda target: target not in builders):
        if any(group.is_changed for group in by_target[target]):
            calls.append(f"  if(TARGET {target})\n")
            calls.append(_call("etl_start", [target, *["WHOLE"] * (target in plan.whole_targets)]))
            calls += _groups(by_target[target], names, source_folder)
            calls.append("    etl_finish()\n  endif()\n")
    template = files(__package__).joinpath("plan.cmake.in").read_text("utf-8")
    text = template.replace("@SYSTEM@", platform.system()).replace("@CALLS@", "".join(calls))
    return os.fsencode(text)


def _groups(
    groups: Sequence[Group], names: Mapping[PrecompiledHeader, str], source_folder: str
) -> Iterator[str]:
    as_today = []
    for group in groups:
        members = [_relative(member.path, source_folder) for member in group.members]
        if group.is_changed:
            is_ordered = len(members) > 1 and any(member.has_a_turn for member in group.members)
            after = ["AFTER", names[group.precompiled]] if group.precompiled else []
            yield _call("etl_group", [*members, *["ORDERED"] * is_ordered, *after])
        elif not members[0].startswith("../") and can_be_named(members[0]):
            as_today += members
    # CMake may get these from another target, and would give them the header unless it is told.
    if as_today and any(group.precompiled for group in groups):
        yield _call("etl_plain", as_today)


def _relative(path: str, source_folder: str) -> str:
    """A path keeps the links inside the project, as CMake's own name for the source does."""
    if path.startswith("<"):
        return path
    top = next((p for p in Path(path).parents if os.path.realpath(p) == source_folder), None)
    return (
        os.path.relpath(path, top)
        if top
        else os.path.relpath(os.path.realpath(path), source_folder)
    )


def _call(function: str, words: Iterable[str], indent: int = 4) -> str:
    lines = [f"{' ' * indent}{function}("]
    for position, word in enumerate(words):
        word = word if _BARE_WORD.fullmatch(word) else f'"{word}"'
        if len(lines[-1]) + len(word) > _WIDTH:
            lines.append(f"{' ' * indent}  {word}")
        else:
            lines[-1] += f" {word}" if position else word
    return "\n".join(lines) + ")\n"
