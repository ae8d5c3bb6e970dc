"""The functions and variables of one unit, read from the assembly that `-S -O0` gives.

Object files of the same code differ once another source comes first: constants move, and labels
and unnamed types get other numbers. In assembly those can be taken out, so that equal code has
equal text. This reads what GCC and Clang write for ELF.
"""

import hashlib
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

# Follows the name of a symbol that only its own unit can see.
LOCAL = "@local"

_STRING = re.compile(r'^\t\.(?:string|ascii|asciz)\t.*"', re.MULTILINE)
_COMMENT = re.compile(r"[ \t]*+(?:#(?![-\d:])|//).*")  # on Arm, # also starts a constant
_UNNAMED_TYPE = re.compile(r"\d+(?:\$_|\._anon_|\._)\d+")
_DESTROYER = re.compile(r"__tcf_\d+")
_INNER_LABEL = re.compile(
    r"\.L(?:\d|BB|tmp|F[BE]|EH|LSDA|CFI|func_|exception|cst_|ttbase|JTI)\w*|GCC_except_table\d+"
)
_LINKAGE = re.compile(r"^\t\.(globl|weak|local|hidden|protected|internal)\t(\S+)\n", re.MULTILINE)
_WITHOUT_MEANING = re.compile(
    r"""^(?: \t\.(?:cfi_(?!lsda)|type|size|file|loc|ident|addrsig|p2align|align|arch).*
    | \t(?:add|sub)q\t\$-?\d+,\ %rsp  # the stack is aligned less for a callee that has been seen
    | \.L: | )\n""",
    re.MULTILINE | re.VERBOSE,
)
_START = re.compile(
    r"""^(?: (?P<label>[^\s:]+):
    | \t?\.(?P<how>comm|set)[ \t]+(?P<declared>[^\s,]+)
    | \t(?:\.section[ \t]+"?|(?=\.(?:text|data|bss)$))(?P<section>[^\s,"]+)(?P<traits>.*))""",
    re.MULTILINE | re.VERBOSE,
)
# A word that starts a line, after the tab, is an instruction. One after % is a register.
_SYMBOL = re.compile(r"(?<![\w.%@])(?<!\n\t)[A-Za-z_.][\w.$]*")
_SYMBOL_IN_DEFINITION = re.compile(f"{_SYMBOL.pattern}(?:{LOCAL})?")
_SERIAL_NUMBER = re.compile(r"\.\d+$")

_WRITABLE = re.compile(r"\.t?(data|bss)(?!\.rel\.ro)")
_ORDINARY = re.compile(r"\.(text|l?rodata|[lt]?data|[lt]?bss|gcc_except_table|note\.|comment)")


class Assembly(NamedTuple):
    """What one unit defines. Names have lost their serial numbers, so one can have many texts."""

    definitions: dict[str, set[str]]
    data: frozenset[str]  # those that are not functions
    strong: frozenset[str]  # exported, and no other unit may define them
    weak: frozenset[str]  # exported, as inline functions are, or needed but allowed to be missing
    replaceable: frozenset[str]  # the weak ones that are marked so, and may differ between units
    used: frozenset[str]  # all that its definitions refer to
    state: Counter[str]  # its file-local variables in use, less the constants
    variables: frozenset[str]  # those of them whose names no other variable of the unit can have
    # What the loader or the linker finds by its section: static initialisers, or a table's entry.
    entries: Counter[str]
    shared_entries: frozenset[str]  # those that the linker keeps once, as for a template's member

    @property
    def exports(self) -> frozenset[str]:
        """What it defines for other units."""
        return self.strong | self.weak.intersection(self.definitions)

    @property
    def needs(self) -> set[str]:
        """What the linker must find in another unit."""
        return {name for name in self.used - self.weak if name not in self.definitions} - {".L"}


class _Block(NamedTuple):
    name: str | None  # None for data that only its section leads to
    section: str
    is_shared: bool  # of the copies in several units, the linker keeps one
    parts: list[str]


def read_assembly(text: str) -> Assembly:
    """Takes the compiler's output for one unit."""
    text = _DESTROYER.sub("__tcf", _UNNAMED_TYPE.sub("7unnamed", text))
    text = _STRING.sub(lambda string: f"\t.string\t0x{_digest(string[0])}", text)
    text = _INNER_LABEL.sub(".L", _COMMENT.sub("", text)).replace("@PLT", "")
    linkage: defaultdict[str, set[str]] = defaultdict(set)
    for kind, name in _LINKAGE.findall(text):
        linkage[name].add(kind)
    blocks = list(_blocks(_WITHOUT_MEANING.sub("", _LINKAGE.sub("", text))))

    strong = frozenset(b.name for b in blocks if b.name and "globl" in linkage[b.name])
    weak = frozenset(name for name, kinds in linkage.items() if "weak" in kinds)
    exported = strong | weak
    local_names = {b.name: _local_name(b) for b in blocks if b.name and b.name not in exported}

    definitions = defaultdict(set)
    functions: set[str] = set()
    used: set[str] = set()
    entries: Counter[str] = Counter()
    shared_entries: set[str] = set()
    for block in blocks:
        body = "".join(block.parts)
        symbols = set(_SYMBOL.findall(body))
        used |= symbols
        if not symbols.isdisjoint(local_names):
            body = _SYMBOL.sub(lambda symbol: local_names.get(symbol[0], symbol[0]), body)
        name = local_names.get(block.name or "", block.name)
        if name:
            kinds = linkage[name] - {"local"}
            if block.section.startswith(".text"):
                functions.add(name)
                # That of an instantiated template depends on which declaration came first.
                kinds -= {"hidden"} if name in weak and name.startswith("_Z") else set()
            definitions[sys.intern(name)].add(sys.intern(" ".join(sorted(kinds)) + body))
        if not _ORDINARY.match(block.section):
            names = [name] if name else body.split()[1::2]
            (shared_entries if block.is_shared else entries).update(names)

    own = (block.name for block in blocks if _WRITABLE.match(block.section) or _is_a_key(block))
    state = [name for name in own if name in used and name in local_names]
    return Assembly(
        definitions=dict(definitions),
        data=frozenset(definitions.keys() - functions),
        strong=strong - weak,
        weak=weak,
        replaceable=weak.intersection(b.name for b in blocks if not b.is_shared),
        used=frozenset(sys.intern(local_names.get(symbol, symbol)) for symbol in used),
        state=Counter(local_names[name] for name in state),
        variables=frozenset(name + LOCAL for name in state if local_names[name] == name + LOCAL),
        entries=entries,
        shared_entries=frozenset(shared_entries),
    )


def symbols_in(text: str) -> list[str]:
    """Takes a text of `Assembly.definitions`, and gives the names that it refers to."""
    return _SYMBOL_IN_DEFINITION.findall(text[text.find("\n") :])


def _blocks(text: str) -> Iterator[_Block]:
    """Gives each definition. A function's tables, in other sections, count as part of it."""
    section, is_shared = ".text", False
    block = _Block(None, section, is_shared, [])
    position = 0
    for start in _START.finditer(text):
        block.parts.append(text[position : start.start()].rstrip("\n"))
        position = start.end()
        if start["section"]:
            section, is_shared = start["section"], "comdat" in start["traits"]
            if _ORDINARY.match(section) and _ORDINARY.match(block.section):
                continue
        yield block
        place = {"comm": ".bss", "set": ".text"}.get(start["how"], section)
        is_alias = start["how"] == "set"  # GCC's second name for an inline constructor
        block = _Block(start["label"] or start["declared"], place, is_shared or is_alias, [])
    block.parts.append(text[position:].rstrip("\n"))
    yield block


def _is_a_key(block: _Block) -> bool:
    """A constant of one zero byte is there for its address. The standard library's are tags."""
    is_empty = "".join(block.parts).split() in ([".zero", "1"], [".byte", "0"])
    return is_empty and not (block.name or ".").startswith((".", "_ZSt", "_ZNSt"))


def _local_name(block: _Block) -> str:
    """A constant that the compiler made up a label for goes by its content."""
    assert block.name
    if block.name.startswith(".L"):
        return f".L{_digest(_SYMBOL.sub(_without_label, ''.join(block.parts)))}{LOCAL}"
    return _SERIAL_NUMBER.sub("", block.name) + LOCAL


def _without_label(symbol: re.Match[str]) -> str:
    return ".L" if symbol[0].startswith(".L") else symbol[0]


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()
