"""Compares the headers that bring the most lines with those that Clang spends the most time in."""

import json
import os
import sqlite3
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import click

from benchmarks.timing import etl
from etl.toolchain.commands import Command, read_commands

TOP = 10
_LISTED = """
    SELECT header, path, header_kind
    FROM header_impact INNER JOIN files ON header = label
    WHERE header_kind = 'header' OR is_named
    ORDER BY brought_lines DESC
"""


def _times_of(command: Command, clang: str, trace: Path) -> Iterator[tuple[str, int]]:
    """Gives each header's microseconds by -ftime-trace, with those of all that it includes."""
    tracing = ["-Xclang", f"-ftime-trace={trace}", "-Xclang", "-ftime-trace-granularity=50"]
    words = [clang, *command.asking("-fsyntax-only", "-w", *tracing)[1:]]
    if subprocess.run(words, cwd=command.directory, capture_output=True).returncode:
        return
    events = [e for e in json.loads(trace.read_bytes())["traceEvents"] if e["name"] == "Source"]
    for begin, end in zip(events[::2], events[1::2], strict=True):
        path = os.path.realpath(os.path.join(command.directory, begin["args"]["detail"]))
        yield path, end["ts"] - begin["ts"]


@click.command()
@click.argument("database", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--clang", default="clang-19", show_default=True, help="Clang 19 or later.")
def main(database: Path, clang: str) -> None:
    """Prints how many of our top ten are in Clang's top ten, for a compile_commands.json."""
    times: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        etl("load", database, "--db", f"{scratch}/loaded.db")
        with closing(sqlite3.connect(f"{scratch}/loaded.db")) as loaded:
            (root,) = loaded.execute("SELECT root FROM snapshots").fetchone()
            listed = loaded.execute(_LISTED).fetchall()
        for command in {command.path: command for command in read_commands(database)}.values():
            for path, microseconds in _times_of(command, clang, Path(scratch, "trace.json")):
                times[path] += microseconds

    for kinds in (["header"], ["external"], ["header", "external"]):
        ours = {h: times[os.path.join(root, path)] for h, path, kind in listed if kind in kinds}
        theirs = [header for header, _ in Counter(ours).most_common(TOP)]
        shared = len(set(theirs).intersection(list(ours)[:TOP]))
        print(f"{' and '.join(kinds)}: {shared} of {TOP}")
        print(f"  ours:  {' '.join(list(ours)[:TOP])}\n  Clang: {' '.join(theirs)}")


if __name__ == "__main__":
    main()
