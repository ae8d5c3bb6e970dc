"""The sections and symbols of a 64-bit, little-endian ELF object file.

A C++ object has tens of thousands of records, which pyelftools takes about as long to read as
the compiler takes to write them. So the three kinds that matter are unpacked here.
"""

import struct
from typing import NamedTuple

_MAGIC = b"\x7fELF\x02\x01"
_SECTION_TABLE = struct.Struct("<40xQ12xHH")
_SECTION = struct.Struct("<IIQ8xQQIIQ8x")
_SYMBOL = struct.Struct("<IBBHQQ")
_RELOCATION = struct.Struct("<QIIq")
_SYMBOL_TABLE, _RELOCATION_TABLE, _ZERO_FILLED = 2, 4, 8
_RELOCATIONS_WITHOUT_ADDENDS = 9
_EXECUTABLE = 0x4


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

    @property
    def is_code(self) -> bool:
        """Whether it holds instructions."""
        return bool(self.traits[1] & _EXECUTABLE)


class ObjectFile(NamedTuple):
    """The sections by their number, without the tables that only describe other sections."""

    sections: dict[int, Section]
    symbols: list[Symbol]


def read_elf(data: bytes) -> ObjectFile | None:
    """Takes the bytes of an object file. Gives None if it has another format."""
    if not data.startswith(_MAGIC):
        return None
    start, count, names_at = _SECTION_TABLE.unpack_from(data)
    headers = list(_SECTION.iter_unpack(data[start : start + count * _SECTION.size]))
    kinds = [header[1] for header in headers]
    # A count of 0 stands for more sections than this layout can number.
    if not count or _RELOCATIONS_WITHOUT_ADDENDS in kinds:
        return None
    contents = [
        b"" if kind == _ZERO_FILLED else data[offset : offset + size]
        for _, kind, _, offset, size, *_ in headers
    ]

    symbols = []
    if _SYMBOL_TABLE in kinds:
        table = kinds.index(_SYMBOL_TABLE)
        *_, link, _, _ = headers[table]
        for name, info, other, section, offset, size in _SYMBOL.iter_unpack(contents[table]):
            is_local = info >> 4 == 0
            traits = (info, other, size)
            symbols.append(Symbol(_name(contents[link], name), is_local, section, offset, traits))

    sections = {
        number: Section(
            _name(contents[names_at], name), size, (kind, flags, alignment), contents[number], []
        )
        for number, (name, kind, flags, _, size, _, _, alignment) in enumerate(headers)
        if number and kind not in (_SYMBOL_TABLE, _RELOCATION_TABLE)
    }
    for (_, kind, *_, target, _), content in zip(headers, contents, strict=True):
        if kind == _RELOCATION_TABLE:
            sections[target].relocations.extend(
                Relocation(offset, how, symbols[symbol], addend)
                for offset, how, symbol, addend in _RELOCATION.iter_unpack(content)
            )
    return ObjectFile(sections, symbols)


def _name(names: bytes, start: int) -> str:
    return names[start : names.index(0, start)].decode(errors="replace")
