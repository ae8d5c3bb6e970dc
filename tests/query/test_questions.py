from pathlib import Path

import pytest

from tests.support import SEEDS, truth
from tests.support.doxygen import run_doxygen
from tests.support.sample import PROJECT


@pytest.fixture
def demo(etl, database):
    etl.load_project(PROJECT)


def test_headers_and_includers(etl, demo):
    right = truth.depths_from(PROJECT, "src/main.cpp")
    assert {row["header"]: row["depth"] for row in etl.json("headers", "main.cpp")} == right
    own = {row["header"] for row in etl.json("headers", "main.cpp", "--no-external")}
    assert own == right.keys() & PROJECT.keys()
    assert etl("includers", "map", "--sources", "--format", "csv").splitlines() == [
        "file,file_kind,depth,completeness",
        "src/main.cpp,source,3,exact",
    ]


def test_tree(etl, demo):
    assert etl("headers", "tool.cpp", "--tree").splitlines() == [
        "src/tool.cpp",
        "|-- lib/Core.h",
        "|   |-- lib/detail/util.h",
        "|   `-- vector",
        "`-- src/util.h",
        "    `-- stdio.h",
    ]


def test_why(etl, demo):
    assert etl("why", "main.cpp", "map").split()[::2] == [
        "src/main.cpp",
        "src/App.h",
        "lib/Heavy_Part.h",
        "map",
    ]
    assert etl("why", "ping.h", "ping.h").split()[::2] == ["lib/ping.h", "lib/pong.h", "lib/ping.h"]
    assert etl("why", "tool.cpp", "map") == "src/tool.cpp does not pull in map.\n"


def test_a_pull_in_without_a_chain(etl):
    Path("a_8h__incl.map").write_text('<area shape="rect" href="$b_8h.html" coords="1,1,9,9">')
    etl("load", ".")
    assert "a.h pulls in b.h, but no full chain" in etl("why", "a.h", "b.h")
    assert "is not known to pull in" in etl("why", "b.h", "a.h")
    assert "    b.h" in etl("headers", "a.h", "--tree").splitlines()
    assert "n0 -.-> n1" in etl("graph", "a.h", "--format", "mermaid")


def test_top_cuts_cycles_and_directories(etl, demo):
    top = etl.json("top", "--no-external", "--limit", "1")
    assert [(row["header"], row["source_percent"]) for row in top] == [("lib/detail/util.h", 100)]
    for option, saved in (("--external", 7), ("--no-external", 4)):
        assert tuple(etl.json("cuts", option)[0].values())[:4] == (
            "src/main.cpp",
            "src/App.h",
            saved,
            "exact",
        )
    assert [row["file"] for row in etl.json("cycles")] == ["lib/ping.h", "lib/pong.h"]
    assert tuple(etl.json("directories")[0].values())[:3] == ("src", "lib", 4)


def test_naming_a_file(etl, demo):
    assert etl.json("includers", "detail\\util.h") == etl.json("includers", "lib/detail/util.h")
    assert etl.refused("headers", "util.h").split()[-2:] == ["lib/detail/util.h", "src/util.h"]
    assert etl.refused("headers", "core.hpp").split()[-1] == "lib/Core.h"
    assert "has no file" in etl.refused("headers", "ore.h")
    assert "is external" in etl.refused("headers", "vector")


def test_several_snapshots_need_a_choice(etl, demo):
    etl("load", SEEDS)
    assert etl.refused("top").split()[-2:] == ["demo", "seeds"]
    result = etl.attempt("includers", "Types.hpp", "--snapshot", "seeds", "--format", "csv")
    assert "may be short" in result.err
    assert result.out.endswith(",partial\n")


@pytest.mark.parametrize(
    ("options", "edges"),
    [
        (["--depth", "1"], {("lib/Heavy_Part.h", "lib/ping.h"), ("lib/Heavy_Part.h", "map")}),
        (["--depth", "1", "--no-external"], {("lib/Heavy_Part.h", "lib/ping.h")}),
        (["--reverse"], {("src/App.h", "lib/Heavy_Part.h"), ("src/main.cpp", "src/App.h")}),
    ],
)
def test_graph(etl, demo, options, edges):
    assert {(r["file"], r["header"]) for r in etl.json("graph", "Heavy_Part.h", *options)} == edges
    assert etl("graph", "Heavy_Part.h", *options).count(" -> ") == len(edges)


def test_an_external_can_be_written_in_brackets(etl, demo):
    assert etl.json("includers", "<map>") == etl.json("includers", "map") != []


def test_a_snapshot_without_sources_says_so(etl):
    etl.load_project({"a.h": ["b.h"], "b.h": []})
    assert "the input has none" in etl("cuts")
    assert "the input has none" in etl("top")


def test_a_site_that_may_lack_whole_files_is_not_exact(etl, tmp_path):
    project = {"a.cpp": ["w.h"], "b.cpp": ["w.h"], "w.h": []}
    out = run_doxygen(project, tmp_path, {"b.cpp"}, EXTRACT_ALL="NO", HAVE_DOT="NO")
    etl("load", out / "html")
    assert "may lack whole files" in etl("includers", "w.h")
    assert etl.json("cuts")[0]["saving"] == "at least"
    Path("rules.toml").write_text("[[no_cycles]]")
    assert etl.attempt("check", "rules.toml").status == 1
    Path("rules.toml").write_text('[[no_cycles]]\nfiles = "a.cpp"')
    assert etl.attempt("check", "rules.toml").status == 0
