"""Compiles each command away from the tree, to measure its CPU time and its headers' part."""

import os
import random
from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from etl.c_text.directives import only_directives
from etl.records.compiler import Reading, Seconds, Unit
from etl.records.progress import Progress
from etl.toolchain import system_text
from etl.toolchain.commands import Command
from etl.toolchain.running import Compilers

# Headers take half of a build or more. Timing them all would make this cost almost two builds.
_SHARE_FOR_SAMPLES = 0.1
_SECONDS_FOR_SAMPLES = 0.5  # at least, so that a small build needs no estimate


class Timed(NamedTuple):
    """A command that preprocesses, with its unit."""

    command: Command
    unit: Unit


def time_units(
    all_timed: Sequence[Timed],
    readings: Sequence[Reading],
    compilers: Compilers,
    progress: Progress,
) -> None:
    """Sets the seconds of each unit that compiles."""
    clock = _Clock(compilers)
    makers = [timed for timed in all_timed if timed.unit.precompiles]
    others = [timed for timed in all_timed if not timed.unit.precompiles]
    with progress("Compiling", len(all_timed)) as advance:
        for batch, work in ((makers, clock.precompile), (others, clock.compile)):
            for timed, seconds in zip(batch, compilers.map(work, batch), strict=True):
                if seconds is not None:
                    timed.unit.seconds = Seconds(seconds, seconds, not timed.unit.precompiles)
                advance(1)

    compiled = [timed for timed in others if timed.unit.seconds]
    budget = max(_SECONDS_FOR_SAMPLES, _SHARE_FOR_SAMPLES * sum(map(_whole, compiled)))
    by_language = defaultdict(list)
    for timed in compiled:
        by_language[timed.command.language].append(timed)
    with progress("Timing headers", len(by_language)) as advance:
        for alike in by_language.values():
            share = sum(map(_whole, alike)) / (sum(map(_whole, compiled)) or 1)
            _estimate_the_rest(alike, _sample(alike, budget * share, clock), readings)
            advance(1)


def _whole(timed: Timed) -> float:
    return timed.unit.seconds.whole if timed.unit.seconds else 0


def _sample(alike: list[Timed], budget: float, clock: "_Clock") -> list[Timed]:
    """Times the headers of units at random until the budget is spent. Gives those units."""
    waiting = random.Random(0).sample(alike, len(alike))
    sampled: list[Timed] = []
    while waiting and budget > 0:
        # As many as the budget pays for even if their headers take all of their time.
        count = max(1, bisect(list(accumulate(map(_whole, waiting))), budget))
        batch, waiting = waiting[:count], waiting[count:]
        for timed, seconds in zip(batch, clock.compilers.map(clock.headers, batch), strict=True):
            budget -= _whole(timed) if seconds is None else seconds
            if seconds is not None:
                timed.unit.seconds = Seconds(_whole(timed), min(seconds, _whole(timed)), False)
                sampled.append(timed)
    return sampled


def _estimate_the_rest(
    alike: list[Timed], sampled: list[Timed], readings: Sequence[Reading]
) -> None:
    """Headers take time in step with their lines. Without a sample, so does all code."""

    def lines(unit: Unit, with_sources: bool = False) -> int:
        parsed = (readings[position] for position in unit.readings[unit.precompiled_readings :])
        sources = () if with_sources else {unit.source, *unit.members}
        return sum(reading.line_count for reading in parsed if reading.file not in sources)

    seconds = sum(timed.unit.seconds.headers for timed in sampled if timed.unit.seconds)
    sampled_lines = sum(lines(timed.unit) for timed in sampled)
    for _, unit in alike:
        if unit.seconds and unit.seconds.is_estimate:
            whole = unit.seconds.whole
            rate = seconds / sampled_lines if sampled_lines else whole / (lines(unit, True) or 1)
            unit.seconds = Seconds(whole, min(whole, rate * lines(unit)), is_estimate=True)


class _Clock:
    """Its methods give CPU seconds, or None if the compiler failed. Any thread may call them."""

    def __init__(self, compilers: Compilers) -> None:
        self.compilers = compilers
        # For each header and language, the target and the stand-in of each precompiled form.
        self._stand_ins: defaultdict[tuple[str, str], dict[str | None, Path]] = defaultdict(dict)

    def precompile(self, timed: Timed) -> float | None:
        """Compilers look for a precompiled header beside the header, so it gets a stand-in."""
        header = os.path.realpath(timed.command.precompiled_header or timed.command.path)
        language = timed.command.language.removesuffix("-header")
        stand_in = self._path_for(timed, ".h")
        stand_in.write_bytes(b'#include "%s"\n' % os.fsencode(header))
        command = structs.replace(timed.command.without_precompiled_header(), source=str(stand_in))
        seconds = self._run(command, "-x", f"{language}-header", "-o", f"{stand_in}.gch")
        self._stand_ins[header, language][timed.unit.target] = stand_in
        return seconds

    def compile(self, timed: Timed) -> float | None:
        """Times the command as the build runs it."""
        return self._compile(timed, self._as_built(timed))

    def headers(self, timed: Timed) -> float | None:
        """Times the command on a source that has only the directives of the real one."""
        sources = [Path(source) for source in timed.unit.members or [timed.unit.source]]
        text = "".join(only_directives(system_text.from_file(s.read_bytes())) for s in sources)
        stand_in = self._path_for(timed, Path(timed.command.source).suffix)
        stand_in.write_bytes(os.fsencode(text))
        command = self._as_built(timed)
        beside = (word for source in sources for word in ("-iquote", str(source.parent)))
        arguments = command.with_first_flags(*beside).arguments
        return self._compile(timed, Command(command.directory, str(stand_in), arguments))

    def _as_built(self, timed: Timed) -> Command:
        stand_ins = self._stand_ins.get(
            (timed.unit.precompiled_header or "", timed.command.language)
        )
        if not stand_ins:
            return timed.command
        stand_in = stand_ins.get(timed.unit.target) or next(iter(stand_ins.values()))
        command = timed.command.without_precompiled_header()
        return command.with_first_flags("-include", str(stand_in))

    def _compile(self, timed: Timed, command: Command) -> float | None:
        output = self._path_for(timed, ".o")
        seconds = self._run(command, "-o", str(output))
        output.unlink(missing_ok=True)
        return seconds

    def _run(self, command: Command, *action: str) -> float | None:
        # -Werror would fail on what a stand-in lacks. Warnings cost time, so they stay on.
        finished = self.compilers.run(
            command.asking("-Wno-error", "-c", *action), command.directory
        )
        return None if finished.error else finished.seconds

    def _path_for(self, timed: Timed, suffix: str) -> Path:
        return self.compilers.folder / f"{id(timed)}{suffix}"
