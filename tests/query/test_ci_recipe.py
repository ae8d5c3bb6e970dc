"""Runs the script of docs/pull-requests.md on a real repository."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from etl.query.check.rules import read_rules
from tests.support import ROOT, need_program
from tests.support.git import git
from tests.support.trees import filler, write_tree

PAGE = (ROOT / "docs/pull-requests.md").read_text(encoding="utf-8")
SCRIPT, LOAD_BY_DOXYGEN = re.findall(r"(?s)```sh\n(.*?)```", PAGE)
# Two ways to make a header during the build. The script must compile nothing, as c.c would fail.
CMAKE_LISTS = """cmake_minimum_required(VERSION 3.16)
set(CMAKE_C_COMPILER_FORCED ON)
project(demo C)
include_directories(${CMAKE_BINARY_DIR})
add_library(demo src/a.c src/b.c src/c.c)
add_custom_target(version COMMAND ${CMAKE_COMMAND} -E touch version.h)
add_dependencies(demo version)
add_custom_command(OUTPUT table.h COMMAND ${CMAKE_COMMAND} -E touch table.h)
set_source_files_properties(src/b.c PROPERTIES OBJECT_DEPENDS ${CMAKE_BINARY_DIR}/table.h)
"""
TREE = {
    "CMakeLists.txt": CMAKE_LISTS,
    "Doxyfile": "INPUT = src\nEXTRACT_ALL = YES\nQUIET = YES\nHAVE_DOT = NO\n"
    "GENERATE_XML = YES\nGENERATE_HTML = NO\nGENERATE_LATEX = NO\n",
    "src/a.c": '#include <version.h>\n#include "core.h"\n',
    "src/b.c": "#include <table.h>\n" + filler(5),
    "src/c.c": "not C;\n",
    "src/core.h": filler(100),
    "src/heavy.h": filler(500),
}


@pytest.mark.parametrize("tool", ["cmake", "doxygen"])
def test_the_script_fails_a_heavy_include_and_passes_the_rest(tmp_path, tool):
    need_program(tool)
    script = tmp_path / "check-includes.sh"
    by_doxygen = re.sub(r"(?s)load\(\) \{.*?\}\n", LOAD_BY_DOXYGEN, SCRIPT)
    script.write_text(SCRIPT if tool == "cmake" else by_doxygen)
    repository = write_tree(TREE, tmp_path / "my repository")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}

    def run(*command):
        return subprocess.run(
            command, cwd=repository, env=environment, capture_output=True, text=True
        )

    def commit(files):
        write_tree(files, repository)
        git(repository, "add", ".")
        git(repository, "commit", "-m", "Change")

    git(repository, "init", "--initial-branch=main")
    commit({})
    git(repository, "switch", "-c", "topic")
    commit({"src/core.h": filler(100) + '#include "heavy.h"\n'})
    failed = run("sh", script, "main")
    assert (failed.returncode, failed.stdout[:28]) == (1, "### The include check failed")
    assert "| `src/core.h:101 -> src/heavy.h` | +500 lines" in failed.stdout
    assert "Unsettled: 0" in failed.stdout
    if tool == "cmake":
        assert re.findall(r"Reused (\d) of 3", failed.stderr) == ["0", "2"]

    commit({"rules.toml": '[[forbid]]\nfiles = "b.c"\nheaders = "heavy.h"\n'})
    passed = run("sh", script, "main", "rules.toml")
    assert (passed.returncode, passed.stdout[:28]) == (0, "### The include check passed")
    if tool == "cmake":
        assert re.findall(r"Reused (\d) of 3", passed.stderr) == ["3", "3"]
    assert git(repository, "status", "--short") == ""
    assert git(repository, "worktree", "list").count("\n") == 1


@pytest.mark.parametrize("step", ["false", "kill -TERM $$", "kill -HUP $$"])
def test_a_script_that_does_not_get_to_the_check_says_so_and_leaves_nothing(tmp_path, step):
    script = re.sub(r"(?s)load\(\) \{.*?\}\n", f"load() {{ {step}; }}\n", SCRIPT)
    repository = write_tree({"a.c": ""}, tmp_path / "repository")
    git(repository, "init", "--initial-branch=main")
    git(repository, "add", ".")
    git(repository, "commit", "-m", "Start")
    (repository / "check-includes.tmp").mkdir()  # as a killed run leaves it
    for branch in ("main", "unknown"):
        command = ["sh", "-c", script, "sh", branch]
        done = subprocess.run(command, cwd=repository, capture_output=True, text=True)
        assert done.returncode == 2
        assert done.stdout == "The include check could not run. See the log.\n"
        assert not (repository / "check-includes.tmp").exists()
        assert git(repository, "worktree", "list").count("\n") == 1


def test_the_example_rules_are_valid(tmp_path):
    (example,) = re.findall(r"(?s)```toml\n(.*?)```", PAGE)
    (tmp_path / "rules.toml").write_text(example)
    assert len(read_rules(tmp_path / "rules.toml")) == example.count("[[")


def test_the_comment_is_posted_by_number_as_a_checkout_has_no_branch():
    assert re.findall(r"gh pr comment (.*?) --body-file", PAGE) == ["${{ github.event.number }}"]
