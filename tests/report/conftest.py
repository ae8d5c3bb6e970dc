import pytest

from tests.support.browser import chromium
from tests.support.report import report_tab


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def report(etl, browser, tmp_path):
    with report_tab(etl, browser, tmp_path) as report:
        yield report
