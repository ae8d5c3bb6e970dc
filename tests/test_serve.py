"""`etl serve`, as a browser sees it. One server runs throughout, and each test loads afresh."""

import csv
import html
import io
import json
import os
import signal
import socket
import subprocess
import sys
from urllib.parse import urlencode, urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.generate import chain
from etl.cli import run
from etl.database import bundled_sql
from etl.database.address import ADDRESS_VARIABLE
from etl.database.descriptions import PUBLIC_TABLES, describe_column, describe_relation
from etl.query.sql.recipes import recipes
from tests.support import SEEDS
from tests.support.browser import chromium, table_rows
from tests.support.trees import load_build

PROJECT = {"app/main.cpp": ["lib/api.h"], "lib/api.h": ["lib/core.h"], "lib/core.h": ["string"]}


@pytest.fixture(scope="module")
def page():
    with chromium() as browser:
        page = browser.new_page()
        page.set_default_timeout(15_000)
        yield page


@pytest.fixture(scope="module")
def served_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("c#?%20") / "my graphs #1?%20.v1.db"
    assert run(["load", str(SEEDS), "--db", str(path)]) == 0
    return path


@pytest.fixture(scope="module")
def server(served_file):
    """Gives the front page's address. It must listen on loopback only, and stop quietly."""
    command = [sys.executable, "-m", "etl", "serve", "--port", "0", "--db", served_file]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().split()[2]
            listening = [c.laddr for c in psutil.Process(process.pid).net_connections()]
            assert listening == [("127.0.0.1", urlsplit(url).port)]
            yield url
            process.send_signal(signal.SIGINT)
            assert (process.communicate(timeout=30)[0], process.returncode) == ("", 0)
        finally:
            process.kill()


@pytest.fixture
def url(etl, server, served_file, monkeypatch):
    """Deletes the served database, and makes it the one that `etl` loads into."""
    served_file.unlink(missing_ok=True)
    monkeypatch.setenv(ADDRESS_VARIABLE, str(served_file))
    return server


def download(page):
    """Gives the text behind the page's link to CSV."""
    address = page.get_by_role("link", name="CSV", exact=True).evaluate("link => link.href")
    response = page.request.get(address)
    assert (response.status, int(response.headers["content-length"])) == (200, len(response.body()))
    return response.text()


def ask(page, url, recipe, **typed):
    page.goto(f"{url}/{recipe}")
    for name, value in typed.items():
        page.get_by_label(name, exact=True).fill(value)
    with page.expect_navigation():
        page.get_by_role("button", name="Ask").click()
    return table_rows(page, "tbody")


def test_the_front_page_leads_with_questions_and_views(etl, page, url):
    etl("load", SEEDS)
    page.goto(f"http://{urlsplit(url).netloc}/")
    expect(page.locator("h2")).to_have_text(["Questions", "Views", "Your own SQL", "Tables"])
    expect(page.locator("#questions a")).to_have_count(len(recipes()))
    expect(page.locator("#tables a")).to_have_text(sorted(PUBLIC_TABLES))
    links = page.locator("#views a").evaluate_all("links => links.map(a => [a.text, a.href])")
    assert [view for view, _ in links] == sorted(bundled_sql.read_all("views"))
    for view, address in links:
        assert describe_relation(view) in html.unescape(page.request.get(address).text())

    page.goto(f"{url}/file_summary")
    expect(page.locator("tbody tr").first).to_be_in_viewport()
    page.click("#columns summary")
    assert page.locator("dd").first.inner_text() == describe_column("file_summary", "snapshot")


def test_every_question_opens_with_an_answer_or_an_example_that_has_one(etl, page, url):
    etl.load_project(PROJECT, "1.9")
    etl.load_project(PROJECT | {"lib/core.h": ["map", "string"], "new.h": []}, "1.10")
    for recipe in recipes().values():
        if recipe.required:
            page.goto(f"{url}/{recipe.name}")
            expect(page.locator("#row-count")).to_have_count(0)
            page.locator("#example a").click()
            expect(page.locator("tbody tr").first).to_be_in_viewport()
        else:
            assert 'id="row-count"' in page.request.get(f"{url}/{recipe.name}").text()


def test_a_question_takes_the_names_that_the_commands_take(etl, page, url):
    etl("load", SEEDS)
    rows = ask(page, url, "headers_of_a_file", file="BaseMemoryManager.cpp")
    headers = etl.json("headers", "BaseMemoryManager.cpp")
    assert [(row[1], row[4]) for row in rows] == [(h["header"], "partial") for h in headers]
    expect(page.locator("#notes")).to_contain_text("This may be short (partial)")
    rows = ask(page, url, "sources_to_rebuild", header="Types.hpp")
    assert [(row[1].rpartition("/")[2], row[-1]) for row in rows] == [
        ("BaseMemoryManager.cpp", "partial"),
        ("RefDepthToSpaceWorkload.cpp", "partial"),
    ]

    etl.load_project(PROJECT, "seeds")
    rows = ask(page, url, "sources_to_rebuild", header="<string>")
    assert rows == [["seeds", "app/main.cpp", "3", "sure", "exact"]]
    rows = ask(page, url, "best_cuts_in_a_directory", directory=".")
    assert [row[1:3] for row in rows] == [[cut["file"], cut["header"]] for cut in etl.json("cuts")]
    assert len(rows) == 3
    assert ask(page, url, "sources_to_rebuild", header="cor.h") == []
    expect(page.get_by_role("alert")).to_contain_text("has no file cor.h. Did you mean: lib/core.h")
    expect(page.locator("#row-count")).to_have_count(0)
    page.get_by_role("alert").get_by_role("link", name="lib/core.h").click()
    expect(page.locator("tbody tr")).to_contain_text("app/main.cpp")


def test_an_empty_answer_gives_its_reason_and_hides_no_other_snapshots_rows(etl, page, url):
    load_build(etl, {"a.cpp": "#include <stddef.h>\n"}, "built")
    for address, reason in (
        ("headers_nobody_includes", "built cannot answer: a compiler never sees a header"),
        ("diff_files", "A second snapshot is needed"),
        ("diff_files?old=built&new=built", "A second snapshot is needed"),
    ):
        page.goto(f"{url}/{address}")
        expect(page.locator("#notes")).to_contain_text(reason)
        assert table_rows(page, "tbody") == []

    etl.load_project({"a.cpp": ["cstddef", "stddef.h"], "dead.h": []}, "documented")
    page.goto(f"{url}/headers_nobody_includes")
    assert [row[:2] for row in table_rows(page, "tbody")] == [["documented", "dead.h"]]
    expect(page.locator("#notes")).to_contain_text("Snapshot built cannot answer")
    assert page.goto(f"{url}/headers_of_a_file?file=stddef.h").ok
    expect(page.locator("#notes")).to_contain_text("Left out documented: stddef.h is external")
    page.goto(f"{url}/diff_includes?old=documented&new=built")
    expect(page.locator("#notes")).to_contain_text("One snapshot is from a compiler and one from")


def test_a_diff_asks_for_old_first_and_shows_what_shrank(etl, page, url):
    etl.load_project(PROJECT, "1.9")
    etl.load_project(PROJECT | {"lib/api.h": []}, "1.10")
    page.goto(f"{url}/diff_growth")
    expect(page.locator("form label")).to_have_text(["old", "new"])
    page.get_by_role("button", name="Ask").click()
    expect(page.locator("tbody tr").first).to_contain_text("shrank")
    assert page.url.endswith("?old=1.9&new=1.10")
    shrunk = dict(zip(*table_rows(page, "table")[:2], strict=True))
    assert (shrunk["new_include"], "lib/core.h" in shrunk["removed_include"]) == ("", True)

    for query in ("old=1.9&new=1.01", "old=&new=1.10", "old=1.9"):
        assert page.goto(f"{url}/diff_files?{query}").status == 400
        expect(page.get_by_role("alert")).to_contain_text("There is no snapshot")
        for form in ("csv", "json"):
            assert page.request.get(f"{url}/diff_files.{form}?{query}").status == 400


def test_a_download_has_every_row_and_no_formula(etl, page, url):
    """The chain has 45,451 pairs, and Datasette's own downloads stop at 1,000."""
    etl.load_project(chain(300) | {"h299.h": ["=1+1.h"]})
    page.goto(f"{url}/transitive_includes?depth__gt=1&_sort_desc=depth")
    text = download(page)
    query = "SELECT * FROM transitive_includes WHERE depth > 1 ORDER BY depth DESC"
    assert sorted(text.splitlines()) == sorted(etl("sql", query, "--format", "csv").splitlines())
    rows = list(csv.DictReader(io.StringIO(text)))
    assert (len(rows), rows[0]["header"]) == (45_451 - 301, "'=1+1.h")
    assert [row["depth"] for row in rows] == sorted((r["depth"] for r in rows), key=int)[::-1]

    page.goto(f"{url}?{urlencode({'sql': query})}")
    assert sorted(download(page).splitlines()) == sorted(text.splitlines())


def test_a_page_that_runs_into_the_time_limit_offers_the_download(etl, page, url):
    etl.load_project(chain(300))
    query = "SELECT * FROM transitive_includes ORDER BY header DESC, file DESC"
    assert page.goto(f"{url}?{urlencode({'sql': query, '_timelimit': 1})}").status == 400
    assert download(page) == etl("sql", query, "--format", "csv")


def test_a_question_downloads_whole(etl, page, url):
    etl.load_project({"main.cpp": [f"@{number}.h" for number in range(1200)]})
    assert len(ask(page, url, "headers_of_a_file", file="main.cpp")) == 1000
    expect(page.locator("#row-count")).to_have_text("The first 1,000 of 1,200 rows")
    text = download(page)
    recipe = ["--recipe", "headers_of_a_file", "-p", "file=main.cpp"]
    assert text == etl("sql", *recipe, "--format", "csv")
    assert text.count(",'@") == 1200
    assert (
        len(page.request.get(f"{url}/headers_of_a_file.json?file=main.cpp").json()["rows"]) == 1200
    )


def test_a_download_that_fails_is_an_error_and_not_a_short_file(etl, page, url):
    etl.load_project(chain(100))
    fails_late = "SELECT json(iif(depth < 100, '1', '{')) FROM transitive_includes ORDER BY depth"
    for address in (
        f"{url}.csv?{urlencode({'sql': fails_late})}",
        f"{url}.csv?sql=DELETE+FROM+files",
        f"{url}/headers.csv?_sort=nothing",
        f"{url}/headers.csv?nothing__gt=1",
    ):
        assert page.request.get(address).status == 400, address
    assert page.request.get(f"{url}/nothing.csv").status == 404


def test_a_filter_finds_what_a_cell_shows(etl, page, url):
    etl("load", SEEDS)
    for table in ("maps", "areas", "files", "map_summary", "map_areas"):
        page.goto(f"{url}/{table}")
        headings, first, *_ = table_rows(page, "table")
        cells = zip((heading.split()[0] for heading in headings), first, strict=True)
        filters = {column: value for column, value in cells if value and column != "Link"}
        page.goto(f"{url}/{table}?{urlencode(filters)}")
        assert table_rows(page, "tbody") == [first]


def test_a_map_leads_to_its_areas_an_area_to_its_file_and_that_to_its_headers(etl, page, url):
    etl("load", SEEDS)
    page.goto(f"{url}/map_summary")
    page.locator("tbody tr", has_text="BaseMemoryManager.cpp").locator(".col-area_count a").click()
    expect(page.locator("td.col-file").nth(1)).to_have_text("BaseMemoryManager.hpp")
    page.locator("td.col-file a").first.click()
    expect(page.locator("h2").first).to_have_text(
        "src/backends/aclCommon/BaseMemoryManager.cpp in seeds"
    )
    for link in page.locator("#about-file a").all():
        assert page.request.get(link.evaluate("link => link.href")).ok
    page.get_by_role("link", name="What it pulls in").click()
    headers = [row["header"] for row in etl.json("headers", "BaseMemoryManager.cpp")]
    expect(page.locator("tbody td:nth-child(2) a")).to_have_text(headers)
    assert page.goto(f"{url}/file?snapshot=seeds&label=gone.h").status == 404


def test_a_database_that_is_deleted_and_loaded_afresh_shows_at_once(etl, page, url, served_file):
    etl("load", SEEDS)
    page.goto(f"{url}/headers")
    expect(page.locator("tbody")).to_contain_text("Types.hpp")
    served_file.unlink()
    assert page.reload().status == 503
    expect(page.locator("body")).to_contain_text("does not exist")
    etl.load_project({"a.cpp": ["<script>.h"], "<script>.h": []})
    page.reload()
    assert [row[1] for row in table_rows(page, "tbody")] == ["<script>.h"]


def test_a_path_with_the_signs_of_a_url_leaves_no_stray_file(etl, page, url, served_file):
    etl("load", SEEDS)
    assert page.goto(f"{url}/headers").ok
    assert os.listdir(served_file.parent) == [served_file.name]
    assert not served_file.parent.with_name("c").exists()


def test_metadata_is_printed_even_without_datasette(etl, monkeypatch):
    etl("load", SEEDS)
    monkeypatch.setitem(sys.modules, "datasette.app", None)
    assert "pip install" in etl.refused("serve")
    metadata = json.loads(etl("serve", "--print-metadata"))["databases"]["includes"]
    assert metadata["queries"].keys() == bundled_sql.read_all("cookbook").keys()
    assert metadata["queries"]["diff_files"]["params"] == ["old", "new"]
    assert metadata["tables"]["pull_ins"] == {"hidden": True}


def test_a_missing_database_is_refused(etl):
    assert "includes.db does not exist" in etl.refused("serve")


def test_postgres_is_refused(etl, postgres_url):
    assert "only SQLite" in etl.refused("serve", "--db", postgres_url)


def test_a_port_in_use_is_refused(etl):
    etl("load", SEEDS)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another with --port" in etl.refused(
            "serve", "--port", taken.getsockname()[1]
        )
