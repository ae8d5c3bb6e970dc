"""Puts headers in the place of precompiled ones, which hide their includes and may not be built."""

import os
from collections.abc import Iterator, Mapping, Sequence

from etl.toolchain.flags import Flag, name_of


def with_plain_headers(
    flags: Sequence[Flag], directory: str, made_from: Mapping[str, str]
) -> Iterator[Flag]:
    """Gives the flags with each precompiled header replaced by a forced include of its text.

    `made_from` has the header behind each .pch or .gch file that the build makes, by full paths.
    """

    def full(*parts: str) -> str:
        return os.path.normpath(os.path.join(directory, *parts))

    forced = {full(flag[-1]) for flag in flags if name_of(flag) == "-include"}
    folders = [".", *(flag[-1].removeprefix("-I") for flag in flags if flag[0].startswith("-I"))]
    for flag in flags:
        if name_of(flag) == "-include-pch":
            precompiled = full(flag[-1])
            header = made_from.get(precompiled, os.path.splitext(precompiled)[0])
            if header not in forced:
                # Clang can still find the header's name in the precompiled file, if that exists.
                yield ("-include", header) if os.path.isfile(header) else flag
        elif flag[0] == "-include" and made_from:
            # Meson tells GCC only where x.h.gch will be, and x.h itself is somewhere else.
            candidates = (full(folder, f"{flag[-1]}.gch") for folder in folders)
            yield "-include", next((made_from[c] for c in candidates if c in made_from), flag[-1])
        else:
            yield flag
