import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, SEEDS


@pytest.mark.parametrize("source", ["seeds", "site", "svg"])
def test_each_route_gives_the_same_result(etl, site, svg_site, source):
    (svg_site / "html" / "App_8h.html").write_text("<html>")
    folder = {"seeds": SEEDS, "site": site, "svg": svg_site / "html"}[source]
    etl("load", folder)
    etl("extract", folder, "-o", "documents.jsonl")
    etl("transform", "documents.jsonl", "-o", "rows.jsonl")
    for stage in ("documents", "rows"):
        etl("load", f"{stage}.jsonl", "--db", f"{stage}.db")
        assert etl.views("--db", f"{stage}.db") == etl.views()
        assert etl.rows("SELECT * FROM areas", "--db", f"{stage}.db") == etl.rows(
            "SELECT * FROM areas"
        )
        assert etl("load", f"{stage}.jsonl").startswith("Unchanged")


def test_the_stages_pipe(etl, database):
    data = b""
    for arguments in (["extract", SEEDS], ["transform", "-"], ["load", "-"]):
        command = [sys.executable, "-m", "etl", *arguments]
        data = subprocess.run(command, input=data, capture_output=True, check=True).stdout
    assert b"5 maps, 288 areas" in data


@pytest.mark.parametrize("stage", ["extract", "transform"])
def test_a_cut_off_or_edited_file_is_refused(etl, stage):
    lines = etl(stage, SEEDS).splitlines(keepends=True)
    for kept in (lines[:-1], lines[:2] + lines[3:], [*lines[:2], lines[2][:30]]):
        Path("stage.jsonl").write_text("".join(kept))
        assert "stage.jsonl" in etl.refused("load", "stage.jsonl")


def test_a_failed_stage_keeps_the_earlier_output(etl):
    Path("out.jsonl").write_text("earlier")
    etl.refused("extract", "absent", "-o", "out.jsonl")
    assert [path.read_text() for path in Path().iterdir()] == ["earlier"]


def test_output_never_replaces_a_database(etl):
    etl("load", SEEDS)
    assert "is a database" in etl.refused("extract", SEEDS, "-o", "includes.db")
    assert etl.rows("SELECT count(*) FROM maps") == [(5,)]


@pytest.fixture
def other_version(tmp_path):
    """Runs a copy of the program that differs by one line."""
    copy = shutil.copytree(ROOT / "etl", tmp_path / "other" / "etl")
    for folder in ("migrations", "sql"):
        shutil.copytree(ROOT / folder, copy / folder)

    def run(*arguments):
        command = [sys.executable, "-m", "etl", *arguments]
        return subprocess.check_output(command, cwd=copy.parent, text=True)

    # As installed from a wheel, it is still the same version.
    run("extract", SEEDS, "-o", tmp_path / "same.jsonl")
    with (copy / "transform" / "snapshot.py").open("a") as module:
        module.write("# a fix\n")
    return run


def test_another_version_loads_anew_and_its_stage_files_are_refused(etl, other_version, tmp_path):
    etl("load", "same.jsonl")
    assert other_version("load", SEEDS, "--db", tmp_path / "includes.db").startswith("Replaced")
    Path("other.jsonl").write_text(other_version("transform", SEEDS))
    Path("joined.jsonl").write_text(
        Path("same.jsonl").read_text() + Path("other.jsonl").read_text()
    )
    for name in ("other.jsonl", "joined.jsonl"):
        assert "another version" in etl.refused("load", name)


@pytest.mark.parametrize("kind", ["site", "snapshot"])
def test_a_stage_file_of_the_first_release_is_refused(etl, kind):
    Path("old").write_text(f'{{"type":"{kind}","origin":{{"source":"/seeds"}}}}\n')
    assert "another version of this program (0.1)" in etl.refused("load", "old")
