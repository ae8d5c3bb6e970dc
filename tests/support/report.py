"""Reads and works the report in a browser, as its reader would."""

from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.support.browser import table_rows

PROJECT = {
    "app/main.cpp": ["lib/api.h", "vector"],
    "app/tool.cpp": ["lib/api.h"],
    "lib/api.h": ["core/a.h"],
    "lib/config.h": [],
    "core/a.h": ["core/b.h", "lib/config.h"],
    "core/b.h": ["core/a.h", "vector"],
}


class Report:
    def __init__(self, etl, page, path):
        self.etl, self.page, self.path = etl, page, path

    def open(self, *options, **address):
        """Writes the report of what is loaded, and opens it from disk."""
        assert self.etl("report", *options) == "Wrote report.html.\n"
        self.page.goto("about:blank")
        self.page.goto(self.path.as_uri() + (f"#{urlencode(address)}" if address else ""))
        return self.page

    def rows(self, selector):
        return table_rows(self.page, f"{selector} tbody")

    def names(self, selector):
        return [row[0] for row in self.rows(selector)]

    def text(self, selector):
        """What is shown, on one line."""
        return " ".join(
            " ".join(self.page.locator(f"{selector}:visible").all_inner_texts()).split()
        )

    def search(self, name):
        """Chooses the best match, and gives the rows of its list."""
        self.page.fill("#query", name)
        self.page.press("#query", "Enter")
        expect(self.page.locator("#chosen-name")).to_be_focused()
        return self.rows("#sure")

    def press(self, selector, button):
        self.page.locator(selector).get_by_role("button", name=button).click()
