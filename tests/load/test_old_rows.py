"""A load keeps the pairs that have not changed, and still gives the rows of a first load."""

import random

import pytest

from etl.load import bulk
from etl.transform.graph import answers
from tests.support.databases import execute

PAIRS = """
    SELECT file, header, depth FROM transitive_includes WHERE snapshot = '{}' ORDER BY file, header
"""
CHAIN = {f"f{n:02}.h": [f"f{n + 1:02}.h"] for n in range(11)} | {"f11.h": []}


@pytest.fixture(autouse=True)
def short_runs(monkeypatch):
    monkeypatch.setattr(answers, "_PAIRS_PER_PART", 10)


@pytest.fixture
def written(monkeypatch):
    """The size of each run of pairs that is written."""
    sizes, write = [], bulk.write

    def counting(connection, table, columns):
        if table.name == "pull_ins":
            sizes.append(len(columns["file_id"]))
        write(connection, table, columns)

    monkeypatch.setattr(bulk, "write", counting)
    return sizes


def assert_as_a_first_load(etl, project):
    etl.load_project(project, "first")
    assert etl.rows(PAIRS.format("demo")) == etl.rows(PAIRS.format("first"))
    etl("drop", "first")
    assert etl.rows("SELECT count(*) FROM pull_ins") == etl.rows("SELECT pair_count FROM snapshots")


def test_pairs_are_written_from_the_first_difference_on(etl, database, written):
    etl.load_project(CHAIN)
    assert sum(written) == 66
    written.clear()
    etl.load_project(CHAIN | {"z.h": []})
    assert written == []
    assert len(etl.pairs()) == 66
    etl.load_project(longer := CHAIN | {"z.h": ["f10.h"]})
    assert 2 <= sum(written) < 20
    assert_as_a_first_load(etl, longer)


@pytest.mark.parametrize(
    "change",
    [{"f08.h": ["f09.h", "f11.h"]}, {"y.h": ["f11.h"], "z.h": []}, {"z.h": ["y.h"]}, {"z.h": []}],
    ids=["only a depth", "only a file", "only a header", "the last pair goes"],
)
def test_the_smallest_difference_is_seen(etl, database, change):
    etl.load_project(old := CHAIN | {"y.h": [], "z.h": ["f11.h"]})
    before = etl.depths()
    etl.load_project(old | change)
    assert etl.depths() != before
    assert_as_a_first_load(etl, old | change)


def test_pairs_that_were_changed_by_hand_are_put_right(etl, database):
    etl.load_project(CHAIN)
    execute(database, "UPDATE pull_ins SET depth = NULL WHERE depth = 3")
    etl.load_project(new := CHAIN | {"z.h": []})
    assert_as_a_first_load(etl, new)


def test_random_edits_beside_another_snapshot(etl):
    chance, project = random.Random(0), dict(CHAIN)
    etl.load_project(CHAIN, "other")
    for _ in range(6):
        project[chance.choice(list(CHAIN))] = chance.sample(list(CHAIN), chance.randrange(3))
        etl.load_project(project)
        etl.load_project(project, "first")
        assert etl.rows(PAIRS.format("demo")) == etl.rows(PAIRS.format("first"))
        etl("drop", "first")
    assert len(etl.rows(PAIRS.format("other"))) == 66
