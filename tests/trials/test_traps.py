"""Cuts that compile, and would still break or change the program."""

import subprocess

import pytest

from tests.support.compiler import both_compilers
from tests.support.cuts import Project, heavy

PRINTF = 'extern "C" int printf(const char*, ...);\n'


def assert_needed(project, reasons):
    """Each source compiles without its line, is refused for its reason, and `spare.h` goes."""
    verdicts = project.load().verify()
    for (source, header), reason in reasons.items():
        verdict = verdicts[source, header]
        assert verdict["verdict"] == "needed" and reason in verdict["reason"], verdict
        text = project.text(source).replace(f'#include "{header}"\n', "")
        command = next(command for command in project.commands if command[-1].endswith(source))
        language = "c" if source.endswith(".c") else "c++"
        naive = [*command[:-4], "-w", "-fsyntax-only", "-x", language, "-"]
        subprocess.run(naive, input=text.encode(), cwd=project.root, check=True)
    spare = [row["verdict"] for (_, header), row in verdicts.items() if header == "spare.h"]
    assert spare == ["delete"]


def test_a_header_of_inline_definitions_stays(etl):
    files = {
        "node.h": "#pragma once\nstruct Node { int size() const; };\n",
        "impl.h": heavy("impl", "inline int Node::size() const { return 7; }"),
        "spare.h": heavy("spare"),
        "main.cpp": '#include "node.h"\n#include "impl.h"\n#include "spare.h"\n'
        f'{PRINTF}int main() {{ printf("%d", Node().size()); }}\n',
    }
    project = Project(etl, files)
    assert_needed(project, {("main.cpp", "impl.h"): "would need the symbol Node::size() const"})
    project.apply()
    assert project.run() == "7"


@both_compilers
def test_a_config_header_stays(etl, compiler):
    files = {
        "config.h": heavy("config", "#define FAST 1\n#define SLOW 0"),
        "spare.h": heavy("spare"),
        "main.c": '#include "config.h"\n#include "spare.h"\nint printf(const char*, ...);\n'
        'int main(void) {\n#ifdef FAST\nprintf("fast");\n#endif\nreturn 0; }\n',
        # Neither of these compiles to other code.
        "macro.c": '#include "config.h"\n#ifdef FAST\n#define SIZE 1\n#endif\nint macro;\n',
        "skips.c": '#include "config.h"\n#ifdef FAST\n#include <iso646.h>\n#endif\nint skips;\n',
        "zero.c": '#include "config.h"\n#if SLOW\nint slow;\n#endif\nint zero;\n',
    }
    project = Project(etl, files, compiler)
    assert_needed(
        project,
        {
            ("main.c", "config.h"): 'it loses `printf("fast");`',
            ("macro.c", "config.h"): "it loses `#define SIZE 1`",
            ("skips.c", "config.h"): "it now skips its #include of iso646.h",
            ("zero.c", "config.h"): "SLOW",
        },
    )
    project.apply()
    assert project.run() == "fast"


@pytest.mark.parametrize(("compiler", "level"), [("gcc", "-O2"), ("clang", "-O0")])
def test_cxx_that_would_mean_something_else(etl, compiler, level):
    cases = {
        "overload": (
            "static int pick(int) { return 1; }",
            "static int pick(long) { return 2; }\n@int overload() { return pick(0); }",
            "other code or data for overload()",
        ),
        "using": (
            "namespace n { using other::pick; }",
            "int pick(); namespace other { int pick(); }"
            "int both() { return pick() + other::pick(); }"
            "\n@namespace n { int chosen() { return pick(); } }",
            "other code or data for n::chosen()",
        ),
        "special": (
            "template <> struct Size<int> { enum { value = 2 }; };",
            "template <class> struct Size { enum { value = 1 }; };\n@int size = Size<int>::value;",
            "other code or data for size",
        ),
        "startup": (
            "int enrol(); static int enrolled = enrol();",
            "@int startup;",
            "other static initialisers",
        ),
        "packed": (
            "#pragma pack(1)",
            "@struct Packet { char a; int b; }; int bytes = sizeof(Packet);",
            "other code or data for bytes",
        ),
        "hidden": (
            '__attribute__((visibility("hidden"))) extern int secret;',
            "@int secret;",
            "other code or data for secret",
        ),
        "table": ("int table[3] = {1, 2, 3};", "@int other;", "no longer define the symbol table"),
        "catches": (
            "namespace inner { struct Error {}; }",
            "struct Error {}; void risky();\n"
            "@namespace inner { void guard() { try { risky(); } catch (Error&) {} } }",
            "no longer define the symbol",
        ),
    }
    files = {"spare.h": heavy("spare"), "plain.cpp": '#include "spare.h"\nint plain;\n'}
    for name, (header, source, _) in cases.items():
        files[f"{name}.hpp"] = heavy(name, header)
        files[f"use_{name}.cpp"] = source.replace("@", f'#include "{name}.hpp"\n') + "\n"
    reasons = {(f"use_{name}.cpp", f"{name}.hpp"): case[2] for name, case in cases.items()}
    assert_needed(Project(etl, files, compiler, [level, "-g", "-flto"]), reasons)


@both_compilers
def test_c_that_compiles_without_its_declarations(etl, compiler):
    files = {
        "api.h": heavy("api", "int twice(int);"),
        "spare.h": heavy("spare"),
        "twice.c": '#include "api.h"\nint twice(int n) { return 2 * n; }\n',
        "user.c": '#include "api.h"\n#include "spare.h"\nint main(void) { return twice(0); }\n',
    }
    project = Project(etl, files, compiler, ["-std=gnu89", "-w"])
    assert_needed(
        project,
        {
            ("twice.c", "api.h"): "no previous prototype",
            ("user.c", "api.h"): "implicit declaration",
        },
    )


@both_compilers
def test_what_nothing_uses_may_leave_the_object(etl, compiler):
    unused = "static int helper(int n) { return n; }\nstatic const int limit = 3;"
    files = {
        "unused.h": heavy("unused", unused, lines=500),
        "next.cpp": '#include "unused.h"\nstatic int n;\nint next() { return ++n; }\n',
    }
    assert set(Project(etl, files, compiler).load().outcomes().values()) == {"delete"}


@both_compilers
def test_what_is_there_only_for_the_linker_stays(etl, compiler):
    used = "__attribute__((used))"
    bodies = {
        "anchor": f"extern int plugin;\nstatic int *const anchor {used} = &plugin;",
        "undefined": '__asm__(".globl plugin");',
        "stamp": f'static const char stamp[] {used} = "@(#) 1.2";',
        "spare": "#define KEEP __attribute__((used))\nint spare(void) __attribute__((unused));",
    }
    files = {f"{name}.h": heavy(name, body) for name, body in bodies.items()}
    files |= {f"in_{name}.c": f'#include "{name}.h"\nint in_{name};\n' for name in bodies}
    reasons = {
        ("in_anchor.c", "anchor.h"): "make the linker look for plugin",
        ("in_undefined.c", "undefined.h"): "make the linker look for plugin",
        ("in_stamp.c", "stamp.h"): "the attribute `used`",
    }
    assert_needed(Project(etl, files, compiler), reasons)


def test_a_header_that_the_build_copies_is_left_alone(etl):
    files = {
        "api.h": '#include "io.h"\nint api(void);\n',
        "io.h": heavy("io"),
        "lib.c": '#include "api.h"\nint lib;\n',
        "example.c": "#include <copied/api.h>\nint example(void) { return io_1(); }\n",
    }
    project = Project(etl, files, flags=["-I.", "-I../project"])
    (project.build / "CMakeCache.txt").touch()
    (project.build / "copied").mkdir()
    (project.build / "copied/api.h").write_text(files["api.h"])
    verdict = project.load().verify()["api.h", "io.h"]
    assert (verdict["verdict"], "seems to copy it" in verdict["reason"]) == ("untried", True)
    assert etl("affected", "api.h").split() == ["example.c", "lib.c"]


def test_iostream_stays_only_where_a_static_initialiser_may_print(etl):
    """Before GCC 13, the header is what makes `std::cout` ready for such a call."""
    version = subprocess.check_output(["g++", "-dumpversion"], text=True)
    files = {
        "early.cpp": "#include <iostream>\nint greet();\nint greeted = greet();\n",
        "quiet.cpp": "#include <iostream>\nint* counter = new int;\n",
    }
    verdicts = Project(etl, files).load().verify()
    assert verdicts["quiet.cpp", "iostream"]["verdict"] == "delete"
    reason = verdicts["early.cpp", "iostream"]["reason"] or ""
    assert ("a static initialiser that uses greet()" in reason) == (int(version.split(".")[0]) < 13)


@pytest.mark.parametrize(
    ("compiler", "flags"),
    [
        ("gcc", "--coverage -fprofile-generate -frecord-gcc-switches -Wpedantic -Werror"),
        ("clang", "-fprofile-instr-generate -fcoverage-mapping -frecord-command-line -pedantic"),
        ("clang", "-flto -fwhole-program-vtables"),
    ],
)
def test_flags_that_change_no_meaning_refuse_no_cut(etl, compiler, flags):
    files = {
        "spare.h": heavy("spare", "static inline int unused(void) { return 1; }"),
        "api.h": '#include "spare.h"\n#ifdef WIDE\ntypedef long size;\n#endif\n#define LIMIT 3\n',
        "main.c": '#include "api.h"\nint main(void) { return LIMIT; }\n',
    }
    project = Project(etl, files, compiler, flags.split()).load()
    assert project.outcomes("--only", "api.h") == {("api.h", "spare.h"): "delete"}


def test_a_header_that_compiled_on_its_own_still_does(etl):
    files = {
        **{
            f"{name}.h": heavy(name, f"struct {name} {{ int n; }};")
            for name in ("a", "b", "c", "d")
        },
        "own.h": '#pragma once\n#include "a.h"\nstruct own { struct a a; };\n',
        "middle.h": '#pragma once\n#include "b.h"\n#include "c.h"\n#include "d.h"\nint m(void);\n',
        "upper.h": '#pragma once\n#include "middle.h"\nstruct upper { struct b b; };\n',
        "extra/unbuilt.h": '#include "../middle.h"\nstruct unbuilt { struct c c; };\n',
        "main.c": '#include "middle.h"\nint main(void) { return 0; }\n',
        "own.c": '#include "own.h"\nint own;\n',
        "upper.c": '#include "b.h"\n#include "upper.h"\nint upper;\n',
    }
    verdicts = Project(etl, files).load().verify("--only", "*.h")
    assert verdicts["own.h", "a.h"]["reason"].startswith("own.h:3:")
    assert verdicts["middle.h", "b.h"]["reason"].startswith("upper.h:3:")
    assert verdicts["middle.h", "c.h"]["reason"].startswith("extra/unbuilt.h:2:")
    assert verdicts["middle.h", "d.h"]["verdict"] == "delete"


@both_compilers
def test_lines_may_move_unless_their_numbers_matter(etl, compiler):
    start = '#include "a.h"\n#include "b.h"\n'
    files = {
        "a.h": heavy("a"),
        "b.h": heavy("b"),
        "log.cpp": f"{start}int line = __LINE__, built_in = __builtin_LINE();\n"
        "const char *file = __FILE__, *when = __TIME__;\n#ifdef NDEBUG\n#endif\n",
        "pinned.cpp": f'{start}static_assert(__LINE__ == 3, "moved");\n',
    }
    assert Project(etl, files, compiler).load().outcomes() == {
        ("log.cpp", "a.h"): "delete",
        ("log.cpp", "b.h"): "delete",
        ("pinned.cpp", "a.h"): "needed",
        ("pinned.cpp", "b.h"): "needed",
    }


def test_code_that_this_build_does_not_compile(etl):
    start = '#include "tools.h"\n'
    files = {
        "tools.h": heavy("tools", "int is_sorted(void);\n#define HAVE_PIPES 1"),
        "spare.h": heavy("spare"),
        "platform.c": f"{start}#ifdef _WIN32\n#if HAVE_PIPES\n#endif\n#endif\nint platform;\n",
        "debug.c": f"{start}#define check(test)\nvoid debug(void) {{ check(is_sorted()); }}\n",
        "macro.c": f"{start}#define SORTED is_sorted()\nint macro;\n",
        "words.c": '#include "spare.h"\nconst char *words = "spare_1"; /* spare_2 */\n',
    }
    assert_needed(
        Project(etl, files),
        {
            ("platform.c", "tools.h"): "uses HAVE_PIPES",
            ("debug.c", "tools.h"): "uses is_sorted",
            ("macro.c", "tools.h"): "uses is_sorted",
        },
    )
