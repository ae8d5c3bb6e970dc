"""Prints how much compile time a patch of `etl cuts --verify` saves.

    python -m benchmarks.compiler_cuts before/build/compile_commands.json \\
        after/build/compile_commands.json

Each command runs right beside its twin in the other tree, so that a noisy machine slows both alike.
"""

import os
import resource
import tempfile
from pathlib import Path

import click

from benchmarks.compiler_accuracy import Command, read_commands

_DATABASE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _cpu_seconds(command: Command, scratch: str) -> float:
    began = resource.getrusage(resource.RUSAGE_CHILDREN)
    command.run("-c", "-o", os.path.join(scratch, "out.o")).check_returncode()
    ended = resource.getrusage(resource.RUSAGE_CHILDREN)
    return ended.ru_utime + ended.ru_stime - began.ru_utime - began.ru_stime


def _size(command: Command) -> int:
    return len(command.run("-E", "-P").stdout.split())


@click.command()
@click.argument("before", type=_DATABASE)
@click.argument("after", type=_DATABASE)
@click.option("--runs", default=3, show_default=True)
@click.option("--changed", is_flag=True, help="Only the sources that read more or less code.")
def main(before: Path, after: Path, runs: int, changed: bool) -> None:
    """Compiles every source of two builds that were configured alike."""
    twins = list(zip(read_commands(before), read_commands(after), strict=True))
    if changed:
        twins = [(old, new) for old, new in twins if _size(old) != _size(new)]
    with tempfile.TemporaryDirectory() as scratch:
        for run in range(runs):
            totals = [0.0, 0.0]
            for number, commands in enumerate(twins):
                for side in (0, 1) if (run + number) % 2 else (1, 0):
                    totals[side] += _cpu_seconds(commands[side], scratch)
            old, new = totals
            print(f"{old:.3f} -> {new:.3f} CPU seconds, {1 - new / old:.1%} less", flush=True)


if __name__ == "__main__":
    main()
