"""The report, as Chromium shows it."""

import pytest
from playwright.sync_api import expect

from benchmarks.generate import chain, write_xml
from etl.cli.render import printable
from tests.support import SEEDS, truth
from tests.support.browser import chromium, table_rows

PROJECT = {
    "app/main.cpp": ["lib/api.h", "vector"],
    "app/tool.cpp": ["lib/api.h"],
    "lib/api.h": ["core/a.h"],
    "lib/config.h": [],
    "core/a.h": ["core/b.h", "lib/config.h"],
    "core/b.h": ["core/a.h", "vector"],
}


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def report(etl, browser, tmp_path):
    """Loads an input and opens its report. Any complaint or request fails the test."""
    page, path, surprises = browser.new_page(), tmp_path / "report.html", []
    page.on("console", lambda message: surprises.append(message.text))
    page.on("pageerror", lambda error: surprises.append(error.message))
    page.on("request", lambda request: surprises.append(request.url))

    def open_report(source, *options, snapshot="demo"):
        folder = write_xml(source, tmp_path / "xml") if isinstance(source, dict) else source
        etl("load", folder, "--snapshot", snapshot)
        assert etl("report", *options) == "Wrote report.html.\n"
        page.goto(path.as_uri())
        return page

    yield open_report
    page.close()
    assert surprises == [path.as_uri()]


def search(page, name):
    page.fill("#query", name)
    page.press("#query", "Enter")
    expect(page.locator("#chosen-name")).to_be_focused()
    expect(page.locator("#chosen-name")).to_contain_text(name)
    return table_rows(page, "#reached")


def chart(page, section):
    """Without the heading, and the cells that hold only a bar."""
    return [[cell for cell in row if cell] for row in table_rows(page, section)[1:]]


def totals(page):
    names, values = (page.locator(f"#totals {tag}:visible") for tag in ("dt", "dd"))
    return dict(zip(names.all_inner_texts(), values.all_inner_texts(), strict=True))


def test_every_section_draws(report):
    page = report(PROJECT)
    assert totals(page) == {
        "Sources": "2",
        "Project headers": "4",
        "External headers": "1",
        "#include lines": "8",
        "(file, header) pairs": "20",
        "Cycles": "1",
    }
    expect(page.locator("#completeness")).to_contain_text("Every list of headers is exact")
    assert chart(page, "#most-included")[0] == ["lib/config.h", "5", "2"]
    assert chart(page, "#heaviest")[:2] == [["app/main.cpp", "5"], ["app/tool.cpp", "5"]]
    assert chart(page, "#cuts")[0] == ["lib/api.h", "core/a.h", "7"]
    assert page.locator("#cuts .bar:visible").first.bounding_box()["width"] > 100
    assert table_rows(page, "#directories")[1:] == [
        ["app 1", "", "", "2"],
        ["core 2", "", "2", "1"],
        ["lib 3", "", "1", ""],
    ]
    expect(page.locator("#directories .mutual")).to_have_count(2)
    expect(page.locator("#cycles li")).to_have_text(["core/a.h", "core/b.h"])


def test_search_shows_chains_in_both_directions(report):
    page = report(PROJECT)
    assert search(page, "tool") == [
        ["lib/api.h", "1", "direct"],
        ["core/a.h", "2", "via api.h"],
        ["core/b.h", "3", "via api.h → a.h"],
        ["lib/config.h", "3", "via api.h → a.h"],
        ["vector", "4", "via api.h → a.h → b.h"],
    ]
    page.locator("#reached").get_by_role("link", name="config.h").click()
    expect(page.locator("#chosen-name")).to_have_text("lib/config.h")
    page.check("#up")
    page.fill("#filter", "MAIN")
    page.click("#reached summary")
    steps = ["app/main.cpp", "lib/api.h", "core/a.h", "lib/config.h"]
    expect(page.locator("#reached li")).to_have_text(steps)
    page.go_back()
    expect(page.locator("#chosen-name")).to_have_text("app/tool.cpp")

    page.fill("#query", "nothing")
    expect(page.locator("#match-count")).to_have_text("No file matches.")


@pytest.mark.parametrize("source", [SEEDS, truth.random_project(2, cyclic=True)])
def test_search_agrees_with_the_database_on_every_file(etl, report, source):
    page = report(source)
    pairs = etl.rows("SELECT file, header, coalesce(depth || '', '') FROM transitive_includes")
    for number, (label,) in enumerate(etl.rows("SELECT label FROM files ORDER BY label")):
        page.evaluate(f"location.hash = 'file-{number}'")
        expect(page.locator("#chosen-name")).to_have_text(label)
        for direction, own, other in [("#down", 0, 1), ("#up", 1, 0)]:
            page.locator(direction).evaluate("input => input.click()")
            shown = sorted((name, depth) for name, depth, _ in table_rows(page, "#reached"))
            assert shown == sorted((pair[other], pair[2]) for pair in pairs if pair[own] == label)


def test_external_headers_can_be_left_out(report):
    page = report(PROJECT, "--no-external")
    assert "vector" not in page.inner_text("main")
    assert totals(page)["#include lines"] == "6"
    assert totals(page)["(file, header) pairs"] == "15"
    assert chart(page, "#cuts")[0] == ["lib/api.h", "core/a.h", "6"]
    page.check("#externals")
    assert ["vector", "1", "direct"] in table_rows(page, "#reached")
    assert ["vector", "5", "2"] in chart(page, "#most-included")


def test_the_seeds_say_what_is_unknown(report):
    page = report(SEEDS)
    expect(page.locator("#completeness")).to_contain_text("of 62 files may be short")
    assert ["src/backends/aclCommon/BaseMemoryManager.cpp", "≥ 40", "38"] in chart(
        page, "#heaviest"
    )
    expect(page.locator("#cycles")).to_contain_text("No cycle is known")
    expect(page.locator("#directories")).to_contain_text("needs the paths")

    assert "no known chain" in {chain for *_, chain in search(page, "RefDepthToSpaceWorkload.cpp")}
    search(page, "BaseMemoryManager.cpp")
    expect(page.locator("#caveats")).to_contain_text("may be short")
    expect(page.locator("#caveats")).to_contain_text("no input names: 38")
    page.locator("#reached summary").first.click()
    expect(page.locator("#reached li").last).to_contain_text("(deduced)")


def test_a_saving_from_incomplete_input_is_at_least(report, tmp_path):
    folder = write_xml(PROJECT | {"app/lost.cpp": ["lib/lost.h"], "lib/lost.h": []}, tmp_path / "x")
    next(folder.glob("lib*lost*")).unlink()
    assert chart(report(folder), "#cuts")[0] == ["lib/api.h", "core/a.h", "at least 7"]


def test_odd_names_stay_text(report):
    names = ["<script>.h", "=cmd().h", 'a"b%_.h', "x\x9b31m\u202e.h", "{{7*7}}.h", "<!--.h"]
    names.append("</script><img src=x onerror=alert(1)>.h")
    ring = {name: [names[at - 1]] for at, name in enumerate(names)}
    title = "\x1b[31m</title><img src=x>"
    page = report({"main.cpp": names[:1]} | ring, snapshot=title)
    shown = sorted(map(printable, names))
    assert page.inner_text("h1") == r"\x1b[31m</title><img src=x>"
    assert sorted(row[0] for row in chart(page, "#most-included")) == shown
    assert sorted(page.locator("#cycles li").all_text_contents()) == shown
    for name in shown:
        assert sorted([name, *(row[0] for row in search(page, name))]) == shown
    expect(page.locator("img")).to_have_count(0)


def test_a_long_list_comes_in_parts_and_a_long_chain_is_folded(report):
    page = report(chain(250))
    assert len(search(page, "main.cpp")) == 100
    page.click("#more")
    page.click("#more")
    expect(page.locator("#more")).to_be_hidden()
    last = ["h249.h", "250", "via h0.h → h1.h → h2.h → h3.h → 245 more"]
    assert table_rows(page, "#reached")[-1] == last
    page.locator("#reached summary").last.click()
    expect(page.locator("#reached li")).to_have_count(251)


def test_the_matrix_keeps_the_most_connected_directories(report):
    page = report({f"d{n}/f.h": ["zone/hub.h"] for n in range(300)} | {"zone/hub.h": []})
    rows = table_rows(page, "#directories")[1:]
    assert (len(rows), rows[-1][0]) == (20, "zone 20")
    expect(page.locator("#directories")).to_contain_text("20 most connected of 301")
    expect(page.locator("#cuts")).to_contain_text("the input shows none")


def test_a_project_with_nothing_to_chart_explains_each_section(report):
    text = report({"main.cpp": ["map"]}, "--no-external").inner_text("main")
    for sentence in ["No project header is", "No file is", "spare no source", "no include cycle"]:
        assert sentence in text
