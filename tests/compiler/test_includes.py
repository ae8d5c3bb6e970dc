"""What a load makes of the preprocessor's output."""

import os
import shutil
from pathlib import Path

import pytest

from tests.support.compiler import (
    both_compilers,
    listed_by_compiler,
    loaded_headers,
    own_includes,
    read,
    write_build,
    write_database,
)
from tests.support.maps import write_files

ONCE = "#pragma once\nint once;\n"


def lines_of(etl, file):
    query = "SELECT line, spelling, header, condition, taken FROM include_lines WHERE file = :file"
    return etl.rows(f"{query} ORDER BY line, header", "-p", f"file={file}")


@both_compilers
def test_system_headers_and_forced_ones_are_those_of_dash_m(etl, tmp_path, compiler):
    files = {
        "a.cpp": "#include <vector>\n#include <stdlib.h>\n#include <climits>\n",
        "forced.h": '#include "inner.h"\n',
        "inner.h": ONCE,
        "macros.h": "#define M\n",
    }
    flags = "-include forced.h -include inner.h -imacros macros.h"
    etl("load", write_build(".", files, compiler, flags), "--strict")

    assert loaded_headers(etl, "a.cpp") == listed_by_compiler(f"{compiler} {flags} a.cpp", tmp_path)
    evidence = dict(etl.rows("SELECT header, evidence FROM direct_includes WHERE file = 'a.cpp'"))
    evidence.pop("stdc-predef.h", None)
    assert evidence == dict.fromkeys(["vector", "stdlib.h", "climits"], "stated") | dict.fromkeys(
        ["forced.h", "inner.h", "macros.h"], "forced"
    )


@both_compilers
def test_a_skipped_include_means_what_the_search_path_says(etl, compiler):
    files = {
        "a.c": '#include "one/x.h"\n#include "two/x.h"\n#include "quoted/x.h"\n'
        '#include "two/beside.h"\n#include "user.h"\n',
        "two/beside.h": '#include "x.h"\n',
        "user.h": '#include <x.h>\n#include "x.h"\n#include "one/../two/x.h"\n',
        **{f"{name}/x.h": f"#pragma once\nint {name};\n" for name in ("one", "two", "quoted")},
    }
    etl("load", write_build(".", files, compiler, "-Ione -Itwo -iquote quoted"), "--strict")
    assert [row[2] for row in lines_of(etl, "user.h")] == ["one/x.h", "quoted/x.h", "two/x.h"]
    assert [row[2] for row in lines_of(etl, "two/beside.h")] == ["two/x.h"]


@both_compilers
def test_include_next_goes_on_after_its_own_folder(etl, compiler):
    files = {
        "a.c": '#include "three/x.h"\n#include <x.h>\n',
        "one/x.h": "#include_next <x.h>\n",
        "two/x.h": "#include_next <x.h>\n",
        "three/x.h": ONCE,
    }
    etl("load", write_build(".", files, compiler, "-Ione -Itwo -Ithree"), "--strict")
    assert own_includes(etl) == {
        ("a.c", "three/x.h"),
        ("a.c", "one/x.h"),
        ("one/x.h", "two/x.h"),
        ("two/x.h", "three/x.h"),
    }


@both_compilers
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_header_under_two_names_is_one_file(etl, compiler, link):
    database = write_build(".", {"a.c": '#include "x.h"\n#include "y.h"\n', "x.h": ONCE}, compiler)
    link("x.h", "y.h")
    etl("load", database, "--strict")
    assert lines_of(etl, "a.c") == [(1, "x.h", "x.h", None, True), (2, "y.h", "x.h", None, True)]


@both_compilers
def test_lines_are_those_of_the_file_whatever_the_compiler_counts(etl, compiler):
    source = """\
#define NAME "macro.h"
#include NAME
const char *text = "ERROR"; int b = sizeof("R\\"("), c = '"'; auto raw = u8R"x(
#include "false.h"
# 1 "false.h" 1
)" )x", more = R"(
# 9 "a.cpp" 2
)";
#include \\
  "once.h"
#line 500 "grammar.y"
#ifdef _WIN32
#include <windows.h>
#else
#include "once.h"
#endif
#include "last.h"
"""
    files = {"a.cpp": source, "macro.h": "", "once.h": ONCE, "last.h": "", "false.h": ""}
    etl("load", write_build(".", files, compiler), "--strict")
    assert lines_of(etl, "a.cpp") == [
        (2, "NAME", "macro.h", None, True),
        (9, "once.h", "once.h", None, True),
        (13, "windows.h", None, "defined(_WIN32)", False),
        (15, "once.h", "once.h", "!defined(_WIN32)", True),
        (17, "last.h", "last.h", None, True),
    ]
    assert set(etl.completeness()) == {"a.cpp", "macro.h", "once.h", "last.h"}


def test_a_line_that_could_be_either_of_two_is_not_guessed(etl):
    source = '#line 90\n#if A\n#include "x.h"\n#else\n#include "x.h"\n#endif\n'
    etl("load", write_build(".", {"a.c": source, "x.h": ONCE}))
    assert etl.rows("SELECT header, line FROM include_costs") == [("x.h", None)]


@both_compilers
def test_text_that_was_preprocessed_before_enters_no_file(etl, compiler):
    source = '#include "x.h"\nint a;\n# 1 "gone.h" 1\nint b;\n# 3 "a.c" 2\nint c;\n'
    etl("load", write_build(".", {"a.c": source, "x.h": ONCE}, compiler), "--strict")
    assert dict(etl.rows("SELECT file, line_count FROM file_summary")) == {"a.c": 3, "x.h": 1}


@pytest.mark.parametrize("flag", ["-g3", "-ggdb3"])
def test_macros_for_the_debugger_are_no_lines(tmp_path, flag):
    files = {"a.c": "#include <stdio.h>\n#define A 1\n#undef A\nint a;\n"}
    plain, debug = (read(write_build(tmp_path, files, flags=flags)) for flags in ("", flag))
    assert debug.readings == plain.readings
    assert debug.readings[-1].line_count == 1


@both_compilers
def test_no_error_shows_the_value_of_a_macro(etl, cache_home, compiler):
    files = {
        "good.c": "char *key = KEY;\n",
        "header.c": "#include KEY\n",
        "test.c": "#if KEY\n#endif\n",
        "number.c": "#if PIN\n#endif\n",
        "pragma.c": "#define SAY(x) _Pragma(#x)\n#define FAIL(x) SAY(GCC error x)\nFAIL(KEY)\n",
    }
    database = write_build("project", files, compiler, "-D 'KEY=\"a-hunter2\"' -Wp,-DPIN=9hunter3")
    printed = etl("load", database)
    etl("extract", database, "-o", "build.jsonl")
    assert len(etl.problems()) == 4 and "fatal error: " in printed
    stored = [Path("includes.db"), Path("build.jsonl"), *cache_home.glob("*/*")]
    assert "hunter" not in printed + "".join(path.read_text("latin-1") for path in stored)


def test_what_a_source_depends_on_besides_its_includes(tmp_path):
    files = {
        "a.cpp": '#include <a.h>\nimport m;\n#if 0\n#embed "logo.png"\n#endif\n',
        "m.cpp": "export module m;\nexport import :part;\n",
        "v1/inc/a.h": "#if __has_include(<fast.h>)\n#endif\n",
    }
    (tmp_path / "current").symlink_to("stable")
    (tmp_path / "stable").symlink_to("v1")
    build = read(write_build(tmp_path, files, flags="-nostdinc -Icurrent/inc"))
    found = {(os.path.relpath(d.file, tmp_path), d.kind, d.name) for d in build.other_dependencies}
    assert found == {
        ("a.cpp", "import", "m"),
        ("a.cpp", "embed", "logo.png"),
        ("m.cpp", "module", "m"),
        ("m.cpp", "import", "m:part"),
        ("v1/inc/a.h", "probe", "fast.h"),
        *(
            (s, "folder", f"{link}/inc")
            for s in ("a.cpp", "m.cpp")
            for link in ("current", "stable")
        ),
    }


@both_compilers
def test_assembler(etl, compiler):
    files = {"a.S": '# a comment\n#include "x.h"\nnop\n', "b.s": "nop\n", "x.h": "#define X\n"}
    etl("load", write_build(".", files, compiler), "--strict")
    assert own_includes(etl) == {("a.S", "x.h")}
    assert lines_of(etl, "a.S") == [(2, "x.h", "x.h", None, True)]
    assert etl.rows("SELECT source_count FROM snapshots") == [(2,)]


@both_compilers
def test_odd_names_and_windows_line_ends(etl, compiler):
    name = "größe #1 'x'.h"
    database = write_build('a "b"\\c', {"a.c": "", name: ONCE}, compiler, '-I"$PWD"')
    folder = database.parent
    (folder / os.fsdecode(b"caf\xe9.h")).write_text(ONCE.replace("int", "long"))
    includes = f'\ufeff#include "{name}"\r\n\r\n#include "{name}"\r\n'.encode()
    (folder / "a.c").write_bytes(includes + b'#include "caf\xe9.h"\r\n')
    etl("load", database, "--strict")
    assert own_includes(etl) == {("a.c", name), ("a.c", "caf\\xe9.h")}
    assert [row[0] for row in lines_of(etl, "a.c")] == [1, 3, 4]


def test_each_source_has_its_own_graph_and_sizes(etl, database, tmp_path):
    files = {
        "plain.c": '#include "switch.h"\nint a;\n',
        "fancy.c": '#include "switch.h"\n#include "table.def"\n#include "table.def"\n',
        "twice.c": '#ifdef FANCY\n#include "big.h"\n#else\n#include "table.def"\n#endif\n',
        "switch.h": '#pragma once\n#ifdef FANCY\n#include "big.h"\nint f;\n#endif\nint s;\n',
        "big.h": "#pragma once\n// a comment\n\n" + "int big;\n" * 10,
        "table.def": "int t;\n",
    }
    write_files(tmp_path, files)
    flags = [("plain.c", ""), ("fancy.c", "-DFANCY"), ("twice.c", ""), ("twice.c", "-DFANCY")]
    commands = [(source, f"gcc -nostdinc {flag} -c {source}") for source, flag in flags]
    etl("load", write_database(tmp_path, commands))

    assert etl.depths() == {
        ("plain.c", "switch.h"): 1,
        ("fancy.c", "switch.h"): 1,
        ("fancy.c", "big.h"): 2,
        ("fancy.c", "table.def"): 1,
        ("twice.c", "big.h"): 1,
        ("twice.c", "table.def"): 1,
        ("switch.h", "big.h"): 1,
    }
    totals = dict(etl.rows("SELECT file, total_lines FROM file_summary WHERE file LIKE '%.c'"))
    assert totals == {"plain.c": 2, "fancy.c": 14, "twice.c": 11}
    costs = "SELECT line, condition, saved_lines FROM include_costs WHERE file = 'switch.h'"
    assert etl.rows(costs) == [(3, "defined(FANCY)", 10)]


@both_compilers
def test_a_header_that_is_not_generated_yet_makes_its_source_partial(etl, compiler):
    files = {
        "good.c": '#include "shared.h"\n',
        "bad.c": '#include "shared.h"\n#include "needs.h"\n',
        "shared.h": ONCE,
        "needs.h": '#include "generated.h"\n',
    }
    database = write_build(".", files, compiler)
    assert "generated.h" in etl.refused("load", database, "--strict")
    assert "generated.h" in etl("load", database)
    assert etl.problems() == [("bad.c", "failed")]
    assert etl.completeness() == {
        "good.c": "exact",
        "shared.h": "exact",
        "bad.c": "partial",
        "needs.h": "partial",
    }
    assert set(etl.rows("SELECT saving FROM include_costs")) == {("at least",)}
    # The header that is not there yet may include shared.h too.
    assert [(row["file"], row["header"]) for row in etl.json("cuts")] == [("good.c", "shared.h")]


def test_unchanged_follows_what_the_preprocessor_saw(etl):
    database = write_build("project", {"a.c": '#include "x.h"\n', "x.h": ONCE})
    etl("load", database)
    assert etl("load", database).startswith("Unchanged")
    Path("project/x.h").write_text(ONCE + "int more;\n")
    assert etl("load", database).startswith("Replaced")
    assert etl.rows("SELECT total_lines FROM snapshots") == [(2,)]


def test_later_stages_need_no_compiler_and_no_sources(etl, monkeypatch):
    files = {"a.c": '#if 1 + 1\n#include "x.h"\n#endif\n#include <stddef.h>\n', "x.h": ONCE}
    database = write_build("project", files)
    etl("load", database)
    expected = etl.views()
    etl("extract", database, "-o", "build.jsonl")
    shutil.rmtree("project")
    monkeypatch.setenv("PATH", "")

    etl("transform", "build.jsonl", "-o", "rows.jsonl")
    for stage in ("build.jsonl", "rows.jsonl"):
        Path("includes.db").unlink()
        etl("load", stage)
        assert etl.views() == expected
    assert len(expected["include_lines"]) == 2
    assert "--root" in etl.refused("load", "build.jsonl", "--root", ".")
