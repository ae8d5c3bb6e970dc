"""The trend over a database's snapshots."""

from tests.support.trees import filler, load_build

BASE = {"a.cpp": ["api.h"], "b.cpp": ["api.h"], "api.h": [], "big.h": ["map", "set", "list"]}


def points(report):
    rows = report.page.locator("#trend .point:visible").all_inner_texts()
    return [" ".join(row.split()) for row in rows]


def causes(report):
    rows = report.page.locator("#trend li:visible").all_inner_texts()
    return [" ".join(row.split()) for row in rows]


def test_releases_come_in_order_with_the_includes_behind_each_step(etl, report):
    etl.load_project(BASE, "1.13")
    etl.load_project(BASE, "1.8")
    etl.load_project(BASE | {"api.h": ["big.h"]}, "1.9")
    etl.load_project({"other.cpp": ["other.h"], "other.h": []}, "1.10")
    page = report.open("--snapshot", "1.9")
    assert points(report) == ["1.8 6", "1.9 (this report) 16 +10 (+166.7%)", "1.13 6 -10 (-62.5%)"]
    assert causes(report) == [
        "+8 lines api.h:1 now includes big.h (felt by 2 sources)",
        "+2 lines api.h went from 1 to 2 lines",
        "-8 lines api.h:1 no longer includes big.h (felt by 2 sources)",
        "-2 lines api.h went from 2 to 1 line",
    ]

    report.open("--snapshot", "1.9", "--by", "headers")
    assert points(report)[1] == "1.9 (this report) 10 +8 (+400.0%)"
    page.uncheck("#externals")
    assert points(report)[1] == "1.9 (this report) 10 +8 (+400.0%)"

    assert "1.13" not in report.open("--snapshot", "1.9", "--no-trend").inner_html("main")


def test_a_source_that_came_or_went_is_named(etl, report):
    etl.load_project(BASE, "1")
    etl.load_project(BASE | {"c.cpp": ["big.h"]}, "2")
    etl.load_project({"c.cpp": ["big.h"]} | {f: BASE[f] for f in BASE if f != "b.cpp"}, "3")
    report.open("--snapshot", "2")
    assert causes(report) == [
        "+6 lines c.cpp is a new source",
        "-3 lines b.cpp is no longer a source",
    ]
    assert "c.cpp is a new source" in report.text("#regression")


def test_commits_come_in_the_order_of_their_loading(etl, report):
    for commit in ("f3a9c12", "0b7e4d1", "a11c0de"):
        etl.load_project(BASE | {f"{commit}.h": []}, commit)
    report.open("--snapshot", "a11c0de")
    assert [point.split()[0] for point in points(report)] == ["f3a9c12", "0b7e4d1", "a11c0de"]


def test_a_compilers_lines_are_never_set_beside_a_listings(etl, report):
    etl.load_project(BASE, "1")
    load_build(etl, dict.fromkeys(BASE, filler(1)), "2")
    assert report.open("--snapshot", "2").locator("#trend").count() == 0
