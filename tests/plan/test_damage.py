"""Damaged assembly or build files never give a traceback. Set MUTATIONS for a longer run."""

import os
import random
import subprocess

from etl.trials.checks.assembly import read_assembly
from etl.trials.checks.initialisers import initialisers_can_show
from etl.trials.checks.leaks import code_leaks
from etl.trials.plan.targets import Targets
from tests.compiler.test_damage import damaged
from tests.support import need_program
from tests.support.compiler import both_compilers
from tests.support.plans import CMakeProject

MUTATIONS = int(os.environ.get("MUTATIONS", 100))
CODE = """
    struct Guard { ~Guard(); };
    int call(const char *);
    static int count = call("start");
    int next(int n) { Guard guard; switch (n) { case 1: return 5; } return ++count + call("x"); }
"""


@both_compilers
def test_changed_assembly_is_mostly_a_leak(compiler, monkeypatch):
    monkeypatch.setattr("etl.trials.checks.leaks.readable", str)
    command = [need_program(compiler), "-xc++", "-S", "-o", "-", "-"]
    text = subprocess.run(command, input=CODE.encode(), capture_output=True, check=True).stdout
    whole, chance = read_assembly(os.fsdecode(text)), random.Random(0)
    assert not list(code_leaks([whole], whole))
    leaks = 0
    for _ in range(MUTATIONS):
        other = read_assembly(os.fsdecode(damaged(text, chance)))
        initialisers_can_show(other)
        leaks += any(code_leaks([whole], other))
    assert leaks > 0.4 * MUTATIONS


def test_a_damaged_build_file_tells_less(etl):
    targets = "add_library(x a.c)\nadd_executable(demo a.c)\ntarget_link_libraries(demo x m)\n"
    project = CMakeProject(etl, {"a.c": "int a;\n"}, targets)
    targets = Targets([], project.build)
    assert (targets.whole, targets.always_linked_with("x")) == ({"demo"}, ["libx.a", "-lm"])
    text, chance = (project.build / "build.ninja").read_bytes(), random.Random(0)
    for _ in range(MUTATIONS):
        (project.build / "build.ninja").write_bytes(damaged(text, chance))
        targets = Targets([], project.build)
        assert "x" not in targets.programs
        targets.always_linked_with("x")
