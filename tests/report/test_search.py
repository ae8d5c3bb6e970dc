"""Finding a file, and its lists and chains, which must be those of the commands."""

from playwright.sync_api import expect

from benchmarks.generate import chain, hub
from tests.support import SEEDS
from tests.support.report import PROJECT


def test_the_lists_and_chains_of_maps_are_those_of_the_commands(etl, report):
    """Only maps show a pull-in without its chain. tests/oracle has the other inputs."""
    etl("load", SEEDS)
    report.open()
    asked = [
        (label, show)
        for label, file_kind in etl.rows("SELECT label, kind FROM files")
        for show in ("headers", "includers")
        if show == "includers" or file_kind != "external"
    ]
    chains = {}
    for (label, show), listed in report.lists(asked).items():
        is_down = show == "headers"
        rows = etl.json(show, label, "--possible")
        assert [(row.file, row.depth) for row in listed] == [
            (row["header" if is_down else "file"], row["depth"]) for row in rows
        ]
        assert sum(row.is_possible for row in listed) == len(rows) - len(etl.json(show, label))
        for row in listed:
            ends = (label, row.file) if is_down else (row.file, label)
            assert chains.setdefault(ends, row.chain) == row.chain

    long_chains = {ends: steps for ends, steps in chains.items() if len(steps) > 2}
    assert len(long_chains) > 20
    for (file, header), steps in list(long_chains.items())[::3]:
        rows = etl.json("why", file, header, "--possible")
        places = [row["file"] + (f":{row['line']}" if row["line"] else "") for row in rows]
        assert steps == [*places, header]


def test_each_name_finds_its_own_file_though_externals_sort_among_them(etl, report):
    etl.load_project({"b.cpp": ["array", "graph.h", "map"], "graph.h": ["cstdio"], "z.h": []})
    report.open()
    labels = ["array", "b.cpp", "cstdio", "graph.h", "map", "z.h"]
    assert report.found(labels) == {label: label for label in labels}
    assert report.found(["gra", "nothing"]) == {"gra": "graph.h", "nothing": None}
    report.page.fill("#query", "a")
    assert report.names("#matches") == ["array", "graph.h", "map"]


def test_files_that_differ_only_in_a_home_folder_are_told_apart(etl, report):
    etl.load_project({"/home/a/x.cpp": ["map"], "/home/b/x.cpp": ["set"]})
    page = report.open()
    for position, header in enumerate(["map", "set"]):
        page.locator("#heaviest tbody a").nth(position).click()
        assert report.names("#sure") == [header]
    assert report.names("#heaviest") == ["~/x.cpp", "~/x.cpp (2)"]


def test_search_and_filter_take_the_spellings_of_the_commands(etl, report):
    etl.load_project({"src/a.cpp": ["string", "string.h"], "lib/src/a.cpp": ["string"]})
    page = report.open()
    for typed in ("<string>", "./src/a.cpp", "src\\a.cpp"):
        meant = "string" if "string" in typed else "src/a.cpp"
        assert etl.json("graph", typed, "--reverse") == etl.json("graph", meant, "--reverse")
        report.search(typed)
        expect(page.locator("#chosen-name")).to_have_text(meant)
    page.fill("#filter", "<string>")
    assert report.names("#sure")[0] == "string"
    report.search("<string>")
    page.fill("#filter", "./lib/src/a.cpp")
    assert "lib/src/a.cpp" in report.names("#sure")

    page.fill("#filter", "nothing")
    assert report.text("#filtered") == "The filter keeps 0 of 2."
    page.fill("#query", "nothing")
    assert report.text("#no-match") == "No file of this report matches."
    page.uncheck("#externals")
    page.fill("#query", "<string>")
    assert report.text("#no-match") == "The switch for external headers hides 2 matches."


def test_search_reaches_every_match_and_the_way_on_is_a_few_tabs_away(etl, report):
    etl.load_project(hub(70))
    page = report.open()
    page.fill("#query", ".cpp")
    found = set(report.names("#matches"))
    for key in ["Tab", "Tab", *["Enter"] * 5]:
        page.keyboard.press(key)
        found.update(report.names("#matches"))
    assert len(found) == 70

    report.search("hub.h")
    page.check("#includers")
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert report.text("#sure .pager span") == "13 to 24 of 70"


def test_a_long_chain_is_folded(etl, report):
    etl.load_project(chain(250))
    page = report.open(file="main.cpp", filter="h249")
    assert report.rows("#sure") == [["h249.h", "250", "1", "via h0.h → h1.h → h2.h → 246 more"]]
    page.click("#sure summary")
    expect(page.locator("#sure li")).to_have_count(251)


def test_on_a_phone_a_chain_has_whole_names_and_nothing_overflows(etl, report):
    long = "src/backends/reference/workloads/RefDepthToSpaceWorkload.hpp"
    etl.load_project(PROJECT | {"lib/config.h": [long], long: ["map"]})
    report.page.set_viewport_size({"width": 390, "height": 800})
    page = report.open(file="app/main.cpp", chain="map")
    name = page.locator("#sure li").get_by_text("RefDepthToSpaceWorkload.hpp")
    box = name.bounding_box()
    assert box["width"] > 180 and box["height"] < 25 and box["x"] + box["width"] <= 390
    assert name.evaluate("name => name.scrollWidth <= name.clientWidth")
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_on_a_phone_a_chain_opens_below_its_row_and_moves_none_of_it(etl, report):
    etl.load_project(PROJECT)
    report.page.set_viewport_size({"width": 390, "height": 800})
    row = report.open(file="app/main.cpp").locator("#sure tbody tr", has_text="via").first
    row.scroll_into_view_if_needed()
    parts = row.locator("td:not(.chain), summary").all()
    before = [part.bounding_box() for part in parts]
    row.locator("summary").click()
    expect(row.locator("li").first).to_be_visible()
    assert [part.bounding_box() for part in parts] == before


def test_a_source_under_pulled_in_by_opens_what_it_pulls_in(etl, report):
    etl.load_project(PROJECT)
    page = report.open(file="lib/config.h")
    for name, shown in (("api.h", "Pulled in by 2 (2 sources)"), ("tool.cpp", "Pulls in 5")):
        page.locator("#sure").get_by_role("link", name=name).click()
        assert report.text(".controls label:has(:checked)") == shown
