import pytest

from tests.support.browser import chromium
from tests.support.report import Report


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def report(etl, browser, tmp_path):
    """A tab for the report. Any complaint, or a request for another file, fails the test."""
    page, path, surprises = browser.new_page(), tmp_path / "report.html", set()
    page.set_default_timeout(10_000)
    page.on("console", lambda message: surprises.add(message.text))
    page.on("pageerror", lambda error: surprises.add(error.message))
    page.on("request", lambda request: surprises.add(request.url.partition("#")[0]))
    yield Report(etl, page, path)
    page.close()
    assert surprises == {path.as_uri()}
