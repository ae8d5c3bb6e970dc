"""Real processes, killed and run side by side. Set KILLS for a longer run."""

import os
import random
import resource
import signal
import time
from contextlib import closing
from pathlib import Path

import psutil
import psycopg
import pytest

from benchmarks import generate
from etl.database.address import Database
from etl.workers import WORKER_COUNT
from tests.support import SEEDS
from tests.support.processes import KILLS, finish, start

STATE = """
    SELECT
        name, pair_count,
        (SELECT count(*) FROM transitive_includes WHERE snapshot = snapshots.name),
        (SELECT count(*) FROM areas JOIN maps USING (map_id)
         WHERE snapshot_id = snapshots.snapshot_id),
        (SELECT count(*) FROM direct_includes WHERE snapshot = snapshots.name)
    FROM snapshots ORDER BY name
"""


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Enough maps for worker processes."""
    return generate.write_maps(generate.library(1), tmp_path_factory.mktemp("large") / "maps")


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.002)
    return found


@pytest.fixture
def states(etl, database, large):
    """Leaves the old state in place, and gives it with the one that loading `large` makes."""
    etl("load", SEEDS, "--snapshot", "other")
    etl("load", large, "--snapshot", "main")
    new = etl.rows(STATE)
    etl("load", SEEDS, "--snapshot", "main")
    return etl.rows(STATE), new


def seconds_of(*arguments):
    began = time.monotonic()
    assert finish(start(*arguments))[0] == 0
    return time.monotonic() - began


def test_a_killed_load_leaves_the_old_snapshot_or_the_new(etl, large, states):
    seconds, chance = seconds_of("load", large, "--snapshot", "main"), random.Random(1)
    for _ in range(KILLS):
        etl("load", SEEDS, "--snapshot", "main")
        process = start("load", large, "--snapshot", "main")
        time.sleep(seconds * chance.uniform(0.2, 1))
        process.kill()
        finish(process)
        assert etl.rows(STATE) in states
    etl("load", large, "--snapshot", "main")
    assert etl.rows(STATE) == states[1]


def test_a_killed_first_load_does_not_hinder_the_next(etl, database):
    def place(number):
        return ["--schema", f"s{number}"] if "://" in database else ["--db", f"{number}.db"]

    seconds, chance = seconds_of("load", SEEDS, *place(KILLS)), random.Random(2)
    for number in range(KILLS):
        process = start("load", SEEDS, *place(number))
        time.sleep(seconds * chance.uniform(0.6, 1))
        process.kill()
        finish(process)
        etl("load", SEEDS, *place(number))
        assert etl.rows(STATE, *place(number)) == etl.rows(STATE, *place(KILLS))


@pytest.mark.skipif(WORKER_COUNT == 1, reason="one core has no worker processes")
@pytest.mark.parametrize("fault", ["interrupt", "dead worker"])
def test_ctrl_c_and_a_dead_worker(etl, large, states, fault):
    process = start("load", large, "--snapshot", "main")
    workers = wait_for(psutil.Process(process.pid).children)
    if fault == "interrupt":
        os.killpg(process.pid, signal.SIGINT)
    else:
        workers[0].kill()
    status, error = finish(process)
    assert (status, error.split()[-1]) == (
        (130, "Interrupted.") if fault == "interrupt" else (2, "again.")
    )
    assert etl.rows(STATE) == states[0]


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_no_room_to_write(etl, database, large):
    etl("load", SEEDS, "--snapshot", "main")
    before, room = etl.rows(STATE), Path(database).stat().st_size + 200_000

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    status, error = finish(start("load", large, "--snapshot", "main", preexec_fn=limit_files))
    assert (status, "disk" in error) == (2, True)
    assert etl.rows(STATE) == before


@pytest.mark.parametrize("database", ["postgres"], indirect=True)
def test_a_dropped_connection(etl, database, large, states):
    with psycopg.connect(database) as blocker, psycopg.connect(database, autocommit=True) as admin:
        blocker.execute("LOCK pull_ins")
        process = start("load", large, "--snapshot", "main")
        waiting = "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE NOT granted"
        wait_for(lambda: admin.execute(waiting).fetchall())
    status, error = finish(process)
    assert (status, len(error.splitlines())) == (2, 1)
    assert etl.rows(STATE) == states[0]


def test_a_reader_sees_the_old_answer_or_the_new(etl, large, states):
    process = start("load", large, "--snapshot", "main")
    while process.poll() is None:
        assert etl.rows(STATE) in states
    assert finish(process)[0] == 0
    assert etl.rows(STATE) == states[1]


@pytest.mark.parametrize("names", ["abcdefgh", "aaaaaaaa", None], ids=str)
def test_eight_loaders_on_an_empty_database(etl, database, names):
    loaders = []
    for number in range(8):
        folder = generate.write_xml(generate.chain(number + 1), Path(f"{number}/lib/xml"))
        loaders.append(start("load", folder, *(["--snapshot", names[number]] if names else [])))
    assert [finish(loader) for loader in loaders] == [(0, "")] * 8
    state = etl.rows(STATE)
    assert len(state) == len(set(names or range(8)))
    assert all(pairs == rows == length * (length + 1) // 2 for _, pairs, rows, _, length in state)


@pytest.mark.parametrize("database", ["postgres"], indirect=True)
def test_a_held_up_load_does_not_hold_up_another_snapshot(etl, database, large, states):
    with psycopg.connect(database) as blocker, psycopg.connect(database, autocommit=True) as admin:
        blocker.execute("SELECT FROM snapshots WHERE name = 'main' FOR UPDATE")
        held_up = start("load", large, "--snapshot", "main")
        wait_for(lambda: admin.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchall())
        assert finish(start("load", large, "--snapshot", "other"))[0] == 0
    assert finish(held_up)[0] == 0


def test_a_busy_sqlite_database_says_so(etl):
    etl("load", SEEDS)
    with closing(Database("includes.db").connect()) as writer:
        writer.execute("BEGIN IMMEDIATE")
        address = "sqlite:///includes.db?timeout=0.05"
        assert "busy" in etl.refused("load", SEEDS, "--snapshot", "second", "--db", address)
