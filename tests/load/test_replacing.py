"""Under a default name, a snapshot is replaced only by a newer run of the same thing."""

import shutil
from pathlib import Path

import pytest

from benchmarks.generate import write_xml
from tests.support import SEEDS
from tests.support.compiler import write_build
from tests.support.databases import restore_first_release
from tests.support.doxygen import keep_only
from tests.support.sample import PROJECT

GROWN = PROJECT | {"src/new.cpp": ["src/App.h"]}
OTHER = {"src/main.cpp": ["src/util.h", "game.h"], "src/util.h": [], "game.h": ["map"]}


def run_again(project, folder="build/xml"):
    """Doxygen's next run into the same folder, without a PROJECT_NAME."""
    shutil.rmtree(folder, ignore_errors=True)
    return write_xml(project, Path(folder))


def file_counts(etl):
    return dict(etl.rows("SELECT name, file_count FROM snapshots"))


def test_a_newer_run_replaces_and_gives_the_old_totals(etl, database):
    assert etl("load", run_again(PROJECT)).startswith("Loaded snapshot build")
    said = etl("load", run_again(GROWN))
    assert said.startswith("Replaced snapshot build")
    assert "Before: 9 files (2 sources), 16 direct includes, 35 transitive pairs" in said
    assert file_counts(etl) == {"build": 10}


def test_a_given_name_replaces_anything_and_says_so(etl, database):
    etl("load", run_again(PROJECT), "--snapshot", "main")
    said = etl("load", run_again(OTHER), "--snapshot", "main")
    assert said.startswith("Replaced snapshot main")
    assert "Before: 9 files" in said
    assert file_counts(etl) == {"main": 3}


def test_a_name_that_the_user_made_up_is_left_alone(etl):
    etl("load", run_again(PROJECT), "--snapshot", "build (before)")
    etl("load", run_again(GROWN))
    assert file_counts(etl) == {"build (before)": 9, "build": 10}


def test_two_projects_built_in_one_folder_in_turn(etl, database):
    etl("load", run_again(PROJECT))
    assert "Snapshot build is kept: it has other files" in etl("load", run_again(OTHER))
    etl("load", run_again(GROWN))
    etl("load", run_again(OTHER | {"more.h": []}))
    assert file_counts(etl) == {"build": 10, "build (2)": 4}


@pytest.mark.parametrize(
    ("project", "options"),
    [
        (PROJECT | {f"more{number}.h": [] for number in range(30)}, []),
        ({path: headers for path, headers in PROJECT.items() if "tool" not in path}, []),
        (PROJECT, ["--strip-prefix", "lib"]),
    ],
    ids=["grown fourfold", "shrunk", "other labels"],
)
def test_a_project_that_changes_is_still_the_same(etl, project, options):
    etl("load", run_again(PROJECT))
    etl("load", run_again(project), *options)
    assert file_counts(etl) == {"build": len(project)}


@pytest.mark.parametrize(
    ("first", "second", "lost"),
    [("xml", "html", "XML"), (".", "html", "XML"), ("html", "xml", "HTML pages")],
)
def test_one_output_never_replaces_another(etl, database, site, first, second, lost):
    etl("load", site / first)
    before = etl.rows("SELECT * FROM snapshots")
    assert f"is kept: it was made from {lost}" in etl("load", site / second)
    assert etl.rows("SELECT * FROM snapshots WHERE name = 'Demo 2.1'") == before
    for folder in (first, second):
        assert etl("load", site / folder, "--strip-prefix", "lib").startswith("Replaced")
    assert file_counts(etl) == {"Demo 2.1": 9, "Demo 2.1 (2)": 9}


def test_both_outputs_replace_one_of_them(etl, site):
    etl("load", site / "html")
    assert etl("load", site).startswith("Replaced")


def test_bare_maps_do_not_replace_the_pages_that_they_came_with(etl, site):
    for page in (site / "html").glob("*.html"):
        page.write_text(page.read_text().replace("Demo", "My Project").replace("2.1", ""))
    etl("load", site / "html")
    assert "it was made from HTML pages" in etl("load", keep_only(site / "html", "*.map"))


def test_a_copy_that_broke_off_does_not_replace_a_whole_one(etl, site):
    etl("load", site / "html")
    for document in (site / "html").glob("*_8h*"):
        document.unlink()
    assert "most of this input could not be read" in etl("load", site / "html")


@pytest.mark.parametrize("stage", ["extract", "transform"])
def test_one_command_never_writes_one_name_twice(etl, database, stage):
    etl(stage, run_again(PROJECT), "-o", "v1.jsonl")
    etl(stage, run_again(GROWN), "-o", "v2.jsonl")
    etl("load", "v1.jsonl", "v2.jsonl")
    assert file_counts(etl) == {"build": 9, "build (2)": 10}
    assert etl("load", "v2.jsonl", "v1.jsonl").count("Unchanged") == 2

    etl(stage, run_again(GROWN | {"v3.h": []}), "-o", "v3.jsonl")
    etl("load", "v2.jsonl", "v3.jsonl")
    assert file_counts(etl) == {"build": 9, "build (2)": 10, "build (3)": 11}
    etl("load", run_again(GROWN | {"v3.h": [], "v4.h": []}))
    assert file_counts(etl) == {"build": 9, "build (2)": 10, "build (3)": 12}


def test_an_unchanged_input_is_not_replaced_by_another_of_the_same_command(etl):
    etl("load", run_again(PROJECT))
    etl("extract", run_again(GROWN), "-o", "grown.jsonl")
    etl("load", run_again(PROJECT), "grown.jsonl")
    assert file_counts(etl) == {"build": 9, "build (2)": 10}


def test_an_older_stage_file_does_not_replace_a_newer_run(etl, database):
    etl("extract", run_again(PROJECT), "-o", "old.jsonl")
    etl("load", run_again(GROWN))
    etl("transform", "old.jsonl", "-o", "rows.jsonl")
    assert "its input was read later" in etl("load", "rows.jsonl")
    assert file_counts(etl) == {"build": 10, "build (2)": 9}


def test_a_shell_glob_follows_its_folder(etl, database):
    for project in (PROJECT, GROWN, PROJECT):
        etl("load", *run_again(project).glob("*.xml"))
        assert file_counts(etl) == {"build": len(project)}


def test_a_narrower_glob_is_another_input(etl):
    folder = run_again(PROJECT)
    etl("load", *folder.glob("*.xml"))
    assert "that this command leaves out" in etl("load", *folder.glob("*_8h.xml"))
    assert file_counts(etl)["build"] == 9


def test_a_snapshot_of_the_first_release_is_replaced_by_its_input(etl, database, tmp_path):
    restore_first_release(database, input_folder=tmp_path)
    said = etl("load", shutil.copytree(SEEDS, tmp_path / "seeds"), run_again(GROWN, "sample/xml"))
    assert said.count("Replaced") == 2
    assert file_counts(etl) == {"seeds": 62, "sample": 10}


def test_a_source_that_newly_fails_never_costs_the_snapshot(etl, database):
    files = {f"s{number}.c": '#include "a.h"\n' for number in range(4)} | {"a.h": "int a;\n"}
    etl("load", write_build("p", files))
    before = etl.rows("SELECT * FROM snapshots")
    files["s1.c"] = '#include "generated.h"\n#include "a.h"\n'
    assert "Snapshot p is kept: s1.c did not fail in it" in etl("load", write_build("p", files))
    assert etl.rows("SELECT * FROM snapshots WHERE name = 'p'") == before

    # It fails no more than in the last run, so that one is replaced.
    assert etl("load", write_build("p", files | {"new.c": ""})).startswith("Replaced")
    assert file_counts(etl) == {"p": 5, "p (2)": 6}
