"""An include that a header does not need goes into the sources that do."""

import pytest

from tests.support.cuts import CODE, COMPILERS, Project, heavy

BIG = heavy("big", "struct big { int n; };")


def sources(folder, count, body):
    text = '#include "lib/api.h"\n{body} {name};\n'
    names = [f"{folder}{number}" for number in range(count)]
    return {f"{folder}/{name}.c": text.format(body=body, name=name) for name in names}


@pytest.mark.parametrize("compiler", COMPILERS)
def test_a_move_keeps_its_conditions_and_finds_the_header_from_the_source(etl, compiler):
    files = {
        "include/lib/api.h": "#ifndef API_H\n#define API_H\n#if defined(_WIN32)\n#else\n"
        '#include "unix.h"\n#endif\n#endif\n',
        "include/lib/unix.h": '#pragma once\n#if __GNUC__ || __clang__\n#include "big.h"\n#endif\n'
        + CODE,
        "include/lib/big.h": BIG,
        "src/big.h": "#error a namesake\n",
        "src/user.c": '/* user */\r\n#include "lib/api.h" /* api */\r\n'
        "struct big user = {__LINE__};\r\n",
        **sources("idle", 3, "int"),
    }
    project = Project(etl, files, compiler, ["-I../project/include"])
    project.add("src/user.c", compiler, "-I../project/include", "-fPIC")
    verdict = project.load().verify("--only", "unix.h")["include/lib/unix.h", "include/lib/big.h"]
    assert (verdict["verdict"], verdict["moved_to"]) == ("move", "src/user.c")
    assert verdict["saved_lines"] == 3 * 61

    project.apply()
    project.compile()
    assert project.text("include/lib/unix.h") == "#pragma once\n" + CODE
    assert project.text("src/user.c").split("\r\n")[1:5] == [
        '#include "lib/api.h" /* api */',
        "#if !defined(_WIN32) && (__GNUC__ || __clang__)",
        '#include "lib/big.h"',
        "#endif",
    ]


def test_an_include_that_many_sources_need_stays(etl):
    files = {"lib/api.h": '#include "big.h"\n' + CODE, "lib/big.h": BIG}
    files |= sources("user", 9, "struct big") | sources("idle", 2, "int")
    verdicts = Project(etl, files, flags=["-I../project"]).load().verify("--only", "api.h")
    assert verdicts["lib/api.h", "lib/big.h"]["reason"].startswith("more than 8 sources need it")


def test_a_source_that_only_tests_a_macro_gets_the_include(etl):
    files = {
        "lib/api.h": '#include "config.h"\n' + CODE,
        "lib/config.h": heavy("config", "#define FAST"),
        "main.c": '#include "lib/api.h"\nint puts(const char*);\n'
        'int main(void) {\n#ifdef FAST\nputs("fast");\n#endif\n}\n',
        **sources("idle", 2, "int"),
    }
    project = Project(etl, files, flags=["-I../project"]).load()
    assert project.verify("--only", "api.h")["lib/api.h", "lib/config.h"]["moved_to"] == "main.c"
    project.apply()
    assert project.run() == "fast\n"


def test_a_change_that_saves_next_to_nothing_is_dropped(etl):
    files = {
        "lib/api.h": '#include "big.h"\n#include "tiny.h"\n' + CODE,
        "lib/big.h": heavy("big", "struct big { int n; };", lines=500),
        "lib/tiny.h": "int tiny(void);\n",
        **sources("user", 2, "struct big"),
    }
    project = Project(etl, files, flags=["-I../project"]).load()
    assert set(project.outcomes("--only", "api.h").values()) == {"small"}
    assert (project.root.parent / "cuts.patch").read_bytes() == b""


def test_changes_build_on_each_other_and_the_total_is_measured(etl):
    """Either overload alone would do. Once one has gone, the other is needed."""
    files = {
        "first.h": heavy("first", "int shared();"),
        "second.h": heavy("second", "int shared();", lines=50),
        "outer.h": heavy("outer", '#include "inner.h"'),
        "inner.h": heavy("inner"),
        "main.cpp": '#include "first.h"\n#include "second.h"\n#include "outer.h"\n'
        "int main() { return shared(); }\n",
    }
    project = Project(etl, files).load()
    report = etl("cuts", "--verify", "-o", "cuts.patch")
    assert "from 233 to 52 preprocessed lines, 77.7% fewer" in report
    project.apply()
    assert project.text("main.cpp").startswith('#include "second.h"\nint main')
    assert project.load().etl.rows("SELECT total_lines FROM snapshots") == [(52,)]


@pytest.mark.parametrize("wide", ["0", "size_1"])
def test_each_build_of_a_source_is_checked_again_once_it_has_the_include(etl, wide):
    """There the header comes after a macro that it used to come before."""
    files = {
        "api.h": '#include "size.h"\n#ifdef WANT_WIDE\n#define WIDE\n#endif\n' + CODE,
        "size.h": heavy("size", "#ifdef WIDE\nlong size(void);\n#else\nint size(void);\n#endif"),
        "user.c": '#include "api.h"\nint (*user)(void) = CHOSEN;\n',
        "idle.c": '#include "api.h"\nint idle;\n',
    }
    project = Project(etl, files)
    del project.commands[0]
    for chosen in ("0", "size_1"):
        project.add("user.c", "gcc", f"-DCHOSEN={chosen}", *["-DWANT_WIDE"] * (chosen == wide))
    verdict = project.load().verify("--only", "api.h")["api.h", "size.h"]
    assert "`int size(void);` becomes `long size(void);`" in verdict["reason"]


def test_a_later_trial_sees_the_accepted_cuts_of_other_files(etl):
    """With `big.h` still in `api.h`, the source could do without `wrapper.h`."""
    files = {
        "lib/api.h": '#include "big.h"\n' + CODE,
        "lib/big.h": BIG,
        **sources("idle", 2, "int"),
    }
    files["wrapper.h"] = heavy("wrapper", '#include "lib/big.h"', lines=20)
    files["user.c"] = '#include "lib/api.h"\n#include "wrapper.h"\nstruct big user;\n'
    project = Project(etl, files, flags=["-I../project"]).load()
    verdicts = project.verify("--only", "api.h", "--only", "user.c")
    assert verdicts["lib/api.h", "lib/big.h"]["verdict"] == "delete"
    assert verdicts["user.c", "wrapper.h"]["reason"].startswith("user.c:3:12: error:")


def test_a_source_that_refuses_an_include_does_not_get_it(etl):
    files = {
        "lib/api.h": '#include "big.h"\n' + CODE,
        "lib/big.h": BIG,
        **sources("idle", 2, "int"),
    }
    files |= sources("user", 1, '// IWYU pragma: no_include "lib/big.h"\nstruct big')
    project = Project(etl, files, flags=["-I../project"]).load()
    assert project.outcomes("--only", "api.h") == {("lib/api.h", "lib/big.h"): "needed"}
