"""Cuts that hold in the build that was loaded, and would do harm in another."""

import pytest

from tests.support.compiler import both_compilers
from tests.support.cuts import CODE, Project, heavy

IF_SUM = "#ifdef WITH_SUM\nint sum = 4;\n#endif\n"


def assert_reasons(project, reasons, *options):
    """Each source or header keeps its line for its reason. Those with None lose theirs."""
    verdicts = project.load().verify(*options)
    for (file, header), reason in reasons.items():
        row = verdicts[file, header]
        assert row["verdict"] == ("needed" if reason else "delete"), row
        assert (reason or "") in (row["reason"] or ""), row


def test_an_option_that_is_off_keeps_the_header_that_would_turn_it_on(etl):
    # What the header holds, what the source holds below its include, and a part of the reason.
    cases = {
        "commented": ("/* #undef WITH_SUM */", IF_SUM, "uses WITH_SUM"),
        "skipped": ("#ifdef SAFE\n#define WITH_SUM\n#endif", IF_SUM, "uses WITH_SUM"),
        "default": (
            "#ifdef BIG\n#define N 9\n#endif",
            "#ifndef N\n#define N 1\n#endif\n",
            "uses N",
        ),
        "deeper": ('#ifdef HAVE_SITE\n#include "site.h"\n#endif', IF_SUM, "uses WITH_SUM"),
        "templated": ("", IF_SUM, "uses WITH_SUM"),
        "replaced": ("", IF_SUM, "uses WITH_SUM"),
        "generated": ("/* Do not edit. */", IF_SUM, "tests WITH_SUM"),
        "user_config": ("", IF_SUM, "tests WITH_SUM"),
        "declared": (
            "#if LOG\nint note(void);\n#endif",
            "#if TRACE\nint n = note();\n#endif\n",
            "note",
        ),
        "library": (
            "#ifdef ZIP\n#include <zip.h>\n#endif",
            "#ifdef ZIP\nzip_t z;\n#endif\n",
            "ZIP",
        ),
        "unrelated": ("#ifdef ZIP\n#define LEVEL 9\n#endif", IF_SUM, None),
        "listed_config": ("", IF_SUM, None),
        "indirect": ("#include <shared.h>", '#include "shared.h"\n' + IF_SUM, None),
    }
    files = {
        "shared.h": "#pragma once\n",
        "cmake/shared.h.in": "#cmakedefine WITH_SUM\n",
        "site.h": "#define WITH_SUM\n",
        "cmake/templated.h.in": "#cmakedefine WITH_SUM\n",
        "cmake/listed_config.h.in": "#cmakedefine OTHER\n",
        "other_board/replaced.h": "#define WITH_SUM\n",
    }
    for name, (header, source, _) in cases.items():
        files[f"{name}.h"] = header + "\n" + heavy(name)
        files[f"use_{name}.c"] = f'#include "{name}.h"\n{source}int in_{name};\n'
    reasons = {(f"use_{name}.c", f"{name}.h"): case[2] for name, case in cases.items()}
    assert_reasons(Project(etl, files, flags=["-I../project"]), reasons)


def test_a_name_that_remains_may_have_lost_its_meaning(etl):
    skipped = "#ifdef TRACE\n%s\n#endif\n"
    cases = {
        "member": (
            "int close(int);",
            "struct F { int close(); };\n" + skipped % "int n = close(0);",
        ),
        "body": ("struct Log { int n; };", "struct Log;\n" + skipped % "Log log;"),
        "alias": (
            "struct basic_text { int n; };",
            "struct basic_text;\ntypedef basic_text text;\n" + skipped % "text line;",
        ),
        "call": (
            "int weigh(int);",
            "template <class T> int total(T item) { return weigh(item); }\n",
        ),
        "overload": ("int pick(int);", "int pick(long);\n" + skipped % "int n = pick(0);"),
        "using": (
            "namespace n { struct Id; }\nusing n::Id;",
            "namespace n { struct Id {}; }\n" + skipped % "Id id;",
        ),
        "lambda": ("int scale(int);", "static auto twice = [](auto n) { return scale(n); };\n"),
        "box": (
            "template <class T> struct Box { T item; };",
            "template <class> struct Box;\ntemplate <class T> struct Shelf { Box<T> box; };\n",
        ),
    }
    files = {"spare.h": heavy("spare", "#pragma GCC poison old\ninline void f() { if (1) {} }")}
    files["words.cpp"] = '#include "spare.h"\n#pragma GCC system_header\n' + skipped % "if (0) {}"
    for name, (header, source) in cases.items():
        files[f"{name}.h"] = heavy(name, header)
        files[f"use_{name}.cpp"] = f'#include "{name}.h"\n{source}'
    names = {"member": "close", "body": "Log", "alias": "text", "call": "weigh", "box": "Box"}
    names |= {"overload": "pick", "using": "Id", "lambda": "scale"}
    reasons = {(f"use_{case}.cpp", f"{case}.h"): f"uses {name}" for case, name in names.items()}
    assert_reasons(Project(etl, files), reasons | {("words.cpp", "spare.h"): None})


def test_a_header_that_would_come_only_through_an_option_stays(etl):
    files = {
        "types.h": heavy("types", "typedef int count;"),
        "direct.h": heavy("direct", '#include "types.h"'),
        "extras.h": '#ifdef EXTRAS\n#include "types.h"\n#endif\n' + CODE,
        "main.c": '#include "direct.h"\n#include "extras.h"\ncount n;\n',
    }
    reasons = {("main.c", "direct.h"): "uses count, which it would get only through a branch"}
    assert_reasons(Project(etl, files, flags=["-DEXTRAS"]), reasons, "--only", "main.c")


def test_a_header_keeps_the_definitions_of_its_templates(etl):
    cases = {
        "clamp": (
            "template <class T> T clamp(T);",
            "template <class T> T clamp(T n) { return n; }",
        ),
        "Stack": (
            "template <class T> struct Stack { T pop(); };",
            "template <class T> T Stack<T>::pop() { return T(); }",
        ),
        "Size": ("template <class> struct Size {};", "template <> struct Size<int> { int n; };"),
    }
    files = {"main.cpp": "".join(f'#include "{name}.h"\n' for name in cases)}
    for name, (declaration, definition) in cases.items():
        files[f"{name}_fwd.h"] = f"#pragma once\n{declaration}\n"
        files[f"{name}_impl.h"] = heavy(name, definition)
        files[f"{name}.h"] = f'#include "{name}_fwd.h"\n#include "{name}_impl.h"\n{CODE}'
    reasons = {(f"{name}.h", f"{name}_impl.h"): name for name in cases}
    assert_reasons(Project(etl, files), reasons, "--only", "*.h")


@pytest.mark.parametrize(
    ("compiler", "flag", "test", "remark"),
    [("gcc", "-DNDEBUG", "ifndef", "without NDEBUG"), ("clang", "-g", "ifdef", "with NDEBUG")],
)
def test_each_change_holds_with_ndebug_on_and_off(etl, compiler, flag, test, remark):
    """No word is lost, so only the other build's object shows it."""
    files = {
        "packed.h": heavy("packed", "#pragma pack(1)"),
        "spare.h": heavy("spare"),
        "main.cpp": '#include "packed.h"\n#include "spare.h"\n'
        f"#{test} NDEBUG\nstruct Log {{ char c; int n; }} last;\n#endif\n",
    }
    reasons = {("main.cpp", "packed.h"): f"(compiling main.cpp, {remark})"}
    assert_reasons(Project(etl, files, compiler, [flag]), reasons | {("main.cpp", "spare.h"): None})


@both_compilers
def test_each_change_holds_without_the_precompiled_header(etl, compiler):
    files = {
        "types.h": heavy("types", "typedef int count;"),
        "pch.h": '#include "types.h"\n',
        "io.h": heavy("io", '#include "types.h"'),
        "spare.h": heavy("spare"),
        "main.c": '#include "io.h"\n#include "spare.h"\ncount n;\n',
    }
    forced = ["-include", "../project/pch.h"]
    if compiler == "clang":
        forced = ["-Xclang", forced[0], "-Xclang", forced[1]]
    reasons = {("main.c", "io.h"): "without pch.h", ("main.c", "spare.h"): None}
    assert_reasons(Project(etl, files, compiler, forced), reasons, "--only", "main.c")


def test_files_that_the_build_leaves_out_keep_what_they_rely_on(etl):
    names = ["dump", "windows", "broken", "optional", "debug", "early", "spare"]
    files = {f"{name}_api.h": heavy(name, f"typedef int {name}_t;") for name in names}
    files["core.h"] = "".join(f'#include "{name}_api.h"\n' for name in names) + CODE
    files["main.c"] = '#include "core.h"\n'
    files["optional.c"] = '#ifdef EXTRAS\n#include "core.h"\noptional_t n;\n#endif\nint o;\n'
    files["debug.c"] = '#ifdef NDEBUG\n#include "core.h"\ndebug_t n;\n#endif\nint d;\n'
    project = Project(etl, files)
    (project.root / "dump.c").write_text('#include "core.h"\ndump_t n;\n')
    (project.root / "broken.c").write_text('#include "core.h"\nbroken_t n = ON_ANOTHER_SYSTEM;\n')
    (project.root / "windows.c").write_text('#include <io_w.h>\n#include "core.h"\nwindows_t n;\n')
    direct = '#include <io_w.h>\n#include "core.h"\n#include "spare_api.h"\nspare_t n;\n'
    (project.root / "direct.c").write_text(direct)
    early = '#include "core.h"\nearly_t n;\n#include "early_api.h"\n'
    (project.root / "early.c").write_text(early)
    verdicts = project.load().verify("--only", "core.h")
    rows = {name: verdicts["core.h", f"{name}_api.h"] for name in names}
    assert rows.pop("spare")["verdict"] == "delete"
    assert rows.pop("debug")["moved_to"] == "debug.c"
    for name, row in rows.items():
        assert row["verdict"] == "needed" and row["reason"].startswith(f"{name}.c"), row
