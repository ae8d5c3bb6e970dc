"""`etl check --baseline` on real compilers: it passes only what it has read and compared."""

import subprocess
from pathlib import Path

import pytest

from tests.support import SEEDS, need_program
from tests.support.compiler import write_database
from tests.support.databases import restore_first_release
from tests.support.doxygen import run_doxygen
from tests.support.sample import PROJECT
from tests.support.trees import filler, load_listings, write_tree

REGEX = "#include <regex>\n"


def code(name, count=10):
    return f"extern int {name};\n" * count


def guarded(name, text):
    return f"// {name}.h\n#ifndef {name.upper()}_H\n#define {name.upper()}_H\n{text}#endif\n"


BASE = {
    "a.c": '#include "core.h"\n' + code("a"),
    "b.c": '#include "core.h"\n' + code("b"),
    "core.h": guarded("core", '#include "deep.h"\n' + code("core")),
    "deep.h": guarded("deep", code("deep", 80)),
}


def load(etl, name, tree, *flag_sets):
    """Each source gets a command for each set of flags. <regex> has 500 lines."""
    sdk = write_tree({"regex": guarded("regex", filler(500))}, Path("sdk").absolute())
    folder = write_tree({path: text for path, text in tree.items() if text}, Path(name).absolute())
    compiler = f"{need_program('gcc')} -nostdinc -I. -isystem {sdk}"
    commands = [
        (source, f"{compiler} {flags} -c {source}")
        for source in tree
        for flags in flag_sets or [""]
        if tree[source] and source.endswith(".c")
    ]
    etl("load", write_database(folder, commands), "--root", folder, "--snapshot", name)


def gate(etl, rules=None, *, base="base", head="head", form="table"):
    """The exit status and the lines of the output."""
    if rules:
        Path("rules.toml").write_text(rules)
    arguments = ["rules.toml"] * bool(rules) + ["--baseline", base, "--snapshot", head]
    status, out, err = etl.attempt("check", *arguments, "--format", form)
    assert status != 2, err
    return status, out.splitlines()


def compare(etl, base, head, rules=None, flag_sets=()):
    load(etl, "base", base, *flag_sets)
    load(etl, "head", head, *flag_sets)
    return gate(etl, rules)


def renamed(tree, old, new):
    return {
        path.replace(old, new): text.replace(old, new).replace(old.upper(), new.upper())
        for path, text in tree.items()
    }


def test_a_source_that_either_snapshot_did_not_read_is_unsettled_under_every_rule(etl):
    unread = '#include "version.h"\n'
    load(etl, "sound", BASE)
    load(etl, "base", BASE | {"a.c": unread + BASE["a.c"]})
    load(etl, "head", BASE | {"a.c": unread + REGEX + BASE["a.c"]})
    forbid = '[[forbid]]\nheaders = "regex"\nmay_be_absent = true'
    for rules in (None, forbid, "[[budget]]\nmax_lines = 200", "[[no_cycles]]"):
        status, lines = gate(etl, rules)
        (line,) = (line for line in lines if line.startswith("unsettled"))
        assert status == 1
        assert ": a.c: " in line and "version.h" in line and "Build the project first" in line
    for base, head in (("base", "sound"), ("sound", "head")):
        status, lines = gate(etl, base=base, head=head)
        assert (status, lines[1].split(": ")[:3]) == (1, ["unsettled", "growth", "a.c"])


def test_maps_that_may_be_short_in_both_snapshots_do_not_pass(etl):
    for name in ("base", "head"):
        etl("load", SEEDS, "--snapshot", name)
    for rules in ("[[no_cycles]]", "[[budget]]\nmax_headers = 2", "[[growth]]"):
        status, lines = gate(etl, rules)
        assert (status, lines[-1].split(". ")[1]) == (1, "Breaches: 0")
        etl("check", "rules.toml", "--baseline=base", "--snapshot=head", "--allow-unsettled")


def test_with_no_source_in_both_growth_is_unsettled(etl):
    others = {"a.c": None, "b.c": None, "c.c": '#include "core.h"\n' + REGEX + code("c")}
    status, lines = compare(etl, BASE, BASE | others)
    assert (status, "none of the rule's sources is in the baseline" in lines[0]) == (1, True)


def test_what_is_not_compared_is_named_with_its_cost(etl):
    rewritten = {"b.c": None, "z.c": BASE["b.c"] + REGEX + code("z", 1)}
    assert compare(etl, BASE, BASE | rewritten | {"new.c": code("new", 7)})[0] == 0
    comment = "\n".join(gate(etl, form="markdown")[1])
    assert "is new: 608 lines (608.00% of the rest), in z.c (601), new.c (7)." in comment
    assert "is gone: 100 lines (100.00% of the rest), in b.c (100)." in comment
    added = [row for row in etl.json("diff", "base", "head") if row["change"] == "file added"]
    assert [(row["file"], row["weight"]) for row in added] == [("new.c", 7), ("z.c", 601)]


def test_a_source_that_is_renamed_and_given_a_header_is_compared(etl):
    status, lines = compare(etl, BASE, BASE | {"b.c": None, "lib/z.c": REGEX + BASE["b.c"]})
    assert (status, lines[1].split()[:4]) == (1, ["lib/z.c:1", "->", "regex", "+500"])


@pytest.mark.parametrize("more_code", ["", "extern int uses_regex;\n"])
def test_a_renamed_header_is_blamed_for_what_it_gained(etl, more_code):
    head = renamed(BASE, "core", "kernel")
    head["kernel.h"] = REGEX + head["kernel.h"].replace("int kernel", "int core") + more_code
    status, lines = compare(etl, BASE, head)
    rows = [line.split()[:4] for line in lines if line.startswith("  ")]
    assert (status, rows[0]) == (1, ["kernel.h:1", "->", "regex", "+1,000"])
    assert [row[:2] for row in rows[1:]] == [["kernel.h", "+2"]] * bool(more_code)
    changes = [(r["change"], r["file"], r["header"]) for r in etl.json("diff", "base", "head")]
    assert [row for row in changes if row[2]] == [("include added", "kernel.h", "regex")]


def test_a_pure_rename_is_no_row(etl, database):
    base = BASE | {"all.h": '#include "core.h"\n', "c.c": '#include "all.h"\n'}
    head = base
    for old, new in (("core.h", "kernel.h"), ("all.h", "inc/every.h"), ("a.c", "src/z.c")):
        head = renamed(head, old, new)
    status, lines = compare(etl, base, head, "[[growth]]\nmax_percent = 0")
    assert (status, "of 3 sources" in lines[0], lines[1:-1]) == (0, True, [""])
    assert [row["change"] for row in etl.json("diff", "base", "head")] == ["source pairs"]
    pairs = """
        SELECT old_file, new_file FROM file_matches
        WHERE old_snapshot = 'base' AND new_snapshot = 'head' AND old_file != new_file
    """
    assert sorted(etl.rows(pairs)) == [("a.c", "src/z.c"), ("core.h", "kernel.h")]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (REGEX + code("tool"), 0),
        (REGEX + code("app"), 1),
        (REGEX + '#include "deep.h"\n' + code("tool"), 1),
    ],
    ids=["moved", "other code", "other includes"],
)
def test_only_the_same_file_inherits_an_old_breach(etl, text, status):
    base = BASE | {"tools/old/main.c": REGEX + code("tool")}
    rules = '[[forbid]]\nheaders = "regex"\n[[budget]]\nmax_lines = 500'
    got_status, lines = compare(etl, base, BASE | {"apps/new/main.c": text}, rules)
    breaches = [line.split(": ")[2] for line in lines if line.startswith("breach")]
    assert (got_status, breaches) == (status, ["apps/new/main.c"] * 2 * status)


def test_files_that_are_merely_alike_are_not_the_same(etl):
    load(etl, "base", BASE | {"a.c": '#include "off.h"\n' + BASE["a.c"], "off.h": "#undef A\n"})
    load(etl, "head", BASE | {"b.c": '#include "on.h"\n' + BASE["b.c"], "on.h": "#undef B\n"})
    changes = [(row["change"], row["file"]) for row in etl.json("diff", "base", "head")]
    assert {("file removed", "off.h"), ("file added", "on.h")} < set(changes)

    for name, folder in (("base", "tools"), ("head", "apps")):
        tree = BASE | {f"{folder}/main.c": REGEX + code(folder)}
        load_listings(etl, tree, name, XML_PROGRAMLISTING="NO")
    assert gate(etl, '[[forbid]]\nheaders = "regex"')[0] == 1


def test_growth_in_any_command_counts(etl):
    base = BASE | {"deep.h": f"#ifndef NDEBUG\n{REGEX}#endif\n" + code("deep", 80)}
    head = BASE | {"deep.h": REGEX + code("deep", 80)}
    status, lines = compare(etl, base, head, flag_sets=["-g", "-DNDEBUG"])
    assert (status, "1,400 -> 2,400" in lines[0]) == (1, True)
    assert lines[1] == "  deep.h:1 -> regex  +1,000 lines (+71.43%)  2 sources"
    assert "Lines as compiled: 1,400 -> 2,400" in etl("diff", "base", "head")
    assert "deep.h:1 -> regex  +1,000 lines" in etl("diff", "base", "head")
    assert gate(etl, "[[growth]]\nby = 'headers'")[0] == 1
    assert gate(etl, "[[growth]]\nexternals = false")[0] == 0

    load(etl, "release", base, "-DNDEBUG")
    status, lines = gate(etl, base="release", head="base")
    assert (status, "200 -> 200" in lines[0], "is new: 1,200 lines" in lines[2]) == (0, True, True)


def test_a_baseline_without_listings_causes_no_breach(etl, tmp_path):
    tree = BASE | {"b.c": '#ifdef EXTRA\n#include "core.h"\n#endif\n'}
    load_listings(etl, tree, "base", XML_PROGRAMLISTING="NO")
    load_listings(etl, tree, "head")
    status, lines = gate(etl)
    assert (status, "2 -> 2" in lines[0], "same settings" in lines[2]) == (0, True, True)

    load_listings(etl, BASE, "head")
    status, lines = gate(etl)
    assert (status, lines[0].split(":")[0], "load it again" in lines[0]) == (1, "unsettled", True)


def test_a_baseline_of_the_first_release_is_compared_in_what_it_knows(etl, tmp_path):
    restore_first_release("includes.db")
    site = run_doxygen(PROJECT, tmp_path, HAVE_DOT="NO", GENERATE_HTML="NO")
    etl("load", site / "xml", "--snapshot", "head")
    (base,) = {row["snapshot"] for row in etl.json("snapshots")} - {"seeds", "head"}
    status, lines = gate(etl, base=base)
    assert (status, "(+0, +0.00%)" in lines[0], "version of etl" in lines[2]) == (0, True, True)


def test_a_new_external_is_named_though_doxygen_gives_it_no_size(etl):
    load_listings(etl, BASE | {"a.c": "\n" + BASE["a.c"]}, "base")
    load_listings(etl, BASE | {"a.c": REGEX + BASE["a.c"]}, "head")
    lines = gate(etl)[1]
    assert lines[1] == "  a.c:1 -> regex  size unknown  1 source"
    assert "Doxygen does not read external headers" in lines[3]


def test_a_cycle_that_was_only_possible_is_no_excuse_for_a_sure_one(etl):
    tree = {"a.h": '#include "b.h"\n', "b.h": '#ifdef X\n#include "a.h"\n#endif\n'}
    load_listings(etl, tree, "base")
    load_listings(etl, tree | {"b.h": '#include "a.h"\n'}, "head")
    status, lines = gate(etl, "[[no_cycles]]")
    assert (status, lines[0]) == (1, "breach: no_cycles 1: a.h: a.h:1 -> b.h:1 -> a.h")
    assert gate(etl, "[[no_cycles]]", base="head", head="base")[0] == 0


def test_a_comment_fits_github_and_counts_what_it_leaves_out(etl):
    chain = [f"{'folder/' * 12}link{number}.h" for number in range(25)]
    project = {file: [header] for file, header in zip(chain, [*chain[1:], "regex"], strict=True)}
    etl.load_project({"s00.cpp": ["map"]}, "base")
    etl.load_project(project | {f"s{number:02}.cpp": chain[:1] for number in range(50)}, "head")
    status, lines = gate(etl, '[[forbid]]\nfiles = "*.cpp"\nheaders = "regex"', form="markdown")
    shown = sum(line.startswith("| forbid 1 ") for line in lines)
    assert 40_000 < len("\n".join(lines)) < 65_536
    assert (status, f"And {50 - shown} more." in lines) == (1, True)
    comment = etl("diff", "base", "head", "--format", "markdown", "--limit", "1000")
    assert 5_000 < len(comment) < 65_536


CMAKE = """
cmake_minimum_required(VERSION 3.16)
project(demo C)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
file(GLOB sources *.c)
add_library(demo ${sources})
if(PRECOMPILE)
  target_precompile_headers(demo PRIVATE ${PRECOMPILE})
endif()
"""


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_the_gate_holds_the_build_as_cmake_compiles_it(etl, compiler):
    tree = BASE | {"c.c": BASE["a.c"], "rare.h": code("rare", 900), "CMakeLists.txt": CMAKE}
    folder = write_tree(tree, Path("project").absolute())

    def configure(name, precompile="", unity="OFF"):
        options = [f"-DPRECOMPILE={precompile}", f"-DCMAKE_UNITY_BUILD={unity}"]
        options += [f"-DCMAKE_C_COMPILER={need_program(compiler)}", "-DCMAKE_C_COMPILER_FORCED=ON"]
        command = [need_program("cmake"), "-S", folder, "-B", folder / "build", *options]
        subprocess.run(command, check=True, capture_output=True)
        etl("load", folder / "build/compile_commands.json", "--root", folder, "--snapshot", name)

    def outcome(base, head):
        status, lines = gate(etl, base=base, head=head)
        return status, lines[0].split(": ")[3].split(" (")[0], lines[1].strip().split("  ")[0]

    configure("plain")
    configure("pays", precompile="core.h")
    configure("wasted", precompile="rare.h")
    configure("unity", unity="ON")
    assert outcome("plain", "pays")[:2] == (0, "300 -> 120")
    changes = etl("diff", "plain", "pays")
    assert changes.startswith("Lines as compiled: 300 -> 120") and "cost the build" not in changes
    assert "(+0)" not in changes
    assert "Behind" not in "".join(gate(etl, base="plain", head="pays", form="markdown")[1])
    assert outcome("pays", "plain") == (1, "120 -> 300", "no longer using a precompiled header")
    assert outcome("plain", "wasted") == (1, "300 -> 1,200", "a new precompiled header")
    assert outcome("plain", "unity")[:2] == (0, "300 -> 120")
    assert outcome("unity", "plain") == (1, "120 -> 300", "no longer in a unity build")

    write_tree({"c.c": '#include "rare.h"\n' + tree["c.c"]}, folder)
    configure("heavier", unity="ON")
    assert outcome("unity", "heavier") == (1, "120 -> 1,020", "c.c:1 -> rare.h")
    # The first member reads the headers for all, and another does so once it has gone.
    write_tree({"c.c": tree["c.c"]}, folder)
    (folder / "a.c").unlink()
    configure("fewer", unity="ON")
    assert outcome("unity", "fewer")[:2] == (0, "200 -> 200")
    configure("both", precompile="core.h", unity="ON")
    assert outcome("unity", "both")[:2] == (0, "200 -> 110")
    assert outcome("both", "unity") == (1, "110 -> 200", "no longer using a precompiled header")


def test_new_and_deleted_members_neither_hide_nor_feign_a_slower_unity_build(etl):
    tree = BASE | {f"{name}.c": '#include "core.h"\n' + code(name) for name in "cd"}
    folder = write_tree(tree, Path("project").absolute())

    def load_groups(name, groups, target="app"):
        commands = []
        for number, group in enumerate(groups.split()):
            unity = f"CMakeFiles/{target}.dir/Unity/unity_{number}_c.c"
            text = "".join(f'#include "{folder}/{member}.c"\n' for member in group)
            write_tree({unity: text}, folder / "build")
            commands.append((unity, f"gcc -nostdinc -o {unity}.o -c {unity}"))
        etl(
            "load", write_database(folder / "build", commands), "--root", folder, "--snapshot", name
        )

    load_groups("base", "abc")
    regrouped = "the unity build groups its sources differently"
    for groups, target, expected in (
        ("a b c", "app", (1, "120 -> 300", regrouped)),
        ("a b c d", "app", (1, "120 -> 300", regrouped)),
        ("b c", "app", (1, "120 -> 200", regrouped)),
        ("dabc", "app", (0, "300 -> 300", "")),
        ("bc", "renamed", (0, "200 -> 200", "")),
    ):
        load_groups("head", groups, target)
        status, lines = gate(etl)
        change, cause = lines[0].split(": ")[3].split(" (")[0], lines[1].strip().split("  ")[0]
        assert (status, change, cause) == expected, groups
