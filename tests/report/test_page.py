"""The report's figures, rankings and words, as Chromium shows them."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.generate import write_xml
from etl.safe_text import printable
from tests.support import SEEDS, truth
from tests.support.browser import table_rows
from tests.support.report import PROJECT
from tests.support.trees import filler, load_build, load_listings

# Each measure ranks these headers differently: by lines, by sources and by files.
UNEVEN = {
    "a.cpp": '#include "all.h"\n#include "lib/big.h"\n#include "lib/x.h"\n',
    "b.cpp": '#include "all.h"\n' + filler(5),
    "all.h": filler(2),
    "lib/big.h": filler(90),
    "lib/x.h": '#include "lib/y.h"\n',
    "lib/y.h": '#include "lib/deep.h"\n',
    "lib/deep.h": filler(1),
}


def load_uneven(etl):
    load_build(etl, UNEVEN, "demo", dict.fromkeys(["a.cpp", "b.cpp"], ("-nostdinc",)))


def test_every_section_draws(etl, report):
    etl.load_project(PROJECT)
    page = report.open()
    assert report.text("#summary dl") == (
        "Sources 2 Project headers 4 External headers 1 Lines per source 12 Cycles 1"
    )
    assert report.rows("#heaviest") == [["app/main.cpp", "12", "5"], ["app/tool.cpp", "11", "5"]]
    assert report.rows("#cuts")[0] == ["lib/api.h:1", "core/a.h", "14", "60.87%", "7"]
    assert report.cuts()[0] == ("lib/api.h", 1, "core/a.h", 14)
    assert report.headers()[0] == ("lib/api.h", 18)
    assert "6 exact" in report.text("#doubts")
    assert table_rows(page, "#directories")[1:] == [
        ["app 1", "", "", "2"],
        ["core 2", "", "2", "1"],
        ["lib 3", "", "1", ""],
    ]
    expect(page.locator("#directories .mutual")).to_have_count(2)
    expect(page.locator("#cycles li")).to_have_text(["core/a.h", "core/b.h"])


def test_lines_are_the_headline_and_the_picture_shares_them_out(etl, report):
    load_uneven(etl)
    page = report.open()
    assert report.text("#headline") == "100 lines are read to compile every source once"
    assert report.rows("#top")[0] == ["lib/big.h", "90", "90.00%", "1"]
    assert report.text("#warnings") == ""
    assert report.text(".tile > p") == "91% lib/ 9.0% Top folder"
    whole, tile = (page.locator(f"{s}:visible").first.bounding_box() for s in (".treemap", ".tile"))
    share = tile["width"] * tile["height"] / (whole["width"] * whole["height"])
    assert share == pytest.approx(0.91, abs=0.01)
    page.locator("#picture summary:visible").click()
    assert report.rows("#picture") == [["lib/", "91", "91.00%"], ["Top folder", "9", "9.00%"]]
    page.locator(".tile a:visible", has_text="big.h").click()
    assert report.names("#sure") == ["a.cpp"]


def test_rankings_have_the_order_of_the_commands(etl, report):
    def assert_agrees(by_top, by_cuts):
        assert report.names("#top") == [row["header"] for row in etl.json("top", "--by", by_top)]
        cuts = etl.json("cuts", "--by", by_cuts)
        assert report.names("#cuts") == [f"{cut['file']}:{cut['line']}" for cut in cuts]

    load_uneven(etl)
    report.open()
    assert_agrees("lines", "lines")
    assert report.names("#top")[0] == "lib/big.h"
    report.press("#cuts", "Reads saved")
    assert_agrees("lines", "headers")

    report.open("--by", "headers")
    assert_agrees("sources", "headers")
    assert report.names("#top")[0] == "all.h"
    assert report.text("#headline").startswith("6 header reads")


def test_a_table_sorts_all_its_rows_both_ways(etl, report):
    etl.load_project({f"s{n:02}.cpp": [f"x{i}.h" for i in range(n)] for n in range(30)})
    report.open()
    assert report.rows("#heaviest")[0] == ["s29.cpp", "30", "29"]
    report.press("#heaviest", "Lines")
    assert report.names("#heaviest")[:3] == ["s00.cpp", "s01.cpp", "s02.cpp"]
    report.press("#heaviest", "Source")
    report.press("#heaviest", "Source")
    report.press("#heaviest", "Next")
    assert report.names("#heaviest")[0] == "s17.cpp"
    expect(report.page.locator("#heaviest [aria-sort=descending]:visible")).to_have_text("Source")


def test_lines_from_listings_say_that_externals_have_none(etl, report):
    etl.load_project(PROJECT)
    report.open()
    assert report.text("#headline").startswith("23 lines of the project are read")
    assert "Doxygen does not read external headers" in report.text("#warnings")
    assert "3 lines of its own, and 12 with the project's headers" in report.text("#chosen-size")


def test_hiding_externals_hides_no_line_that_the_project_wrote_and_no_figure(etl, report):
    etl.load_project(PROJECT)
    page = report.open("--no-external")
    assert "vector" not in report.names("#top") + report.names("#matches")
    assert ["core/b.h:2", "vector"] in [row[:2] for row in report.rows("#cuts")]
    assert "vector" in [row[0] for row in report.search("main.cpp")]
    assert "vector" not in [row[0] for row in report.search("tool.cpp")]
    page.fill("#filter", "vector")
    assert report.text("#filtered").endswith("The switch for external headers hides 1 match.")

    figures = report.text("#summary"), report.rows("#heaviest"), report.rows("#cuts")
    page.check("#externals")
    assert report.names("#sure") == ["vector"]
    assert "vector" in report.names("#top")
    assert (report.text("#summary"), report.rows("#heaviest"), report.rows("#cuts")) == figures


def test_the_title_names_the_project(etl, report):
    load_listings(etl, {"a.c": "#include <map>\n"}, "1.12", PROJECT_NAME="Rocket")
    page = report.open()
    assert (page.title(), page.inner_text("h1")) == ("Rocket 1.12: include report", "Rocket 1.12")

    load_uneven(etl)
    ((root,),) = etl.rows("SELECT root FROM snapshots WHERE name = 'demo'")
    assert report.open("--snapshot", "demo").inner_text("h1") == f"{Path(root).name} demo"


def test_globs_narrow_the_rankings_and_not_the_search(etl, report):
    etl.load_project(PROJECT)
    report.open("--exclude", "core/", "--exclude", "tool.cpp")
    assert report.names("#top") == ["lib/api.h", "lib/config.h", "vector"]
    assert report.names("#heaviest") == ["app/main.cpp"]
    assert "all files, but not core/, tool.cpp" in report.text("#scope")
    assert "core/" not in report.text("#picture") + report.text("#cycles")
    assert len(report.search("tool")) == 5
    report.open("--only", "core/")
    assert {name.partition("/")[0] for name in report.names("#cuts")} == {"core"}
    assert "matches no file" in etl.refused("report", "--only", "croe/")


def test_the_seeds_say_what_is_unknown_in_plain_words(etl, report):
    etl("load", SEEDS)
    page = report.open()
    assert report.text("#headline").startswith("at least 82 header reads")
    assert "may be short" in report.text("#warnings")
    assert "No cycle is known" in report.text("#cycles")
    assert report.text(".remedies b") == "58 files, partial. 4 files, likely."
    assert report.rows("#doubts") == []
    page.click("#doubts summary")
    assert len(report.rows("#doubts")) == 12
    assert "needs the paths" in report.text("#directories")
    report.search("BaseMemoryManager.cpp")
    assert "may be short" in report.text("#caveats")
    assert "38 more headers that it does not name" in report.text("#caveats")
    assert "boxes" not in page.inner_text("body")
    page.locator("#sure summary").first.click()
    expect(page.locator("#sure li").first).to_contain_text("deduced from the layout")
    assert "cannot be counted in lines" in etl.refused("report", "--by", "lines")


def test_each_doubt_has_its_cause_and_possible_includes_stand_apart(etl, report):
    tree = {
        "main.c": '#include "api.h"\n',
        "api.h": '/* The API. */\n#ifdef WIN\n#include "win.h"\n#endif\n',
        "win.h": "#ifdef WIN\n#include <windows.h>\n#endif\n",
    }
    load_listings(etl, tree, "demo")
    report.open()
    ((doubt,),) = etl.rows("SELECT doubt FROM file_summary WHERE file = 'main.c'")
    assert "api.h:3" in doubt
    assert report.text(".remedies").startswith("3 files, conditional. Load the build's")
    assert report.text(".remedies p") == f"For example: {doubt}."
    assert "External headers" not in report.text("#summary dl")
    assert "only under other macros or paths are not counted" in report.text("#warnings")
    assert [row[0] for row in report.search("main.c")] == ["api.h"]
    assert doubt in report.text("#caveats")
    chain = "via api.h (api.h:3 if defined(WIN))"
    assert report.rows("#possible")[0] == ["win.h", "2", "3", chain]
    assert report.names("#possible") == ["win.h", "windows.h"]


def test_a_site_without_sources_says_so(etl, report):
    etl.load_project({"a.h": ["b.h"], "b.h": []})
    report.open(file="a.h", show="includers")
    assert "Pulled in by 0" in report.text(".controls")
    for place in ("#warnings", "#caveats"):
        assert "no source files" in report.text(place)
    assert "exact" not in report.text("#caveats")
    assert "the input shows none" in report.text("#cuts")


def test_a_saving_from_incomplete_input_may_be_more(etl, report, tmp_path):
    folder = write_xml(PROJECT | {"app/lost.cpp": ["lib/lost.h"], "lib/lost.h": []}, tmp_path / "x")
    next(folder.glob("lib*lost*")).unlink()
    etl("load", folder)
    report.open()
    assert report.rows("#cuts")[0][-2:] == ["7", "may save more"]


def test_odd_names_stay_text(etl, report):
    names = ["<script>.h", "=cmd().h", "a%20_+&#.h", "x\x9b31m\u202e.h", "{{7*7}}.h", "<!--.h"]
    names.append("</script><img src=x onerror=alert(1)>.h")
    ring = {name: [names[at - 1]] for at, name in enumerate(names)}
    etl.load_project({"main.cpp": names[:1]} | ring, "\x1b[31m</title><img src=x>")
    page = report.open()
    shown = sorted(map(printable, names))
    assert page.inner_text("h1") == r"\x1b[31m</title><img src=x>"
    assert sorted(report.names("#top")) == shown
    for link in page.locator("#cycles a").all():
        link.click()
        assert sorted([link.text_content(), *report.names("#sure")]) == shown
    for name in shown:
        assert sorted([name, *(row[0] for row in report.search(name))]) == shown
    expect(page.locator("img")).to_have_count(0)


def test_the_matrix_keeps_the_most_connected_directories(etl, report):
    etl.load_project({f"d{n}/f.h": ["zone/hub.h"] for n in range(300)} | {"zone/hub.h": []})
    rows = table_rows(report.open(), "#directories")[1:]
    assert (len(rows), rows[-1][0]) == (20, "zone 20")
    assert "20 most connected of 301" in report.text("#directories")


def test_a_project_with_nothing_to_rank_explains_each_section(etl, report):
    load_build(etl, {"main.cpp": filler(1)}, "demo", {"main.cpp": ["-nostdinc"]})
    report.open()
    for words in [
        "No header is",
        "spare no source",
        "includes another",
        "no include cycle",
    ]:
        assert words in report.text("main")


def test_without_scripts_the_rankings_are_there(etl, report, browser):
    etl.load_project(truth.random_project(1))
    report.open("--no-external")
    with browser.new_context(java_script_enabled=False) as context:
        plain = context.new_page()
        plain.goto(report.path.as_uri())
        for section in ("#top", "#heaviest", "#cuts"):
            assert table_rows(plain, f"{section} tbody") == report.rows(section) != []
        expect(plain.get_by_text("needs JavaScript")).to_be_visible()
