"""Turns traces into units: what a command reads, and how the build really compiles that."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

from etl.file_kinds import is_source
from etl.records.compiler import Layout, Reading, Unit
from etl.toolchain.cache.texts import Texts
from etl.toolchain.commands import NO_NVCC, NO_SHELL, Command
from etl.toolchain.precompiled import stands_for
from etl.toolchain.tracing import Trace

# What CMake and Meson call the unity sources that they write.
_UNITY_NAME = re.compile(r"\.dir/Unity/unity_[^/]*$|\.p/[^/]*-unity\d*\.\w+$")
_REMEDIES = {
    NO_NVCC: (
        "Configure the build with Clang as its CUDA compiler, take nvcc's entries out of the "
        "compilation database, or load Doxygen's output instead."
    ),
    NO_SHELL: "Make its entry a plain call of the compiler, and load it again.",
}


class Units:
    """Makes the units of one build, and numbers their readings."""

    def __init__(self, commands: Sequence[Command], layout: Layout, texts: Texts) -> None:
        self.readings: dict[Reading, int] = defaultdict(count().__next__)
        self._layout = layout
        self._texts = texts
        # GCC uses x.h.gch in the place of an x.h beside it, if a source includes that first.
        self._used_without_a_flag = {
            os.path.realpath(header)
            for command in commands
            if (header := command.precompiled_header) and header == stands_for(command.output)
        }

    def of(self, command: Command, trace: Trace) -> Iterator[Unit]:
        """Gives the command's unit, and one for each member that an error kept it from."""
        readings = trace.readings
        unit = Unit(trace.source, self._numbered(readings), trace.forced, trace.error)
        unit.target, unit.precompiles = command.target, command.precompiles
        unit.remedy = _REMEDIES.get(command.error or "")
        header, members = (
            self._precompiled_header(command, readings[-1]),
            self._members(readings[-1]),
        )
        files = [reading.file for reading in readings] if header or members else []
        if header and header in files:
            unit.precompiled_header, unit.precompiled_readings = header, files.index(header) + 1
        unit.members = [member for member in members if member in files]
        yield unit
        for member in members if trace.error else ():
            if member not in files:
                positions = self._numbered([Reading(member, 0, ())])
                yield Unit(member, positions, [], trace.error, target=unit.target)

    def _numbered(self, readings: list[Reading]) -> list[int]:
        return list(map(self.readings.__getitem__, readings))

    def _precompiled_header(self, command: Command, source: Reading) -> str | None:
        if command.precompiles:
            return None
        if command.precompiled_header:
            return os.path.realpath(command.precompiled_header)
        first = source.includes[0].header if source.includes else None
        return first if first in self._used_without_a_flag else None

    def _members(self, source: Reading) -> list[str]:
        """A unity source is a generated one that includes sources, and has no code of its own.

        One that a person wrote is a file of the project like any other.
        """
        is_named = _UNITY_NAME.search(source.file)
        if not (is_named or self._layout.is_generated(source.file)):
            return []
        listing = self._texts.listing(source.file)
        if not listing or (listing.code_hash and not is_named):
            return []
        found = {include.spelling: include.header for include in source.includes}
        paths = (
            found.get(spelling) or os.path.join(os.path.dirname(source.file), spelling)
            for spelling in (directive.spelling for directive in listing.includes)
            if is_source(spelling)
        )
        return list(dict.fromkeys(os.path.realpath(p) for p in paths if os.path.isfile(p)))
