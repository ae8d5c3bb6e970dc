"""What the text of one C or C++ file says about its includes."""

from typing import Literal, TypeAlias

from msgspec import Struct

# As in `#include "a.h"`, `#include <a.h>` and `#include NAME`.
Form: TypeAlias = Literal["quoted", "angled", "macro"]


class Directive(Struct, omit_defaults=True, gc=False):
    """One `#include`, `#include_next` or `#import` line."""

    line: int
    spelling: str  # without quotes or brackets
    form: Form
    condition: str | None = None  # all that must hold for the line to count, as a C expression
    is_next: bool = False  # `#include_next`


class Listing(Struct, omit_defaults=True):
    """The includes of one file, in the order of its lines."""

    line_count: int
    includes: list[Directive] = []
    guard: str | None = None  # the macro of its include guard
    flags: list[str] = []  # the macros that it defines as nothing or as 1, as a guard does
    flaw: str | None = None  # why its lines or their conditions may be wrong
    code_hash: str | None = None  # the same for a file that was only renamed; None without code
