"""What `etl plan` chooses and says, and the CMake file that it writes."""

import subprocess
import sys
from pathlib import Path

import pytest

from etl.trials.plan import headers
from tests.support import SEEDS, need_program
from tests.support.compiler import both_compilers, state_of, write_build, write_database
from tests.support.maps import write_files
from tests.support.plans import PRINT, CMakeProject, are_together, groups_in, main_calling


@pytest.fixture
def precompiling_pays(monkeypatch):
    """Headers that are worth precompiling would make these tests slow, and depend on a clock."""
    monkeypatch.setattr(headers, "_FEWEST_LINES", 1)
    monkeypatch.setattr(headers, "_LEAST_GAIN", -1000)


def function(name, text="", value="1"):
    return f'{text}\nextern "C" int {name}() {{ return {value}; }}\n'


@both_compilers
@pytest.mark.usefixtures("precompiling_pays")
def test_a_precompiled_header_goes_only_to_the_sources_that_it_was_proved_for(etl, compiler):
    files = {f"s{n}.cpp": function(f"s{n}", '#include "big.h"', "big + w") for n in range(7)}
    files["s4.cpp"] = "#define WIDTH 64\n" + files["s4.cpp"]
    files["big.h"] = (
        "#pragma once\nenum { big = 100 };\n"
        + "#ifndef WIDTH\n#define WIDTH 32\n#endif\nenum { w = WIDTH };\n"
    )
    files["main.c"] = main_calling([f"s{n}" for n in range(7)])
    targets = "file(GLOB sources *.cpp)\nadd_executable(demo ${sources} main.c)\n"
    project = CMakeProject(etl, files, targets, compiler)
    project.load()
    rows, notes = project.plan("--no-unity")
    assert {len(group) for group in groups_in(rows)} == {1}
    assert {r["source"] for r in rows if r["precompiled_headers"] != '"big.h"'} == {
        "s4.cpp",
        "main.c",
    }
    assert "s4.cpp with the precompiled header: big.h would preprocess differently" in notes

    write_files(project.root, {"new.cpp": "enum { big };\n"})
    project.follow_plan()
    users = {name for name, command in project.commands().items() if "cmake_pch" in command}
    assert users == {f"s{n}.cpp" for n in range(7) if n != 4} | {"cmake_pch.hxx.cxx"}
    assert project.run("demo")[0].splitlines()[3:5] == ["s3 132", "s4 164"]


def test_groups_share_headers_and_the_file_outlives_changes(etl):
    files = {f"{kind}.h": "".join(f"int {kind}_{n}();\n" for n in range(50)) for kind in "pq"}
    names = [f"{kind}{n}" for n in range(3) for kind in "pq"]
    files |= {f"lib/sub dir/{n[::-1]}.cpp": function(n, f'#include "{n[0]}.h"') for n in names}
    files |= {f"lib/own{n}.cpp": function(f"own{n}", value="OWN") for n in (1, 2)}
    files["main.c"] = main_calling([*names[1:], "own1", "own2"])
    files["lib/CMakeLists.txt"] = """
        file(GLOB sources "sub dir/*.cpp")
        foreach(name one two)
          add_library(${name} ${sources} $<$<BOOL:ON>:own1.cpp;own2.cpp> $<$<BOOL:0>:absent.cpp>)
          target_include_directories(${name} PRIVATE ..)
        endforeach()
        set_property(SOURCE own1.cpp own2.cpp PROPERTY COMPILE_DEFINITIONS OWN=7)
    """
    targets = (
        "add_subdirectory(lib)\nadd_executable(demo main.c)\ntarget_link_libraries(demo one)\n"
    )
    project = CMakeProject(etl, files, targets)
    project.load()
    before = state_of(project.root), state_of(project.build)
    rows, notes = project.plan("--group-size", 3, "--no-pch", "--jobs", 1)
    assert (state_of(project.root), state_of(project.build)) == before
    for kind in "pq":
        assert are_together(rows, *(f"lib/sub dir/{n}{kind}.cpp" for n in range(3)))
    assert "A clean build: " in notes and "A rebuild after an edit to one source: " in notes
    assert str(Path.cwd()) not in Path("plan.cmake").read_text()

    # The project moves, loses a source, gains another, and includes the plan itself.
    project.root = project.root.rename("moved").resolve()
    project.build = Path("second").resolve()
    Path("plan.cmake").rename(project.root / "plan.cmake")
    (project.root / "lib/sub dir/0p.cpp").unlink()
    write_files(project.root, {"lib/sub dir/new.cpp": function("added")})
    with (project.root / "CMakeLists.txt").open("a") as lists:
        lists.write("include(plan.cmake)\n")
    project.configure("-GNinja", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    compiled = sorted(name.partition("_")[0] for name in project.commands())
    assert compiled == ["main.c", "new.cpp", "unity", "unity", "unity"]
    assert project.run("demo")[0].endswith("q2 1\nown1 7\nown2 7\n")

    # Users can still ask about their own sources, but not plan on top of a plan.
    project.load("--snapshot", "planned")
    assert "p.h" in etl("headers", "1p.cpp", "--snapshot", "planned")
    assert "already follows a plan" in etl.refused("plan", "--snapshot", "planned")


@pytest.mark.usefixtures("precompiling_pays")
def test_what_changes_often_stays_out(etl):
    files = {"calm.h": "#pragma once\nint calm();\n", "busy.h": "#pragma once\nint busy();\n"}
    includes = "".join(f'#include "{name}"\n' for name in files)
    files |= {f"s{n}.cpp": function(f"s{n}", includes) for n in range(7)}
    project = CMakeProject(etl, files, f"add_library(x {' '.join(files)})\n")
    git = [need_program("git"), "-C", project.root, "-c", "user.name=A", "-c", "user.email=a@b"]
    subprocess.run([*git, "init", "-q"], check=True)
    for number in range(3):
        for name in ("busy.h", "s3.cpp"):
            write_files(project.root, {name: f"{files[name]}// {number}\n"})
        subprocess.run([*git, "add", "."], check=True)
        subprocess.run([*git, "commit", "-qm", "Change"], check=True)
    project.load("--changes-since", "2000-01-01")

    rows, notes = project.plan("--group-size", 2)
    assert ["s3.cpp"] in groups_in(rows) and len(groups_in(rows)) == 4
    assert "Left alone: s3.cpp: it is one of the most edited" in notes
    assert {row["precompiled_headers"] for row in rows} == {'"calm.h"'}


def test_other_build_tools_get_a_table_and_no_cmake_file(etl):
    files = {"a.c": "int a;\n", "b.c": "int b;\n", "c.S": ".byte 1\n"}
    etl("load", write_build("project", files, flags="-flto"))
    assert "not a CMake build" in etl.refused("plan", "-o", "plan.cmake")
    assert groups_in(etl.json("plan")) == [["a.c", "b.c"], ["c.S"]]
    notes = etl("plan", "--no-unity")
    assert "Little can be won" in notes and "With -flto" in notes


def test_a_library_with_a_source_that_does_not_compile_is_not_grouped(etl):
    files = {"a.c": "int a;\n", "b.c": "int b;\n", "c.c": "int c = ;\n"}
    etl("load", write_build("project", files))
    reasons = {row["source"]: row["reason"] for row in etl.json("plan")}
    assert reasons["a.c"] == "what c.c would bring to a program is not known"
    assert reasons["c.c"].startswith("it does not compile as it is: c.c:1:9: error")


def test_refusals(etl):
    etl("load", SEEDS)
    assert "Doxygen" in etl.refused("plan", "-o", "plan.cmake")
    assert "nothing to plan" in etl.refused("plan", "--no-unity", "--no-pch")
    assert not Path("plan.cmake").exists()

    commands = [("a.c", f"gcc -O{n} -c a.c -o CMakeFiles/x.dir/{n}/a.o") for n in (0, 2)]
    write_build("project", {"a.c": "int a;\n"})
    etl("load", write_database("project", commands, Path("project").resolve()), "--snapshot", "two")
    assert "one configuration" in etl.refused("plan", "--snapshot", "two")


def test_ctrl_c_keeps_what_is_proved(etl):
    files = {f"{name}.c": f"int {name};\n" for name in "abcd"}
    project = CMakeProject(etl, files, "add_library(x a.c b.c c.c d.c)\n")
    # This compiler interrupts the command when it is given the second group.
    compiler = Path("cc").resolve()
    compiler.write_text(
        '#!/bin/sh\nfor last; do :; done\ncase $last in *etl_group*) grep -q /d.c "$last" '
        '&& sleep 1 && kill -INT $PPID && sleep 60;; esac\nexec gcc "$@"\n'
    )
    compiler.chmod(0o755)
    database = project.build / "compile_commands.json"
    database.write_text(database.read_text().replace(need_program("gcc"), str(compiler)))
    project.load()
    command = [
        sys.executable,
        "-m",
        "etl",
        "plan",
        "-o",
        "plan.cmake",
        "--jobs=1",
        "--group-size=2",
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 130, done.stderr
    assert "Interrupted. The plan has the 2 sources proved so far." in done.stdout
    assert "a.c b.c" in Path("plan.cmake").read_text()
    assert "d.c" not in Path("plan.cmake").read_text()


@pytest.mark.parametrize(("generator", "compiler"), [("Ninja", "clang"), ("Unix Makefiles", "gcc")])
@pytest.mark.usefixtures("precompiling_pays")
def test_programs_share_a_header_unless_a_target_waits_for_them(etl, generator, compiler):
    names = ["one", "two", "three", "tool"]
    files = {f"{name}.c": '#include "zero.h"\nint main(void) { return zero; }\n' for name in names}
    files |= {"zero.h": "#pragma once\nenum { zero };\n", "part.c": "int part;\n"}
    targets = "".join(f"add_executable({name} {name}.c)\n" for name in names)
    targets += """
        add_custom_command(OUTPUT made.h COMMAND tool COMMAND touch made.h)
        add_library(part part.c made.h)
        foreach(name one two three)
          target_link_libraries(${name} part)
        endforeach()
    """
    project = CMakeProject(etl, files, targets, compiler, generator)
    project.load()
    rows, _ = project.plan()
    assert {row["target"] for row in rows if row["precompiled_headers"]} == set(names[:3])
    project.follow_plan()
    assert project.run(*names) == [""] * 4
    (built,) = project.build.rglob("cmake_pch.h.?ch")
    assert "already follows a plan" in etl.refused("plan")

    # Another takes over if the program that built it has none of its sources left.
    builder = built.parent.name.removesuffix(".dir")
    (project.root / f"{builder}.c").rename(project.root / "renamed.c")
    lists = project.root / "CMakeLists.txt"
    lists.write_text(lists.read_text().replace(f"{builder}.c", "renamed.c"))
    assert project.run(*names) == [""] * 4


@pytest.mark.usefixtures("precompiling_pays")
def test_sources_that_cmake_lists_in_other_ways(etl):
    files = {f"{name}.c": f"int {name};\n" for name in ("a", "b", "c", "d", "e", "template")}
    files |= {f"{n}.cpp": f'{PRINT}int {n} = printf("{n}");\n' for n in "xyz"}
    files["z.cpp"] += "int main() {}\n"
    files |= {f"{name}.c": f'#include "width.h"\nint {name} = width;\n' for name in "pqr"}
    files["width.h"] = "#pragma once\n#ifndef W\n#define W 1\n#endif\nenum { width = W };\n"
    files["given.c"] = '#define W 2\n#include "width.h"\nint given(void) { return width; }\n'
    files["main.c"] = main_calling(["given"]).replace("main(void) {", "main(void) { (void)VALUE;")
    files["same.c"] = "int same = VALUE;\n"
    targets = """
        set(made ${CMAKE_SOURCE_DIR}/made.c)
        add_custom_command(OUTPUT ${made} COMMAND cp ${CMAKE_SOURCE_DIR}/template.c ${made})
        add_library(twice SHARED a.c ${CMAKE_SOURCE_DIR}/a.c b.c made.c)
        add_library(skips c.c d.c e.c)
        add_executable(ordered x.cpp $<$<PLATFORM_ID:Linux,Darwin>:y.cpp> z.cpp)
        set_property(SOURCE d.c PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
        add_library(gives INTERFACE)
        target_sources(gives INTERFACE ${CMAKE_SOURCE_DIR}/given.c)
        add_executable(demo main.c same.c p.c q.c r.c)
        set_property(SOURCE main.c same.c PROPERTY COMPILE_DEFINITIONS_RELEASE VALUE=1)
        target_link_libraries(demo gives)
    """
    project = CMakeProject(etl, files, targets)
    project.run()
    project.load()
    for options, compiled in ((["--no-pch"], {"d.c", "x.cpp"}), (["--no-unity"], {"given.c"})):
        project.configure("-UCMAKE_PROJECT_INCLUDE")
        project.plan(*options)
        project.follow_plan()
        (project.root / "made.c").unlink()
        assert project.run("demo", "ordered") == ["given 2\n", "xyz"]
        assert compiled <= project.commands().keys()
        assert {"made.c", "c.c"}.isdisjoint(project.commands()) == (options == ["--no-pch"])
