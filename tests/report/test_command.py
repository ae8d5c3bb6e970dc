from benchmarks.generate import chain, write_xml
from tests.support import SEEDS
from tests.support.postgres import PASSWORD


def test_the_page_is_the_same_from_both_databases_and_names_neither(etl, postgres_url):
    pages = []
    for options in (["--db", "secret.db"], ["--db", postgres_url, "--schema", "secret"]):
        etl("load", SEEDS, *options)
        pages.append(etl("report", "-o", "-", *options))
    assert pages[0] == pages[1]
    assert "BaseMemoryManager.cpp" in pages[0]
    assert [text for text in (PASSWORD, "secret", str(SEEDS)) if text in pages[0]] == []


def test_the_page_grows_with_the_includes_and_not_with_the_pairs(etl, tmp_path):
    assert "500,500 transitive pairs" in etl("load", write_xml(chain(1000), tmp_path / "xml"))
    assert 50_000 < len(etl("report", "-o", "-")) < 300_000


def test_the_database_is_not_overwritten(etl):
    etl("load", SEEDS)
    assert "is a database" in etl.refused("report", "-o", "./includes.db")
    assert etl.rows("SELECT name FROM snapshots") == [("seeds",)]


def test_a_failure_keeps_the_earlier_page(etl, tmp_path):
    etl("load", SEEDS)
    (tmp_path / "report.html").write_text("earlier")
    assert "no snapshot other" in etl.refused("report", "--snapshot", "other")
    assert (tmp_path / "report.html").read_text() == "earlier"


def test_the_page_does_not_name_a_home_folder(etl):
    etl.load_project({"/home/someone/app/a.cpp": ["/Users/someone/b.h"], "/Users/someone/b.h": []})
    page = etl("report", "-o", "-")
    assert "~/app/a.cpp" in page
    assert "someone" not in page
