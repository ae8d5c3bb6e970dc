"""A link, a reload and the Back button all give the view that the reader had."""

from playwright.sync_api import expect

from tests.support.report import PROJECT


def view(report):
    """All that the reader has chosen, and what the page shows for it."""
    page = report.page
    return {
        "file": page.inner_text("#chosen-name"),
        "includers": page.is_checked("#includers"),
        "filter": page.input_value("#filter"),
        "externals": page.is_checked("#externals"),
        "rows": report.names("#sure"),
        "chain": page.locator("#sure li:visible").all_text_contents(),
        "top": report.names("#top"),
    }


def test_back_from_another_page_gives_the_same_direction(etl, report):
    etl.load_project(PROJECT)
    page = report.open()
    report.search("api.h")
    page.check("#includers")
    page.goto("about:blank")
    page.go_back()
    expect(page.locator("#includers")).to_be_checked()
    assert report.names("#sure") == ["app/main.cpp", "app/tool.cpp"]


def test_back_and_forward_step_through_the_chosen_files(etl, report):
    etl.load_project(PROJECT)
    page = report.open()
    report.search("api.h")
    page.check("#includers")
    first = view(report)
    page.locator("#sure").get_by_role("link", name="tool.cpp").click()
    second = view(report)
    assert second["file"] == "app/tool.cpp"
    for move, expected in ((page.go_back, first), (page.go_forward, second)):
        move()
        expect(page.locator("#chosen-name")).to_have_text(expected["file"])
        assert view(report) == expected


def test_a_reload_and_a_shared_link_keep_every_choice(etl, report):
    etl.load_project(PROJECT)
    page = report.open()
    page.uncheck("#externals")
    report.press("#top", "Header")
    report.search("b.h")
    page.check("#includers")
    page.fill("#filter", "MAIN")
    page.click("#sure summary")
    page.get_by_role("link", name="Cycles").click()
    expected = {
        "file": "core/b.h",
        "includers": True,
        "filter": "MAIN",
        "externals": False,
        "rows": ["app/main.cpp"],
        "chain": ["app/main.cpp:1", "lib/api.h:1", "core/a.h:1", "core/b.h"],
        "top": ["core/a.h", "core/b.h", "lib/api.h", "lib/config.h"],
    }
    link = page.url
    for go in (lambda: None, page.reload, lambda: (page.goto("about:blank"), page.goto(link))):
        go()
        expect(page.locator("#sure li")).to_have_count(4)
        assert view(report) == expected


def test_a_link_names_its_file_in_a_later_report(etl, report):
    etl.load_project(PROJECT)
    page = report.open()
    link = page.locator("#top").get_by_role("link", name="api.h").evaluate("link => link.href")
    etl.load_project(PROJECT | {"aaa/first.h": []})
    report.open().goto(link)
    expect(page.locator("#chosen-name")).to_have_text("lib/api.h")
    assert report.names("#sure") == ["app/main.cpp", "app/tool.cpp"]

    etl.load_project({"app/main.cpp": ["map"]})
    report.open().goto(link)
    expect(page.locator("#not-found")).to_be_visible()
    assert report.rows("#sure") == []


def test_a_much_included_header_opens_on_what_pulls_it_in(etl, report):
    etl.load_project(PROJECT)
    page = report.open()
    for name, includers in (("config.h", "5 (2 sources)"), ("api.h", "2 (2 sources)")):
        page.locator("#top").get_by_role("link", name=name).click()
        assert report.text(".controls label:has(:checked)") == f"Pulled in by {includers}"


def test_the_top_bar_makes_steps_that_back_undoes(etl, report):
    etl.load_project(PROJECT)
    page = report.open()
    page.get_by_role("link", name="Cycles").click()
    assert page.url.endswith("#section=cycles")
    expect(page.locator("#cycles")).to_be_in_viewport()
    page.go_back()
    assert page.url == report.path.as_uri()
    expect(page.locator("nav")).to_be_in_viewport()

    page.get_by_role("link", name="Find a file").click()
    page.keyboard.type("api.h\n")
    expect(page.locator("#chosen-name")).to_have_text("lib/api.h")
    expect(report.open(section="cycles").locator("#cycles")).to_be_in_viewport()


def test_typing_writes_the_history_only_at_a_pause(etl, report):
    etl.load_project(PROJECT)
    page = report.open()
    # In one call, so that a busy machine cannot put a pause between two keys.
    type_and_count_writes = """() => {
      let writes = 0;
      const write = history.replaceState.bind(history);
      history.replaceState = (...given) => (writes++, write(...given));
      for (const box of ["query", "filter"].map((id) => document.getElementById(id))) {
        for (const key of "config") (box.value += key), box.dispatchEvent(new Event("input"));
      }
      return writes;
    }"""
    assert page.evaluate(type_and_count_writes) == 0
    assert report.names("#matches") == report.names("#sure") == ["lib/config.h"]
    page.wait_for_url("**/*#find=config&file=app/main.cpp&filter=config")
