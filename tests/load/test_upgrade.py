"""Upgrades of the databases that earlier releases wrote. Set KILLS for a longer run.

`release_0_1/` and `release_0_2/` have their dumps, by `sqlite3 .dump` and `pg_dump --no-owner
--rows-per-insert`, after `etl load /input/seeds /input/sample/xml`: the seeds, and the sample
project by `write_xml`. The second also has the snapshot `program`, of `released_build.py`.
"""

import os
import random
import time
import uuid
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
import sqlalchemy as sa

from etl.database.address import REVISION, Database
from etl.database.revisions import OLDER_REVISIONS
from etl.database.writing import writing
from tests.support import SEEDS, released_build
from tests.support.compiler import write_build
from tests.support.databases import execute, restore_first_release, restore_release
from tests.support.maps import write_files
from tests.support.processes import KILLS, finish, start

OLD_RELATIONS = OLDER_REVISIONS["etl_0001"]
MY_VIEW = """
    CREATE VIEW mine AS
    SELECT file, header, (SELECT count(*) FROM areas) AS boxes FROM transitive_includes
"""


@pytest.fixture
def old(database):
    restore_first_release(database)
    execute(database, MY_VIEW)
    return database


def everything(address):
    """Each table and view as a list of dicts, read without our own checks of the revision."""
    with writing(Database(address)) as connection:
        inspector = sa.inspect(connection)
        return {
            name: [
                dict(row) for row in connection.exec_driver_sql(f"SELECT * FROM {name}").mappings()
            ]
            for name in (*inspector.get_table_names(), *inspector.get_view_names())
        }


def in_columns(rows, columns):
    return sorted(([row[column] for column in columns] for row in rows), key=str)


def test_an_upgrade_keeps_every_row(etl, old):
    execute(old, "ALTER TABLE snapshots ADD COLUMN my_note TEXT DEFAULT 'mine'")
    before = everything(old)
    assert before.keys() | {"area_rows"} == OLD_RELATIONS | {"alembic_version", "mine"}
    assert "up to date" in etl("upgrade")
    after = everything(old)

    assert len(before["areas"]) == before["mine"][0]["boxes"] == len(after["map_areas"]) == 288
    for row in before["file_counts"] + before["file_summary"]:
        row["completeness"] = {"exact": "likely"}.get(row["completeness"], row["completeness"])
    assert [row.pop("exact_file_count") for row in before["snapshots"]] == [9, 0]
    for name in before.keys() - {"alembic_version", "area_rows"}:
        columns = list(before[name][0]) if before[name] else []
        assert in_columns(after[name], columns) == in_columns(before[name], columns), name

    assert etl.attempt("upgrade").err == ""
    assert everything(old) == after


def test_a_database_of_the_second_release_opens_whole(etl, database):
    restore_release("0_2", database)
    execute(database, MY_VIEW)
    before = everything(database)
    assert before.keys() == OLDER_REVISIONS["etl_0002"] | {"alembic_version", "mine"}
    etl("upgrade")
    after = everything(database)
    assert len(before["omitted_includes"]) == 1
    for name in before.keys() - {"alembic_version"}:
        columns = list(before[name][0]) if before[name] else []
        assert in_columns(after[name], columns) == in_columns(before[name], columns), name

    # What the old rows settle is as a new load has it. The rest is not measured.
    write_files(Path(), released_build.SYSTEM)
    build = write_build("program", released_build.FILES, flags=released_build.FLAGS)
    etl("load", build, "--snapshot", "new")
    for query in (
        "SELECT source, file, line, header FROM source_includes WHERE snapshot",
        "SELECT file, header, saved_lines, repeat_count FROM include_costs WHERE snapshot",
        "SELECT header, is_named, total_lines FROM header_impact WHERE snapshot",
        "SELECT total_lines, project_total_lines FROM snapshots WHERE name",
    ):
        old_rows, new_rows = (sorted(etl.rows(f"{query} = '{n}'")) for n in ("program", "new"))
        assert old_rows == new_rows != []
    unmeasured = "SELECT etl_version, compiled_lines FROM snapshots WHERE name = 'program'"
    assert etl.rows(unmeasured) == [("0.2", None)]
    for question in ("top", "cuts", "files"):
        assert "util.h" in etl(question, "--snapshot", "program")


def test_exact_becomes_likely_and_says_why(etl, old):
    etl("upgrade")
    assert etl.rows("SELECT sum(exact_file_count) FROM snapshots") == [(0,)]
    assert etl.rows("SELECT DISTINCT etl_version FROM snapshots") == [("0.1",)]
    query = "SELECT completeness, doubt, remedy FROM file_summary WHERE file = 'src/main.cpp'"
    assert etl.rows(query) == [
        (
            "likely",
            "src/main.cpp was loaded by version 0.1, which read no listings",
            "Load the input again with this version.",
        )
    ]
    assert etl.rows("SELECT count(doubt), count(remedy) FROM file_summary") == [(71, 71)]


def test_a_load_upgrades_with_a_note(etl, old):
    result = etl.attempt("load", SEEDS, "--snapshot", "new")
    assert (result.status, "Upgraded" in result.err) == (0, True)
    assert len(etl.json("snapshots")) == 3


def test_a_question_upgrades_only_a_sqlite_file(etl, old):
    result = etl.attempt("sql", "SELECT count(*) FROM map_areas")
    if "://" in old:
        assert (result.status, "older version. Run `etl upgrade`" in result.err) == (2, True)
    else:
        assert ("288" in result.out, "Upgraded" in result.err) == (True, True)


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_a_read_only_file_names_the_command(etl, old, monkeypatch):
    before = Path(old).read_bytes()
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write whatever the mode
    assert "Run `etl upgrade` on a copy" in etl.refused("snapshots")
    assert Path(old).read_bytes() == before


def test_there_is_nothing_to_upgrade_in_an_empty_place(etl, database):
    assert etl.refused("upgrade").endswith(("does not exist.\n", f"{database.split('/')[-1]}.\n"))
    assert list(Path().iterdir()) == []


def test_a_users_view_with_one_of_the_new_names_is_not_overwritten(etl, old):
    execute(old, "CREATE VIEW map_areas AS SELECT 'mine' AS owner")
    before = everything(old)
    assert "already has map_areas" in etl.refused("upgrade")
    assert everything(old) == before


@pytest.mark.parametrize("database", ["postgres"], indirect=True)
def test_a_users_view_on_the_removed_table_is_named(etl, old):
    execute(old, "CREATE VIEW export AS SELECT * FROM area_rows")
    assert etl.refused("upgrade").split()[-1] == "export"
    assert len(everything(old)["export"]) == 288


@pytest.mark.parametrize("database", ["postgres"], indirect=True)
@pytest.mark.parametrize("upgraded", [False, True])
def test_copy_exports_every_area(etl, database, upgraded):
    if upgraded:
        restore_first_release(database)
    etl(*(["upgrade"] if upgraded else ["load", SEEDS]))
    with psycopg.connect(database) as owner, owner.cursor().copy("COPY areas TO STDOUT") as copy:
        assert len(list(copy.rows())) == 288


@pytest.mark.parametrize("database", ["postgres"], indirect=True)
def test_each_role_can_do_what_it_could(etl, old):
    """A superuser upgrades, and no default privileges help."""
    roles = {job: f"{job}-{uuid.uuid4().hex}" for job in ("owner", "reader", "analyst", "guest")}
    urls = {job: f"{old}?user={role}&password=x" for job, role in roles.items()}
    owner, reader, analyst, _ = (f'"{role}"' for role in roles.values())
    execute(
        old,
        *(f"""CREATE ROLE "{role}" LOGIN PASSWORD 'x'""" for role in roles.values()),
        *(f"ALTER TABLE {name} OWNER TO {owner}" for name in {*OLD_RELATIONS, "alembic_version"}),
        f"GRANT SELECT ON ALL TABLES IN SCHEMA public TO {reader}",
        f"GRANT SELECT ON transitive_includes TO {analyst}",
    )
    assert "must be owner" in etl.refused("upgrade", "--db", urls["reader"])
    etl("upgrade")

    assert everything(urls["reader"]) == everything(old)
    assert "permission denied" in etl.refused("drop", "seeds", "--db", urls["reader"])
    etl("load", SEEDS, "--snapshot", "seeds", "--db", urls["owner"])
    execute(urls["analyst"], "SELECT * FROM possible_includes, include_lines, map_areas")
    for job, relation in (("analyst", "directives"), ("guest", "map_areas")):
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            execute(urls[job], f"SELECT * FROM {relation}")


def wait_for_first_change(process, address):
    """Nearly all of the command's time is start-up, where a kill proves nothing."""
    locked = """
        SELECT 1 FROM pg_locks INNER JOIN pg_database ON database = pg_database.oid
        WHERE datname = current_database() AND mode = 'AccessExclusiveLock'
    """
    with closing(Database(address).connect()) as watcher:

        def has_begun():
            if "://" in address:
                return watcher.execute(locked).fetchall()
            return Path(f"{address}-journal").exists()

        while process.poll() is None and not has_begun():
            time.sleep(0.001)


def test_a_killed_upgrade_leaves_the_old_database_or_the_new(etl, old):
    def state():
        return {name: sorted(map(str, rows)) for name, rows in everything(old).items()}

    def start_again():
        restore_first_release(old)
        execute(old, MY_VIEW)

    before = state()
    process = start("upgrade")
    wait_for_first_change(process, old)
    began = time.monotonic()
    assert finish(process)[0] == 0
    seconds, after = time.monotonic() - began, state()
    assert REVISION in str(after["alembic_version"])

    start_again()
    chance, rolled_back = random.Random(3), 0
    for attempt in range(KILLS):
        process = start("upgrade")
        wait_for_first_change(process, old)
        time.sleep(seconds * chance.random() * (attempt > 0))
        process.kill()
        finish(process)
        if (found := state()) == before:
            rolled_back += 1
        else:
            assert found == after
            start_again()
    print(f"{rolled_back} of {KILLS} kills came before the commit")
    etl("upgrade")
    assert state() == after
