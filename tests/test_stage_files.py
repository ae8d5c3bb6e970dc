import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, SEEDS


@pytest.mark.parametrize("source", ["seeds", "site", "svg_site"])
def test_each_route_gives_the_same_result(etl, request, source):
    folder = SEEDS if source == "seeds" else request.getfixturevalue(source)
    if source == "svg_site":
        folder /= "html"
        (folder / "App_8h.html").write_text("<html>")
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


@pytest.mark.parametrize("stage", ["extract", "transform"])
def test_output_never_replaces_its_input(etl, stage, monkeypatch):
    folder = shutil.copytree(SEEDS, Path("maps"))
    first = min(folder.iterdir())
    Path("link").symlink_to(first)
    etl("extract", folder, "-o", "maps/stage.out")
    etl("extract", folder, "-o", "maps/stage.out")  # an earlier output in the folder is no input
    before = {path: path.read_bytes() for path in folder.iterdir()}
    with Path("maps/stage.out").open() as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        for given, output in [
            *[(first, first), (folder, first), (first, "link"), ("link", first)],
            *[("maps/stage.out", "maps/stage.out"), ("-", "maps/stage.out")],
        ]:
            assert "is part of the input" in etl.refused(stage, given, "-o", output)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize("name", ["main.cpp", "a.h", "compile_commands.json", "CMakeLists.txt"])
def test_output_never_replaces_a_file_of_the_project(etl, name):
    Path(name).write_text("mine")
    assert "a file of your project" in etl.refused("extract", SEEDS, "-o", name)
    assert Path(name).read_text() == "mine"


@pytest.fixture
def other_version(tmp_path):
    """Gives a function that adds lines to a module of a copy of the program, and runs that."""
    copy = shutil.copytree(ROOT / "etl", tmp_path / "other" / "etl")
    for folder in ("migrations", "sql"):
        shutil.copytree(ROOT / folder, copy / folder)

    def run(lines, *arguments):
        with (copy / "records" / "listing.py").open("a") as module:
            module.write(lines)
        command = [sys.executable, "-m", "etl", *arguments]
        return subprocess.check_output(command, cwd=copy.parent, text=True)

    return run


def test_only_another_format_refuses_a_stage_file(etl, other_version):
    Path("fixed.jsonl").write_text(other_version("# a fix\n", "transform", SEEDS))
    assert etl("load", "fixed.jsonl").startswith("Loaded")
    assert etl("load", SEEDS).startswith("Replaced")  # this code may make other rows

    record = "class Added(Struct):\n    line: int\n"
    Path("other.jsonl").write_text(other_version(record, "extract", SEEDS))
    Path("joined.jsonl").write_text(etl("extract", SEEDS) + Path("other.jsonl").read_text())
    for name in ("other.jsonl", "joined.jsonl"):
        assert "format of another version" in etl.refused("load", name)


@pytest.mark.parametrize("kind", ["site", "snapshot"])
def test_a_stage_file_of_the_first_release_is_refused(etl, kind):
    Path("old").write_text(f'{{"type":"{kind}","origin":{{"source":"/seeds"}}}}\n')
    assert "another version of this program (0.1)" in etl.refused("load", "old")
