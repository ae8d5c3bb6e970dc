"""What the build tool's own files say of its targets, which a compilation database does not."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from etl.toolchain.commands import Command

_NINJA_PROGRAM = re.compile(
    r"^# Link build statements for EXECUTABLE target (.+)\n(?:(?:#.*)?\n)*build ([^\s:]+)", re.M
)
# The statements that make one target wait for another. Those for `all` and for aliases do not.
_NINJA_INPUTS = re.compile(r"^build (?!(?:\S*/)?all:|\S+: phony \S+$).*?: \S+ (.*)", re.M)
_NINJA_ORDER = re.compile(r"^build cmake_object_order_depends.*?: phony (.*)", re.M)
_MAKE_PROGRAM = re.compile(r'"Linking \w+ executable ')
_MAKE_NEED = re.compile(r"\.dir/all: (?:.*/)?CMakeFiles/(.+)\.dir/all$", re.M)
_MESON_PROGRAM = re.compile(r"(?!lib.*\.(a|so[.\d]*|dylib)\.p$).*\.p")


class Targets(NamedTuple):
    """Names of targets."""

    # These are linked with all their sources. Any other target may be a static library, if not
    # today then with BUILD_SHARED_LIBS off.
    programs: set[str]
    # The programs that no target waits for, as one waits for a program that generates code.
    final_programs: set[str]


def read_targets(commands: Sequence[Command], build_folder: Path) -> Targets:
    """Reads what CMake wrote for Ninja or Make. Meson's folders tell by their names."""
    folders = {
        command.target: folder
        for command in commands
        if command.target and command.output
        for folder in Path(command.output).parents
        if folder.name in (f"{command.target}.dir", f"{command.target}.p")
    }
    found = _of_ninja(build_folder), _of_make(build_folder, folders)
    of_meson = {name for name, folder in folders.items() if _MESON_PROGRAM.fullmatch(folder.name)}
    return Targets(
        programs=of_meson.union(*(targets.programs for targets in found)),
        final_programs=set[str]().union(*(targets.final_programs for targets in found)),
    )


def _of_ninja(build_folder: Path) -> Targets:
    text = _text(build_folder / "build.ninja")
    outputs = dict(_NINJA_PROGRAM.findall(text))
    awaited = set(" ".join(_NINJA_INPUTS.findall(text) + _NINJA_ORDER.findall(text)).split())
    return Targets(set(outputs), {name for name in outputs if outputs[name] not in awaited})


def _of_make(build_folder: Path, folders: Mapping[str, Path]) -> Targets:
    programs = {n for n in folders if _MAKE_PROGRAM.search(_text(folders[n] / "build.make"))}
    awaited = _MAKE_NEED.findall(_text(build_folder / "CMakeFiles/Makefile2"))
    return Targets(programs, programs.difference(awaited))


def _text(path: Path) -> str:
    with suppress(OSError):
        return os.fsdecode(path.read_bytes())
    return ""
