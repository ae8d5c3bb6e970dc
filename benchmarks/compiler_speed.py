"""Times the load of a compilation database against other ways to go through the same commands.

python -m benchmarks.compiler_speed --database build/compile_commands.json
python -m benchmarks.compiler_speed --scale
"""

import json
import os
import random
import shutil
import subprocess
import tempfile
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import click

from benchmarks.compiler_accuracy import Command, read_commands
from benchmarks.timing import compare, etl, peak_megabytes

_SOURCES_PER_MODULE = 20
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


def _run_all(commands: list[Command], action: str) -> None:
    def run(command: Command) -> None:
        words = [*command.arguments, "-w", action]
        subprocess.run(words, cwd=command.directory, stdout=subprocess.DEVNULL, check=True)

    with ThreadPoolExecutor(os.cpu_count()) as threads:
        list(threads.map(run, commands))


def _loading(database: Path, scratch: str) -> tuple[object, ...]:
    return "load", database, "--db", f"{scratch}/{uuid.uuid4().hex}.db"


def against_other_ways(database: Path, scratch: str, runs: int) -> None:
    """Prints the time of a load over that of `-E`, `-fsyntax-only` and clang-scan-deps."""

    def load() -> None:
        etl(*_loading(database, scratch))

    commands = read_commands(database)
    for action in ("-E", "-fsyntax-only"):
        compare(f"etl load / {action}", load, partial(_run_all, commands, action), runs)
    if scanner := shutil.which("clang-scan-deps") or shutil.which("clang-scan-deps-14"):
        words = [scanner, f"--compilation-database={database}"]
        scan = partial(subprocess.run, words, capture_output=True, check=True)
        compare("etl load / clang-scan-deps", load, scan, runs)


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
@click.option("--runs", default=3, show_default=True)
def main(database: Path | None, sources: int, scale: bool, runs: int) -> None:
    """Prints the speed figures of a load from the compiler."""
    with tempfile.TemporaryDirectory() as scratch:
        if scale:
            scaling(sources, scratch)
        else:
            against_other_ways(database or write_build(sources, Path(scratch)), scratch, runs)


if __name__ == "__main__":
    main()
