"""A random project in two versions, as data and as files on disk."""

import json
import random
import re
from collections import Counter
from posixpath import basename, dirname
from typing import NamedTuple

from tests.support import need_program
from tests.support.doxygen import run_doxygen
from tests.support.trees import write_tree

# Each includes only later ones, short of a few cycles. Three are called util.h.
HEADERS = [
    *("app/cli.h", "net/socket.h", "net/util.h", "core/graph.h", "app/util.h", "db/table.h"),
    *("db/Index.h", "core/detail/node.h", "core/util.h", "config.h"),
]
SOURCES = ["app/main.c", "app/tool.c", "core/graph.c", "db/table.c", "net/main.c"]
# Their names sort among the project's own.
NAMED_EXTERNALS = ["alloca.h", "ctype.h", "math.h", "sys/types.h"]
SYSTEM = {
    "alloca.h": ["bits/defs.h"],
    "ctype.h": ["bits/table.h", "bits/defs.h"],
    "math.h": ["bits/calls.h", "sys/types.h"],
    "sys/types.h": ["bits/defs.h"],
    "regex.h": ["bits/automaton.h", "ctype.h"],
    **{f"bits/{name}.h": [] for name in ("automaton", "calls", "defs", "table")},
}

# What two files were called in the old version.
OLD_NAMES = {"db/table.h": "core/rows.h", "core/graph.c": "core/walk.c"}


class Include(NamedTuple):
    header: str
    test: str | None = None  # ifdef or ifndef, of the macro FAST


class File(NamedTuple):
    includes: list[Include]
    code_count: int  # lines of declarations
    topic: str  # makes them unlike those of any other file


class Command(NamedTuple):
    source: str
    target: str
    is_fast: bool  # whether it defines FAST


class Project(NamedTuple):
    files: dict[str, File]
    externals: dict[str, File]
    commands: list[Command]

    def lines(self, name):
        """Gives the file's lines, each as its text and the `Include` on it, if there is one."""
        file, guard = (self.files | self.externals)[name], re.sub(r"\W", "_", name).upper()
        lines = [("// What this file is for.", None)]
        for include in file.includes:
            line = (f"#include {self._spelling(name, include.header)}", include)
            test = (f"#{include.test} FAST", None)
            lines += [test, line, ("#endif", None)] if include.test else [line]
        lines += [(f'char *v{n} = "{file.topic}";', None) for n in range(file.code_count)]
        if name.endswith(".c"):
            return lines
        return [(f"#ifndef {guard}", None), (f"#define {guard}", None), *lines, ("#endif", None)]

    def with_old_names(self):
        def old(name):
            return OLD_NAMES.get(name, name)

        files = {
            old(name): file._replace(includes=[Include(old(h), test) for h, test in file.includes])
            for name, file in self.files.items()
        }
        commands = [command._replace(source=old(command.source)) for command in self.commands]
        return Project(files, self.externals, commands)

    def _spelling(self, name, header):
        if header in self.externals:
            return f"<{header}>"
        return f'"{basename(header) if dirname(header) == dirname(name) else header}"'


def two_versions(seed):
    """Gives the old and the new version, both under the new names of their files."""
    chance = random.Random(seed)
    old = _first_version(chance)
    versions = (old, _next_version(chance, old))
    # Doxygen does not show whether it took a conditional line whose header another line includes.
    for file in (file for project in versions for file in project.files.values()):
        counts = Counter(include.header for include in file.includes)
        file.includes[:] = [
            Include(header, None if test == "ifndef" and counts[header] > 1 else test)
            for header, test in file.includes
        ]
    return versions


def _first_version(chance):
    files = {}
    for name in SOURCES + HEADERS:
        later = HEADERS[HEADERS.index(name) + 1 :] if name in HEADERS else HEADERS
        headers = chance.sample(later, min(len(later), chance.randint(1, 3)))
        headers += chance.sample(NAMED_EXTERNALS, chance.randint(0, 2))
        includes = [Include(h, chance.choice([None] * 4 + ["ifdef", "ifndef"])) for h in headers]
        if includes and chance.random() < 0.3:
            includes.append(Include(includes[0].header, chance.choice([None, "ifdef"])))
        chance.shuffle(includes)
        files[name] = File(includes, chance.randint(1, 40), name)
    files["app/dead.h"] = File([Include("core/util.h")], 3, "dead")

    # Whatever the seed: a cycle, a repeated line, and a header whose includes differ by source.
    files["db/table.h"].includes.append(Include("core/detail/node.h"))
    files["core/detail/node.h"].includes.append(Include("db/table.h"))
    files["db/table.c"].includes.extend([Include("db/table.h"), Include("db/table.h")])
    files["config.h"].includes.append(Include("fast.h", "ifdef"))
    files["fast.h"] = File([], 25, "fast")
    for source in ("app/main.c", "app/tool.c"):
        files[source].includes.append(Include("config.h"))

    externals = {
        name: File([Include(header) for header in headers], chance.randint(1, 90), name)
        for name, headers in SYSTEM.items()
    }
    commands = [Command(s, dirname(s), number % 2 == 0) for number, s in enumerate(SOURCES)]
    commands.append(Command("db/table.c", "db_fast", is_fast=True))
    return Project(files, externals, commands)


def _next_version(chance, old):
    files = {name: file._replace(includes=list(file.includes)) for name, file in old.files.items()}
    for name in chance.sample(SOURCES + HEADERS[:5], 2):
        files[name].includes.pop(0)
    longer, heavier = chance.sample([h for h in HEADERS if h not in OLD_NAMES], 2)
    files[longer] = files[longer]._replace(code_count=files[longer].code_count + 7)
    files[heavier].includes.append(Include("regex.h"))

    # app/tool.c gains the new header, and passes a line that names it without taking that line.
    files["db/cache.h"] = File([Include("core/util.h")], 55, "cache")
    files["app/tool.c"].includes.append(Include("db/cache.h"))
    files["config.h"].includes.append(Include("db/cache.h", "ifdef"))

    del files["net/main.c"]
    files["net/server.c"] = File([Include("net/socket.h"), Include("math.h")], 61, "server")
    commands = [command for command in old.commands if command.source in files]
    return Project(files, old.externals, [*commands, Command("net/server.c", "net", False)])


def write_for_compiler(project, folder):
    """Writes the project with a system of its own, and gives the arguments of `etl load`."""
    root = write_tree(_texts(project, project.files), folder / "project")
    system = write_tree(_texts(project, project.externals), folder / "system")
    compiler = [need_program("gcc"), "-nostdinc", f"-I{root}", "-isystem", str(system)]
    entries = [
        {
            "directory": str(root / "build"),
            "file": str(root / source),
            "arguments": [
                *compiler,
                *["-DFAST"] * is_fast,
                *("-o", f"CMakeFiles/{target}.dir/{source}.o", "-c", str(root / source)),
            ],
        }
        for source, target, is_fast in project.commands
    ]
    write_tree({"build/compile_commands.json": json.dumps(entries)}, root)
    return [root / "build/compile_commands.json", "--root", root]


def write_for_doxygen(project, folder):
    """Runs Doxygen on the project, and gives the arguments of `etl load`."""
    write_tree(_texts(project, project.files), folder / "src")
    return [run_doxygen({}, folder, HAVE_DOT="NO", GENERATE_HTML="NO", INCLUDE_PATH=".") / "xml"]


def _texts(project, names):
    return {name: "".join(f"{text}\n" for text, _ in project.lines(name)) for name in names}
