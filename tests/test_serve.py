import json
import signal
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.generate import write_xml
from etl.database import bundled_sql
from etl.database.descriptions import PUBLIC_TABLES, describe_column, describe_relation
from tests.support import SEEDS
from tests.support.browser import chromium, table_rows


@pytest.fixture(scope="module")
def page():
    with chromium() as browser:
        yield browser.new_page()


@pytest.fixture
def url(etl):
    """Where `etl serve` shows the seeds. It must listen on loopback only, and stop quietly."""
    etl("load", SEEDS, "--db", "my graphs.v1.db")
    command = [sys.executable, "-m", "etl", "serve", "--port", "0", "--db", "my graphs.v1.db"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[2]
            listening = [c.laddr for c in psutil.Process(server.pid).net_connections()]
            assert listening == [("127.0.0.1", urlsplit(url).port)]
            yield url
            server.send_signal(signal.SIGINT)
            assert server.wait(timeout=30) == 0
        finally:
            server.kill()


def test_each_view_can_be_browsed(page, url):
    for view in bundled_sql.read_all("views"):
        page.goto(url)
        page.get_by_role("link", name=view, exact=True).click()
        expect(page.locator(".metadata-description")).to_have_text(describe_relation(view))
        expect(page.locator("dd").first).to_have_text(describe_column(view, "snapshot"))
    page.goto(f"{url}/transitive_includes?file=BaseMemoryManager.hpp&header=Profiling.hpp")
    assert table_rows(page, "tbody")[0][:3] == ["seeds", "BaseMemoryManager.hpp", "Profiling.hpp"]


def test_only_public_tables_are_listed(page, url):
    page.goto(url)
    assert sorted(page.locator(".db-table h3 a").all_inner_texts()) == sorted(PUBLIC_TABLES)


def test_canned_queries_run(page, url):
    for query in bundled_sql.read_all("cookbook"):
        assert page.goto(f"{url}/{query}").ok, query
    page.goto(url)
    page.get_by_role("link", name="Sources to rebuild").click()
    page.get_by_label("header").fill("Profiling.hpp")
    page.get_by_role("button", name="Run SQL").click()
    expect(page.locator("tbody")).to_contain_text("BaseMemoryManager.cpp")


def test_a_new_load_shows_at_once(etl, page, url, tmp_path):
    page.goto(f"{url}/headers")
    expect(page.locator("tbody")).to_contain_text("Types.hpp")
    folder = write_xml({"a.cpp": ["<script>.h"]}, tmp_path / "xml")
    etl("load", folder, "--snapshot", "seeds", "--db", "my graphs.v1.db")
    page.goto(f"{url}/headers")
    assert [row[1] for row in table_rows(page, "tbody")] == ["<script>.h"]


def test_metadata_is_printed_even_without_datasette(etl, monkeypatch):
    etl("load", SEEDS)
    monkeypatch.setitem(sys.modules, "datasette.app", None)
    assert "pip install" in etl.refused("serve")
    metadata = json.loads(etl("serve", "--print-metadata"))["databases"]["includes"]
    assert metadata["queries"].keys() == bundled_sql.read_all("cookbook").keys()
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
