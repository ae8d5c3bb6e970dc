"""Random trees through real compilers. Set RANDOM_RUNS for more of them."""

import os
import random
import re
import subprocess
from pathlib import Path

import pytest

from tests.support import need_program
from tests.support.compiler import (
    both_compilers,
    listed_by_compiler,
    loaded_headers,
    write_database,
)
from tests.support.maps import write_files

FOLDERS = ["one", "two", "src"]
NAMES = ["a.h", "b.h", "c.h", "d.h"]
SOURCES = ["src/x.cpp", "src/y.cpp", "two/z.cpp"]
NOISE = ["", "/* a\n#include <no.h> */", 'R"(\n#include <no.h>\n# 1 "no.h" 1\n)"', "\n" * 9, "code"]


def random_text(chance, name):
    """Namesakes in every folder, cycles, and conditions that only flags decide."""
    lines = []
    for header in chance.sample(NAMES, chance.randint(1, 3)):
        spelling = chance.choice([header, f"../{chance.choice(FOLDERS)}/{header}"])
        line = chance.choice([f'#include "{spelling}"', f"#include <{spelling}>"])
        if chance.random() < 0.4:
            line = (
                f"#if{chance.choice(['def', 'ndef'])} {chance.choice('AB')}\n{line}\ncode\n#endif"
            )
        lines += line, chance.choice(NOISE)
    # GCC takes two `#pragma once` files of the same text for one.
    body = "\n".join([*lines, f'"{name}"', ""])
    guard = re.sub(r"\W", "_", name).upper()
    return chance.choice(
        [f"#pragma once\n{body}", f"#ifndef {guard}\n#define {guard}\n{body}#endif\n"]
    )


def size(command):
    output = subprocess.run([*command.split(), "-w", "-E"], capture_output=True, text=True).stdout
    return sum(
        1 for line in output.split("\n") if line.strip() and not re.match(r'# \d+ "(?!no)', line)
    )


@both_compilers
@pytest.mark.parametrize("run", range(int(os.environ.get("RANDOM_RUNS", "3"))))
def test_headers_sizes_and_savings_are_the_compilers(etl, tmp_path, compiler, run):
    chance = random.Random(run)
    names = SOURCES + [f"{folder}/{name}" for folder in FOLDERS for name in NAMES]
    files = {name: random_text(chance, name) for name in names}
    write_files(tmp_path, files)
    commands = {}
    for source in SOURCES:
        folders = chance.sample(FOLDERS, 3)
        flags = [f"-I{folders[0]}", f"{chance.choice(['-I', '-iquote', '-idirafter'])}{folders[1]}"]
        flags += [f"-D{macro}" for macro in "AB" if chance.random() < 0.5]
        commands[source] = " ".join([need_program(compiler), *flags, source])
    etl("load", write_database(tmp_path, commands.items()), "--strict")

    sizes = {source: size(command) for source, command in commands.items()}
    assert (
        dict(etl.rows("SELECT file, total_lines FROM file_summary WHERE file LIKE '%.cpp'"))
        == sizes
    )
    for source, command in commands.items():
        assert loaded_headers(etl, source) == listed_by_compiler(command, tmp_path)

    costs = etl.rows("SELECT file, header, saved_lines FROM include_costs ORDER BY 3 DESC, 1, 2")
    shown = etl.rows("SELECT file, line, header FROM include_lines WHERE taken")
    # One line can mean another header to each source, and one header can have several lines.
    plain = [
        (file, header, saved, lines)
        for file, header, saved in costs
        if (lines := {n for f, n, h in shown if (f, h) == (file, header)})
        and all(h == header for f, n, h in shown if f == file and n in lines)
    ]
    for file, _, saved, lines in [*plain[:2], chance.choice(plain)]:
        numbered = enumerate(files[file].split("\n"), start=1)
        Path(file).write_text("\n".join("" if n in lines else text for n, text in numbered))
        assert sum(sizes.values()) - sum(map(size, commands.values())) == saved
        Path(file).write_text(files[file])
