"""Whether two object files would make the same program.

They may differ in what nothing can reach, such as the unused static functions and constants of a
header that has gone. The objects are built with a section for each function and variable, so that
this is a question about sections.
"""

import re
import shutil
import subprocess
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from etl.trials.checks.elf import ObjectFile, Symbol, read_elf

# The section of one function or variable, or of constants. It counts only if something uses it.
_PLAIN = re.compile(r"\.(text|[lst]?data|[lst]?bss|l?rodata)\.|\.rodata$")
_DESCRIPTIVE = re.compile(r"\.(group|eh_frame|sframe|(sh)?strtab|llvm_addrsig|debug_.*)$")
_INITIALISERS = (".init_array", ".ctors")
_STREAM_SETUP = "_ZSt21ios_base_library_initv"  # what <iostream> needs from GCC 13 on
_RUNTIME = {"__dso_handle", "_GLOBAL_OFFSET_TABLE_", "__stack_chk_fail"}
# The standard library and the compiler's runtime, which use no stream unless they are given one.
_QUIET = re.compile(
    r"_Z(T[VIST])?N?K?(S[tabsiod]|10__cxxabiv1)|_Z(n[wa]|d[la])|__(cxa|gxx|[atm]san|ubsan)_|_Unwind_"
    r"|(mem(cpy|move|set|cmp|chr)|str(len|n?cmp)|[mc]alloc|free|getenv|__libc_single_threaded)$"
)


class _Part(NamedTuple):
    """A section, in a form that is equal in two objects if it means the same in both."""

    root: str  # the symbol or section that it was first reached from
    size: int
    traits: object
    content: bytes
    references: object


def symbol_change(before: bytes, after: bytes) -> str | None:
    """Takes two object files. Says which symbol the second newly needs or no longer exports."""
    old, new = read_elf(before), read_elf(after)
    if not old or not new:
        return None
    if needed := needs(new) - needs(old):
        return f"would need the symbol {readable(min(needed))} from elsewhere"
    if lost := exports(old).keys() - exports(new).keys():
        return f"would no longer define the symbol {readable(min(lost))}"
    return None


def code_change(before: bytes, after: bytes) -> str | None:
    """Takes two object files. Says how the code or data that can be reached differs, if it does."""
    if before == after:
        return None
    old, new = read_elf(before), read_elf(after)
    if not old or not new:
        return "would compile to another object file"
    old_exports, new_exports = exports(old), exports(new)
    for name in sorted(old_exports.keys() | new_exports.keys()):
        if _linkage(old_exports.get(name)) != _linkage(new_exports.get(name)):
            return f"would compile to other code or data for {readable(name)}"
    for old_part, new_part in zip_longest(_parts(old), _parts(new)):
        if old_part != new_part:
            return _difference(min(part.root for part in (old_part, new_part) if part))
    # Even a need that no code acts on makes the linker take a member from a static library.
    if dropped := needs(old) - needs(new) - _RUNTIME - {_STREAM_SETUP}:
        return f"would no longer make the linker look for {readable(min(dropped))}"
    return None


def early_use_of_streams(object_code: bytes) -> str | None:
    """Names what an object's static initialisers run that may use `std::cout`, if anything."""
    if not (file := read_elf(object_code)):
        return "code that cannot be inspected"
    reached = [n for n, section in file.sections.items() if section.name.startswith(_INITIALISERS)]
    for number in reached:
        for _, _, symbol, _ in file.sections[number].relocations:
            if symbol.section in file.sections and symbol.section not in reached:
                reached.append(symbol.section)
            elif not (symbol.section or symbol.name in _RUNTIME or _QUIET.match(symbol.name)):
                return readable(symbol.name)
    return None


def exports(file: ObjectFile) -> dict[str, Symbol]:
    """The symbols that an object defines for others, by name."""
    return {s.name: s for s in file.symbols if not s.is_local and s.section}


def needs(file: ObjectFile) -> set[str]:
    """The symbols that the linker must find for an object."""
    return {s.name for s in file.symbols if not s.is_local and not s.section}


def _difference(root: str) -> str:
    if root.startswith(_INITIALISERS):
        return "would run other static initialisers"
    if root.startswith(".gcc_except_table"):
        return "would catch other exceptions"
    if root.startswith("."):
        return f"would hand the linker other data, in the section {root}"
    return f"would compile to other code or data for {readable(root)}"


def _linkage(symbol: Symbol | None) -> object:
    return symbol and (symbol.offset, symbol.traits)


def _parts(file: ObjectFile) -> Iterator[_Part]:
    """Every section that can be reached, in an order that does not depend on the file's own."""
    places: dict[int, int] = {}
    # Symbols come first, as a user knows their names better than those of sections.
    for root, start in sorted(_roots(file), key=lambda root: (root[0].startswith("."), root)):
        for number in [start, *_newly_reached(file, start, places)]:
            section = file.sections[number]
            references = [
                (offset, kind, addend, _target(symbol, places))
                for offset, kind, symbol, addend in section.relocations
            ]
            yield _Part(root, section.size, section.traits, section.content, references)


def _target(symbol: Symbol, places: dict[int, int]) -> object:
    """A local symbol goes by its place, as compilers put serial numbers in local names."""
    if symbol.is_local:
        return places.get(symbol.section), symbol.offset
    return symbol.name, symbol.traits


def _roots(file: ObjectFile) -> Iterator[tuple[str, int]]:
    """The sections that the linker or the loader reaches, each with a name."""
    for name, symbol in exports(file).items():
        if symbol.section in file.sections:
            yield name, symbol.section
    for number, section in file.sections.items():
        is_special = not _PLAIN.match(section.name) and not _DESCRIPTIVE.match(section.name)
        if section.size and is_special:
            yield section.name, number


def _newly_reached(file: ObjectFile, start: int, places: dict[int, int]) -> list[int]:
    """The sections that `start` leads to through local symbols. Gives each its place."""
    places.setdefault(start, len(places))
    reached = [start]
    for number in reached:
        for _, _, symbol, _ in file.sections[number].relocations:
            if symbol.is_local and symbol.section in file.sections and symbol.section not in places:
                places[symbol.section] = len(places)
                reached.append(symbol.section)
    return reached[1:]


def readable(symbol: str) -> str:
    """A C++ symbol as it is written in code, where binutils are installed to tell."""
    if not shutil.which("c++filt"):
        return symbol
    answer = subprocess.run(["c++filt"], input=symbol, capture_output=True, errors="replace")
    return answer.stdout.strip() or symbol
