"""CMake projects to plan for, and to build and run with and without the plan."""

import json
import subprocess
from collections import defaultdict
from pathlib import Path

from tests.support import need_program
from tests.support.cuts import COMPILERS
from tests.support.maps import write_files

# Each is some sources that change each other when they are compiled as one. Source N defines
# `int @N(void)`, where @ stands for a name that the case has to itself.
LEAKS = {
    "macro": {
        "@1.c": "#define @_LIMIT 5\nint @1(void) { return @_LIMIT; }\n",
        "@2.c": "#ifndef @_LIMIT\n#define @_LIMIT 7\n#endif\nint @2(void) { return @_LIMIT; }\n",
    },
    "pragma": {
        "@1.c": "#pragma pack(1)\nint @1(void) { return 1; }\n",
        "@2.c": "struct @ { char c; int i; };\nint @2(void) { return sizeof(struct @); }\n",
    },
    "configured": {
        "@.h": "#pragma once\n#ifdef @_WIDE\nenum { @ = 64 };\n#else\nenum { @ = 32 };\n#endif\n",
        "@1.c": '#include "@.h"\nint @1(void) { return @; }\n',
        "@2.c": '#define @_WIDE\n#include "@.h"\nint @2(void) { return @; }\n',
    },
    "tentative": {
        "@1.c": "static int @;\nint @1(void) { return ++@; }\n",
        "@2.c": "static int @;\nint @2(void) { return ++@; }\n",
    },
    "header_variable": {
        "@.h": "#pragma once\nstatic inline int @(void) { static int n; return ++n; }\n",
        "@1.c": '#include "@.h"\nint @1(void) { return @(); }\n',
        "@2.c": '#include "@.h"\nint @2(void) { return @(); }\n',
    },
    "address_as_key": {
        "@.h": "#pragma once\nstatic const char @ = 0;\nconst void *@_first(void);\n",
        "@1.c": '#include "@.h"\nconst void *@_first(void) { return &@; }\n'
        "int @1(void) { return 1; }\n",
        "@2.c": '#include "@.h"\nint @2(void) { return @_first() == &@; }\n',
    },
    "hidden_global": {
        "@1.c": "static int @(void) { return 1; }\nint @1(void) { return @(); }\n",
        "@2.c": "int @(void);\nint @2(void) { return @(); }\n",
        "@3.cpp": 'extern "C" int @() { return 3; }\nextern "C" int @3() { return 0; }\n',
    },
    "overload": {
        "@1.cpp": 'static int @(int) { return 1; }\nextern "C" int @1() { return @(0); }\n',
        "@2.cpp": 'static int @(long) { return 2; }\nextern "C" int @2() { return @(0); }\n',
    },
    "only_with_asserts": {
        "@1.cpp": "#ifndef NDEBUG\nstatic int @(int) { return 1; }\n"
        "int @_use() { return @(0); }\n#endif\n"
        'extern "C" int @1() { return 1; }\n',
        "@2.cpp": 'static int @(long) { return 2; }\nextern "C" int @2() { return @(0); }\n',
    },
    "constant_beside_cleanup": {
        "@1.cpp": "namespace @ { const int size = 1; }\nint @_safe() { return 0; }\n"
        'extern "C" int @1() { return @::size; }\n',
        "@2.cpp": "int @_safe();\nnamespace @_outer { const int size = 2; }\n"
        "using namespace @_outer;\nstruct @_guard { ~@_guard() {} };\n"
        'namespace @ { extern "C" int @2() { @_guard g; return @_safe() + size; } }\n',
    },
    "constant_in_initialiser": {
        "@1.cpp": "namespace @ { const int @_size = 1; }\nint @_zero() { return 0; }\n"
        "int @_early = @_zero();\n"
        'extern "C" int @1() { return @::@_size; }\n',
        "@2.cpp": "const int @_size = 2;\nstatic int @_same(int n) { return n; }\n"
        'namespace @ { int value = @_same(@_size); }\nextern "C" int @2() { return @::value; }\n',
    },
    "overload_in_handler": {
        "@1.cpp": 'static int @(int) { return 1; }\nextern "C" int @1() { return @(0); }\n',
        "@2.cpp": "static int @(long) { return 2; }\n"
        'extern "C" int @2() { try { throw 0; } catch (int) { return @(0); } }\n',
    },
}
HARMLESS = {"@1.c": "int @1(void) { return 1; }\n", "@2.c": "int @2(void) { return 2; }\n"}
PRINT = 'extern "C" int printf(const char *, ...);\n'
IN_C = '#ifdef __cplusplus\nextern "C" {\n#endif\n%s#ifdef __cplusplus\n}\n#endif\n'


def named(case, name):
    return {path.replace("@", name): text.replace("@", name) for path, text in case.items()}


def sources_in(files):
    return [path for path in files if path.endswith((".c", ".cpp"))]


def main_calling(sources):
    """A program that prints what the function of each source gives."""
    names = [Path(source).stem for source in sources]
    declarations = "".join(f"int {name}(void);\n" for name in names)
    calls = "".join(f'printf("{name} %d\\n", {name}());\n' for name in names)
    declarations = IN_C % f"int printf(const char *, ...);\n{declarations}"
    return f"{declarations}int main(void) {{\n{calls}}}\n"


class CMakeProject:
    """Sources in `project/`, with a build in `build/`."""

    def __init__(self, etl, files, targets, compiler="gcc", generator="Ninja"):
        need_program("cmake")
        need_program("ninja")
        self.etl = etl
        self.root, self.build = Path("project").resolve(), Path("build").resolve()
        top = "cmake_minimum_required(VERSION 3.10)\nproject(demo C CXX)\n"
        write_files(self.root, {**files, "CMakeLists.txt": top + targets})
        self.configure(
            f"-G{generator}",
            f"-DCMAKE_C_COMPILER={need_program(compiler)}",
            f"-DCMAKE_CXX_COMPILER={need_program(COMPILERS[compiler])}",
            "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
            "-DCMAKE_BUILD_TYPE=Release",
        )

    def configure(self, *options):
        command = ["cmake", "-S", self.root, "-B", self.build, *options]
        done = subprocess.run(command, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")

    def load(self, *options):
        self.etl("load", self.build / "compile_commands.json", *options)

    def plan(self, *options):
        """Gives the rows of the plan, and its notes."""
        result = self.etl.attempt("plan", "-o", "plan.cmake", "--format", "json", *options)
        assert result.status == 0, result.err
        return json.loads(result.out), result.err

    def follow_plan(self, *options):
        self.configure(f"-DCMAKE_PROJECT_INCLUDE={Path('plan.cmake').resolve()}", *options)

    def run(self, *programs):
        """Builds, with no warning, and gives what the programs print."""
        done = subprocess.run(["cmake", "--build", self.build], capture_output=True, text=True)
        assert done.returncode == 0 and "warning" not in done.stdout + done.stderr, done.stdout
        return [subprocess.check_output([self.build / name], text=True) for name in programs]

    def commands(self):
        """Gives each command of the build, by the name of the file that it compiles."""
        entries = json.loads((self.build / "compile_commands.json").read_text())
        return {Path(entry["file"]).name: entry["command"] for entry in entries}


def groups_in(rows):
    groups = defaultdict(list)
    for row in rows:
        groups[row["group"]].append(row["source"])
    return list(groups.values())


def are_together(rows, *sources):
    return any(set(sources) <= set(group) for group in groups_in(rows))
