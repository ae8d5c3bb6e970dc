"""The report in a browser against the model."""

import pytest

from tests.support.browser import chromium
from tests.support.report import report_tab


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def test_every_name_opens_its_file_with_the_right_lists(etl, case, browser, tmp_path):
    model = case.new
    with report_tab(etl, browser, tmp_path) as report:
        report.open("--snapshot", "new")
        cuts, ranked = report.cuts(), report.headers()
        assert report.found(model.files) == {name: name for name in model.files}
        asked = [(file, "headers") for file in model.files if model.depths(file)]
        lists = report.lists([*asked, *((header, "includers") for header in model.headers)])

    for (name, show), rows in lists.items():
        if show == "headers":
            depths, possible = model.depths(name), model.possible(name)
        else:
            depths = model.includers(name)
            possible = {file for file in model.files if name in model.possible(file)}
        assert {row.file for row in rows if row.is_possible} == possible
        assert {row.file: row.depth for row in rows if not row.is_possible} == depths
        for row in rows:
            if not row.is_possible and row.depth > 1:
                ends = (name, row.file) if show == "headers" else (row.file, name)
                assert [step.partition(":")[0] for step in row.chain] == model.chain(*ends)

    savings = {pair: model.weigh(model.lost_by_cut(*pair)) for pair in model.own_includes()}
    assert cuts and ranked
    assert ranked == [(header, model.brought_lines(header)) for header, _ in ranked]
    for file, line, header, saved in cuts:
        assert (line, saved) == (model.includes()[file, header], savings[file, header])
