"""Whatever stops a load, no process is left and the old snapshot is whole."""

import signal
from pathlib import Path

import psutil
import pytest

from etl import limits
from tests.support.compiler import has_ended, wait_until, write_build, write_database
from tests.support.processes import finish, start

FILES = {"a.c": '#include "a.h"\n', "b.c": "", "a.h": "int a;\n"}
# Like gcc, it leaves the work to a child.
HANGS = "sleep 600 &\necho $$ $! > pids.new\nmv pids.new pids\nwait\n"


@pytest.fixture
def old_snapshot(etl):
    etl("load", write_build(".", FILES))
    before = etl.views()
    yield
    assert etl.views() == before


def with_compiler(script):
    Path("fake-cc").write_text(f"#!/bin/sh\n{script}")
    Path("fake-cc").chmod(0o755)
    return write_database(Path.cwd(), [("a.c", "gcc -c a.c"), ("b.c", "./fake-cc -c b.c")])


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal(old_snapshot, sent):
    load = start("load", with_compiler(HANGS))
    wait_until(Path("pids").exists)
    started = [child.pid for child in psutil.Process(load.pid).children(recursive=True)]
    load.send_signal(sent)
    assert finish(load)[1].strip() == ("Interrupted." if sent == signal.SIGINT else "")
    assert len(started) >= 2
    wait_until(lambda: all(map(has_ended, started)))


def test_a_compiler_that_hangs(etl, old_snapshot, monkeypatch):
    monkeypatch.setenv("ETL_COMPILER_SECONDS", "2")
    assert "stopped after 2 seconds on b.c" in etl.refused("load", with_compiler(HANGS))
    wait_until(lambda: all(map(has_ended, Path("pids").read_text().split())))


def test_a_compiler_that_is_missing(etl, old_snapshot):
    database = with_compiler("")
    Path("fake-cc").unlink()
    assert "./fake-cc cannot be run" in etl.refused("load", database)


def test_a_build_in_which_nothing_preprocesses(etl, old_snapshot):
    database = write_build(".", FILES, flags="-include absent.h")
    assert "absent.h: No such file" in etl.refused("load", database)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("yes\n", "output is over 100,000 bytes"),
        ("yes >&2\n", "output is over 100,000 bytes"),
        ("kill -9 $$\n", "ended with status -9"),
        ('echo \'# 1 "b.c"\n# 1 "a.h" 1\n# 2 "b.c" 2\'\n', "not that of GCC or Clang"),
    ],
)
def test_a_compiler_that_misbehaves_on_one_source(etl, monkeypatch, script, cause):
    monkeypatch.setattr(limits, "COMPILER_OUTPUT_BYTES", 100_000)
    write_build(".", FILES)
    assert cause in etl("load", with_compiler(script))
    assert etl.problems() == [("b.c", "failed")]
