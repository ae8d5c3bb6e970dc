import re

import pytest

from benchmarks.generate import write_xml
from etl.database import bundled_sql
from etl.database.address import Database
from etl.database.reading import reading
from etl.database.tables import metadata
from tests.support import ROOT

OLD = {
    "app/main.cpp": ["lib/api.h", "vector"],
    "app/tool.cpp": ["lib/util.h"],
    "apps/gone.cpp": ["map"],
    "lib/api.h": ["lib/util.h"],
    "lib/util.h": ["vector"],
    "lib/dead.h": [],
}
NEW = {
    "app/main.cpp": ["lib/api.h", "vector"],
    "app/tool.cpp": ["lib/util.h"],
    "lib/api.h": ["lib/util.h", "net/socket.h"],
    "lib/util.h": ["vector"],
    "lib/dead.h": ["net/socket.h"],
    "net/socket.h": ["lib/util.h", "map"],
}
# The parameters and the right rows of each query.
CASES = {
    "best_cuts_in_a_directory": (
        {"snapshot": "old", "directory": "app"},
        [
            ("old", "app/main.cpp", "lib/api.h", 2, "exact"),
            ("old", "app/tool.cpp", "lib/util.h", 2, "exact"),
        ],
    ),
    "diff_files": (
        {"old": "old", "new": "new"},
        [("added", "net/socket.h"), ("removed", "apps/gone.cpp")],
    ),
    "diff_growth": (
        {"old": "old", "new": "new"},
        [
            ("lib/dead.h", 0, 4, "lib/dead.h", "net/socket.h", "exact", "exact"),
            ("app/main.cpp", 3, 5, "lib/api.h", "net/socket.h", "exact", "exact"),
            ("lib/api.h", 2, 4, "lib/api.h", "net/socket.h", "exact", "exact"),
        ],
    ),
    "diff_includes": (
        {"old": "old", "new": "new"},
        [
            ("added", "lib/api.h", "net/socket.h"),
            ("added", "lib/dead.h", "net/socket.h"),
            ("added", "net/socket.h", "lib/util.h"),
            ("added", "net/socket.h", "map"),
            ("removed", "apps/gone.cpp", "map"),
        ],
    ),
    "directories_that_include_each_other": ({"snapshot": ""}, [("new", "net", "lib", 1, 2)]),
    "headers_nobody_includes": ({"snapshot": "old"}, [("old", "lib/dead.h", 0)]),
    "headers_of_a_file": (
        {"snapshot": "old", "file": "app/tool.cpp"},
        [("old", "lib/util.h", "header", 1, "exact"), ("old", "vector", "external", 2, "exact")],
    ),
    "headers_worth_splitting": (
        {"snapshot": "new"},
        [
            ("new", "lib/api.h", 1, 4, 4, "exact"),
            ("new", "net/socket.h", 1, 3, 3, "exact"),
            ("new", "lib/util.h", 2, 1, 2, "exact"),
        ],
    ),
    "heaviest_sources": (
        {"snapshot": "new"},
        [("new", "app/main.cpp", 5, 3, 0, "exact"), ("new", "app/tool.cpp", 2, 1, 0, "exact")],
    ),
    "precompiled_header_candidates": (
        {"snapshot": "old"},
        [("old", "vector", 2, pytest.approx(66.7, abs=0.1))],
    ),
    "sources_to_rebuild": (
        {"snapshot": "", "header": "map"},
        [("new", "app/main.cpp", 3), ("old", "apps/gone.cpp", 1)],
    ),
    "totals_by_snapshot": ({}, [("new", 6, 0, 2, 7, 5), ("old", 6, 0, 3, 6, 3)]),
    "ways_to_a_header": (
        {"snapshot": "new", "file": "lib/api.h", "header": "lib/util.h"},
        [("new", "lib/api.h", "stated"), ("new", "net/socket.h", "stated")],
    ),
}


@pytest.fixture
def ask(etl, database, tmp_path):
    for name, project in {"old": OLD, "new": NEW}.items():
        etl("load", write_xml(project, tmp_path / name), "--snapshot", name)
    with reading(Database(database)) as session:
        yield lambda query, **given: session.run(bundled_sql.read("cookbook", query), **given).rows


def test_each_query_gives_the_right_rows(ask):
    answers = {query: ask(query, **CASES[query][0]) for query in bundled_sql.read_all("cookbook")}
    assert answers == {query: rows for query, (_, rows) in CASES.items()}


def test_a_snapshot_does_not_differ_from_itself(ask):
    for query in ("diff_files", "diff_includes", "diff_growth"):
        assert ask(query, old="new", new="new") == []


@pytest.mark.parametrize("query", bundled_sql.read_all("cookbook"))
def test_a_query_is_described_and_reads_only_views(query):
    statement = bundled_sql.read("cookbook", query)
    assert "?" in bundled_sql.opening_comment(statement)
    assert not set(re.findall(r"(?:FROM|JOIN) (\w+)", statement)) & set(metadata.tables)

    page = (ROOT / "docs/bi-tools.md").read_text(encoding="utf-8")
    documented = re.search(rf"\| `{query}` \|(.*?)\|", page)[1]
    assert set(re.findall(r"\w+", documented)) == set(re.findall(r":(\w+)", statement))
