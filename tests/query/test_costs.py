"""`etl top`, `etl cuts` and `etl files` on a real compiler's build, in lines, seconds and churn."""

from pathlib import Path

import pytest

from tests.support.compiler import write_build
from tests.support.databases import execute
from tests.support.git import git
from tests.support.trees import filler, write_tree

SYSTEM = {"outer.h": "#include <inner.h>\n" + filler(1), "inner.h": filler(199)}
PROJECT = {
    "fast.c": '#define FAST\n#include "a.h"\n#include "fast.h"\n',
    "slow.c": '#include "a.h"\n#include <outer.h>\n',
    "fast.h": filler(500),
    "a.h": '#ifdef FAST\n#include "big.h"\n#endif\n#include "z.h"\n\n#include "z.h"\n',
    "big.h": filler(80),
    "z.h": "#pragma once\n" + filler(10),
}


@pytest.fixture
def build(etl):
    write_tree(SYSTEM, Path("system"))
    return write_build("project", PROJECT, flags="-nostdinc -isystem ../system")


def ask(etl, columns, *question):
    return [tuple(row[name] for name in columns.split()) for row in etl.json(*question)]


def test_top_ranks_what_the_project_names_by_what_it_brings(etl, database, build):
    etl("load", build)
    brought = "header brought_lines brought_percent"
    assert ask(etl, brought, "top") == [
        ("fast.h", 500, 62.5),
        ("outer.h", 200, 25),
        ("a.h", 100, 12.5),
        ("big.h", 80, 10),
        ("z.h", 20, 2.5),
    ]
    assert ask(etl, brought, "top", "--no-external")[1] == ("a.h", 100, 16.67)
    own = ask(etl, "header total_lines lines_percent", "top", "--by", "own-lines")
    assert own[:3] == [("fast.h", 500, 62.5), ("inner.h", 199, 24.88), ("big.h", 80, 10)]
    assert "--time" in etl.refused("top", "--by", "seconds")
    assert "--changes-since" in etl.refused("top", "--by", "churn")
    assert "seconds" not in etl("top") + etl("cuts") + etl("files")
    assert "estimates" not in etl("top")

    execute(
        database,
        "UPDATE snapshots SET etl_version = '0.2'",
        "UPDATE file_counts SET brought_lines = NULL, brought_project_lines = NULL",
    )
    assert ask(etl, brought, "top")[:3:2] == [("fast.h", 500, 62.5), ("a.h", 180, 22.5)]
    assert "brought lines are estimates" in etl("top")


def test_cuts_name_every_line_that_must_go_and_a_sources_own_header_last(etl, database, build):
    etl("load", build)
    assert ask(etl, "file line header saved_lines lines_percent", "cuts") == [
        ("slow.c", 2, "outer.h", 200, 25),
        ("fast.c", 2, "a.h", 90, 11.25),
        ("a.h", 2, "big.h", 80, 10),
        ("a.h", 4, "z.h", 20, 2.5),
        ("slow.c", 1, "a.h", 10, 1.25),
        ("fast.c", 3, "fast.h", 500, 62.5),
    ]
    assert "\na.h:4,6 " in etl("cuts")
    assert ask(etl, "header lines_percent", "cuts", "--no-external")[0] == ("a.h", 15)
    assert ask(etl, "header", "cuts", "--keep", "[a-o]*.h", "--limit", "1") == [("z.h",)]


def test_seconds_and_churn_are_those_of_the_views(etl, database, build):
    git("project", "init", "-q")
    for number, changed in enumerate(["z.h", "z.h", "z.h", "big.h"]):
        write_tree({changed: PROJECT[changed] + f"// {number}\n"}, Path("project"))
        git("project", "add", ".")
        git("project", "commit", "-qm", "Change it")
    etl("load", build, "--changes-since", "2001-02-03", "--snapshot", "lines")
    churn = ask(etl, "header change_count churn", "top", "--by", "churn", "--limit", "2")
    assert churn == [("z.h", 3, 2400), ("big.h", 2, 1180)]
    assert "since 2001-02-03, times the lines" in etl("top", "--by", "churn")

    etl("load", build, "--changes-since", "2001-02-03", "--snapshot", "lines", "--time")
    for by, column in (("seconds", "brought_seconds"), ("churn", "churn")):
        stored = dict(etl.rows(f"SELECT header, {column} FROM header_impact WHERE is_named"))
        shown = ask(etl, f"header {column}", "top", "--by", by)
        figures = [stored[header] for header, _ in shown]
        assert figures == sorted(figures, reverse=True) and len(figures) >= 4
        assert [figure for _, figure in shown] == [round(figure, 3) for figure in figures]
    assert "times the seconds" in etl("top", "--by", "churn")
    for command, column in (("top", "brought_seconds"), ("cuts", "saved_seconds")):
        assert column in etl(command) and "are estimates" in etl(command)
    assert all(seconds > 0 for (seconds,) in ask(etl, "compile_seconds", "files", "*.c"))

    assert "sample" not in etl("files")
    execute(database, "UPDATE file_counts SET is_estimate = TRUE WHERE header_seconds >= 0")
    assert ask(etl, "is_estimate", "files", "fast.c") == [(True,)]
    assert "from a sample" in etl("files")


def test_only_an_answer_about_a_header_is_said_to_be_a_union(etl, build):
    etl("load", build)
    assert "union" not in etl("headers", "slow.c")
    assert "union over all the sources" in etl("headers", "a.h")
    for files, is_union in (("*.c", False), ("a.h", True)):
        Path("rules.toml").write_text(f'[[forbid]]\nfiles = "{files}"\nheaders = "big.h"')
        assert ("union" in etl.attempt("check", "rules.toml").out) == is_union
    for name in ("<outer.h>", Path("system/outer.h").absolute()):
        assert ask(etl, "header", "headers", name) == [("inner.h",)]
    for question in (["includers", "inner.h"], ["top"], ["cuts"], ["files"], ["graph", "outer.h"]):
        assert "Doxygen" not in "".join(etl.attempt(*question)[1:])
