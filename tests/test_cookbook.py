"""The cookbook's queries: as plain SQL, and as recipes of `etl sql`."""

import json
import re

import pytest

from etl.database import bundled_sql
from etl.database.address import Database
from etl.database.descriptions import PUBLIC_TABLES
from etl.database.reading import reading
from etl.database.tables import metadata
from etl.query.sql.recipes import recipes
from tests.support import SEEDS
from tests.support.compiler import write_database
from tests.support.git import git
from tests.support.trees import filler, load_build, load_listings, write_tree

OLD = {
    "app/main.cpp": ["lib/api.h", "vector"],
    "app/tool.cpp": ["lib/util.h"],
    "apps/gone.cpp": ["map"],
    "lib/api.h": ["lib/util.h"],
    "lib/util.h": ["vector"],
    "lib/dead.h": [],
}
NEW = {
    "app/main.cpp": ["lib/api.h", "vector"],
    "app/tool.cpp": ["lib/util.h"],
    "lib/api.h": ["lib/util.h", "web/socket.h"],
    "lib/util.h": ["vector"],
    "lib/dead.h": ["web/socket.h"],
    "web/socket.h": ["lib/util.h", "map"],
}
# The parameters and the right rows of each query. A file has a line for each include, and one more.
CASES = {
    "best_cuts_in_a_directory": (
        {"snapshot": "old", "directory": "app"},
        [
            ("old", "app/main.cpp", "lib/api.h", 2, "exact", 1, None, 4, 0, None),
            ("old", "app/tool.cpp", "lib/util.h", 2, "exact", 1, None, 2, 0, None),
        ],
    ),
    "diff_files": (
        {"old": "old", "new": "new"},
        [("added", "web/socket.h", "header", 3, 5), ("removed", "apps/gone.cpp", "source", 1, 2)],
    ),
    "diff_growth": (
        {"old": "old", "new": "new"},
        [
            (file, *counts, includer, "web/socket.h", "exact", "exact", *lines, "grew", place, None)
            for file, counts, includer, lines, place in [
                ("lib/dead.h", (0, 4), "lib/dead.h", (1, 7), 1),
                ("app/main.cpp", (3, 5), "lib/api.h", (7, 11), 2),
                ("lib/api.h", (2, 4), "lib/api.h", (4, 8), 3),
            ]
        ],
    ),
    "diff_includes": (
        {"old": "old", "new": "new"},
        [
            ("added", "lib/api.h", "web/socket.h"),
            ("added", "lib/dead.h", "web/socket.h"),
            ("added", "web/socket.h", "lib/util.h"),
            ("added", "web/socket.h", "map"),
            ("removed", "apps/gone.cpp", "map"),
        ],
    ),
    "directories_that_include_each_other": ({"snapshot": ""}, [("new", "web", "lib", 1, 2)]),
    "headers_nobody_includes": ({"snapshot": "old"}, [("old", "lib/dead.h", 0)]),
    "headers_of_a_file": (
        {"snapshot": "old", "file": "app/tool.cpp"},
        [
            ("old", "lib/util.h", "header", 1, "exact", "sure", 2),
            ("old", "vector", "external", 2, "exact", "sure", None),
        ],
    ),
    "headers_that_bring_most": (
        {"snapshot": "old"},
        [
            ("old", "lib/api.h", "header", 1, 4, 4, None),
            ("old", "lib/util.h", "header", 2, 4, 4, None),
        ],
    ),
    "headers_that_rebuild_most": (
        {"snapshot": "old"},
        [("old", "lib/util.h", 2, None, None), ("old", "lib/api.h", 1, None, None)],
    ),
    "headers_worth_splitting": (
        {"snapshot": "new"},
        [
            ("new", "lib/api.h", 1, 4, 4, "exact", 8, 8),
            ("new", "web/socket.h", 1, 3, 3, "exact", 5, 5),
            ("new", "lib/util.h", 2, 1, 2, "exact", 2, 4),
        ],
    ),
    "heaviest_sources": (
        {"snapshot": "new"},
        [
            ("new", "app/main.cpp", 5, 3, 0, "exact", 11, 0, None),
            ("new", "app/tool.cpp", 2, 1, 0, "exact", 4, 0, None),
        ],
    ),
    "precompiled_header_candidates": (
        {"snapshot": "old"},
        [("old", "vector", 2, pytest.approx(66.7, abs=0.1), None)],
    ),
    "sources_to_rebuild": (
        {"snapshot": "", "header": "map"},
        [("new", "app/main.cpp", 3, "sure"), ("old", "apps/gone.cpp", 1, "sure")],
    ),
    "totals_by_snapshot": (
        {},
        [
            ("new", 6, 0, 2, 7, 5, "doxygen", 15, 0, None, None),
            ("old", 6, 0, 3, 6, 3, "doxygen", 13, 0, None, None),
        ],
    ),
    "ways_to_a_header": (
        {"snapshot": "new", "file": "lib/api.h", "header": "lib/util.h"},
        [
            ("new", "lib/api.h", "stated", 1, None, "sure"),
            ("new", "web/socket.h", "stated", 1, None, "sure"),
        ],
    ),
}
OF_A_BUILD = ["cost_by_target", "headers_with_most_churn", "slowest_sources"]


def options(name, **given):
    return ["--recipe", name, *(f"-p{parameter}={value}" for parameter, value in given.items())]


def recipe(etl, name, *columns, **given):
    rows = etl.json("sql", *options(name, **given))
    return [tuple(row[column] for column in columns or row) for row in rows]


def test_each_query_gives_the_right_rows_as_sql_and_as_a_recipe(etl, database):
    etl.load_project(OLD, "old")
    etl.load_project(NEW, "new")
    assert {*CASES, *OF_A_BUILD} == recipes().keys()
    with reading(Database(database)) as session:
        for name, (given, rows) in CASES.items():
            columns, found = session.run(bundled_sql.read("cookbook", name), **given)
            assert found == rows, name
            assert recipe(etl, name, *columns, **given) == rows, name
            assert set(recipe(etl, name, "completeness", **given)) == {("exact",)}


def test_recipes_are_listed_and_a_wrong_call_names_the_choices(etl):
    listed = {row["recipe"]: row["parameters"] for row in etl.json("sql", "--recipe")}
    assert (listed.keys(), listed["diff_files"]) == (recipes().keys(), "old, new")
    etl.load_project(OLD, "old")
    for arguments, words in [
        ([], "either a query or --recipe"),
        (["SELECT 1", "--recipe", "diff_files"], "either a query or --recipe"),
        (options("heaviest"), "heaviest_sources"),
        (options("heaviest_sources", snapshot="odl"), "no snapshot odl"),
        (options("heaviest_sources", file="a.h"), "has no parameter file"),
        (options("headers_of_a_file"), "needs a value for file"),
        (options("headers_of_a_file", file="mian.cpp"), "app/main.cpp"),
        (options("best_cuts_in_a_directory", directory="ap"), "no directory ap"),
        (options("diff_files", old="old", new="nwe"), "no snapshot nwe"),
        (options("diff_files", old="", new="old"), "no snapshot with an empty name"),
    ]:
        assert words in etl.refused("sql", *arguments)


def test_a_recipe_asks_each_snapshot_in_the_order_of_releases(etl):
    for name, project in {"1.13": NEW, "1.8": OLD, "1.9": NEW}.items():
        etl.load_project(project, name)
    in_order = [("1.8",), ("1.9",), ("1.13",)]
    assert recipe(etl, "totals_by_snapshot", "snapshot") == in_order
    assert list(dict.fromkeys(recipe(etl, "heaviest_sources", "snapshot"))) == in_order
    asked = options("sources_to_rebuild", header="socket.h")
    assert "Left out 1.8: Snapshot 1.8 has no file socket.h" in etl("sql", *asked)
    assert recipe(etl, "sources_to_rebuild", "snapshot", header="socket.h") == in_order[1:]


def test_a_recipe_says_how_sure_it_is(etl):
    etl("load", SEEDS)
    assert "may be short (partial)" in etl(
        "sql", *options("sources_to_rebuild", header="Types.hpp")
    )
    etl.load_project({"a.c": ["b.h"], "b.h": ["map"]}, "seeds")
    assert "another of them may pull it in" in etl(
        "sql", *options("sources_to_rebuild", header="map")
    )
    etl.load_project({"a.h": ["b.h"], "b.h": []}, "seeds")
    assert "the input has none" in etl("sql", *options("sources_to_rebuild", header="b.h"))


def test_targets_seconds_and_churn(etl, database, tmp_path):
    tree = {"a.c": '#include "hot.h"\n#include "cold.h"\n', "b.c": '#include "cold.h"\n'}
    root = write_tree(tree | {"hot.h": filler(1), "cold.h": filler(10)}, tmp_path / "project")
    git(root, "init")
    for length in (2, 3, 4):
        write_tree({"hot.h": filler(length)}, root)
        git(root, "add", ".")
        git(root, "commit", "-m", "Change")
    commands = [
        (source, f"gcc -nostdinc -o CMakeFiles/{target}.dir/{source}.o -c {source}")
        for source, target in [("a.c", "app"), ("b.c", "app"), ("b.c", "lib")]
    ]
    etl("load", write_database(root, commands), "--time", "--changes-since", "2000-01-01")

    seconds = dict(recipe(etl, "slowest_sources", "source", "compile_seconds"))
    assert (sorted(seconds), min(seconds.values()) > 0) == (["a.c", "b.c"], True)
    assert list(seconds.values()) == sorted(seconds.values(), reverse=True)
    whole = pytest.approx(sum(seconds.values()), abs=0.01)
    columns = ("target", "source_count", "compiled_lines", "compile_seconds")
    targets = sorted(recipe(etl, "cost_by_target", *columns))
    assert [row[:3] for row in targets] == [("app", 2, 24), ("lib", 1, 10)]
    assert sum(row[3] for row in targets) == whole
    assert recipe(etl, "totals_by_snapshot", "compiled_lines", "compile_seconds") == [(34, whole)]
    assert "are estimates" in etl("sql", *options("headers_that_bring_most"))
    rebuilds = recipe(etl, "headers_that_rebuild_most", "header", "rebuild_seconds")
    assert rebuilds == [("cold.h", whole), ("hot.h", pytest.approx(seconds["a.c"], abs=0.01))]
    assert sorted(recipe(etl, "headers_with_most_churn", "header", "change_count", "churn")) == [
        ("cold.h", 1, whole),
        ("hot.h", 3, pytest.approx(3 * seconds["a.c"], abs=0.01)),
    ]


def test_an_empty_answer_gives_its_reason(etl):
    load_build(etl, {"a.cpp": ""}, "built")
    etl.load_project(OLD, "listed")
    for name, given, reason in [
        ("headers_nobody_includes", {"snapshot": "built"}, "a compiler never sees"),
        ("cost_by_target", {"snapshot": "listed"}, "no compile commands"),
        ("slowest_sources", {}, "with --time"),
        ("headers_with_most_churn", {}, "with --changes-since"),
        ("diff_files", {"old": "built", "new": "built"}, "A second snapshot is needed"),
    ]:
        _, out, err = etl.attempt("sql", *options(name, **given), "--format", "json")
        assert (json.loads(out), reason in err) == ([], True), name


def test_a_snapshot_that_cannot_answer_does_not_hide_one_that_can(etl):
    load_build(etl, {"a.cpp": "#include <stdint.h>\n"}, "built")
    etl.load_project({"a.cpp": ["stdint.h"], "dead.h": []}, "listed")
    answer = etl("sql", *options("headers_of_a_file", file="stdint.h"))
    assert "\nbuilt " in answer
    assert "Left out listed: stdint.h is external" in answer
    assert "In built: A header's includes are the union" in answer
    answer = etl("sql", *options("headers_nobody_includes"))
    assert ("dead.h" in answer, "Snapshot built cannot answer" in answer) == (True, True)

    notes = etl.attempt("diff", "built", "listed", "--format", "csv").err
    asked = options("diff_growth", old="built", new="listed")
    assert etl.attempt("sql", *asked, "--format", "csv").err == notes != ""


def test_the_ways_to_a_header_have_each_line_with_its_condition(etl, database):
    tree = {
        "a.cpp": '#include "os.h"\n#include "big.h"\n#include "big.h"\n',
        "os.h": '#ifdef BIG\n#include "big.h"\n#endif\n#if 0\n#include "big.h"\n#endif\n',
        "big.h": filler(9),
    }
    load_listings(etl, tree, "demo")
    assert recipe(etl, "ways_to_a_header", file="a.cpp", header="big.h") == [
        ("demo", "a.cpp", "stated", 2, None, "sure", "conditional"),
        ("demo", "a.cpp", "stated", 3, None, "sure", "conditional"),
        ("demo", "os.h", "possible", 2, "defined(BIG)", "possible", "conditional"),
    ]


@pytest.mark.parametrize("name", recipes())
def test_a_query_is_described_and_reads_only_what_is_public(name):
    found = recipes()[name]
    assert "?" in found.description
    tables = set(re.findall(r"(?:FROM|JOIN) (\w+)", found.statement)) & set(metadata.tables)
    assert tables <= set(PUBLIC_TABLES) or name == "ways_to_a_header"  # which says why
    assert set(re.findall(r":(\w+)", found.statement)) == set(found.parameters)
