import os
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest
from alembic.script import ScriptDirectory

from benchmarks.generate import chain, library
from etl.database import upgrades
from etl.database.address import REVISION
from etl.database.revisions import OLDER_REVISIONS
from tests.support import ROOT, SEEDS
from tests.support.databases import execute

LATER_MIGRATION = """
import os
import sqlalchemy as sa
from alembic import op
revision, down_revision = "later", "{}"
def upgrade():
    with op.batch_alter_table("problems", recreate="{}") as table:
        table.add_column(sa.Column("version", sa.Text))
    if os.environ.get("DIE"):
        os._exit(9)
"""


def alembic(*arguments, folder=ROOT, **variables):
    command = [sys.executable, "-m", "alembic", *arguments]
    return subprocess.run(
        command, cwd=folder, env=os.environ | variables, capture_output=True, text=True
    )


def test_the_code_knows_the_newest_migration():
    newest_first = [m.revision for m in ScriptDirectory(ROOT / "migrations").walk_revisions()]
    assert newest_first == [REVISION, *reversed(OLDER_REVISIONS)]


def test_alembic_builds_the_tables_that_the_code_describes(etl, database):
    assert alembic("upgrade", "head").returncode == 0
    checked = alembic("check")
    assert checked.returncode == 0, checked.stdout + checked.stderr
    assert etl.rows("SELECT count(*) FROM transitive_includes") == [(0,)]
    assert "5 maps" in etl("load", SEEDS)


def test_a_newer_schema_is_refused(etl, database):
    etl("load", SEEDS)
    execute(database, "UPDATE alembic_version SET version_num = 'etl_9999'")
    for command in (
        ["load", SEEDS, "--snapshot", "other"],
        ["top"],
        ["drop", "seeds"],
        ["upgrade"],
    ):
        assert "newer version" in etl.refused(*command)
    execute(database, f"UPDATE alembic_version SET version_num = '{REVISION}'")
    assert [row["snapshot"] for row in etl.json("snapshots")] == ["seeds"]


@pytest.mark.parametrize("name", ["files", "headers"])
def test_someone_elses_table_is_refused(etl, database, name):
    execute(database, f"CREATE TABLE {name} (mine TEXT)")
    assert f"already has {name}" in etl.refused("load", SEEDS)
    execute(database, f"INSERT INTO {name} (mine) VALUES ('still here')")
    execute(database, "CREATE TABLE alembic_version (was_not_left_behind TEXT)")


def test_a_first_migration_is_all_or_nothing(etl, database, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(
            upgrades, "install_views", lambda connection: connection.exec_driver_sql("?!")
        )
        etl.refused("load", SEEDS)
    assert "Nothing has been loaded" in etl.refused("top")
    assert "5 maps" in etl("load", SEEDS)


def test_a_later_upgrade_works_under_views_and_survives_a_kill(etl, database):
    etl("load", SEEDS)
    execute(database, "CREATE VIEW mine AS SELECT document FROM load_problems")
    before = etl.views()
    shutil.copy(ROOT / "alembic.ini", ".")
    later = shutil.copytree(ROOT / "migrations", Path("migrations")) / "versions" / "later.py"
    later.write_text(LATER_MIGRATION.format(REVISION, "auto" if "://" in database else "always"))

    assert alembic("upgrade", "head", folder=".", DIE="1").returncode == 9
    assert etl.views() == before
    assert alembic("upgrade", "head", folder=".").returncode == 0
    execute(database, f"UPDATE alembic_version SET version_num = '{REVISION}'")
    assert etl.views() == before
    assert etl.rows("SELECT version FROM problems, mine") == []


def test_one_file_or_header_is_an_index_look_up(etl, database):
    etl.load_project(library(2))
    explain = "EXPLAIN" if "://" in database else "EXPLAIN QUERY PLAN"
    views = ["transitive_includes", "direct_includes", "include_costs"]
    for view, column in product(views, ["file", "header"]):
        for snapshot in ("", "AND snapshot = 'demo'"):
            where = f"{column} = 'm0/part0/M0File504.hpp' {snapshot}"
            plan = str(etl.rows(f"{explain} SELECT * FROM {view} WHERE {where}"))
            for table in ("pull_ins", "includes"):
                assert f"SCAN {table}" not in plan
                assert f"Seq Scan on {table}" not in plan


@pytest.mark.parametrize(
    "where", ["snapshot = 'demo'", "file_kind = 'source' AND header LIKE 'h%'"]
)
def test_sqlite_never_tries_every_pair_of_files(etl, where):
    etl.load_project(chain(400))
    plan = str(etl.rows(f"EXPLAIN QUERY PLAN SELECT depth FROM transitive_includes WHERE {where}"))
    assert "pull_ins" in plan
    assert "_id=? AND" not in plan
