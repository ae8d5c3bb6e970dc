"""Runs a compilation database through the preprocessor, and collects what that saw."""

import hashlib
import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from etl import limits
from etl.c_text.directives import scan
from etl.errors import DamagedDocumentError, EtlError
from etl.records.compiler import Build, Layout, Reading, Unit
from etl.records.listing import Listing
from etl.records.progress import Progress
from etl.records.snapshot import Origin
from etl.toolchain import system_text
from etl.toolchain.commands import Command, read_commands
from etl.toolchain.layout import find_layout
from etl.toolchain.running import Compilers, Finished
from etl.toolchain.tracing import PREPROCESS, Trace, Tracer

_FIRST_ENTRY = re.compile(r'\s*\[\s*\{\s*"(directory|file|command|arguments|output)"')


def is_compilation_database(path: Path) -> bool:
    """Tells if the path is a file for `read_build`, by its name or its first entry."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(200)
    text = start.decode(json.detect_encoding(start), "ignore")
    return path.name == "compile_commands.json" or bool(_FIRST_ENTRY.match(text))


def read_build(
    path: Path,
    root: Path | None,
    progress: Progress,
    *,
    timed: bool = False,
    cached: bool = True,
    jobs: int | None = None,
) -> Build:
    """Runs the commands of a compilation database.

    The other arguments are the user's --root, --time, --no-cache and --jobs.
    """
    if not (commands := read_commands(path)):
        raise EtlError(f"{path} has no command that compiles C, C++ or assembler.")
    layout = find_layout({c.path for c in commands}, {c.directory for c in commands}, root)
    origin = Origin(str(path.resolve()), os.path.basename(layout.root), "", other_graphs=0)

    numbers: dict[Reading, int] = {}
    units = []
    traces = _traces(commands, jobs, progress)
    for command, (source, readings, forced, error) in zip(commands, traces, strict=True):
        positions = [numbers.setdefault(reading, len(numbers)) for reading in readings]
        units.append(Unit(source, positions, forced, error, command.target))
    if all(unit.error for unit in units):
        raise EtlError(
            f"No source of {path} could be preprocessed. {units[0].source}: {units[0].error}"
        )

    listings = _listings(numbers, units, layout)
    directives = {path: listing.includes for path, listing in listings.items()}
    hashes = {path: listing.code_hash for path, listing in listings.items() if listing.code_hash}
    build = _as_valid_text(Build(origin, layout, units, list(numbers), directives, hashes))
    seen = build.layout, build.units, build.readings, build.directives, build.code_hashes
    build.origin.digest = hashlib.sha256(msgspec.msgpack.encode(seen)).hexdigest()
    return build


def _traces(commands: list[Command], jobs: int | None, progress: Progress) -> list[Trace]:
    tracer = Tracer()

    def trace(command: Command) -> Trace:
        if command.error:
            return tracer.trace(command, Finished(b"", "", command.error))
        return tracer.trace(command, compilers.run(command.asking(*PREPROCESS), command.directory))

    traces = []
    with Compilers(jobs=jobs) as compilers, progress("Preprocessing", len(commands)) as advance:
        for result in compilers.map(trace, commands):
            traces.append(result)
            advance(1)
    return traces


def _listings(readings: Iterable[Reading], units: list[Unit], layout: Layout) -> dict[str, Listing]:
    """The preprocessor shows neither conditions nor the lines that it skips. The text does."""
    own = {reading.file for reading in readings if layout.is_inside(reading.file)}
    found = {}
    for path in map(Path, sorted(own | {unit.source for unit in units})):
        with suppress(OSError, DamagedDocumentError):
            if path.is_file() and path.stat().st_size <= limits.DOCUMENT_BYTES:
                text = system_text.from_file(path.read_bytes())
                found[str(path)] = scan(text, path.name)
    return found


def _as_valid_text(build: Build) -> Build:
    """A file's name may hold any bytes, but JSON and databases take only Unicode."""

    def escaped(value: Any) -> Any:
        if isinstance(value, str):
            return system_text.to_unicode(value)
        if isinstance(value, dict):
            return {escaped(key): escaped(item) for key, item in value.items()}
        return list(map(escaped, value)) if isinstance(value, list | tuple) else value

    try:
        msgspec.msgpack.encode(build)
    except UnicodeEncodeError:
        return msgspec.convert(escaped(msgspec.to_builtins(build)), Build)
    return build
