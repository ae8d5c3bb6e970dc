"""Includes that Doxygen skipped are shown, and never pass for sure ones."""

from pathlib import Path

import pytest

from tests.support.doxygen import run_doxygen
from tests.support.trees import load_listings

TREE = {
    "main.c": '#include "api.h"\n#include "plain.h"\n',
    "other.c": '#include "win.h"\n',
    "api.h": '/* The API. */\n#ifdef WIN\n#include "win.h"\n#else\n#include "unix.h"\n#endif\n',
    "win.h": '#include "handle.h"\n#if TRACE\n#include "trace.h"\n#endif\n',
    **dict.fromkeys(["unix.h", "plain.h", "handle.h", "trace.h"], "int x;\n"),
}


@pytest.fixture(scope="module")
def xml(tmp_path_factory):
    folder = tmp_path_factory.mktemp("possible")
    (folder / "src").mkdir()
    for name, text in TREE.items():
        (folder / "src" / name).write_text(text)
    return run_doxygen({}, folder, HAVE_DOT="NO", GENERATE_HTML="NO") / "xml"


@pytest.fixture(autouse=True)
def loaded(etl, database, xml):
    etl("load", xml)


def words(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_people_see_possible_ones_apart_with_line_and_condition(etl):
    sure, _, possible = etl("headers", "main.c").partition("Possible, under other macros")
    assert words(sure)[2:5] == ["api.h header 1", "plain.h header 1", "unix.h header 2"]
    assert words(possible)[4:7] == [
        "win.h header 2 api.h:3 (if defined(WIN))",
        "handle.h header 3 api.h:3 (if defined(WIN))",
        "trace.h header 3 api.h:3 (if defined(WIN)), then win.h:3 (if TRACE)",
    ]
    assert "(conditional): " in possible
    assert "win.h" not in etl("headers", "main.c", "--no-possible").partition("\n\n")[0]

    sure, _, possible = etl("includers", "handle.h", "--sources").partition("Possible, under")
    assert words(sure)[2] == "other.c source 2"
    assert words(possible)[4] == "main.c source 3 api.h:3 (if defined(WIN))"

    assert etl("why", "main.c", "handle.h").splitlines()[:6] == [
        "main.c:1",
        "  -> api.h:3  (possible, if defined(WIN))",
        "  -> win.h:1",
        "  -> handle.h",
        "",
        "main.c may pull in handle.h, under other macros or include paths.",
    ]
    assert "  -> api.h:5  (if !defined(WIN))" in etl("why", "main.c", "unix.h")
    assert etl("headers", "main.c", "--tree").splitlines()[:7] == [
        "main.c",
        "|-- api.h",
        "|   |-- unix.h  (if !defined(WIN))",
        "|   `-- win.h  (possible, if defined(WIN))",
        "|       |-- handle.h  (possible)",
        "|       `-- trace.h  (possible, if TRACE)",
        "`-- plain.h",
    ]
    assert '[style=dotted, label="if defined(WIN)"]' in etl("graph", "main.c")
    assert "win.h" not in etl("graph", "main.c", "--no-possible")


def test_a_program_gets_possible_ones_only_by_asking(etl):
    for question, sure_count, possible_count in [
        (["headers", "main.c"], 3, 3),
        (["headers", "main.c", "--tree"], 3, 3),
        (["includers", "handle.h"], 2, 2),
        (["why", "main.c", "handle.h"], 0, 3),
        (["graph", "main.c"], 3, 3),
        (["graph", "handle.h", "--reverse"], 2, 2),
    ]:
        assert len(etl.json(*question)) == sure_count
        assert "Add --possible" in etl.attempt(*question, "--format", "csv").err
        rows = etl.json(*question, "--possible")
        assert len(rows) == sure_count + possible_count
        marks = [row.get("certainty") or row["evidence"] for row in rows]
        assert "possible" in marks

    lines = etl("headers", "main.c", "--possible", "--format", "csv").splitlines()
    assert [lines[0], lines[1], lines[-1]] == [
        "header,header_kind,depth,completeness,certainty,through_file,through_line,condition",
        "api.h,header,1,conditional,sure,,,",
        "trace.h,header,3,conditional,possible,api.h,3,(defined(WIN)) && (TRACE)",
    ]


def test_rankings_from_listings_say_what_they_leave_out(etl):
    output = etl("cuts")
    assert any(line.startswith("api.h:5 unix.h ") and "!defined" in line for line in words(output))
    assert "Doxygen does not read external headers" in output
    assert "under other macros or paths are not counted" in output
    assert "does not read external" not in etl("top", "--no-external")
    doubts = {row["file"]: (row["completeness"], row["doubt"]) for row in etl.json("files", "*.h")}
    assert doubts["plain.h"] == ("exact", None)
    assert doubts["api.h"][0] == "conditional"
    assert "api.h:" in doubts["api.h"][1]


def test_a_condition_does_not_hide_that_a_header_was_never_read(etl):
    tree = TREE | {"main.c": '#include "api.h"\n#include "generated.h"\n'}
    load_listings(etl, tree, "unread")
    Path("rules.toml").write_text('[[forbid]]\nfiles = "main.c"\nheaders = "plain.h"')
    for question in (["headers", "main.c"], ["why", "main.c", "plain.h"], ["check", "rules.toml"]):
        answer = etl(*question, "--snapshot", "unread")
        assert "main.c:2 includes generated.h, but Doxygen never read that file" in answer
    for question in (["includers", "plain.h"], ["affected", "plain.h"]):
        answer = etl.attempt(*question, "--snapshot", "unread")
        assert "cannot rule one out for 1 of the 8 files" in answer.out + answer.err
