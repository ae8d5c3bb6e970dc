"""The page of each cookbook query: a form with an example, and then the answer with its caveats."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlencode

from datasette import Request, Response
from datasette.renderer import json_renderer

from etl.database.reading import Session, Stream
from etl.errors import EtlError
from etl.query.files import all_files
from etl.query.graph import Graph
from etl.query.snapshot import LoadedSnapshot, list_snapshots
from etl.query.sql.recipes import BadParameterError, Recipe, recipes, run_recipe
from etl.report.serve.downloads import send_csv
from etl.report.serve.site import Site
from etl.wording.recipes import recipe_notes

_MOST_ROWS_SHOWN = 1000


async def answer(datasette: Site, request: Request, send: Any) -> Response | None:
    """Answers one recipe as a page, as JSON or as CSV."""
    recipe = recipes()[request.url_vars["recipe"]]
    given = {name: request.args[name] for name in recipe.parameters if name in request.args}
    if request.url_vars["format"] == "csv":
        await send_csv(datasette, request, send, recipe.name, lambda s: _rows(s, recipe, given))
        return None
    if request.url_vars["format"] == "json":
        data = await datasette.work_for(request, lambda s: _outcome(datasette, s, recipe, given))
        response = json_renderer(request.args, data, None)
        response.status = response.status if data["ok"] else 400
        return response

    context = await datasette.work_for(request, lambda s: _page(datasette, s, recipe, given))
    page = await datasette.render_template("question.html", context, request=request)
    return Response.html(page, status=400 if context.get("error") else 200)


@contextmanager
def _rows(session: Session, recipe: Recipe, given: dict[str, str]) -> Iterator[Stream]:
    columns, rows, _ = run_recipe(session, recipe, given)
    yield Stream(columns, iter(rows))


def _outcome(site: Site, session: Session, recipe: Recipe, given: dict[str, str]) -> dict[str, Any]:
    """Gives the answer or the error, under the keys of Datasette's own JSON."""
    asked = {
        "database": site.served.name,
        "query_name": recipe.name,
        "query": {"sql": recipe.statement, "params": given},
        "truncated": False,
    }
    try:
        columns, rows, caveats = run_recipe(session, recipe, given)
    except EtlError as error:
        parameter = error.parameter if isinstance(error, BadParameterError) else None
        failure = {"error": str(error), "parameter": parameter, "choices": list(error.choices)}
        return asked | {"ok": False} | failure
    notes = recipe_notes(caveats)
    return asked | {"ok": True, "error": None, "columns": columns, "rows": rows, "notes": notes}


def _page(site: Site, session: Session, recipe: Recipe, given: dict[str, str]) -> dict[str, Any]:
    snapshots = [totals.snapshot for totals in list_snapshots(session)]
    context = {
        "database": site.served.name,
        "recipe": recipe,
        "given": given,
        "snapshots": snapshots,
        "most_rows": _MOST_ROWS_SHOWN,
        "query_string": urlencode(given),
    }
    if given or not recipe.required:
        return context | _outcome(site, session, recipe, given)
    return context | {"example": _example(session, recipe, snapshots) if snapshots else {}}


def _example(session: Session, recipe: Recipe, snapshots: list[str]) -> dict[str, str]:
    """Gives values from this database that make a good first question. Empty if there are none."""
    values = {"old": snapshots[-2:][0], "new": snapshots[-1], "directory": "."}
    if {"file", "header"}.intersection(recipe.required):
        latest = LoadedSnapshot(session, snapshots[-1])
        file = max(
            all_files(latest),
            key=lambda file: (file.direct_count > 0, file.kind == "source", file.header_count),
        )
        headers = Graph(latest).seen_from(file).includes(file.label)
        if not headers:
            return {}
        values |= {"file": file.label, "header": min(headers)}
    return {name: values[name] for name in recipe.required}
