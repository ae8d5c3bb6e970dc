"""Prints the accuracy figures of docs/compiler.md, by asking the compiler itself.

    python -m benchmarks.compiler_accuracy build/compile_commands.json

It shares no code with the readers that it checks. Lines are deleted in a copy of the project.
"""

import json
import os
import random
import re
import shlex
import shutil
import sqlite3
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks.timing import etl

TOLERANCE = 0.05
# For a command's words joined by NUL, which no word can hold.
_OUTPUT_FLAGS = re.compile(r"\0(-o|-M[FTQ])\0[^\0]*|\0(-c|-MM?D|-MP)(?=\0|$)")
_MARKER = re.compile(r'# (\d+) "(.*)"')


class Command(NamedTuple):
    """An entry of a compilation database, without its outputs."""

    source: str
    directory: str
    arguments: tuple[str, ...]

    def run(self, *action: str) -> subprocess.CompletedProcess[str]:
        """Runs it with these flags added."""
        words = [*self.arguments, "-w", *action]
        return subprocess.run(words, cwd=self.directory, capture_output=True, errors="replace")


def read_commands(database: Path) -> list[Command]:
    """Gives the commands of a database that CMake, Meson or Bear wrote."""
    commands = []
    for entry in json.loads(database.read_text()):
        words = entry.get("arguments") or shlex.split(entry["command"])
        source = os.path.realpath(Path(entry["directory"], entry["file"]))
        arguments = _OUTPUT_FLAGS.sub("", "\0".join(words)).split("\0")
        commands.append(Command(source, entry["directory"], tuple(arguments)))
    return commands


def listed_by_compiler(commands: list[Command]) -> dict[str, set[str]]:
    """Gives the files that `-M` lists for each source, less the source itself."""
    listed: dict[str, set[str]] = defaultdict(set)
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        for command, done in zip(
            commands, threads.map(lambda c: c.run("-M"), commands), strict=True
        ):
            names = shlex.split(done.stdout.replace("\\\n", " "))[1:]
            paths = {os.path.realpath(Path(command.directory, name)) for name in names}
            listed[command.source] |= paths - {command.source}
    return listed


def _opened(commands: Iterable[Command]) -> set[str]:
    """Gives the headers that `-H` shows the compiler to open."""
    return {
        os.path.realpath(Path(command.directory, name))
        for command in commands
        for name in re.findall(r"^\.+ (.*)", command.run("-E", "-H").stderr, re.MULTILINE)
    }


def check_files(
    commands: list[Command],
    listed: dict[str, set[str]],
    paths: dict[str, str],
    db: sqlite3.Connection,
) -> None:
    """Compares each source's headers with those that `-M` lists."""
    loaded = defaultdict(set)
    for file, header in db.execute("SELECT file, header FROM transitive_includes"):
        loaded[paths[file]].add(paths[header])
    wrong = [source for source in listed if listed[source] != loaded[source]]
    pairs = sum(map(len, listed.values()))
    print(f"-M: {len(listed) - len(wrong)} of {len(listed)} sources the same, {pairs:,} pairs")
    for source in wrong:
        if not listed[source]:
            print(f"  {source}: -M lists nothing, as when a header is not generated yet")
            continue
        only_listed = listed[source] - loaded[source]
        opened = _opened(command for command in commands if command.source == source)
        # Clang's -M also lists the files that `__has_include` finds.
        is_probe = loaded[source] <= listed[source] and not only_listed & opened
        names = " ".join(sorted(map(os.path.basename, listed[source] ^ loaded[source])))
        print(f"  {source}: {'listed but never opened' if is_probe else 'WRONG'}: {names}")


def _code_lines(command: Command) -> list[tuple[str, int]] | None:
    """Gives the file and line of all that is not blank in the output, or None if it fails."""
    done = command.run("-E")
    lines, file, number = [], "", 0
    for text in done.stdout.split("\n"):
        if marker := _MARKER.match(text):
            file, number = marker[2], int(marker[1])
            continue
        if text.strip():
            lines.append((file, number))
        number += 1
    return None if done.returncode else lines


_code_lines_before = cache(_code_lines)


def _measure(commands: Iterable[Command], file: Path, line: int) -> tuple[int, str]:
    """Gives the lines saved by deleting one, and whether that changed how other code is read."""
    original = file.read_bytes()
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        before = list(threads.map(_code_lines_before, commands))
        text = original.split(b"\n")
        file.write_bytes(b"\n".join([*text[: line - 1], b"", *text[line:]]))
        after = list(threads.map(_code_lines, commands))
        file.write_bytes(original)
    saved, note = 0, ""
    for old, new in zip(before, after, strict=True):
        if old is None or new is None:
            return 0, "preprocessing fails"
        saved += len(old) - len(new)
        remaining = {name for name, _ in new}
        kept = [place for place in old if place[0] in remaining]
        if changed := set(kept) ^ set(new):
            note = f"macros change what remains of {os.path.basename(min(changed)[0])}"
        elif len(kept) != len(new):
            note = note or "the same lines remain, but are split otherwise or read less often"
    return saved, note


def _copied(commands: list[Command], root: str, scratch: Path) -> dict[str, Command]:
    """Copies the project and its build folders. Gives one command for each source, on the copy."""
    folders = sorted({root, *(command.directory for command in commands)})
    for folder in folders:
        ignored = shutil.ignore_patterns(".git", "*.o")
        shutil.copytree(folder, f"{scratch}{folder}", ignore=ignored, dirs_exist_ok=True)
    moved = re.compile("|".join(map(re.escape, folders)))
    return {
        source: Command(
            source, f"{scratch}{directory}", tuple(moved.sub(rf"{scratch}\g<0>", w) for w in words)
        )
        for source, directory, words in reversed(commands)
    }


@click.command()
@click.argument("database", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--lines", default=20, help="How many to delete: half the costliest, half at random.")
def main(database: Path, lines: int) -> None:
    """Loads a compilation database, and checks its headers and savings against the compiler."""
    commands = read_commands(database)
    with tempfile.TemporaryDirectory() as scratch:
        etl("load", database, "--db", f"{scratch}/includes.db")
        with closing(sqlite3.connect(f"{scratch}/includes.db")) as db:
            (root,) = db.execute("SELECT root FROM snapshots").fetchone()
            files = db.execute("SELECT label, path FROM files")
            paths = {label: os.path.join(root, path) for label, path in files}
            listed = listed_by_compiler(commands)
            check_files(commands, listed, paths, db)
            cuts = db.execute(
                "SELECT file, line, saved_lines FROM include_costs WHERE saved_lines > 0 "
                "AND line IS NOT NULL ORDER BY saved_lines DESC, file, line"
            ).fetchall()
        if not lines:
            return
        cuts = [cut for cut in cuts if paths[cut[0]].startswith(f"{root}/")]
        top, rest = cuts[: lines // 2], cuts[lines // 2 :]
        chosen = top + random.Random(0).sample(rest, min(len(rest), lines - len(top)))
        copies = _copied(commands, root, Path(scratch))
        close = 0
        for file, line, promised in chosen:
            affected = [c for s, c in copies.items() if paths[file] in listed[s] | {s}]
            measured, note = _measure(affected, Path(scratch + paths[file]), line)
            if abs(promised - measured) <= TOLERANCE * measured:
                close += 1
            else:
                print(f"  {file}:{line}: {promised:,} promised, {measured:,} measured; {note}")
        print(f"saved_lines: {close} of {len(chosen)} within {TOLERANCE:.0%}")


if __name__ == "__main__":
    main()
