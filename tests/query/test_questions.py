from pathlib import Path
from unicodedata import normalize

import pytest

from etl.query.snapshot import release_order
from tests.support import SEEDS
from tests.support.doxygen import run_doxygen
from tests.support.sample import PROJECT


@pytest.fixture
def demo(etl):
    etl.load_project(PROJECT)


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
        "src/main.cpp:1",
        "src/App.h:2",
        "lib/Heavy_Part.h:2",
        "map",
    ]
    round_trip = etl("why", "ping.h", "ping.h").split()[::2]
    assert round_trip == ["lib/ping.h:1", "lib/pong.h:1", "lib/ping.h"]
    assert etl("why", "tool.cpp", "App.h") == "src/tool.cpp does not pull in src/App.h.\n"
    assert "another of them may pull it in" in etl("why", "tool.cpp", "map")


def test_a_pull_in_without_a_chain(etl):
    Path("a_8h__incl.map").write_text('<area shape="rect" href="$b_8h.html" coords="1,1,9,9">')
    etl("load", ".")
    assert "a.h pulls in b.h, but no full chain" in etl("why", "a.h", "b.h")
    assert "is not known to pull in" in etl("why", "b.h", "a.h")
    assert "    b.h" in etl("headers", "a.h", "--tree").splitlines()
    assert "n0 -.-> n1" in etl("graph", "a.h", "--format", "mermaid")


def test_naming_a_file(etl, database, demo):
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
    assert "the input has none" in etl("includers", "b.h", "--sources")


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


def test_the_released_columns_come_first(etl):
    etl.load_project(PROJECT)
    for question, columns in {
        "headers main.cpp": "header,header_kind,depth,completeness",
        "headers main.cpp --tree": "header,header_kind,depth,included_by,completeness",
        "why main.cpp map": "depth,file,header,evidence,completeness",
        "graph main.cpp": "file,header,evidence,completeness",
        "top": "header,header_kind,source_count,source_percent,includer_count,completeness",
        "cuts": "file,header,saved_inclusions,saving,completeness",
        "cycles": "cycle,file,completeness",
        "directories": "from_directory,to_directory,include_count,completeness",
        "snapshots": "snapshot,file_count,partial_file_count,include_count,pair_count,"
        "problem_count,loaded_at,source",
    }.items():
        assert etl(*question.split(), "--format", "csv").startswith(columns)


def test_only_and_exclude_apply_before_the_limit(etl, demo):
    def listed(column, *question):
        return [row[column] for row in etl.json(*question)]

    assert listed("header", "top", "--only", "src/", "--exclude", "App.h") == ["src/util.h"]
    assert listed("header", "top", "--only", "<map>", "--limit", "1") == ["map"]
    assert listed("file", "cuts", "--exclude", "src/**", "--limit", "1")[0].startswith("lib/")
    assert listed("file", "cycles", "--only", "ping.h") == ["lib/ping.h", "lib/pong.h"]
    assert listed("file", "cycles", "--exclude", "lib/") == []
    assert set(listed("from_directory", "directories", "--exclude", "src/")) == {"lib"}
    assert "matches no file" in etl.refused("top", "--exclude", "thrid_party/")


def test_files(etl, demo):
    assert [row["file"] for row in etl.json("files")] == sorted(PROJECT)
    (row,) = etl.json("files", "*.cpp", "!tool.cpp")
    assert (row["file"], row["header_count"]) == ("src/main.cpp", 10)
    assert [row["includer_count"] for row in etl.json("files", "<map>")] == [3]
    assert len(etl.json("files", "--external")) == len(PROJECT) + 5


def test_ranking_by_lines_needs_sizes(etl):
    etl("load", SEEDS)
    assert "has no sizes" in etl.refused("top", "--by", "lines")
    assert "total_lines" not in etl("top")


def test_a_name_is_found_in_either_form_of_unicode(etl, database):
    composed, decomposed = (normalize(form, "dé/café.h") for form in ("NFC", "NFD"))
    for stored, typed in ((composed, decomposed), (decomposed, composed)):
        etl.load_project({"a.cpp": [f"x/{stored}"], f"x/{stored}": []})
        assert [row["file"] for row in etl.json("includers", typed)] == ["a.cpp"]


def test_an_external_that_is_spelled_in_two_ways_names_the_other(etl, database):
    etl.load_project({"a.cpp": ["Windows.h"], "b.cpp": ["windows.h"]})
    assert "and not Windows.h" in etl("includers", "windows.h")


def test_snapshots_sort_as_releases(etl):
    names = ["1.8", "v1.9", "1.13-alpha", "1.13rc2", "1.13-rc10", "1.13", "1.13.1", "2", "main"]
    names += ["zlib 1.2.9", "zlib 1.2.11"]
    backwards = names[::-1]
    assert sorted(backwards, key=release_order) == names
    for name in ("1.13", "1.8"):
        etl.load_project(PROJECT, name)
    assert [row["snapshot"] for row in etl.json("snapshots")] == ["1.8", "1.13"]
