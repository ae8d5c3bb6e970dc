"""Builds as they are laid out and spelled in practice."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.support import need_program
from tests.support.cuts import COMPILERS, Project, heavy

FILES = {
    "include/api.h": '#pragma once\n#include "used.h"\n#include "spare.h"\nstruct used api(void);\n'
    "extern char room[sizeof(struct used)];\n",
    "include/used.h": heavy("used", "struct used { int n; };"),
    "include/spare.h": heavy("spare"),
    "src/main.c": "#include <api.h>\nint main(void) { return sizeof room == 0; }\n",
}
# Were the copy passed by, both lines would seem to be safe, or neither to save anything.
EXPECTED = {
    ("include/api.h", "include/used.h"): "needed",
    ("include/api.h", "include/spare.h"): "delete",
}


def in_api(project):
    return project.load().outcomes("--only", "api.h")


@pytest.mark.parametrize("compiler", COMPILERS)
def test_each_way_to_reach_a_header_leads_into_the_copy(etl, compiler):
    project = Project(etl, FILES, compiler, ["-I../project/src/../include", "-MD", "-save-temps"])
    include = project.root / "include"
    (project.build / "linked").symlink_to(include)
    (project.build / "flags.rsp").write_text(f"-isystem {include}")
    (project.build / "by_name").mkdir()
    for header in include.iterdir():
        (project.build / "by_name" / header.name).symlink_to(header)
    for flag in (f"-I{include}", "-Ilinked", "-Iby_name", "@flags.rsp", f"-Wp,-I{include}"):
        project.add("src/main.c", compiler, flag)
    verdicts = project.load().verify("--only", "api.h")
    assert {key: row["verdict"] for key, row in verdicts.items()} == EXPECTED
    assert verdicts["include/api.h", "include/spare.h"]["saved_lines"] == 60


@pytest.mark.parametrize("compiler", COMPILERS)
def test_cmake_with_a_precompiled_header_and_a_generated_one(etl, compiler):
    cmake = """cmake_minimum_required(VERSION 3.16)
        project(demo C)
        configure_file(made.txt made.h)
        add_executable(demo src/main.c)
        target_include_directories(demo PRIVATE include ${CMAKE_BINARY_DIR})
        target_precompile_headers(demo PRIVATE include/api.h ${CMAKE_BINARY_DIR}/made.h)"""
    files = {"CMakeLists.txt": cmake, "made.txt": '#include "more.h"\nint made(void);\n', **FILES}
    project = Project(etl, files | {"include/more.h": heavy("more")})
    build = project.root / "out"
    options = ["-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", f"-DCMAKE_C_COMPILER={compiler}"]
    options += ["-DCMAKE_C_COMPILER_WORKS=ON", "-DCMAKE_C_ABI_COMPILED=ON"]
    subprocess.run([need_program("cmake"), "-S", project.root, "-B", build, *options], check=True)
    subprocess.run(["cmake", "--build", build], check=True)
    etl("load", build / "compile_commands.json")
    outcomes = project.outcomes()
    assert {key: outcome for key, outcome in outcomes.items() if outcome != "untried"} == EXPECTED
    project.apply()
    subprocess.run(["cmake", "--build", build], check=True)


def test_a_header_that_cannot_be_redirected_is_not_judged(etl, monkeypatch):
    project = Project(etl, FILES)
    monkeypatch.setenv("CPATH", str(project.root / "include"))
    assert in_api(project)["include/api.h", "include/spare.h"] == "untried"


@pytest.mark.parametrize(
    "broken", ['#include "not_made_yet.h"\n#include <api.h>', "#include <api.h>\n?"]
)
def test_a_source_that_does_not_build_keeps_headers_as_they_are(etl, broken):
    files = FILES | {"src/broken.c": broken, "src/other.c": "#include <spare.h>\nint other;\n"}
    verdicts = Project(etl, files, flags=["-I../project/include"]).load().verify()
    spare = verdicts["include/api.h", "include/spare.h"]
    assert spare["verdict"] == "untried" and spare["reason"].startswith("src/broken.c")
    assert verdicts["src/other.c", "include/spare.h"]["verdict"] == "delete"


def test_every_build_of_a_source_counts(etl):
    files = {
        "big.h": heavy("big", "struct big { int n; };"),
        "twice.c": '#include "big.h"\n#ifdef SHARED\nstruct big big;\n#endif\nint twice;\n',
    }
    project = Project(etl, files)
    project.add("twice.c", "gcc", "-DSHARED")
    assert project.load().outcomes() == {("twice.c", "big.h"): "needed"}


def test_repeats_go_together_but_not_those_of_another_platform(etl):
    windows = '#ifdef _WIN32\n#include "big.h"\n#endif\n'
    files = {
        "big.h": heavy("big"),
        "a.c": f'#include "big.h"\n{windows}#include "./big.h"\nint a;\n',
    }
    project = Project(etl, files).load()
    assert project.outcomes() == {("a.c", "big.h"): "delete"}
    project.apply()
    assert project.text("a.c") == f"{windows}int a;\n"


def test_a_tree_that_changed_since_the_load_is_judged_as_it_is_now(etl):
    files = {f"{name}.h": heavy(name, f"struct {name} {{ int n; }};") for name in "abc"}
    files["main.c"] = '#include "a.h"\n#include "b.h"\n#include "c.h"\nint n;\n'
    project = Project(etl, files).load()
    main = project.root / "main.c"
    main.write_text('\n\n#include "b.h"\n#include "a.h"\nstruct b now_used;\n')
    os.utime(main, (main.stat().st_mtime + 60,) * 2)
    assert "Changed since the load: main.c." in etl("cuts", "--verify")
    assert {header: outcome for (_, header), outcome in project.outcomes().items()} == {
        "a.h": "delete",
        "b.h": "needed",
        "c.h": "untried",
    }
    project.apply()
    assert project.text("main.c") == '\n\n#include "b.h"\nstruct b now_used;\n'


def test_a_generated_header_in_a_build_folder_of_any_name_is_called_that(etl):
    files = {"out/CMakeCache.txt": "", "out/made.h": '#include "../spare.h"\nint made(void);\n'}
    files |= {"spare.h": heavy("spare"), "main.c": '#include "made.h"\n'}
    project = Project(etl, files, flags=["-I."])
    project.build = project.root / "out"
    verdicts = project.load().verify()
    assert verdicts["build/made.h", "spare.h"]["reason"] == "the file seems to be generated"
    assert verdicts["main.c", "build/made.h"]["verdict"] == "delete"


@pytest.mark.parametrize("folder", ["", "../project/notes/", "{root}/notes/"])
def test_a_flag_that_nobody_knows_writes_in_the_copy_alone(etl, folder):
    script = Path("logging-cc").resolve()
    script.write_text(
        '#!/bin/sh\ncase "$*" in *" -c "*) echo new > "${1#--log=}" || exit;; esac\n'
        'shift\nexec gcc "$@"\n'
    )
    script.chmod(0o755)
    project = Project(etl, FILES | {"notes/log": "old"}, flags=["-I../project/include"])
    (project.build / "log").write_text("old")
    project.commands[0][:1] = [str(script), f"--log={folder.format(root=project.root)}log"]
    assert in_api(project) == EXPECTED


def test_the_copy_may_lie_inside_the_project(etl, monkeypatch):
    project = Project(etl, FILES, flags=["-I../project/include"])
    (project.root / "tmp").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(project.root / "tmp"))
    assert in_api(project) == EXPECTED
