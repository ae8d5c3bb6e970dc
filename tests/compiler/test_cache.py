"""A reload gives what a load without the cache gives. Set RANDOM_RUNS for more changes."""

import os
import random
import shutil
from pathlib import Path

import pytest

from etl import limits
from tests.extract.test_damage import CASES, mutate
from tests.support import need_program
from tests.support.compiler import both_compilers, read, write_build, write_database, write_script
from tests.support.maps import write_files
from tests.support.processes import finish, start

FILES = {"a.c": '#include "a.h"\n', "b.c": "int b;\n", "a.h": "int a;\n"}


def switch(macro):
    return f"#if {macro}\nint on_{macro};\n#endif\n"


class Project:
    """Each change has its own file or macro, and takes turns between two results."""

    def __init__(self, folder, compiler, chance, monkeypatch):
        self.folder, self.compiler, self.monkeypatch = folder, compiler, monkeypatch
        names = ["edited.h", "hidden.h", "deep/hidden.h", "absent.h", "variable.h", "next.h"]
        lines = [f"#include <{name}>\n" for name in [*names, "linked.h", "v.h"]]
        lines += '#include "beside.h"\n', *map(switch, ["FLAG", "RESPONSE", "WRAPPER", "SETTING"])
        lines += (f"#if __has_include({n})\nint found;\n#endif\n" for n in ("<p/q.h>", '"r.h"'))
        chance.shuffle(lines)
        files = {f"late/{name}": "int late;\n" for name in [*names, "beside.h", "forced.h"]}
        files |= {f"src/s{n}.c": "".join(lines[n::3]) for n in range(3)}
        files |= {"early/next.h": "#include_next <next.h>\n", "middle/keep": "", "flags": ""}
        files |= {f"v{n}/v.h": "int v;\n" for n in (0, 1)} | {"more/variable.h": ""}
        write_files(folder, files)
        for change in (self.flag, self.wrapper, self.file_link, self.folder_link):
            change(False)

    def changes(self):
        created = [
            "early/hidden.h",
            "middle/deep/hidden.h",
            "not_yet/absent.h",
            "src/beside.h",
            "middle/next.h",
            "forced.h",
            "late/p/q.h",
            "src/r.h",
        ]
        return {name: lambda on, name=name: self.exists(name, on) for name in created} | {
            change.__name__: change
            for change in (
                *(self.edit, self.flag, self.response, self.wrapper, self.setting, self.variable),
                *(self.file_link, self.folder_link),
            )
        }

    def exists(self, name, on):
        write_files(self.folder, {name: "int made;\n"}) if on else (self.folder / name).unlink()

    def edit(self, on):
        self.keeping_the_time("late/edited.h", "int\nlate;\n" if on else "int late;\n")

    def keeping_the_time(self, name, text):
        before = (self.folder / name).stat()
        (self.folder / name).write_text(text)
        os.utime(self.folder / name, ns=(before.st_atime_ns, before.st_mtime_ns))

    def flag(self, on):
        flags = f"-DFLAG={on:d} @flags -include forced.h -Inot_yet -Iearly -Imiddle -Icurrent"
        sources = [f"src/s{n}.c" for n in range(3)]
        commands = [(s, f"./cc {flags} -idirafter late -c {s}") for s in sources]
        self.database = write_database(self.folder, commands)

    def response(self, on):
        self.keeping_the_time("flags", f"-DRESPONSE={on:d}")

    def wrapper(self, on):
        only_for_sources = f'case "$*" in *.c) set -- -DWRAPPER={on:d} "$@" ;; esac'
        run = f'exec {self.compiler} -DSETTING=${{SETTING:-0}} "$@"'
        write_script(self.folder / "cc", f"{only_for_sources}\n{run}")
        os.utime(self.folder / "cc", (0, 0))

    def setting(self, on):
        self.monkeypatch.setenv("SETTING", f"{on:d}")

    def variable(self, on):
        self.monkeypatch.setenv("CPATH", str(self.folder / ("more" if on else "less")))

    def file_link(self, on):
        self.link("late/linked.h", f"../v{on:d}/v.h")

    def folder_link(self, on):
        self.link("current", f"v{on:d}")

    def link(self, name, target):
        (self.folder / name).unlink(missing_ok=True)
        (self.folder / name).symlink_to(target)


@pytest.mark.parametrize("run", range(int(os.environ.get("RANDOM_RUNS", "1"))))
def test_each_reload_equals_a_load_without_the_cache(etl, tmp_path, monkeypatch, run):
    chance = random.Random(run)
    compiler = need_program(["gcc", "clang"][run % 2])
    project = Project(tmp_path / "project", compiler, chance, monkeypatch)
    changes, are_on = project.changes(), set()
    last, reused = read(project.database), 0
    for name in chance.sample(list(changes), len(changes)) + chance.choices(list(changes), k=4):
        are_on ^= {name}
        changes[name](name in are_on)
        build = read(project.database)
        assert build.origin.digest == read(project.database, cached=False).origin.digest, name
        assert build.origin.digest != last.origin.digest, name
        assert not any(unit.error for unit in build.units)
        last, reused = build, reused + build.reused_count
    assert reused >= 15

    etl("load", project.database)
    rows = etl.views()
    Path("includes.db").unlink()
    etl("load", project.database, "--no-cache")
    assert etl.views() == rows


@both_compilers
def test_only_what_an_edit_touches_runs_again(tmp_path, compiler):
    files = FILES | {"b.c": "#include <stdlib.h>\n#include <limits.h>\n"}
    database = write_build(tmp_path / "project", files, compiler, "-I.")
    assert read(database).reused_count == 0
    for text, reused in (("int other;\n", 1), (FILES["a.h"], 2), ("int other;\n", 2)):
        shutil.rmtree(database.parent)  # as a fresh checkout does
        write_build(database.parent, files | {"a.h": text, "unrelated.h": ""}, compiler, "-I.")
        assert read(database).reused_count == reused
    assert read(database, cached=False).reused_count == 0


@pytest.mark.parametrize(
    "files",
    [
        {"a.c": '#define NAME "x.h"\n#if __has_include(NAME)\n#endif\n'},
        {"a.c": '#if 0\n#embed "x.bin"\n#endif\n'},
        {"a.c": '#include "absent.h"\n'},
        {
            "a.c": '#include "x.h"\n#include "y.h"\n',
            "x.h": "#pragma once\n",
            "y.h": "#pragma once\n",
        },
    ],
    ids=["probe", "embed", "failure", "twins"],
)
def test_what_the_cache_cannot_vouch_for_runs_each_time(tmp_path, files):
    database = write_build(tmp_path, FILES | files)
    os.utime(tmp_path / next(reversed(files)), (0, 0))
    assert [read(database).reused_count for _ in range(2)] == [0, 1]


@pytest.mark.parametrize("change", ["echo 'int more;' >> $H/a.h", "rm $H/probed.h"])
def test_a_change_while_the_compiler_runs(tmp_path, change):
    headers = write_files(tmp_path / "headers", {"a.h": "", "probed.h": ""})
    source = "#include <a.h>\n#if __has_include(<probed.h>)\nint found;\n#endif\n"
    project = write_files(tmp_path / "project", {"a.c": source})
    afterwards = f'case "$*" in *a.c) H={headers}; {change} || true ;; esac'
    write_script(project / "cc", f'gcc -I{headers} "$@"\n{afterwards}')
    database = write_database(project, [("a.c", "./cc -c a.c")])
    assert read(database).readings != read(database).readings


def test_a_damaged_cache_is_none(tmp_path, cache_home):
    database = write_build(tmp_path, FILES)
    expected = read(database).origin.digest
    chance = random.Random(0)
    for _ in range(CASES // 40):
        for path in cache_home.glob("*/*"):
            path.write_bytes(mutate(path.read_bytes(), chance))
        assert read(database).origin.digest == expected
    assert read(database).reused_count == 2


def test_a_cache_that_cannot_be_written(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "a.c"))
    build = read(write_build(tmp_path, FILES))
    assert [unit.error for unit in build.units] == [None, None]


def test_the_oldest_build_goes_when_the_cache_is_full(tmp_path, cache_home, monkeypatch):
    def size():
        return sum(path.stat().st_size for path in cache_home.glob("*/*"))

    old, new = (write_build(tmp_path / name, FILES) for name in ("old", "new"))
    read(old)
    monkeypatch.setattr(limits, "CACHE_BYTES", size() + 100)
    read(new)
    assert 0 < size() <= limits.CACHE_BYTES
    assert [read(database).reused_count for database in (new, old)] == [2, 0]


def test_loads_at_once_of_which_one_is_killed(tmp_path):
    database = write_build(tmp_path / "project", FILES)
    loads = [start("extract", database, "-o", tmp_path / f"{n}.jsonl") for n in range(3)]
    assert finish(loads[0])[0] == 0
    loads[1].kill()
    assert finish(loads[2])[0] == 0
    finish(loads[1])
    build = read(database)
    assert (build.reused_count, build.units) == (2, read(database, cached=False).units)
