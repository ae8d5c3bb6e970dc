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
from etl.report.page.tables import Ranking
from etl.safe_text import shareable

_PAGE_SIZE = 12
_STYLES = ["page", "summary", "advice", "tables", "picture", "explorer", "trend", "matrix"]
# They are joined into one module, where each can use what the others define.
_SCRIPTS = ["data", "address", "elements", "names", "graph", "table", "rankings", "chains"]
_SCRIPTS += ["finder", "explorer", "main"]


def render_page(contents: Contents) -> str:
    """Gives the whole HTML page."""
    script = _joined("scripts", _SCRIPTS, "js")
    return _template(contents).render(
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
    rankings = [contents.picture.table, *(part for part in contents if isinstance(part, Ranking))]
    heaviest = contents.heaviest.rows
    first_file, _ = heaviest[0][0] if heaviest else (0, None)  # the first cell is (file, line)
    return contents.graph | {
        "rankings": {ranking.name: _as_data(ranking) for ranking in rankings},
        "externals": contents.scope.externals,
        "hasSizes": contents.totals.knows.lines,
        "externalsHaveSizes": contents.totals.knows.externals,
        "firstFile": first_file,
        "pageSize": _PAGE_SIZE,
    }


def _as_data(ranking: Ranking) -> dict[str, Any]:
    return ranking._asdict() | {"columns": [column._asdict() for column in ranking.columns]}


def _joined(folder: str, names: list[str], extension: str) -> Markup:
    paths = (package_files("etl.report.page") / folder / f"{name}.{extension}" for name in names)
    return Markup("\n".join(path.read_text(encoding="utf-8") for path in paths))


def _template(contents: Contents) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("etl.report.page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: shareable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "number": lambda value, decimals=0: f"{value:,.{decimals}f}",
        "signed": words.signed,
        "duration": words.duration,
        "counted": counted,
        "percent_of": words.percent_of,
        "shareable": shareable,
        "in_address": lambda label: quote_plus(contents.names[label], safe="/"),
    }
    environment.tests["is_about_external"] = lambda row: (
        contents.files[row[0][0]].kind == "external"
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template("page.html")
