"""Holds `etl affected` to what changes in the preprocessor's output, on a random CMake project.

Set RANDOM_RUNS for more projects, and run pytest with -rP to see how many sources were spare.
"""

import json
import os
import random
import shlex
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from tests.support import need_program
from tests.support.trees import write_tree

FOLDERS = ["app", "net", "db", "inc", "inc/detail", "sdk1", "sdk2"]
NAMES = ["api.h", "buffer.h", "clock.h", "config.h", "errors.h", "log.h", "types.h", "util.h"]
SOURCES = [f"{folder}/{stem}.c" for folder in ("app", "net", "db") for stem in ("main", "io", "x")]
CMAKE_LISTS = """cmake_minimum_required(VERSION 3.16)
set(CMAKE_C_COMPILER_FORCED ON)
project(demo C)
add_compile_options(-nostdinc)
add_library(app app/main.c app/io.c app/x.c)
add_library(net net/main.c net/io.c net/x.c)
add_library(db db/main.c db/io.c db/x.c)
target_include_directories(app PRIVATE net inc)
target_include_directories(net PRIVATE sdk inc)
target_include_directories(db PRIVATE inc/detail inc)
target_compile_definitions(net PRIVATE NET)
"""


class Tree:
    """A project on disk. Each kind of change makes one, and gives the paths that git would."""

    def __init__(self, root, chance):
        self.root, self.chance = root, chance
        self.headers = [f"inc/{name}" for name in NAMES]
        self.headers += chance.sample(self._free_paths(), 10)
        texts = {path: self._text(path) for path in SOURCES + self.headers}
        write_tree(texts | {"CMakeLists.txt": CMAKE_LISTS, "sdk1/x": "", "sdk2/x": ""}, root)
        (root / "sdk").symlink_to("sdk1")

    def _free_paths(self):
        return sorted({f"{f}/{name}" for f in FOLDERS for name in NAMES} - set(self.headers))

    def _text(self, path):
        name = Path(path).name
        later = NAMES[NAMES.index(name) + 1 :] if name in NAMES else NAMES
        lines = ["#pragma once"] * (name in NAMES)
        for header in self.chance.sample(later, min(len(later), 2 if name in NAMES else 3)):
            forms = [
                f'#include "{header}"',
                f'#include "{header}"',
                f"#include <{header}>",
                f"#ifdef NET\n#include <{header}>\n#endif",
                f'#if __has_include("detail/{header}")\nint has_detail;\n#endif',
            ]
            lines.append(self.chance.choice(forms))
        return "\n".join([*lines, f"int v{self.chance.getrandbits(40)};\n"])

    def _write(self, path):
        write_tree({path: self._text(path)}, self.root)
        return [path]

    def edit(self):
        return self._write(self.chance.choice(SOURCES + self.headers))

    def add(self):
        self.headers.append(f"inc/detail/{self.chance.choice(NAMES)}")
        return self._write(self.headers[-1])

    def shadow(self):
        self.headers.append(self.chance.choice(self._free_paths()))
        return self._write(self.headers[-1])

    def delete(self):
        """Those in inc/ stay, so that most sources still preprocess."""
        path = self.chance.choice(sorted(set(self.headers[len(NAMES) :])))
        self.headers = [other for other in self.headers if other != path]
        (self.root / path).unlink()
        return [path]

    def rename(self):
        """This can leave sources that no longer preprocess."""
        (new,), (old,) = self.shadow(), [self.chance.choice(self.headers[:-1])]
        text = (self.root / old).read_text()
        self.headers = [other for other in self.headers if other != old]
        (self.root / old).unlink()
        write_tree({new: text}, self.root)
        return [old, new]

    def relink(self):
        link = self.root / "sdk"
        other = {"sdk1": "sdk2", "sdk2": "sdk1"}[str(link.readlink())]
        link.unlink()
        link.symlink_to(other)
        return ["sdk"]


def preprocessed(root):
    """What each source comes to, or its error."""
    texts = {}
    for entry in json.loads((root / "build/compile_commands.json").read_text()):
        command = [*shlex.split(entry["command"])[:-4], "-E", "-P", entry["file"]]
        done = subprocess.run(command, cwd=entry["directory"], capture_output=True)
        texts[os.path.relpath(entry["file"], root)] = (done.stdout, done.returncode)
    return texts


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_RUNS", "1"))))
def test_no_source_whose_text_changes_is_missed(etl, tmp_path, seed):
    chance = random.Random(seed)
    tree = Tree(tmp_path / "project", chance)
    configure = [need_program("cmake"), "-B", "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    subprocess.run(configure, cwd=tree.root, check=True, capture_output=True)
    changes = [tree.edit, tree.add, tree.shadow, tree.delete, tree.relink] * 2
    chance.shuffle(changes)

    before, needed_by, listed_by = preprocessed(tree.root), Counter(), Counter()
    for change in [*changes, tree.rename]:
        etl("load", tree.root / "build/compile_commands.json", "--snapshot", "base")
        paths = change()
        after = preprocessed(tree.root)
        needed = {source for source in SOURCES if before[source] != after[source]}
        listed = set(etl("affected", *paths).split())
        assert needed <= listed, (change.__name__, paths)
        needed_by[change.__name__] += len(needed)
        listed_by[change.__name__] += len(listed)
        before = after
    print(json.dumps({"needed": needed_by, "listed": listed_by}))
    assert 0 < needed_by.total() <= listed_by.total() < 0.7 * len(SOURCES) * (len(changes) + 1)
