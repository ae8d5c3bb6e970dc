"""Reads and works the report in a browser, as its reader would."""

from contextlib import contextmanager
from typing import NamedTuple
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

# These two run in the page, as a call from Python for each name would be far slower.
_FIND_EACH = """(names) => names.map((name) => {
  const box = document.getElementById("query");
  box.value = name;
  box.dispatchEvent(new Event("input"));
  if (!document.querySelector("#matches:not([hidden]) a")) return null;
  box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  return document.getElementById("chosen-name").textContent;
})"""
_READ_LISTS = """(asked) => asked.map(([file, show]) => {
  history.replaceState(null, "", `#${new URLSearchParams({ file, show })}`);
  dispatchEvent(new Event("hashchange"));
  const listed = [];
  for (const id of ["sure", "possible"]) {
    const next = document.querySelectorAll(`#${id} .pager button`)[1];
    for (let more = true; more; more = next.ariaDisabled !== "true", next.click()) {
      for (const row of document.querySelectorAll(`#${id} tbody tr`)) {
        row.querySelector("details")?.dispatchEvent(new Event("toggle"));
        const chain = [...row.querySelectorAll("li a")].map((link) => link.textContent);
        const [name, depth] = [...row.cells].map((cell) => cell.textContent);
        listed.push([name, depth ? Number(depth) : null, id === "possible", chain]);
      }
    }
  }
  return listed;
})"""


class Listed(NamedTuple):
    """A row under "Pulls in" or "Pulled in by"."""

    file: str
    depth: int | None
    is_possible: bool
    chain: list[str]  # from the includer down: "file:line" for each step, and then the header


@contextmanager
def report_tab(etl, browser, folder):
    """A tab for `folder`/report.html. Any complaint, or a request for another file, fails."""
    page, path, surprises = browser.new_page(), folder / "report.html", set()
    page.set_default_timeout(20_000)
    page.on("console", lambda message: surprises.add(message.text))
    page.on("pageerror", lambda error: surprises.add(error.message))
    page.on("request", lambda request: surprises.add(request.url.partition("#")[0]))
    yield Report(etl, page, path)
    page.close()
    assert surprises <= {path.as_uri()}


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

    def found(self, names):
        """The file that each name opens when typed into "Find a file", or None."""
        return dict(zip(names, self.page.evaluate(_FIND_EACH, list(names)), strict=True))

    def lists(self, asked):
        """All pages of the list for each (file, "headers" or "includers"), sure rows first."""
        lists = self.page.evaluate(_READ_LISTS, [list(pair) for pair in asked])
        return {
            pair: [Listed(*row) for row in rows] for pair, rows in zip(asked, lists, strict=True)
        }

    def cuts(self):
        """(file, line, header, saved lines) for the first page of the best cuts."""
        rows = self._by_title("#cuts")
        return [
            (*_place(row["In file"]), row["The #include of"], _count(row["Lines saved"]))
            for row in rows
        ]

    def headers(self):
        """(header, the figure that it is ranked by) for the first page of the costliest headers."""
        return [(name, _count(figure)) for name, figure, *_ in self.rows("#top")]

    def _by_title(self, selector):
        titles, *rows = table_rows(self.page, selector) or [[]]
        return [dict(zip(titles, row, strict=True)) for row in rows]

    def press(self, selector, button):
        self.page.locator(selector).get_by_role("button", name=button).click()


def _place(text):
    file, _, line = text.rpartition(":")
    first = line.partition(",")[0]
    return (file, int(first)) if first.isdigit() else (text, None)


def _count(text):
    return int(text.replace(",", "")) if text else None
