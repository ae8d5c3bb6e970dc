"""--changes-since, against real repositories."""

import os
import random
from collections import Counter
from datetime import date
from pathlib import Path

import pytest

from etl.extract.history import read_changes
from tests.support.compiler import write_build
from tests.support.git import git

CODE = "".join(f"extern int name_{number};\n" for number in range(20))
SINCE = ("--changes-since", "2020-01-01")


@pytest.fixture
def commit(monkeypatch):
    def make(folder, day="2021-01-01"):
        for who in ("AUTHOR", "COMMITTER"):
            monkeypatch.setenv(f"GIT_{who}_DATE", f"{day}T12:00:00Z")
        git(folder, "add", "-A")
        git(folder, "commit", "-q", "-m", "A change")

    return make


def edit(path, text="/* edited */\n"):
    with Path(path).open("a") as file:
        file.write(text)


@pytest.fixture
def project(etl, commit):
    """Since 2020 hot.h has had two commits as old.h, its rename, and one more."""
    files = {"old.h": CODE, "cold.h": "int cold;\n", "b.c": '#include "cold.h"\n'}
    files["a.c"] = '#include "hot.h"\n#include "cold.h"\n#include "untracked.h"\n'
    database = write_build("p", files, flags="-nostdinc")
    git("p", "init", "-q")
    commit("p", "2019-12-31")
    for _ in range(2):
        edit("p/old.h")
        commit("p")
    git("p", "mv", "old.h", "hot.h")
    commit("p")
    edit("p/hot.h")
    commit("p", "2022-01-01")
    Path("p/untracked.h").touch()
    return database


def test_churn_is_changes_times_the_rebuild(etl, database, project):
    etl("load", project, *SINCE)
    impact = etl.rows("SELECT header, change_count, rebuild_lines, churn FROM header_impact")
    assert sorted(impact) == [
        ("cold.h", 0, 22, 0),
        ("hot.h", 4, 21, 84),
        ("untracked.h", None, 21, None),
    ]
    assert etl.rows("SELECT changes_since FROM snapshots") == [("2020-01-01",)]
    assert etl("load", project).startswith("Replaced")
    assert etl.rows("SELECT count(changes_since) FROM snapshots") == [(0,)]


def test_the_stages_carry_changes_and_seconds(etl, project):
    etl("extract", project, *SINCE, "--time", "--jobs", "1", "--no-cache", "-o", "build.jsonl")
    etl("transform", "build.jsonl", "-o", "rows.jsonl")
    etl("load", "rows.jsonl")
    seconds = dict(etl.rows("SELECT file, compile_seconds FROM file_summary"))
    query = "SELECT rebuild_seconds, churn FROM header_impact WHERE header = 'hot.h'"
    assert etl.rows(query) == [pytest.approx((seconds["a.c"], 4 * seconds["a.c"]))]
    assert seconds["a.c"] > 0
    assert "in the stage that first reads it" in etl.refused("load", "build.jsonl", "--time")


def test_a_shallow_clone_is_refused_unless_it_goes_back_far_enough(etl, project):
    git(".", "clone", "-q", "--depth", "2", Path("p").absolute().as_uri(), "clone")
    database = write_build("clone", {"new.c": '#include "hot.h"\n'})
    assert "git fetch --unshallow" in etl.refused("load", database, *SINCE)
    etl("load", database, "--changes-since", "2021-06-01")
    assert etl.rows("SELECT change_count FROM header_impact WHERE header = 'hot.h'") == [(1,)]


def test_code_that_git_does_not_know_is_refused(etl, commit):
    database = write_build("outer/p", {"a.c": ""})
    assert "not a git repository" in etl.refused("load", database, *SINCE)
    git("outer", "init", "-q")
    assert "cannot read the git history" in etl.refused("load", database, *SINCE)
    Path("outer/.gitignore").write_text("p/\n")
    commit("outer")
    assert "found no code" in etl.refused("load", database, *SINCE)


@pytest.mark.parametrize("text", ["last tuesday", "2020-13-01", "9999-01-01", "", "9999 years ago"])
def test_a_date_that_is_none_is_refused(etl, text):
    assert "--changes-since" in etl.refused("load", "absent", "--changes-since", text)


def test_an_edit_on_a_branch_follows_a_rename_on_another(project, commit):
    git("p", "checkout", "-q", "-b", "side", "HEAD~2")
    Path("p/old.h").write_text("/* first */\n" + Path("p/old.h").read_text())
    commit("p", "2023-01-01")
    git("p", "checkout", "-q", "-")
    git("p", "merge", "-q", "side", "-m", "A merge")
    root = Path("p").resolve()
    assert read_changes(str(root), date(2020, 1, 1)).counts[str(root / "hot.h")] == 5


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_RUNS", "1"))))
def test_random_edits_and_renames(tmp_path, commit, seed):
    chance = random.Random(seed)
    names = ["a.h", "b c.h", "ü.h", "R100", "-d.h", 'q"\n.h']
    git(tmp_path, "init", "-q")
    git(tmp_path, "config", "diff.renames", "false")
    (tmp_path / "main.c").touch()
    right = Counter({"main.c": 1})
    for step in range(25):
        name, other = chance.sample(names, 2)
        if name in right and other not in right and chance.random() < 0.5:
            (tmp_path / name).rename(tmp_path / other)
            right[other] = right.pop(name) + 1
        else:
            edit(
                tmp_path / name, f"{step}\n" if name in right else CODE.replace("name", f"n{step}")
            )
            right[name] += 1
        commit(tmp_path)
    counts = read_changes(str(tmp_path.resolve()), date(2020, 1, 1)).counts
    assert {Path(path).name: count for path, count in counts.items()} == right
