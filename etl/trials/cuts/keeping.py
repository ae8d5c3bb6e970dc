"""Includes that are there on purpose, although a compiler would not miss them."""

import os
import re
from pathlib import PurePath

from etl.file_kinds import LISTED_EXTENSIONS, extension, is_own_header, is_source
from etl.records.listing import Directive
from etl.trials.changes.source_text import SourceText
from etl.trials.checks.declarations import statements
from etl.trials.checks.words import bare_code, plain_text, words_in
from etl.trials.workspace.workspace import Workspace

_MARK_ON_LINE = re.compile(rb"IWYU pragma: *(?:keep|export|associated)|NOLINT\b")
_MARK_ABOVE = re.compile(rb"NOLINTNEXTLINE(?=[^\r\n]*\s*\Z)")
_MARKED_BLOCK = re.compile(
    rb"(IWYU pragma: *begin_(exports|keep)|NOLINTBEGIN)(?:.*?(?:pragma: *end_\2|NOLINTEND)|.*)",
    re.DOTALL,
)
_MARK_IN_HEADER = re.compile(rb"IWYU pragma: *(?:always_keep|private|friend)")
_REFUSED_HEADER = re.compile(rb'IWYU pragma: *no_include *["<]([^">]+)')

# What a C header puts around its includes.
_WRAPPER = re.compile(r'extern\s*""\s*\{|\b\w*(?:BEGIN|END)_?(?:C_)?DECLS\b')
_ASSERTION = re.compile(r"(?i)^\w*assert\w*\s*\(|^typedef\b.*\[.*(\?|-\s*1)", re.DOTALL)
_ERROR = re.compile(r"^\s*#\s*(error|warning)\b", re.MULTILINE)
_MACRO_WITH_PARAMETERS = re.compile(r"^\s*#\s*define\s+(\w+)\(", re.MULTILINE)


def reason_to_keep(
    workspace: Workspace, source: SourceText, include: Directive, header: str
) -> str | None:
    """Takes a file, an include in it, and the header's real path. Says why it is not to be cut."""
    is_projects = workspace.tree.holds(header)
    header_text = workspace.text(header)
    above = plain_text(source.text_above(include))
    if mark := _mark(source, include, header_text):
        return f"a comment says to keep it: {os.fsdecode(mark)}"
    if is_projects and is_own_header(source.path, header):
        return "it is the source's own header, which checks its definitions"
    if is_projects and _makes_checks(header_text):
        return "the header makes checks at compile time"
    if _code(above).count("{") > _code(above).count("}"):
        return "it stands between braces, which the header fills"
    if is_source(source.path):
        return None
    if _is_umbrella(source, header):
        return "the file is an umbrella, which is there to include others"
    if is_projects and _is_part_of_includer(above, header, header_text):
        return (
            "the header is a part of this file, such as its definitions or a list that it expands"
        )
    return None


def refuses_include(text: bytes, header: str) -> bool:
    """Whether a comment in a source says that it must not include this header itself."""
    return any(header.endswith(f"/{os.fsdecode(name)}") for name in _REFUSED_HEADER.findall(text))


def _mark(source: SourceText, include: Directive, header_text: bytes) -> bytes | None:
    above = source.text_above(include)
    for block in _MARKED_BLOCK.finditer(source.text):
        if block.start() < len(above) < block.end():
            return block[1]
    found = (
        _MARK_ON_LINE.search(source.line_of(include))
        or _MARK_ABOVE.search(above)
        or _MARK_IN_HEADER.search(header_text)
    )
    return found[0] if found else None


def _makes_checks(text: bytes) -> bool:
    plain = plain_text(text)
    code = bare_code(plain)
    return any(map(_ASSERTION.search, statements(code))) or bool(
        _ERROR.search(plain) and not code.strip()
    )


def _is_umbrella(source: SourceText, header: str) -> bool:
    """It has no code of its own, or is named after the header's folder, as geo.h after geo/."""
    has_code = _code(plain_text(source.text)).replace("}", "").strip()
    return not has_code or PurePath(source.path).stem == PurePath(header).parent.name


def _is_part_of_includer(above: str, header: str, header_text: bytes) -> bool:
    """It comes below code, has a name such as x.inl, or uses a macro that is defined for it."""
    return (
        bool(_code(above).replace("}", "").strip())
        or extension(header) not in {"", "cuh", *LISTED_EXTENSIONS}
        or not words_in(header_text).all.isdisjoint(_MACRO_WITH_PARAMETERS.findall(above))
    )


def _code(text: str) -> str:
    return _WRAPPER.sub("", bare_code(text))
