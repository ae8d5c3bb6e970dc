"""What reaches a pipe, a file or a full disk is whole, or the command says that it is not."""

import os
import resource
import signal
import stat
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from etl.cli import TRACEBACK_VARIABLE
from etl.cli.output_files import output_file
from etl.errors import EtlError
from tests.support import SEEDS
from tests.support.processes import NO_BYTECODE

ETL = [sys.executable, "-m", "etl"]
# More output than a pipe holds, for `includers`.
WIDE = {f"{'folder/' * 40}f{number}.cpp": ["é.h"] for number in range(300)} | {"é.h": []}


def numbers(count, width=100):
    return (
        f"WITH RECURSIVE t (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t WHERE n < {count}) "
        f"SELECT n, '{'x' * width}' AS filler FROM t"
    )


def started(*arguments, **options):
    return subprocess.Popen([*ETL, *arguments], stdout=subprocess.PIPE, **options)


@pytest.fixture
def small(etl):
    etl.load_project({"a.cpp": ["é中.h"], "é中.h": []})


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("command", [["sql", numbers(50), "--format", "csv"], ["report", "-o-"]])
def test_output_past_a_size_limit_is_an_error(small, command, unbuffered):
    with open("out", "wb") as out:
        result = subprocess.run(
            [*ETL, *command],
            stdout=out,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered} | NO_BYTECODE,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
        )
    assert (result.returncode, result.stderr) == (2, b"Error: File too large.\n")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")
def test_a_full_disk_is_an_error(small):
    with open("/dev/full", "wb") as full:
        result = subprocess.run([*ETL, "top"], stdout=full, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (2, b"Error: No space left on device.\n")


@pytest.mark.parametrize("command", [["top"], ["--help"], ["sql", numbers(10**12), "--format=csv"]])
def test_a_closed_pipe_is_no_breach(small, command):
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([*ETL, *command], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


@pytest.mark.parametrize("form", ["csv", "dot"])
def test_redirected_output_is_utf8_under_a_code_page(small, form):
    variables = os.environ | {"PYTHONIOENCODING": "cp1252"}
    output = subprocess.check_output([*ETL, "graph", "a.cpp", "--format", form], env=variables)
    assert "é中.h" in output.decode("utf-8")


@pytest.mark.parametrize(
    ("command", "line_count"), [(["includers", "é.h"], 301), (["sql", numbers(20_000)], 20_001)]
)
def test_a_slow_reader_does_not_block_a_load(etl, command, line_count):
    etl.load_project(WIDE)
    with started(*command, "--format", "csv") as process:
        first = process.stdout.readline()
        etl("load", SEEDS, "--db", "sqlite:///includes.db?timeout=20")
        assert process.poll() is None
        lines = [first, *process.stdout]
    assert len(set(lines)) == len(lines) == line_count
    assert process.returncode == 0


@pytest.mark.parametrize("form", ["csv", "json"])
def test_an_answer_need_not_fit_in_memory(database, small, form):
    with started("sql", numbers(150_000, width=1000), "--format", form) as process:
        size = len(process.stdout.read(140_000_000))
        memory = psutil.Process(process.pid).memory_info().rss
        size += len(process.stdout.read())
    assert size > 150_000_000
    assert 10_000_000 < memory < 120_000_000


def test_ctrl_c_ends_a_long_query(small):
    endless = numbers(10**12) + " WHERE n <= 60000"
    with started("sql", endless, "--format", "csv", stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1].strip() == b"Interrupted."
    assert process.returncode == 130


def write(name, text):
    with output_file(name) as stream:
        stream.write(text.encode())


def test_an_output_file_keeps_its_mode_its_link_and_its_neighbours(etl):
    Path("real.html").write_text("old")
    Path("real.html").chmod(0o600)
    Path("r.html").symlink_to("real.html")
    Path("r.html.partial").write_text("mine")
    write("r.html", "new")
    assert Path("r.html").is_symlink()
    assert stat.S_IMODE(Path("real.html").stat().st_mode) == 0o600
    contents = {path.name: path.read_text() for path in Path().iterdir()}
    assert contents == {"real.html": "new", "r.html": "new", "r.html.partial": "mine"}


def test_a_failure_leaves_the_old_output_file(etl):
    write("r.html", "old")
    with pytest.raises(KeyboardInterrupt), output_file("r.html") as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"r.html": "old"}


def test_a_link_to_a_database_is_not_written_through(small):
    Path("r.html").symlink_to("includes.db")
    with pytest.raises(EtlError, match="is a database"):
        write("r.html", "new")


def test_wildcards_that_the_shell_left_are_expanded(etl):
    etl("load", *sorted(SEEDS.glob("*.txt")), "--db", "listed.db", "--snapshot", "s")
    etl("load", SEEDS / "*.txt", "--snapshot", "s")
    assert etl.pairs() == etl.pairs("--db", "listed.db") != set()
    assert "*.map" in etl.refused("load", "*.map")


def test_a_traceback_is_shown_on_request_and_holds_no_password(etl, monkeypatch):
    def fail(*_):
        error = ValueError("at postgresql://me:hunter2@127.0.0.1/db")
        error.add_note("In a worker process:\n  password=hunter2")
        raise error

    monkeypatch.setattr("etl.cli.commands.catalog.reading", fail)
    monkeypatch.delenv(TRACEBACK_VARIABLE, raising=False)
    plain = etl.refused("snapshots")
    assert "Traceback" not in plain
    assert f"{TRACEBACK_VARIABLE}=1" in plain

    monkeypatch.setenv(TRACEBACK_VARIABLE, "1")
    traced = etl.refused("snapshots")
    assert "in fail\n" in traced
    assert "In a worker process:\n" in traced
    assert "hunter2" not in plain + traced
