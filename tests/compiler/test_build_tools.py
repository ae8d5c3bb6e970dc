"""Databases that real build tools write, before anything is built."""

import os
import subprocess
from pathlib import Path

from tests.support import need_program
from tests.support.compiler import both_compilers, state_of
from tests.support.maps import write_files

PROJECT = {
    "src/main.c": '#include "app.h"\n#include "config.h"\nint main(void) { return 0; }\n',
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
""",
    "meson.build": """
project('app', 'c')
configure_file(input: 'config.h.in', output: 'config.h', copy: true)
executable('app', 'src/main.c', include_directories: 'include', c_pch: 'pch/common.h')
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


@both_compilers
def test_cmake(etl, compiler):
    write_files(Path("app"), PROJECT)
    options = "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_C_COMPILER_WORKS=ON"
    run(compiler, "cmake", "-B", "out", "-G", "Ninja", *options)
    Path("app/compile_commands.json").symlink_to("out/compile_commands.json")
    expected = HEADERS | {"build/config.h", "build/CMakeFiles/app.dir/cmake_pch.h"}
    assert headers_of_main(etl, "app/compile_commands.json") == expected

    run(compiler, "ninja", "-C", "out")  # now the precompiled header exists
    assert headers_of_main(etl, "app/compile_commands.json") == expected
    assert etl("load", "app/compile_commands.json").startswith("Unchanged")


@both_compilers
def test_meson(etl, compiler):
    write_files(Path("app"), PROJECT)
    run(compiler, "meson", "setup", "../out")
    assert headers_of_main(etl, "out/compile_commands.json") == HEADERS | {"config.h"}

    run(compiler, "ninja", "-C", "../out")
    assert headers_of_main(etl, "out/compile_commands.json") == HEADERS | {"config.h"}


@both_compilers
def test_bear(etl, compiler):
    makefile = "app:\n\tcd src && $(CC) -MMD -I../include -I.. -include ../pch/common.h main.c\n"
    write_files(Path("app"), PROJECT | {"Makefile": makefile, "config.h": ""})
    run(compiler, "bear", "--", need_program("make"))
    assert headers_of_main(etl, "app/compile_commands.json") == HEADERS | {"config.h"}
