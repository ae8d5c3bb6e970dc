"""The command around the search: what it refuses, what it says, and how it stops."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from tests.support import ROOT
from tests.support.compiler import has_ended, wait_until
from tests.support.cuts import CODE, Project, heavy
from tests.support.processes import finish, start

FILES = {
    "big.h": heavy("big", lines=200),
    "small.h": heavy("small"),
    "quick.c": '#include "big.h"\nint quick;\n',
    "slow.c": '#include "small.h"\nint slow;\n',
}


def with_a_source_that_never_compiles(etl):
    """Its compiler preprocesses as usual."""
    script = Path("slow-cc").resolve()
    script.write_text(
        f'#!/bin/sh\ncase "$*" in *" -c "*) echo $$ > {script}.pid; exec sleep 600;; esac\n'
        'exec gcc "$@"\n'
    )
    script.chmod(0o755)
    Path(f"{script}.pid").touch()  # a compiler may make no file in a folder above the project
    project = Project(etl, FILES)
    project.commands[1][0] = str(script)
    return project.load()


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_search_keeps_what_it_has_proved(etl, tmp_path, sent):
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("the source that never compiles could take the only core")
    project = with_a_source_that_never_compiles(etl)
    (temporary := tmp_path / "temporary").mkdir()
    environment = os.environ | {"TMPDIR": str(temporary)}
    search = start("cuts", "--verify", "-o", "cuts.patch", env=environment)
    assert any("quick.c:1 big.h: delete" in line for line in search.stderr)
    wait_until(lambda: Path("slow-cc.pid").read_text())
    search.send_signal(sent)

    assert finish(search)[0] == 130
    wait_until(lambda: has_ended(Path("slow-cc.pid").read_text()))
    assert list(temporary.iterdir()) == []
    project.apply()
    assert (project.text("quick.c"), project.text("slow.c")) == ("int quick;\n", FILES["slow.c"])


def test_a_compiler_that_hangs_costs_only_its_own_lines(etl, monkeypatch):
    project = with_a_source_that_never_compiles(etl)
    monkeypatch.setenv("ETL_COMPILER_SECONDS", "3")
    verdicts = project.verify()
    assert "stopped after 3 seconds" in verdicts["slow.c", "small.h"]["reason"]
    assert [row["verdict"] for row in verdicts.values()] == ["delete", "untried"]


def test_a_needed_line_is_settled_by_the_first_source_that_cannot_do_without(etl):
    script = Path("counting-cc").resolve()
    script.write_text(f'#!/bin/sh\necho "$*" >> {script}.log\nexec gcc "$@"\n')
    script.chmod(0o755)
    files = {"big.h": heavy("big", "struct big { int n; };")}
    files["api.h"] = '#include "big.h"\nstruct api { struct big big; };\n'
    files |= {f"user{number}.c": '#include "api.h"\n' for number in range(5)}
    project = Project(etl, files)
    for command in project.commands:
        command[0] = str(script)
    (log := Path(f"{script}.log")).touch()
    project.load()
    log.write_text("")
    assert project.outcomes("--only", "api.h") == {("api.h", "big.h"): "needed"}
    # The load's cache says what the sources read, so none of them is even preprocessed.
    assert "api.h" in log.read_text() and "user" not in log.read_text()


def test_the_printed_command_applies_the_patch_inside_a_larger_repository(etl):
    """Git is tempted to take project/quick.c, in the folder project, for quick.c."""
    files = {f"project/{name}": text for name, text in FILES.items()}
    project = Project(etl, files | {"quick.c": FILES["quick.c"], "big.h": ""})
    del project.commands[-1]
    subprocess.run(["git", "init", "-q"], check=True)
    report = project.load().etl("cuts", "--verify", "-o", "my cuts.patch", "--jobs", 1)
    assert "for this platform and compiler only" in report
    command = report.partition("Apply it with: ")[2].partition("\n")[0]
    subprocess.run(command, shell=True, check=True)
    assert project.text("project/quick.c") == "int quick;\n"
    assert project.text("quick.c") == FILES["quick.c"]


def test_the_total_is_the_snapshots_also_for_a_source_that_is_built_twice(etl):
    files = {"quick.c": '#include "both.h"\n', "both.h": '#include "big.h"\n' + CODE}
    project = Project(etl, FILES | files)
    project.add("quick.c", "gcc", "-fPIC")
    assert project.load().etl.rows("SELECT total_lines FROM snapshots") == [(262,)]
    report = etl("cuts", "--verify", "--only", "both.h")
    assert "from 262 to 62 preprocessed lines" in report
    assert "Code outside this build may rely on what both.h included" in report


def test_what_cannot_be_verified_is_refused_with_the_cause(etl):
    assert "add --verify" in etl.refused("cuts", "-o", "cuts.patch")
    etl("load", ROOT / "seeds")
    assert "no compiler to ask" in etl.refused("cuts", "--verify")

    project = Project(etl, FILES).load()
    verify = "cuts", "--verify", "--snapshot", "demo"
    assert "absent does not exist" in etl.refused(*verify, "-o", "absent/cuts.patch")
    shutil.rmtree(project.build)
    assert "does not exist here" in etl.refused(*verify)
