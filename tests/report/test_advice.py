"""What the page opens with, and the picture below it."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.support import SEEDS, need_program
from tests.support.git import git
from tests.support.trees import filler, write_tree

# The project is in app/. Its system headers are beside it, and so external.
TREE = {
    "app/a.cpp": '#include "api.h"\n#include "log.h"\n' + filler(2),
    "app/b.cpp": '#include "api.h"\n' + filler(2),
    "app/api.h": "#include <text>\n" + filler(3),
    "app/log.h": filler(10),
    "system/text": "#include <bits/text.h>\n",
    "system/bits/text.h": filler(40),
    "system/regex": filler(50),
}
HEAVIER = TREE | {"app/api.h": "#include <text>\n#include <regex>\n" + filler(3)}
GUARDED = "#pragma once\n" + filler(50)
SET_TIMES = """
    UPDATE snapshots SET compile_seconds = 150, header_seconds = 90;
    UPDATE includes SET saved_seconds = 0.9 * saved_lines;
    UPDATE file_counts SET compile_seconds = 75, header_seconds = 45, is_estimate = 1
        WHERE compile_seconds IS NOT NULL;
    UPDATE file_counts SET brought_seconds = 0.9 * brought_lines,
        rebuild_seconds = 75 * source_count, churn = 75 * source_count * change_count;
"""


def load(etl, tree, name, *options):
    folder = write_tree(tree, Path.cwd()) / "app"
    flags = [need_program("g++"), "-nostdinc", "-isystem", "../system", "-c"]
    files = {Path(path).name: [] for path in tree if path.endswith(".cpp")}
    if "app/pch.h" in tree:
        files = {source: ["-include", "pch.h"] for source in files}
        files["pch.h"] = ["-o", "pch.h.gch", "-x", "c++-header"]
    commands = [
        {"directory": str(folder), "file": file, "arguments": [*flags, *more, file]}
        for file, more in files.items()
    ]
    Path("compile_commands.json").write_text(json.dumps(commands))
    etl("load", "compile_commands.json", "--root", folder, "--snapshot", name, *options)


def test_the_first_screen_has_the_regression_the_cuts_a_header_and_the_plan(etl, report):
    load(etl, TREE, "1.1")
    load(etl, HEAVIER, "1.2")
    page = report.open("--snapshot", "1.2", "--no-external")
    assert report.text("#regression") == (
        "+100% lines Look at what made the build heavier, from 1.1 to 1.2 "
        "+100 lines api.h:2 now includes regex (felt by 2 sources) etl diff 1.1 1.2"
    )
    assert report.text("#first-cuts .figure").startswith("46% of lines")
    assert report.text("#first-cuts ul") == (
        "-93 lines a.cpp:1 includes api.h -80 lines api.h:1 includes text "
        "-10 lines a.cpp:2 includes log.h"
    )
    assert "api.h No header of the project brings more: 186 lines" in report.text("#first-header")
    assert "Next: log.h." in report.text("#first-header")
    assert report.text("#shared").startswith("46% of lines are read again")
    assert report.text("#shared code") == "etl plan -o plan.cmake"
    assert "--time adds seconds" in report.text("#more-advice")
    box = page.locator("#advice").bounding_box()
    assert box["y"] + box["height"] < page.viewport_size["height"]


def test_a_regression_is_named_at_its_present_line_until_it_is_undone(etl, report):
    base = {"a.cpp": ["api.h"], "big.h": ["map", "set"]}
    versions = [["new", "list"], ["big.h", "new"], ["new", "big.h"], ["new", "list"]]
    for number, includes in enumerate(versions):
        etl.load_project(base | {"api.h": includes}, f"v{number}")
    report.open("--snapshot", "v2")
    assert "from v0 to v1 +3 lines api.h:2 now includes big.h" in report.text("#regression")
    for options in (["v0"], ["v3"], ["v2", "--exclude", "api.h"]):
        assert report.open("--snapshot", *options).locator("#regression").count() == 0


def test_a_precompiled_header_that_pays_is_no_regression(etl, report):
    tree = TREE | {"system/text": GUARDED, "app/c.cpp": filler(1)}
    load(etl, tree, "1")
    load(etl, tree | {"app/pch.h": "#include <text>\n"}, "2")
    page = report.open("--snapshot", "2")
    assert page.locator("#regression").count() == 0
    assert report.text("#headline b") == "71 lines"
    assert report.text("#trend summary") == "2 (this report) 71 -50 (-41.3%)"
    assert "count a precompiled header or a unity source once" in report.text("#trend")
    assert report.text(".tile a").startswith("<text> in pch.h 70%")


def test_a_system_headers_lines_go_to_the_include_that_the_project_wrote(etl, report):
    load(etl, TREE, "demo")
    page = report.open()
    assert report.text(".tile a") == (
        "<text> in api.h 80% log.h 10% api.h 6.0% a.cpp 2.0% b.cpp 2.0%"
    )
    assert report.headers() == [("api.h", 86), ("text", 80), ("log.h", 10)]
    page.locator(".tile a.external").click()
    assert report.text("#chosen-name") == "api.h"

    page.set_viewport_size({"width": 390, "height": 800})
    assert report.text(".tile > *").startswith("100% Top folder <text> in api.h 80% log.h 10%")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    report.open("--by", "headers")
    assert report.names("#top") == ["text", "api.h", "log.h"]


def test_a_sources_own_header_is_no_advice(etl, report):
    etl.load_project({"api.cpp": ["api.h"], "api.h": ["map"]})
    report.open()
    assert report.text("#first-cuts ul") == "-1 read api.h:1 includes map"
    assert report.rows("#cuts")[-1][-1] == "the source's own header"


def test_a_cut_names_every_line_that_must_go(etl, report):
    load(etl, TREE | {"app/api.h": "#include <regex>\n" * 2, "system/regex": GUARDED}, "demo")
    report.open()
    assert report.rows("#cuts")[0][:2] == ["api.h:1,2", "regex"]
    assert "api.h:1,2 includes regex" in report.text("#first-cuts")


def test_seconds_and_churn_are_those_of_the_views_and_estimates_say_so(etl, report):
    folder = write_tree(TREE, Path.cwd()) / "app"
    git(folder, "init")
    for number in range(3):
        git(folder, "add", ".")
        git(folder, "commit", "--message", "Change")
        (folder / "log.h").write_text(filler(10) + f"// {number}\n")
    load(etl, TREE, "demo", "--changes-since", "2001-01-01")
    report.open()
    assert report.rows("#churn") == [
        ["log.h", "165", "55", "3", "1"],
        ["api.h", "100", "100", "1", "2"],
    ]
    assert report.text("#first-header").startswith("3 rebuilds Move what changes out of log.h")

    load(etl, TREE, "demo", "--time", "--changes-since", "2001-01-01")
    # A tiny file compiles in no time, so the test sets times that it can recognise.
    with closing(sqlite3.connect("includes.db")) as database, database:
        database.executescript(SET_TIMES)
    report.open()
    assert report.text("#headline") == (
        "2.5 min of CPU time to compile everything once, about 60% of it in headers"
    )
    assert report.text("#first-cuts .figure").startswith("≈ 72 s")
    assert "api.h:1 includes text (an estimated 72 s)" in report.text("#first-cuts")
    assert report.text("#first-header") == (
        "3.8 min of rebuilds Move what changes out of log.h "
        "No header of the project causes more rebuilding: "
        "3 commits changed it since 2001-01-01, and a change rebuilds 1 source, in 75 s. "
        "etl top --by churn"
    )
    assert report.rows("#churn")[0] == ["log.h", "225.00", "75.00", "3", "1"]
    assert report.rows("#top")[0] == ["api.h", "86", "86.00%", "77.40", "2"]
    assert report.rows("#heaviest")[0][-2:] == ["75.00", "45.00"]
    for section in ("#top", "#heaviest", "#cuts"):
        assert "(est.)" in report.text(f"{section} thead")
    assert report.page.locator("#more-advice").count() == 0


def test_the_seeds_get_the_advice_that_maps_allow(etl, report):
    etl("load", SEEDS)
    report.open()
    assert "Slim down or split" in report.text("#first-header")
    assert "compile_commands.json" in report.text("#more-advice")
    assert "etl plan" not in report.text("#advice")
