"""File names stay text, wherever they go."""

import csv
import re
import subprocess

import pytest
from lxml import etree, html
from markdown_it import MarkdownIt

from tests.support import need_program

MARKDOWN = MarkdownIt("commonmark").enable("table")
ESCAPE = "\x1b[31mred\x07.h"
NAMES = ["<script>.h", "=cmd().h", 'a"b%_.h', "__x__&amp;`y`.h", "it's].h", ESCAPE]
SHOWN = {*NAMES[:-1], "\\x1b[31mred\\x07.h", "main.cpp"}


@pytest.fixture(autouse=True)
def odd(etl, database):
    etl.load_project({"main.cpp": NAMES, "aXbYZ.h": []} | {name: [] for name in NAMES})


def test_look_ups_and_json(etl):
    assert {row["header"] for row in etl.json("headers", "main.cpp")} == set(NAMES)
    for name in NAMES:
        assert [row["file"] for row in etl.json("includers", name)] == ["main.cpp"]
    assert "has no file" in etl.refused("includers", "a%.h")


def test_the_terminal_gets_no_control_character(etl):
    outputs = [etl("headers", "main.cpp", *o) for o in ([], ["--tree"], ["--format", "csv"])]
    outputs += [etl("why", "main.cpp", ESCAPE), etl.refused("headers", f"x/{ESCAPE}")]
    for output in outputs:
        assert "\\x1b[31mred\\x07.h" in output
        assert output.replace("\n", "").isprintable()


def test_csv_holds_no_formula(etl):
    rows = csv.DictReader(etl("headers", "main.cpp", "--format", "csv").splitlines())
    assert {row["header"] for row in rows} == SHOWN - {"=cmd().h", "main.cpp"} | {"'=cmd().h"}


def test_dot_draws_the_names_as_they_are(etl):
    dot = etl("graph", "main.cpp").encode()
    svg = subprocess.run([need_program("dot"), "-Tsvg"], input=dot, capture_output=True, check=True)
    assert {text.text for text in etree.fromstring(svg.stdout).iter("{*}text")} == SHOWN


def test_mermaid_labels_hold_only_entities_and_plain_characters(etl):
    labels = re.findall(r'\["([\w./#;-]*)"\]\n', etl("graph", "main.cpp", "--format", "mermaid"))
    assert {re.sub(r"#(\d+);", lambda m: chr(int(m[1])), label) for label in labels} == SHOWN


def test_markdown_shows_the_names_as_they_are(etl):
    def shown(*question):
        return html.fromstring(MARKDOWN.render(etl(*question, "--format", "markdown")))

    table = shown("headers", "main.cpp")
    assert {row[0].text_content() for row in table.iterfind(".//tbody/tr")} == SHOWN - {"main.cpp"}
    assert all(name in shown("headers", "main.cpp", "--tree").text_content() for name in SHOWN)
    assert "<script>.h" in shown("why", "aXbYZ.h", "<script>.h").text_content()
