"""The stored answers against brute force."""

from collections import Counter, defaultdict
from pathlib import Path
from posixpath import dirname

import pytest

from benchmarks import generate
from etl import limits
from etl.transform.graph import answers, pair_limit, walks
from tests.support import truth


@pytest.mark.parametrize("seed", [0, 5, 11, 14])
def test_random_projects(etl, monkeypatch, seed):
    monkeypatch.setattr(pair_limit, "_HEADERS_PER_PASS", 7)
    monkeypatch.setattr(answers, "_PAIRS_PER_PART", 20)
    monkeypatch.setattr(walks, "_CELLS_PER_BATCH", 60)
    project = truth.random_project(seed, size=4 + seed % 15, cyclic=seed % 2)
    project[max(project)] += ["app/s0.cpp"] * (seed % 5 == 0)
    etl.load_project(project)
    depths, includes = truth.depths(project), truth.includes(project)
    assert etl.depths() == depths

    costs = "SELECT file, header, saved_inclusions, saved_project_inclusions FROM include_costs"
    assert set(etl.rows(costs)) == {
        (*line, truth.saving(project, line), truth.saving(project, line, project.__contains__))
        for line in includes
    }

    cycles = defaultdict(set)
    for cycle, file in etl.rows("SELECT cycle, file FROM include_cycles"):
        cycles[cycle].add(file)
    assert set(map(frozenset, cycles.values())) == truth.cycles(project)

    impact = etl.rows("SELECT header, source_count FROM header_impact WHERE source_count > 0")
    assert dict(impact) == Counter(header for file, header in depths if file.endswith(".cpp"))

    between = etl.rows(
        "SELECT from_directory, to_directory, include_count FROM directory_dependencies"
    )
    assert {row[:2]: row[2] for row in between} == Counter(
        (dirname(file), dirname(header)) for file, header in includes if header in project
    )


def test_a_chain_deeper_than_pythons_stack(etl):
    etl.load_project(generate.chain(1100))
    assert len(etl.json("why", "main.cpp", "h1099.h")) == 1100
    assert len(etl("headers", "main.cpp", "--tree").splitlines()) == 1101
    assert etl.json("cuts")[0]["saved_inclusions"] == 1100


def test_a_closure_past_the_limit_is_refused(etl, monkeypatch):
    monkeypatch.setattr(limits, "TRANSITIVE_PAIRS", 54)
    folder = generate.write_xml(generate.chain(10), Path("xml"))
    assert "more than 54 (file, header) pairs" in etl.refused("load", folder)
    assert not Path("includes.db").exists()
    monkeypatch.setattr(limits, "TRANSITIVE_PAIRS", 55)
    assert "55 transitive pairs" in etl("load", folder)


def test_worker_processes_give_the_same_answers(etl, monkeypatch):
    """These maps are enough for a pool of workers, and they hold no list or edge."""
    monkeypatch.setattr(answers, "_PAIRS_PER_PART", 10_000)
    project = generate.library(1)
    etl("load", generate.write_maps(project, Path("maps")))
    counts = Counter(file for file, header in truth.depths(project) if header in project)
    found = etl.rows("SELECT file, header_count FROM file_summary WHERE header_count > 0")
    assert dict(found) == counts

    best = etl.rows(
        "SELECT file, header, saved_inclusions FROM include_costs WHERE saved_inclusions > 0 "
        "ORDER BY saved_inclusions DESC LIMIT 3"
    )
    assert len(best) == 3
    paths = {path.rpartition("/")[2]: path for path in project}
    for file, header, saved in best:
        right = truth.saving(project, (file, paths.get(header, header)), project.__contains__)
        assert 0.8 * right <= saved <= right
