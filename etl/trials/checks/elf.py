"""The sections and symbols of a 64-bit, little-endian ELF object file.

A C++ object has tens of thousands of records, which pyelftools takes about as long to read as
the compiler takes to write them. So the three kinds that matter are unpacked here.
"""

import struct
from typing import NamedTuple

_MAGIC = b"\x7fELF\x02\x01"
_FILE_HEADER = struct.Struct("<18xH20xQ12xHH")
_SECTION = struct.Struct("<IIQ8xQQIIQ8x")
_SYMBOL = struct.Struct("<IBBHQQ")
_RELOCATION = struct.Struct("<QIIq")
_SYMBOL_TABLE, _RELOCATION_TABLE, _ZERO_FILLED = 2, 4, 8
# PowerPC, x86-64, AArch64, RISC-V and LoongArch. MIPS, for one, lays out relocations otherwise.
_MACHINES = {21, 62, 183, 243, 258}
# A section of another kind, such as a table of compact relocations, may change what others mean.
_KINDS = {
    *(0, 1, _SYMBOL_TABLE, 3, _RELOCATION_TABLE, 7, _ZERO_FILLED),  # also data, strings and notes
    *(14, 15, 16, 17),  # lists of initialisers and finalisers, and groups
    *(0x6FFF4C01, 0x6FFF4C03, 0x6FFF4C04),  # LLVM's options, taken addresses and libraries
    *(0x6FFFFFF4, 0x6FFFFFF5, 0x70000001, 0x70000003),  # unwinding tables and attributes
}


class _SectionHeader(NamedTuple):
    """The fields of Elf64_Shdr that `_SECTION` unpacks."""

    name: int  # where it starts in the table of section names
    kind: int
    flags: int
    offset: int
    size: int
    link: int  # of a symbol table: the section that has its names
    info: int  # of a relocation table: the section that it applies to
    alignment: int


class Symbol(NamedTuple):
    """A name that the object defines or needs."""

    name: str
    is_local: bool
    section: int  # 0 if the linker has to find it elsewhere
    offset: int
    traits: tuple[int, int, int]  # binding and type, visibility, size


class Relocation(NamedTuple):
    """A place in a section that refers to a symbol."""

    offset: int
    kind: int
    symbol: Symbol
    addend: int


class Section(NamedTuple):
    """A piece of code or data."""

    name: str
    size: int
    traits: tuple[int, int, int]  # type, flags, alignment
    content: bytes
    relocations: list[Relocation]


class ObjectFile(NamedTuple):
    """The sections by their number, without the tables that only describe other sections."""

    sections: dict[int, Section]
    symbols: list[Symbol]


def read_elf(data: bytes) -> ObjectFile | None:
    """Takes the bytes of an object file. Gives None unless all of it is understood."""
    try:
        return _read(data) if data.startswith(_MAGIC) else None
    except (struct.error, LookupError, ValueError):  # a size or a number leads nowhere
        return None


def _read(data: bytes) -> ObjectFile | None:
    machine, start, count, names_at = _FILE_HEADER.unpack_from(data)
    table = data[start : start + count * _SECTION.size]
    headers = list(map(_SectionHeader._make, _SECTION.iter_unpack(table)))
    kinds = [header.kind for header in headers]
    # A count of 0 stands for more sections than this layout can number.
    if not 0 < count == len(headers) or machine not in _MACHINES or not _KINDS.issuperset(kinds):
        return None
    # Sections do not overlap. Were it taken on trust, a small file could fill the memory.
    stored = [header for header in headers if header.kind != _ZERO_FILLED]
    if max(sum(h.size for h in stored), *(h.offset + h.size for h in stored), 0) > len(data):
        return None
    contents = [
        b"" if header.kind == _ZERO_FILLED else data[header.offset : header.offset + header.size]
        for header in headers
    ]

    symbols = []
    if _SYMBOL_TABLE in kinds:
        at = kinds.index(_SYMBOL_TABLE)
        symbols = _symbols(contents[at], names=contents[headers[at].link])

    sections = {}
    for number, header in enumerate(headers):
        if number and header.kind not in (_SYMBOL_TABLE, _RELOCATION_TABLE):
            name = _name(contents[names_at], header.name)
            traits = (header.kind, header.flags, header.alignment)
            sections[number] = Section(name, header.size, traits, contents[number], [])
    for header, content in zip(headers, contents, strict=True):
        if header.kind == _RELOCATION_TABLE:
            sections[header.info].relocations.extend(
                Relocation(offset, kind, symbols[symbol], addend)
                for offset, kind, symbol, addend in _RELOCATION.iter_unpack(content)
            )
    return ObjectFile(sections, symbols)


def _symbols(table: bytes, names: bytes) -> list[Symbol]:
    symbols = []
    for name, info, other, section, offset, size in _SYMBOL.iter_unpack(table):
        is_local = info >> 4 == 0  # the upper four bits are the binding
        symbols.append(Symbol(_name(names, name), is_local, section, offset, (info, other, size)))
    return symbols


def _name(names: bytes, start: int) -> str:
    return names[start : names.index(0, start)].decode(errors="replace")
