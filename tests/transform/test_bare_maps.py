"""Random projects drawn by real Doxygen and dot. Set RANDOM_RUNS for more of them."""

import os
import random
import shutil

import pytest

from benchmarks.generate import write_maps
from tests.support import truth
from tests.support.doxygen import keep_only, run_doxygen

UNDOCUMENTED = {"EXTRACT_ALL": "NO", "VERBATIM_HEADERS": "NO", "HIDE_UNDOC_RELATIONS": "NO"}
SETTINGS = [{}, {"DOT_GRAPH_MAX_NODES": 8}, {"MAX_DOT_GRAPH_DEPTH": 2}, UNDOCUMENTED]


def check(etl, project, undocumented):
    paths = {file.rpartition("/")[2]: file for file in project}

    def rows(query):
        return [tuple(paths.get(value, value) for value in row) for row in etl.rows(query)]

    right = truth.depths(project)
    found = {row[:2]: row[2] for row in rows("SELECT file, header, depth FROM transitive_includes")}
    includes = set(rows("SELECT file, header FROM direct_includes"))
    assert includes
    assert includes <= truth.includes(project)
    assert found.keys() <= right.keys()
    assert all(depth is None or depth >= right[pair] for pair, depth in found.items())
    short = {f for f, h in right.keys() - found.keys() if h in project.keys() - undocumented}
    sure = rows("SELECT file FROM file_summary WHERE completeness != 'partial'")
    assert short.isdisjoint(file for (file,) in sure)
    for *include, saved in rows("SELECT file, header, saved_inclusions FROM include_costs"):
        assert (saved or 0) <= truth.saving(project, tuple(include))


@pytest.mark.parametrize("run", range(int(os.environ.get("RANDOM_RUNS", "4"))))
def test_nothing_false_is_claimed(etl, tmp_path, run):
    chance, settings = random.Random(run), SETTINGS[run % len(SETTINGS)]
    project = {}
    for part in range(3):
        size, is_cyclic = chance.randint(4, 18), chance.random() < 0.6
        project |= truth.random_project(chance.random(), size, is_cyclic, prefix=f"g{part}")
    hidden = {f for f in project if settings is UNDOCUMENTED and chance.random() < 0.25}
    html = run_doxygen(project, tmp_path, hidden, **settings) / "html"
    etl("load", html, "--snapshot", "demo")
    check(etl, project, hidden)

    etl("load", keep_only(html, "*incl.map"), "--snapshot", "demo")
    check(etl, project, hidden)

    (tmp_path / "renamed").mkdir()
    for number, path in enumerate(sorted(html.glob("*.map"))):
        shutil.copy(path, tmp_path / "renamed" / str(number))
    etl("load", "renamed", "--snapshot", "demo")
    check(etl, project, hidden)


def test_a_cycle_that_dot_enters_from_the_other_side(etl, tmp_path):
    """In the included-by map of h4, h10 is drawn above h6, by which the walk reached it."""
    project = {
        "s0.cpp": ["h9.h"],
        "h4.h": ["h5.h", "h9.h"],
        "h5.h": ["h6.h"],
        "h6.h": ["h10.h", "h9.h"],
        "h7.h": ["h9.h"],
        "h9.h": ["h4.h"],
        "h10.h": ["h5.h", "h6.h", "h7.h"],
    }
    etl("load", keep_only(run_doxygen(project, tmp_path) / "html", "*incl.map"))
    check(etl, project, set())


def test_uncut_maps_give_nearly_every_include(etl, tmp_path):
    project = truth.random_project(7, size=24)
    etl("load", keep_only(run_doxygen(project, tmp_path) / "html", "*incl.map"))
    in_project = {pair for pair in truth.depths(project) if pair[1] in project}
    assert etl.pairs() == in_project
    assert len(etl.includes()) >= 0.9 * len(in_project & truth.includes(project))


def test_a_files_own_map_denies_what_anothers_layout_suggests(etl, tmp_path):
    project = {"a.h": ["b.h", "d.h"], "b.h": ["c.h"], "d.h": ["c.h"], "c.h": []}
    etl("load", maps := write_maps(project, tmp_path / "maps"), "--snapshot", "demo")
    assert ("b.h", "c.h") in etl.includes()

    own_map = write_maps({"b.h": ["vector"]}, tmp_path / "other") / "b_8h__incl.map"
    shutil.copy(own_map, maps)
    etl("load", maps, "--snapshot", "demo")
    assert etl.includes() == {("a.h", "b.h"), ("a.h", "d.h"), ("d.h", "c.h")}
