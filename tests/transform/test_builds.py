"""The figures of a build as it is compiled, from real compilers."""

import os
import random
import subprocess
from pathlib import Path

import pytest

from etl.transform import snapshot
from etl.transform.graph import answers
from tests.support import need_program
from tests.support.compiler import write_build, write_database
from tests.support.maps import write_files

BARE = "-nostdinc"  # or GCC would force its own header on each source


def header(name, line_count, *includes):
    """A guarded header with this many lines of code."""
    lines = [f'#include "{included}"' for included in includes]
    lines += (f"extern int {name}_{number};" for number in range(line_count))
    return "#pragma once\n" + "\n".join(lines) + "\n"


def figures(etl, query, *options):
    return {row[0]: row[1] if len(row) == 2 else row[1:] for row in etl.rows(query, *options)}


def savings(etl, column="saved_lines"):
    return figures(etl, f"SELECT file || ' ' || header AS cut, {column} FROM include_costs")


def test_a_source_lists_only_the_repeats_that_it_obeys(etl, database):
    only_if = '#ifdef A\n#include "{}"\n#endif\n'.format
    files = {
        "a.h": only_if("b.h") + '#include "b.h"\n' + only_if("c.h"),
        "b.h": header("b", 1),
        "c.h": header("c", 1),
        "one.c": '#define A\n#include "a.h"\n',
        "two.c": '#include "a.h"\n',
    }
    etl("load", write_build(".", files, flags=BARE))
    assert sorted(etl.rows("SELECT source, file, line, header FROM source_includes")) == [
        ("one.c", "a.h", 2, "b.h"),
        ("one.c", "a.h", 4, "b.h"),
        ("one.c", "a.h", 6, "c.h"),
        ("one.c", "one.c", 2, "a.h"),
        ("two.c", "a.h", 4, "b.h"),
        ("two.c", "two.c", 1, "a.h"),
    ]
    repeats = savings(etl, "repeat_count")
    assert (repeats["a.h b.h"], repeats["a.h c.h"]) == (1, 0)


@pytest.mark.parametrize("flags", [("-DBIG", ""), ("", "-DBIG")])
def test_a_source_with_two_commands_has_its_largest_lines_and_a_unit_for_each(etl, flags):
    files = {
        "a.h": '#ifdef BIG\nint a;\nint b;\n#include "b.h"\n#endif\nint c;\n',
        "b.h": header("b", 10),
        "s.c": '#include "a.h"\nint s;\n',
    }
    write_files(Path(), files)
    commands = [("s.c", f"gcc {BARE} {flag} -c s.c") for flag in flags]
    etl("load", write_database(Path.cwd(), commands))
    summary = figures(etl, "SELECT file, total_lines, compiled_lines FROM file_summary")
    assert (summary["s.c"], summary["a.h"]) == ((14, 16), (13, None))
    units = etl.rows("SELECT header_count, total_lines FROM source_units ORDER BY unit")
    assert units == [(2, 14) if flag else (1, 2) for flag in flags]
    totals = "SELECT total_lines, compiled_lines, repeated_lines FROM snapshots"
    assert etl.rows(totals) == [(14, 16, 2)]
    assert figures(etl, "SELECT header, rebuild_lines FROM header_impact") == {"a.h": 16, "b.h": 14}


def test_a_header_brings_only_what_it_pulls_in_for_that_source(etl):
    files = {
        "a.h": '#ifdef BIG\n#include "big.h"\n#endif\nint a;\n',
        "big.h": header("big", 100),
        "one.c": '#define BIG\n#include "a.h"\n',
        "two.c": '#include "a.h"\n#include "big.h"\n',
    }
    etl("load", write_build(".", files, flags=BARE))
    brought = figures(etl, "SELECT header, brought_lines FROM header_impact")
    assert brought == {"a.h": 101 + 1, "big.h": 100 + 100}


def test_a_sources_own_header_is_marked(etl):
    includes = ["lib/a.h", "a.pb.h", "b.h"]
    project = {"a.cc": [*includes, "a.hpp"], "a.inl": ["lib/a.h"], **{h: [] for h in includes}}
    etl.load_project(project)
    own = etl.rows("SELECT file, header FROM include_costs WHERE is_own_header")
    assert own == [("a.cc", "lib/a.h")]


CMAKE_FILES = {
    "big.h": header("big", 1000, "deep.h", "wanted.h"),
    "deep.h": header("deep", 200),
    "wanted.h": header("wanted", 50),
    "small.h": header("small", 10, "wanted.h"),
    "a.c": '#include "big.h"\n#include "small.h"\nint a;\n',
    "b.c": '#include "wanted.h"\n#include "big.h"\n#include "small.h"\nint b;\n',
    "c.c": '#include "wanted.h"\nint c;\n',
}


def load_with_cmake(etl, setting, *options):
    need_program("cmake")
    project = "cmake_minimum_required(VERSION 3.16)\nset(CMAKE_C_COMPILER_WORKS ON)\nproject(p C)\n"
    lists = f"{project}add_compile_options({BARE})\nadd_library(core a.c b.c c.c)\n{setting}\n"
    write_files(Path(), {**CMAKE_FILES, "CMakeLists.txt": lists})
    configure = ["cmake", "-B", "out", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    subprocess.run(configure, check=True, capture_output=True)
    etl("load", "out/compile_commands.json", *options)


def test_a_precompiled_header_counts_once(etl):
    load_with_cmake(etl, "target_precompile_headers(core PRIVATE big.h)")
    once = 1250 + 11 + 11 + 1
    assert etl.rows("SELECT total_lines, compiled_lines FROM snapshots") == [(once, once)]
    units = figures(etl, "SELECT source, total_lines, compiled_lines FROM source_units")
    assert (units["a.c"], units["c.c"]) == ((1261, 11), (1251, 1))
    assert ("c.c", "deep.h") in etl.pairs()
    assert etl.rows("SELECT count(DISTINCT precompiled_header) FROM source_units") == [(1,)]

    saved = savings(etl)
    assert (saved["a.c big.h"], saved["a.c small.h"], saved["big.h deep.h"]) == (0, 10, 200)
    assert saved["big.h wanted.h"] == 0  # it would go out once, and come back in b.c and c.c
    impact = figures(etl, "SELECT header, total_lines, brought_lines FROM header_impact")
    assert impact["big.h"] == (1000, 1250)
    assert impact["small.h"] == (20, 20)  # without wanted.h, which comes precompiled


@pytest.mark.parametrize("has_builder", [True, False])
def test_a_header_that_is_precompiled_itself_stays_a_header_and_counts_once(etl, has_builder):
    need_program("clang")
    write_files(Path(), CMAKE_FILES)
    commands = [(s, f"clang -include-pch big.h.pch -c {s}") for s in ("a.c", "b.c", "c.c")]
    commands += [("big.h", "clang -x c-header -o big.h.pch -c big.h")] * has_builder
    etl("load", write_database(Path.cwd(), commands))
    totals = "SELECT total_lines, compiled_lines, source_count FROM snapshots"
    assert etl.rows(totals) == [(1273, 1273, 3)]
    impact = figures(etl, "SELECT header, header_kind, brought_lines FROM header_impact")
    assert (impact["big.h"], savings(etl)["big.h deep.h"]) == (("header", 1250), 200)


@pytest.mark.parametrize("flag", ["", "-include pch.h"])
def test_a_precompiled_header_counts_once_whether_a_line_or_a_flag_names_it(etl, flag):
    sources = dict.fromkeys(["p.c", "q.c", "r.c"], '#include "pch.h"\nint s;\n')
    write_files(Path(), {"pch.h": header("pch", 1, "big.h"), "big.h": header("big", 100)} | sources)
    commands = [(source, f"gcc {BARE} {flag} -c {source}") for source in sources]
    commands.append(("pch.h", f"gcc {BARE} -x c-header -c pch.h -o pch.h.gch"))
    assert "104 lines to parse, counting" in etl("load", write_database(Path.cwd(), commands))
    assert etl.rows("SELECT total_lines, compiled_lines FROM snapshots") == [(104, 104)]
    assert savings(etl)["pch.h big.h"] == 100
    assert figures(etl, "SELECT header, brought_lines FROM header_impact")["pch.h"] == 101


def test_the_time_to_load_a_precompiled_header_is_no_saving(etl):
    files = {"pch.h": header("pch", 20_000), "one.h": header("one", 1), "a.c": '#include "one.h"\n'}
    write_files(Path(), files)
    commands = [("a.c", f"gcc {BARE} -include pch.h -c a.c")]
    commands.append(("pch.h", f"gcc {BARE} -x c-header -c pch.h -o pch.h.gch"))
    etl("load", write_database(Path.cwd(), commands), "--time")
    ((built,),) = etl.rows("SELECT compile_seconds FROM source_units WHERE builds_precompiled")
    assert savings(etl, "saved_seconds")["a.c one.h"] == pytest.approx(built / 20_000, abs=2e-6)


def test_a_command_that_needs_a_shell_is_not_mended_by_building(etl):
    write_files(Path(), {"a.c": "int a;\n", "b.c": "int b;\n"})
    commands = [("a.c", "gcc -c a.c"), ("b.c", "gcc -c b.c > log")]
    summary = etl("load", write_database(Path.cwd(), commands))
    assert "a plain call of the compiler" in summary and "Build the project" not in summary


def test_seconds_are_shared_out_by_lines(etl):
    files = {"big.h": header("big", 30_000), "small.h": header("small", 10_000)}
    files |= {"a.c": '#include "big.h"\n#include "small.h"\n', "b.c": '#include "small.h"\n'}
    files["broken.c"] = '#include "small.h"\nnot C;\n'
    summary = etl("load", write_build(".", files, flags=BARE), "--time")
    assert "The seconds leave out 1 command that did not compile" in summary
    times = figures(etl, "SELECT file, compile_seconds, header_seconds FROM file_summary")
    (a_whole, a), (b_whole, b) = times["a.c"], times["b.c"]
    assert (0 < a <= a_whole, times["broken.c"]) == (True, (None, None))

    def close(*values):
        return pytest.approx(values, abs=1e-5)

    saved = savings(etl, "saved_seconds")
    assert (saved["a.c big.h"], saved["a.c small.h"], saved["b.c small.h"]) == close(
        0.75 * a, 0.25 * a, b
    )
    impact = figures(etl, "SELECT header, brought_seconds, rebuild_seconds FROM header_impact")
    assert impact["small.h"] == close(0.25 * a + b, a_whole + b_whole)
    totals = etl.rows("SELECT compile_seconds, header_seconds FROM snapshots")
    assert totals == [close(a_whole + b_whole, a + b)]


def test_the_members_of_a_unity_source_are_the_sources(etl):
    load_with_cmake(etl, "", "--db", "plain.db")
    load_with_cmake(etl, "set_target_properties(core PROPERTIES UNITY_BUILD ON)")
    for query in (
        "SELECT file, file_kind, header_count, total_lines, completeness FROM file_summary",
        "SELECT file, header, depth FROM transitive_includes",
        "SELECT source, file, line, header FROM source_includes",
        "SELECT file, header, saved_inclusions FROM include_costs",
        "SELECT source, target FROM source_targets",
    ):
        assert sorted(etl.rows(query)) == sorted(etl.rows(query, "--db", "plain.db"))
    assert etl.rows("SELECT DISTINCT target FROM source_targets") == [("core",)]

    compiled = figures(etl, "SELECT source, compiled_lines FROM source_units")
    assert compiled == {"a.c": 1261, "b.c": 1, "c.c": 1}
    assert etl.rows("SELECT total_lines, compiled_lines FROM snapshots") == [(1263, 1263)]
    saved = savings(etl)
    assert (saved["a.c small.h"], saved["big.h deep.h"]) == (0, 200)
    assert figures(etl, "SELECT header, rebuild_lines FROM header_impact")["small.h"] == 1263


def random_files(chance):
    """Eight headers in layers, six sources, and a header to precompile."""
    names = [f"h{number}.h" for number in range(8)]
    files = {
        name: header(name[:2], 2**number, *chance.sample(names[:number], min(number, 2)))
        for number, name in enumerate(names)
    }
    for number in range(6):
        text = header(f"s{number}", 1, *chance.sample(names, 2))
        files[f"s{number}.c"] = text.removeprefix("#pragma once\n")
    return files | {"pch.h": header("pch", 1, *chance.sample(names[:6], 2))}


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_RUNS", "1"))))
def test_a_saving_is_what_the_build_then_parses_less(etl, seed):
    """Two sources are a unity source, two use a precompiled header, and two do both."""
    need_program("clang")
    chance = random.Random(seed)
    files = random_files(chance)
    unity = {f"out/u{n}.c": f'#include "../s{n}.c"\n#include "../s{n + 1}.c"\n' for n in (0, 4)}
    write_files(Path(), {**files, **unity, "out/args.gn": ""})
    commands = [("u0.c", "clang -c u0.c"), ("../pch.h", "clang -x c-header -o p.pch -c ../pch.h")]
    commands += [(s, f"clang -include-pch p.pch -c {s}") for s in ("../s2.c", "../s3.c", "u4.c")]
    database = write_database(Path("out").absolute(), commands)

    def total():
        etl("load", database, "--snapshot", "p", "--root", ".")
        ((lines, compiled),) = etl.rows("SELECT total_lines, compiled_lines FROM snapshots")
        assert lines == compiled
        return lines

    before, saved = total(), savings(etl)
    assert etl.rows("SELECT count(unity_source) FROM source_units") == [(4,)]
    best = max(saved, key=saved.get)
    assert saved[best] > 0
    for cut in [best, *chance.sample(sorted(saved), 4)]:
        file, included = cut.split()
        Path(file).write_text(files[file].replace(f'#include "{included}"', ""))
        assert saved[cut] == max(before - total(), 0), cut
        Path(file).write_text(files[file])


def test_worker_processes_give_the_same_rows(etl, monkeypatch):
    database = write_build(".", random_files(random.Random(0)), flags=BARE)
    etl("load", database, "--db", "alone.db")
    monkeypatch.setattr(snapshot, "_BYTES_PER_READING", 10**9)
    monkeypatch.setattr(answers, "_PAIRS_PER_PART", 10)
    assert "Reused 6 of 6 commands" in etl("load", database)
    assert etl.views() == etl.views("--db", "alone.db")


def test_a_reload_says_that_it_drops_the_seconds(etl):
    database = write_build(".", {"a.c": "int a;\n"}, flags=BARE)
    etl("load", database, "--time")
    assert "It no longer has seconds" in etl("load", database)
