"""Gathers what the page shows, and fills the template."""

import base64
import hashlib
from collections import Counter, defaultdict
from importlib.resources import files as package_files
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup

from etl.cli.render import printable
from etl.query.chains import Includes
from etl.query.snapshot import LoadedSnapshot
from etl.report.page.graph_data import search_data
from etl.report.page.matrix import directory_matrix

_CHART_ROWS = 12


class Figures(NamedTuple):
    """What changes with the switch for external headers. The page holds both versions."""

    externals: bool
    include_count: int
    pair_count: int
    most_included: list[Any]
    heaviest: list[tuple[Any, int]]
    cuts: list[Any]


def render_page(snapshot: LoadedSnapshot, *, externals: bool) -> str:
    """Nothing about the database or the machine goes in, as the page is made to be passed on."""
    files = snapshot.ask("files").rows
    own_files = [file for file in files if file.kind != "external"]
    ids = {file.label: number for number, file in enumerate(files)}
    includes = Includes(snapshot.ask("includes", externals=True).rows)
    unchained = snapshot.ask("report_unchained").rows
    script = _asset("scripts/explorer.js")
    return _template().render(
        name=snapshot.name,
        completeness=snapshot.completeness(),
        externals=externals,
        kinds=Counter(file.kind for file in files),
        levels=Counter(file.completeness for file in own_files),
        files_with_unnamed=sum(file.unnamed_count > 0 for file in own_files),
        unchained_count=len(unchained),
        problems=Counter(row.problem for row in snapshot.ask("problems").rows),
        versions=[_figures(snapshot, files, includes, shown) for shown in (True, False)],
        matrix=directory_matrix(snapshot.ask("directories").rows),
        cycles=_cycles(snapshot),
        ids=ids,
        search_data=search_data(files, ids, includes, unchained),
        style=_asset("styles/page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _figures(
    snapshot: LoadedSnapshot, files: list[Any], includes: Includes, externals: bool
) -> Figures:
    shown = {file.label for file in files if externals or file.kind != "external"}
    weights = [
        (file, file.header_count if externals else file.project_header_count)
        for file in files
        if file.kind != "external"
    ]
    # Headers fill the chart where sources are few: many projects document only their headers.
    sources_first = sorted(weights, key=lambda pair: (pair[0].kind != "source", -pair[1]))
    return Figures(
        externals=externals,
        include_count=sum(h in shown for headers in includes.children.values() for h in headers),
        pair_count=sum(count for _, count in weights),
        most_included=snapshot.ask(
            "report_most_included", externals=externals, most=_CHART_ROWS
        ).rows,
        heaviest=[(file, count) for file, count in sources_first if count][:_CHART_ROWS],
        cuts=snapshot.ask("cuts", externals=externals, most=_CHART_ROWS).rows,
    )


def _cycles(snapshot: LoadedSnapshot) -> list[list[str]]:
    members = defaultdict(list)
    for cycle, file in snapshot.ask("cycles").rows:
        members[cycle].append(file)
    return list(members.values())


def _asset(name: str) -> Markup:
    return Markup(package_files("etl.report.page").joinpath(name).read_text(encoding="utf-8"))


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("etl.report.page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = "{:,}".format
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template("page.html")
