"""Databases that real build tools write, before anything is built."""

import os
import subprocess
from pathlib import Path

from tests.support import need_program
from tests.support.compiler import both_compilers, read, state_of, write_database
from tests.support.maps import write_files

PROJECT = {
    "src/main.c": '#include "app.h"\n#include "config.h"\nint main(void) { return 0; }\n',
    "src/one.c": '#include "app.h"\nint one;\n',
    "src/two.c": '#include "app.h"\nint two;\n',
    "include/app.h": "#pragma once\n#include <stdbool.h>\n",
    "pch/common.h": "#pragma once\n#include <stdarg.h>\n",
    "config.h.in": "#define CONFIGURED\n",
    "CMakeLists.txt": """
cmake_minimum_required(VERSION 3.16)
project(app C)
configure_file(config.h.in config.h)
add_executable(app src/main.c)
target_include_directories(app PRIVATE include ${CMAKE_BINARY_DIR})
target_compile_definitions(app PRIVATE "GREETING=\\"a b\\"")
target_precompile_headers(app PRIVATE pch/common.h)
add_library(parts src/one.c src/two.c)
target_include_directories(parts PRIVATE include)
set_target_properties(parts PROPERTIES UNITY_BUILD ON)
""",
    "meson.build": """
project('app', 'c')
configure_file(input: 'config.h.in', output: 'config.h', copy: true)
executable('app', 'src/main.c', include_directories: 'include', c_pch: 'pch/common.h')
static_library('parts', 'src/one.c', 'src/two.c', include_directories: 'include',
               override_options: ['unity=on'])
""",
}
HEADERS = {"include/app.h", "stdbool.h", "pch/common.h", "stdarg.h"}


def run(compiler, program, *arguments):
    environment = os.environ | {"CC": need_program(compiler)}
    words = [need_program(program), *arguments]
    subprocess.run(words, cwd="app", env=environment, check=True, capture_output=True)


def headers_of_main(etl, database):
    before = state_of("app")
    etl("load", database, "--strict")
    assert state_of("app") == before
    return {header for file, header in etl.pairs() if file == "src/main.c"} - {"stdc-predef.h"}


def as_compiled(database):
    """For each unit: its target, and what it precompiles, has precompiled, or unites."""
    build = read(database, timed=True)
    assert all(unit.seconds for unit in build.units)

    def names(paths):
        return {Path(path).name for path in paths} - {"stdc-predef.h", "cmake_pch.h"}

    return sorted(
        (
            unit.target,
            unit.precompiles,
            names(build.readings[at].file for at in unit.readings[: unit.precompiled_readings]),
            names(unit.members),
        )
        for unit in build.units
    )


def expected_units(library):
    return [
        ("app", False, {"common.h", "stdarg.h"}, set()),
        ("app", True, set(), set()),
        (library, False, set(), {"one.c", "two.c"}),
    ]


@both_compilers
def test_cmake(etl, compiler):
    write_files(Path("app"), PROJECT)
    options = "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_C_COMPILER_WORKS=ON"
    run(compiler, "cmake", "-B", "out", "-G", "Ninja", *options)
    Path("app/compile_commands.json").symlink_to("out/compile_commands.json")
    expected = HEADERS | {"build/config.h", "build/CMakeFiles/app.dir/cmake_pch.h"}
    assert headers_of_main(etl, "app/compile_commands.json") == expected
    assert as_compiled("app/compile_commands.json") == expected_units("parts")

    run(compiler, "ninja", "-C", "out")  # now the precompiled header exists
    assert headers_of_main(etl, "app/compile_commands.json") == expected
    assert etl("load", "app/compile_commands.json").startswith("Unchanged")


@both_compilers
def test_meson(etl, compiler):
    write_files(Path("app"), PROJECT)
    run(compiler, "meson", "setup", "../out")
    assert headers_of_main(etl, "out/compile_commands.json") == HEADERS | {"config.h"}
    assert as_compiled("out/compile_commands.json") == expected_units("libparts.a")

    run(compiler, "ninja", "-C", "../out")
    assert headers_of_main(etl, "out/compile_commands.json") == HEADERS | {"config.h"}


def test_a_precompiled_header_that_only_qmakes_makefile_names(tmp_path):
    rule = "app.gch/c: ../pch/common.h \\\n\t\t../include/app.h\n"
    write_files(tmp_path, PROJECT | {"out/Makefile": rule, "out/app.gch/c": ""})
    command = "../src/one.c", "gcc -c -include app -I../include ../src/one.c"
    (unit,) = read(write_database(tmp_path / "out", [command])).units
    assert (unit.error, unit.precompiled_header) == (None, str(tmp_path / "pch/common.h"))


def test_only_a_generated_source_is_a_unity_source_and_no_member_goes_missing(tmp_path):
    text = '#include "../a.c"\n#include "../b.c"\n#include "../c.c"\n'
    files = {"a.c": "", "b.c": '#include "absent.h"\n', "c.c": "", "src/all.c": '#include "../a.c"'}
    write_files(tmp_path, files | {"out/args.gn": "", "out/group.c": text, ".git/HEAD": ""})
    commands = [(source, f"gcc -c {source}") for source in ("../src/all.c", "group.c")]
    units = read(write_database(tmp_path / "out", commands)).units
    assert [(Path(unit.source).name, len(unit.members), bool(unit.error)) for unit in units] == [
        ("all.c", 0, False),
        ("group.c", 2, True),
        ("c.c", 0, True),
    ]


@both_compilers
def test_bear(etl, compiler):
    makefile = "app:\n\tcd src && $(CC) -MMD -I../include -I.. -include ../pch/common.h main.c\n"
    write_files(Path("app"), PROJECT | {"Makefile": makefile, "config.h": ""})
    run(compiler, "bear", "--", need_program("make"))
    assert headers_of_main(etl, "app/compile_commands.json") == HEADERS | {"config.h"}
