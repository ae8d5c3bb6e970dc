import re

import pytest

from docs.generate import pages
from etl import limits
from etl.cli import cli
from etl.database import descriptions
from etl.database.tables import metadata
from etl.query.check.rules import read_rules
from tests.support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_references_are_current():
    """This also fails if a table, view or column has no description."""
    for path, text in pages().items():
        assert path.read_text(encoding="utf-8") == text, "run `make docs`"


def test_storage_is_described_too():
    for table in metadata.tables.values():
        assert descriptions.describe_relation(table.name)
        assert all(descriptions.describe_column(table.name, column.name) for column in table.c)


@pytest.mark.parametrize("name", cli.commands)
def test_each_command_has_an_example(etl, name):
    assert f"etl {name}" in etl(name, "--help").partition("Example:")[2]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], name


def test_the_manual_stays_short():
    assert sum(len(page.read_text(encoding="utf-8").split()) for page in PAGES) < 25_000


def test_the_example_rules_are_valid(tmp_path):
    (example,) = re.findall(r"(?s)```toml\n(.*?)```", (ROOT / "docs/check.md").read_text())
    (tmp_path / "rules.toml").write_text(example)
    assert len(read_rules(tmp_path / "rules.toml")) == example.count("[[")


def test_the_limits_are_the_stated_ones():
    pages = (ROOT / "docs" / name for name in ("loading.md", "inputs.md", "compiler.md"))
    text = "".join(page.read_text(encoding="utf-8") for page in pages)
    for name in set(filter(str.isupper, vars(limits))) - {"CORES"}:
        limit = getattr(limits, name)
        assert f"{limit:,}" in text or f" {limit / 1e6:g} MB" in text, name
