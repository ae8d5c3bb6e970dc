"""How the build tool links its targets, which a compilation database does not say."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from etl.toolchain.commands import Command

_NINJA_LINK = re.compile(
    r"""^\#\ Link\ build\ statements\ for\ (?P<kind>\w+)\ target\ (?P<name>.+)\n (?:(?:\#.*)?\n)*
    build\ (?P<file>[^\s:]+).*?:\ (?P<inputs>[^|\n]*).*\n
    (?:\ \ LINK_LIBRARIES\ =\ (?P<libraries>.*)\n | \ \ .*\n)*""",
    re.MULTILINE | re.VERBOSE,
)
# The statements that make one target wait for another. Those for `all` and for aliases do not.
_NINJA_INPUTS = re.compile(r"^build (?!(?:\S*/)?all:|\S+: phony \S+$).*?: \S+ (.*)", re.MULTILINE)
_MAKE_LINK = re.compile(r'"Linking \w+ (executable|static|shared)(?: library| module)? (.+)"')
_MAKE_TARGET = re.compile(r"^((?:\S*/)?CMakeFiles/(\S+)\.dir)/all:", re.MULTILINE)
_MAKE_NEED = re.compile(r"\.dir/all: (?:.*/)?CMakeFiles/(.+)\.dir/all$", re.MULTILINE)
_OBJECTS = re.compile(r"CMakeFiles/([^/\s]+)\.dir/")
_MESON_PROGRAM = re.compile(r"(?!lib.*\.(a|so[.\d]*|dylib)\.p$).*\.p")


class _Link(NamedTuple):
    """How one file is linked."""

    target: str
    kind: str  # starts with `executable`, `static`, or something else for a shared library
    file: str
    parts: set[str]  # the targets whose objects go into it
    libraries: list[str]  # the words of its command that name them
    is_awaited: bool  # by another target


class Targets:
    """Reads what CMake wrote for Ninja or Make. Of Meson it knows only the programs."""

    def __init__(self, commands: Sequence[Command], build_top: Path) -> None:
        self._links = links = [*_of_ninja(build_top), *_of_make(build_top)]
        programs = [link for link in links if link.kind.startswith("executable")]
        self.programs = {link.target for link in programs}
        self.programs.update(_programs_of_meson(commands))
        # A target waits for a program if that generates code for it.
        self.final_programs = {link.target for link in programs if not link.is_awaited}
        archived = {part for link in links if link.kind.startswith("static") for part in link.parts}
        # These are linked with all their sources. Any other may be in a static library.
        self.whole = self.programs | {part for link in links for part in link.parts} - archived

    def files_of(self, target: str | None) -> set[str]:
        """Gives the base names of the libraries or programs that have a target's objects."""
        return {os.path.basename(link.file) for link in self._links if target in link.parts}

    def always_linked_with(self, target: str | None) -> list[str] | None:
        """Gives the libraries that every user of a target links too, or None if it has no user."""
        files = self.files_of(target)
        users = [
            link.libraries
            for link in self._links
            if not files.isdisjoint(map(os.path.basename, link.libraries))
        ]
        if not users:
            return None
        names = set.intersection(*({*map(os.path.basename, words)} for words in users))
        return [word for word in users[0] if os.path.basename(word) in names]


def follows_a_plan(commands: Sequence[Command], folder_name: str) -> bool:
    """Whether any source or precompiled header comes from the folder that a plan writes."""
    headers = {command.precompiled_header for command in commands if command.precompiled_header}
    names = [*(command.path for command in commands), *(_text(Path(path)) for path in headers)]
    return any(f"/{folder_name}/" in name for name in names)


def _programs_of_meson(commands: Sequence[Command]) -> Iterator[str]:
    for command in commands:
        if command.target and command.output:
            folder = f"{command.target}.p"
            if folder in Path(command.output).parent.parts and _MESON_PROGRAM.fullmatch(folder):
                yield command.target


def _of_ninja(build_top: Path) -> Iterator[_Link]:
    text = _text(build_top / "build.ninja")
    awaited = set(" ".join(_NINJA_INPUTS.findall(text)).split())
    for link in _NINJA_LINK.finditer(text):
        name, file, libraries = link["name"], link["file"], (link["libraries"] or "").split()
        parts = {name, *_OBJECTS.findall(link["inputs"])}
        yield _Link(name, link["kind"].lower(), file, parts, libraries, file in awaited)


def _of_make(build_top: Path) -> Iterator[_Link]:
    order = _text(build_top / "CMakeFiles/Makefile2")
    awaited = _MAKE_NEED.findall(order)
    for place, name in dict.fromkeys(_MAKE_TARGET.findall(order)):
        folder = build_top / place
        rules = _text(folder / "build.make")
        if link := _MAKE_LINK.search(rules):
            words = _text(folder / "link.txt").split()
            libraries = words[words.index("-o") + 2 :] if "-o" in words else []
            parts = {name, *_OBJECTS.findall(rules)}
            yield _Link(name, link[1], link[2], parts, libraries, name in awaited)


def _text(path: Path) -> str:
    with suppress(OSError):
        return os.fsdecode(path.read_bytes())
    return ""
