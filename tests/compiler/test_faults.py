"""Whatever stops a load, no process is left and the old snapshot is whole."""

import signal
from pathlib import Path

import psutil
import pytest

from etl import limits
from tests.support.compiler import (
    both_compilers,
    has_ended,
    wait_until,
    write_build,
    write_database,
    write_script,
)
from tests.support.processes import finish, start

FILES = {"a.c": '#include "a.h"\n', "b.c": "", "a.h": "int a;\n"}
# Like gcc, it leaves the work to a child.
HANGS = 'sleep 600 &\necho $$ $! > "$PIDS.new"\nmv "$PIDS.new" "$PIDS"\nwait\n'


@pytest.fixture
def old_snapshot(etl):
    etl("load", write_build(".", FILES))
    before = etl.views()
    yield
    assert etl.views() == before


@pytest.fixture
def pids(tmp_path_factory, monkeypatch):
    """Outside the tree, in which a compiler cannot write."""
    path = tmp_path_factory.mktemp("pids") / "pids"
    monkeypatch.setenv("PIDS", str(path))
    return path


def with_compiler(script):
    only_for_b = 'case "$*" in *b.c) ;; *) exec gcc "$@" ;; esac'
    write_script("fake-cc", f"{only_for_b}\n{script}")
    return write_database(Path.cwd(), [("a.c", "gcc -c a.c"), ("b.c", "./fake-cc -c b.c")])


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal(old_snapshot, pids, sent):
    load = start("load", with_compiler(HANGS))
    wait_until(pids.exists)
    started = [child.pid for child in psutil.Process(load.pid).children(recursive=True)]
    load.send_signal(sent)
    assert finish(load)[1].strip() == ("Interrupted." if sent == signal.SIGINT else "")
    assert len(started) >= 2
    wait_until(lambda: all(map(has_ended, started)))


def test_a_compiler_that_hangs(etl, old_snapshot, pids, monkeypatch):
    monkeypatch.setenv("ETL_COMPILER_SECONDS", "1")
    assert "stopped after 1 seconds on b.c" in etl.refused("load", with_compiler(HANGS))
    wait_until(lambda: all(map(has_ended, pids.read_text().split())))


def test_a_compiler_that_is_missing(etl, old_snapshot):
    database = with_compiler("")
    Path("fake-cc").unlink()
    assert "./fake-cc cannot be run" in etl.refused("load", database)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ('exec gcc "$@" > /dev/full', "No space left on device"),
        ('exec clang "$@" > /dev/full', "No space left on device"),
        ('ulimit -f 0; exec gcc "$@"', "File size limit exceeded"),
        ('exec gcc -wrapper "sh,-c,kill -9 \\$\\$" "$@"', "Killed"),
        ("kill -9 $$", "Killed"),
        ("echo 'cc1: out of memory allocating 65536 bytes' >&2; exit 1", "out of memory"),
    ],
)
def test_a_fault_of_the_machine_stops_the_load(etl, old_snapshot, script, cause):
    assert f"could not finish b.c: {cause}" in etl.refused("load", with_compiler(script))


@both_compilers
def test_a_source_that_only_speaks_of_such_a_fault_fails_alone(etl, compiler):
    files = FILES | {"b.c": "#error Killed: No space left on device\n"}
    etl("load", write_build(".", files, compiler))
    assert etl.problems() == [("b.c", "failed")]


def test_a_build_in_which_nothing_preprocesses(etl, old_snapshot):
    database = write_build(".", FILES, flags="-include absent.h")
    assert "absent.h: No such file" in etl.refused("load", database)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("yes\n", "output is over 100,000 bytes"),
        ("yes >&2\n", "output is over 100,000 bytes"),
        ("kill -SEGV $$\n", "ended with status -11"),
        ('echo \'# 1 "b.c"\n# 1 "a.h" 1\n# 2 "b.c" 2\'\n', "not that of GCC or Clang"),
    ],
)
def test_a_compiler_that_misbehaves_on_one_source(etl, monkeypatch, script, cause):
    monkeypatch.setattr(limits, "COMPILER_OUTPUT_BYTES", 100_000)
    write_build(".", FILES)
    assert cause in etl("load", with_compiler(script))
    assert etl.problems() == [("b.c", "failed")]
