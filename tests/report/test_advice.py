"""What the page opens with, and the picture below it."""

import json
from pathlib import Path

from tests.support import SEEDS, need_program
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


def load(etl, tree, name, *options):
    folder = write_tree(tree, Path.cwd()) / "app"
    flags = [need_program("g++"), "-nostdinc", "-isystem", "../system", "-c"]
    sources = [Path(path).name for path in tree if path.endswith(".cpp")]
    commands = [{"directory": str(folder), "file": s, "arguments": [*flags, s]} for s in sources]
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
    assert report.text("#first-cuts .figure").startswith("46% fewer lines")
    assert report.text("#first-cuts ul") == (
        "-93 lines a.cpp:1 includes api.h -93 lines b.cpp:1 includes api.h "
        "-80 lines api.h:1 includes text"
    )
    assert "api.h No header of the project brings more: 186 lines" in report.text("#first-header")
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


def test_a_cut_names_every_line_that_must_go(etl, report):
    load(etl, TREE | {"app/api.h": "#include <regex>\n" * 2, "system/regex": GUARDED}, "demo")
    report.open()
    assert report.rows("#cuts")[0][:2] == ["api.h:1,2", "regex"]
    assert "api.h:1,2 includes regex" in report.text("#first-cuts")


def test_the_seeds_get_the_advice_that_maps_allow(etl, report):
    etl("load", SEEDS)
    report.open()
    assert "Slim down or split" in report.text("#first-header")
    assert "compile_commands.json" in report.text("#more-advice")
    assert "etl plan" not in report.text("#advice")
