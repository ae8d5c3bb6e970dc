"""A plan as one CMake file. `plan.cmake.in` has the functions that it calls."""

import os
import platform
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files

from etl.trials.plan.records import Group, Plan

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
        if group.target and group.is_changed:
            by_target[group.target].append(group)
    calls = (line for name in by_target for line in _target(name, by_target[name], source_folder))
    template = files(__package__).joinpath("plan.cmake.in").read_text("utf-8")
    text = template.replace("@SYSTEM@", platform.system()).replace("@CALLS@", "".join(calls))
    return os.fsencode(text)


def _target(target: str, groups: Sequence[Group], source_folder: str) -> Iterator[str]:
    headers = dict.fromkeys(group.precompiled for group in groups if group.precompiled)
    needed = dict.fromkeys([target, *(header.target for header in headers)])
    yield f"  if({' AND '.join(f'TARGET {name}' for name in needed)})\n"
    yield _call("etl_start", [target])
    for number, group in enumerate(groups, start=1):
        name = f"unity_{number}.{'c' if group.language == 'c' else 'cpp'}"
        marks = ["PRECOMPILED"] if group.precompiled else []
        members = (_relative(member.path, source_folder) for member in group.members)
        yield _call("etl_group", [name, *marks, *members])
    for header in headers:
        if header.target == target:
            names = (_relative(name, source_folder) for name in header.headers)
            yield _call("etl_precompile", [_LANGUAGES[header.language], *names])
        else:
            yield _call("etl_reuse_precompiled", [str(header.target)])
    yield _call("etl_finish", [])
    yield "  endif()\n"


def _relative(path: str, source_folder: str) -> str:
    if path.startswith("<"):
        return path
    folder, name = os.path.split(path)
    return os.path.relpath(os.path.join(os.path.realpath(folder), name), source_folder)


def _call(function: str, words: Iterable[str]) -> str:
    lines = [f"    {function}("]
    for position, word in enumerate(words):
        word = word if _BARE_WORD.fullmatch(word) else f'"{word}"'
        if len(lines[-1]) + len(word) > _WIDTH:
            lines.append(f"      {word}")
        else:
            lines[-1] += f" {word}" if position else word
    return "\n".join(lines) + ")\n"
