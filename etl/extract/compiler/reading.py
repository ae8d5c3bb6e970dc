"""Runs a compilation database through the preprocessor, and collects what that saw."""

import hashlib
import os
from datetime import date
from pathlib import Path
from typing import Any

import msgspec

from etl import limits
from etl.errors import EtlError
from etl.extract.compiler import dependencies
from etl.extract.compiler.timing import Timed, time_units
from etl.extract.compiler.units import Units
from etl.extract.history import read_changes
from etl.records.compiler import Build
from etl.records.progress import Progress
from etl.records.snapshot import Origin
from etl.toolchain import system_text
from etl.toolchain.cache.texts import Texts
from etl.toolchain.commands import read_commands
from etl.toolchain.layout import find_layout
from etl.toolchain.preprocessing import preprocess
from etl.toolchain.running import Compilers


def read_build(
    path: Path,
    root: Path | None,
    progress: Progress,
    *,
    timed: bool = False,
    cached: bool = True,
    jobs: int | None = None,
    changes_since: date | None = None,
) -> Build:
    """Runs the commands of a compilation database.

    The other arguments are the user's --root, --time, --no-cache, --jobs and --changes-since.
    """
    if not (commands := read_commands(path)):
        raise EtlError(f"{path} has no command that compiles C, C++ or assembler.")
    directories = {command.directory for command in commands}
    layout = find_layout(path, {command.path for command in commands}, directories, root)
    # First, so that a shallow clone is refused before the long wait.
    changes = read_changes(layout.root, changes_since) if changes_since else None
    tree = {layout.root, layout.build_folder or layout.root, *directories}
    cache = path if cached else None
    texts = Texts(cache)

    with (
        Compilers(jobs=jobs, protected=tree) as compilers,
        progress("Preprocessing", len(commands)) as advance,
    ):
        traces = preprocess(cache, commands, compilers, advance, texts)
    maker = Units(commands, layout, texts)
    made = [(c, t, unit) for c, t in zip(commands, traces, strict=True) for unit in maker.of(c, t)]
    units, readings = [unit for _, _, unit in made], list(maker.readings)
    if all(unit.error for unit in units):
        cause = f"{units[0].source}: {units[0].error}. {units[0].remedy or ''}".rstrip()
        raise EtlError(f"No source of {path} could be preprocessed. {cause}")
    if timed:
        sound = [Timed(command, unit) for command, _, unit in made if not unit.error]
        with Compilers(limits.COMPILER_SECONDS, jobs, tree) as compilers:
            time_units(sound, readings, compilers, progress)

    origin = Origin(str(path.resolve()), os.path.basename(layout.root), "", other_graphs=0)
    build = Build(origin, layout, units, readings, directives={}, changes=changes)
    _add_listings(build, texts)
    build.other_dependencies = sorted(
        dependencies.in_texts({reading.file for reading in readings}, texts)
        | dependencies.linked_folders([(unit, t.search_path) for _, t, unit in made], layout)
    )
    texts.save()
    build = _with_digest(build)
    build.reused_count = sum(trace.is_reused for trace in traces)
    return build


def _add_listings(build: Build, texts: Texts) -> None:
    """The preprocessor shows neither conditions nor the lines that it skips. The text does."""
    own = set(filter(build.layout.is_inside, {reading.file for reading in build.readings}))
    sources = {source for unit in build.units for source in (unit.source, *unit.members)}
    for path in sorted(own | sources):
        if listing := texts.listing(path):
            build.directives[path] = listing.includes
            if listing.code_hash:
                build.code_hashes[path] = listing.code_hash


def _with_digest(build: Build) -> Build:
    try:
        seen = msgspec.msgpack.encode(msgspec.structs.replace(build, origin=None))
        build.origin.source.encode()
    except UnicodeEncodeError:
        return _with_digest(msgspec.convert(_as_valid_text(msgspec.to_builtins(build)), Build))
    build.origin.digest = hashlib.sha256(seen).hexdigest()
    return build


def _as_valid_text(value: Any) -> Any:
    """A file's name may hold any bytes, but JSON and databases take only Unicode."""
    if isinstance(value, str):
        return system_text.to_unicode(value)
    if isinstance(value, dict):
        return {_as_valid_text(key): _as_valid_text(item) for key, item in value.items()}
    return list(map(_as_valid_text, value)) if isinstance(value, list | tuple) else value
