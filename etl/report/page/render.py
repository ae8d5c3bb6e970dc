"""Fills the template, and puts the styles, scripts and data into the one file."""

import base64
import hashlib
from importlib.resources import files as package_files
from typing import Any
from urllib.parse import quote_plus

import jinja2
from markupsafe import Markup

from etl.phrases import counted
from etl.report.page import words
from etl.report.page.contents import MOST_CUTS, Contents
from etl.report.page.privacy import shown
from etl.report.page.tables import Ranking

_PAGE_SIZE = 12
_STYLES = ["page", "summary", "tables", "picture", "explorer", "trend", "matrix"]
# They are joined into one module, where each can use what the others define.
_SCRIPTS = ["data", "address", "elements", "names", "graph", "table", "rankings", "chains"]
_SCRIPTS += ["finder", "explorer", "main"]


def render_page(contents: Contents) -> str:
    """Gives the whole HTML page."""
    script = _joined("scripts", _SCRIPTS, "js")
    return _template().render(
        **contents._asdict(),
        words=words,
        most_cuts=MOST_CUTS,
        page_size=_PAGE_SIZE,
        data=_script_data(contents),
        style=_joined("styles", _STYLES, "css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _script_data(contents: Contents) -> dict[str, Any]:
    rankings = {"doubts": _as_data(contents.doubts)}
    for figures in contents.versions:
        for ranking in (figures.picture.table, figures.headers, figures.heaviest, figures.cuts):
            rankings[f"{ranking.name}-{figures.externals}"] = _as_data(ranking)
    heaviest = contents.versions[0].heaviest.rows
    first_file, _ = heaviest[0][0] if heaviest else (0, None)  # the first cell is (file, line)
    return contents.graph | {
        "rankings": rankings,
        "externals": contents.scope.externals,
        "hasSizes": contents.totals.has_sizes,
        "externalsHaveSizes": contents.totals.is_from_compiler,
        "firstFile": first_file,
        "pageSize": _PAGE_SIZE,
    }


def _as_data(ranking: Ranking) -> dict[str, Any]:
    return ranking._asdict() | {"columns": [column._asdict() for column in ranking.columns]}


def _joined(folder: str, names: list[str], extension: str) -> Markup:
    paths = (package_files("etl.report.page") / folder / f"{name}.{extension}" for name in names)
    return Markup("\n".join(path.read_text(encoding="utf-8") for path in paths))


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("etl.report.page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: shown(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "number": "{:,}".format,
        "signed": "{:+,}".format,
        "counted": counted,
        "shown": shown,
        "in_address": lambda label: quote_plus(shown(label), safe="/"),
    }
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template("page.html")
