import shutil

import pytest

from tests.support import SEEDS, truth
from tests.support.doxygen import run_doxygen
from tests.support.maps import map_text, write_files
from tests.support.sample import PROJECT


def names(etl):
    return [row["snapshot"] for row in etl.json("snapshots")]


def test_html_beside_xml_is_one_site(etl, site):
    etl("load", site / "html", site / "xml", "--strict")
    etl("load", site)
    assert names(etl) == ["Demo 2.1"]
    assert etl.depths() == truth.depths(PROJECT)


def test_each_release_in_a_tree_is_a_snapshot(etl, site, tmp_path):
    for release in ("v1", "v2"):
        shutil.copytree(site, tmp_path / "releases" / release)
    etl("load", "releases")
    assert names(etl) == ["Demo 2.1", "Demo 2.1 (v2)"]
    assert etl("load", "releases").count("Unchanged") == 2
    assert "holds 2 sites" in etl.refused("load", "releases", "--snapshot", "one")


def test_parts_of_one_set_of_maps_can_be_named_as_one(etl, tmp_path):
    files = {
        "x/a_8h__incl.map": map_text("a.h", "b_8h"),
        "y/b_8h__incl.map": map_text("b.h", "c_8h"),
    }
    write_files(tmp_path, files)
    etl("load", "x", "y", "--snapshot", "both")
    assert etl.depths()["a.h", "c.h"] == 2


def test_picked_files_do_not_replace_their_folder(etl):
    etl("load", SEEDS)
    etl("load", *sorted(SEEDS.iterdir())[:2])
    assert etl.rows("SELECT name, map_count FROM snapshots ORDER BY 1") == [
        ("seeds", 5),
        ("seeds (2)", 2),
    ]


@pytest.mark.parametrize("name", ["a_8h__incl.dot", "demo.tag", "doxygen_sqlite3.db"])
def test_unsupported_output_says_what_to_pass(etl, tmp_path, name):
    error = etl.refused("load", write_files(tmp_path / "out", {name: "x"}))
    assert "cannot be read" in error
    assert "html/ or xml/" in error


def test_a_run_without_preprocessing_is_not_taken_for_a_project_without_includes(etl, tmp_path):
    settings = {"ENABLE_PREPROCESSING": "NO", "HAVE_DOT": "NO", "GENERATE_HTML": "NO"}
    etl("load", run_doxygen(PROJECT, tmp_path / "listed", **settings))
    assert etl.depths() == truth.depths(PROJECT)
    out = run_doxygen(PROJECT, tmp_path / "bare", XML_PROGRAMLISTING="NO", **settings)
    assert "ENABLE_PREPROCESSING" in etl.refused("load", out)


def test_projects_named_html_and_xml_are_not_one_site(etl, site, tmp_path):
    for name in ("html-parser", "xml-parser", "tools/html", "tools/xml"):
        shutil.copytree(site / "html", tmp_path / "all" / name)
    etl("load", "all")
    assert len(names(etl)) == 4


def test_a_shell_glob_does_not_split_a_site_with_subfolders(etl, tmp_path):
    html = run_doxygen(PROJECT, tmp_path, CREATE_SUBDIRS="YES", HAVE_DOT="NO") / "html"
    etl("load", *html.iterdir(), "--strict")
    assert names(etl) == ["Demo 2.1"]
    assert etl.depths() == truth.depths(PROJECT)


def test_doxygens_placeholder_is_no_project_name(etl, tmp_path):
    run_doxygen(PROJECT, tmp_path, PROJECT_NAME='"My Project"', PROJECT_NUMBER="", HAVE_DOT="NO")
    etl("load", "out")
    assert names(etl) == ["out"]
