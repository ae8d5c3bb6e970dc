"""Times the load of a compilation database against other ways to go through the same commands.

python -m benchmarks.compiler_speed --database build/compile_commands.json
python -m benchmarks.compiler_speed --reload --database build/compile_commands.json
python -m benchmarks.compiler_speed --reload --sources 1500
python -m benchmarks.compiler_speed --scale
python -m benchmarks.compiler_speed --free-compiler --sources 5000
"""

import json
import os
import random
import resource
import shutil
import subprocess
import tempfile
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import click

from benchmarks.compiler_accuracy import Command, read_commands
from benchmarks.timing import Job, compare, etl, peak_megabytes

_SOURCES_PER_MODULE = 20
_FREE_HEADERS, _FREE_KINDS = 1000, 10
_STANDARD_HEADERS = ("algorithm", "cstdio", "functional", "map", "memory", "string", "vector")


def write_build(sources: int, folder: Path) -> Path:
    """Writes a C++ project of modules on a common base, and gives its compilation database."""
    chance = random.Random(0)
    entries = []
    for number in range(sources):
        module, position = divmod(number, _SOURCES_PER_MODULE)
        own = [f"m{module}/f{earlier}.h" for earlier in range(position)]
        base = [f"m0/f{earlier}.h" for earlier in range(min(number, _SOURCES_PER_MODULE))]
        name = f"m{module}/f{position}"
        header = [
            "#pragma once",
            *(f"#include <{h}>" for h in chance.sample(_STANDARD_HEADERS, 1)),
            *(f'#include "{h}"' for h in chance.sample(own + base, min(2, number))),
            *(f"int f{number}_{n}(int);" for n in range(40)),
        ]
        source = [
            f'#include "{name}.h"',
            *(f'#include "{h}"' for h in chance.sample(own + base, min(3, number))),
            *(f"int f{number}_{n}(int x) {{ return x + {n}; }}" for n in range(40)),
        ]
        for path, lines in ((f"include/{name}.h", header), (f"src/{name}.cpp", source)):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text("\n".join(lines) + "\n")
        command = f"g++ -DMODULE={module} -Iinclude -o {name}.o -c src/{name}.cpp"
        entries.append({"directory": str(folder), "file": f"src/{name}.cpp", "command": command})
    (folder / "compile_commands.json").write_text(json.dumps(entries))
    return folder / "compile_commands.json"


def write_free_build(sources: int, folder: Path) -> Path:
    """Writes sources of 1,000 headers each, and a compiler that only repeats what GCC gave."""
    chance = random.Random(0)
    for number in range(_FREE_HEADERS + _FREE_KINDS):
        earlier = chance.sample(range(number), min(3, number))
        lines = ["#pragma once", *(f'#include "h{n}.h"' for n in earlier if n < _FREE_HEADERS)]
        (folder / f"h{number}.h").write_text("\n".join([*lines, f"int h{number};\n"]))
    for kind in range(_FREE_KINDS):
        numbers = [*chance.sample(range(_FREE_HEADERS), _FREE_HEADERS), _FREE_HEADERS + kind]
        (folder / f"k{kind}.h").write_text("".join(f'#include "h{n}.h"\n' for n in numbers))
        (folder / f"k{kind}.c").write_text(f'#include "k{kind}.h"\n')
        subprocess.run(
            ["gcc", "-E", "-dI", f"k{kind}.c", "-o", f"k{kind}.i"], cwd=folder, check=True
        )
    (folder / "cc").write_text('#!/bin/sh\nexec cat "k${1#-O}.i"\n')
    (folder / "cc").chmod(0o755)
    entries = []
    for number in range(sources):
        kind, source = number % _FREE_KINDS, f"s{number}.c"
        (folder / source).write_text(f"int s{number};\n")
        command = f"./cc -O{kind} -c {source}"
        entries.append({"directory": str(folder), "file": source, "command": command})
    (folder / "compile_commands.json").write_text(json.dumps(entries))
    return folder / "compile_commands.json"


def _run_all(commands: list[Command], action: str) -> None:
    def run(command: Command) -> None:
        words = [*command.arguments, "-w", action]
        subprocess.run(words, cwd=command.directory, stdout=subprocess.DEVNULL, check=True)

    with ThreadPoolExecutor(os.cpu_count()) as threads:
        list(threads.map(run, commands))


def _loading(database: Path, scratch: str) -> tuple[object, ...]:
    """The arguments of a first load: into a new database, and with an empty cache."""
    os.environ["XDG_CACHE_HOME"] = f"{scratch}/{uuid.uuid4().hex}"
    return "load", database, "--db", f"{scratch}/{uuid.uuid4().hex}.db"


def _scanners(database: Path) -> dict[str, Job]:
    """Each version of clang-scan-deps that is installed. They use all cores."""
    names = ["clang-scan-deps", *(f"clang-scan-deps-{version}" for version in range(14, 30))]
    return {
        name: partial(
            subprocess.run,
            [name, f"--compilation-database={database}"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            check=True,
        )
        for name in filter(shutil.which, names)
    }


def against_other_ways(database: Path, scratch: str, runs: int) -> None:
    """Prints the time of a load over that of `-E`, `-fsyntax-only` and clang-scan-deps."""

    def load() -> None:
        etl(*_loading(database, scratch))

    commands = read_commands(database)
    for action in ("-E", "-fsyntax-only"):
        compare(f"etl load / {action}", load, partial(_run_all, commands, action), runs)
    for name, scan in _scanners(database).items():
        compare(f"etl load / {name}", load, scan, runs)


def against_another_version(program: str, database: Path, scratch: str, runs: int) -> None:
    """Prints the time of a first load over that of another installation's."""

    def other() -> None:
        words = [program, *map(str, _loading(database, scratch))]
        subprocess.run(words, capture_output=True, check=True)

    compare(f"etl load / {program}", lambda: etl(*_loading(database, scratch)), other, runs)


def reloading(database: Path, scratch: str, runs: int) -> None:
    """Prints the time of clang-scan-deps over that of a reload after an edit to one source.

    The source gets its text back afterwards.
    """
    arguments = _loading(database, scratch)
    etl(*arguments)
    entry = json.loads(database.read_bytes())[0]
    source = Path(entry["directory"], entry["file"])
    original = source.read_bytes()

    def reload() -> None:
        source.write_bytes(source.read_bytes() + b"\nextern int edited;\n")
        etl(*arguments)

    try:
        for name, scan in _scanners(database).items():
            compare(f"{name} / etl load after an edit", scan, reload, runs)
    finally:
        source.write_bytes(original)


def own_cost(sources: int, scratch: str) -> None:
    """Prints the CPU time of a load in which the compiler does no work."""
    database = write_free_build(sources, Path(tempfile.mkdtemp(dir=scratch)))
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    etl(*_loading(database, scratch))
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{sources:,} sources of {_FREE_HEADERS:,} headers each: {seconds:.1f} CPU seconds")


def scaling(sources: int, scratch: str) -> None:
    """Prints the time and memory of a generated build's load, and of one ten times as large."""
    times = []
    for count in (sources, 10 * sources):
        database = write_build(count, Path(scratch, str(count)))
        began = time.perf_counter()
        megabytes = peak_megabytes(*_loading(database, scratch))
        times.append(time.perf_counter() - began)
        print(f"{count:,} sources: {times[-1]:.1f} s, {megabytes:.0f} MB", flush=True)
    print(f"ten times the sources take {times[1] / times[0]:.1f} times as long")


@click.command()
@click.option("--database", type=click.Path(exists=True, path_type=Path), help="A real build.")
@click.option("--sources", default=200, show_default=True, help="Of the generated build.")
@click.option("--scale", is_flag=True, help="Compare with ten times the sources instead.")
@click.option("--reload", is_flag=True, help="Time a reload after one edit instead.")
@click.option("--free-compiler", is_flag=True, help="Time a load without the compiler's part.")
@click.option("--against", help="Compare a first load with that of this `etl` program instead.")
@click.option("--runs", default=3, show_default=True)
def main(
    database: Path | None,
    sources: int,
    scale: bool,
    reload: bool,
    free_compiler: bool,
    against: str | None,
    runs: int,
) -> None:
    """Prints the speed figures of a load from the compiler."""
    with tempfile.TemporaryDirectory() as scratch:
        if scale:
            scaling(sources, scratch)
        elif free_compiler:
            own_cost(sources, scratch)
        else:
            measure: Callable[[Path, str, int], None] = reloading if reload else against_other_ways
            measure = partial(against_another_version, against) if against else measure
            measure(database or write_build(sources, Path(scratch)), scratch, runs)


if __name__ == "__main__":
    main()
