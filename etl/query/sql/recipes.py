"""The cookbook's queries, run with names checked and looked up as the commands do it.

On its own, a query gives no rows for a mistyped name, and that reads like an answer.
"""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from etl.database import bundled_sql
from etl.database.reading import Session, Table
from etl.errors import EtlError
from etl.query.caveats import (
    Caveat,
    Completeness,
    ExternalsHaveNoSize,
    ExternalsNotRead,
    FileNotInSnapshot,
    NoSources,
)
from etl.query.directories import directories_named, find_directory
from etl.query.files import (
    file_caveats,
    file_completeness,
    files_named,
    find_file,
    find_includer,
)
from etl.query.results import least_sure
from etl.query.snapshot import LoadedSnapshot, list_snapshots

# Every parameter that a recipe may have, in the order in which to ask for them.
PARAMETERS = ("snapshot", "old", "new", "file", "header", "directory")
_ABOUT_SOURCES = {
    "best_cuts_in_a_directory",
    "headers_worth_splitting",
    "heaviest_sources",
    "precompiled_header_candidates",
    "sources_to_rebuild",
}


class Recipe(NamedTuple):
    """One file of `sql/cookbook`."""

    name: str
    description: str
    parameters: list[str]
    statement: str

    @property
    def title(self) -> str:
        """The name as a heading."""
        return self.name.replace("_", " ").capitalize()

    @property
    def question(self) -> str:
        """The first sentence of the description."""
        return self.description.partition("?")[0] + "?"

    @property
    def required(self) -> list[str]:
        """The parameters that need a value. An empty `snapshot` means all."""
        return [parameter for parameter in self.parameters if parameter != "snapshot"]


class RecipeAnswer(NamedTuple):
    """A recipe's rows. One of the columns is always `completeness`."""

    columns: list[str]
    rows: list[tuple[Any, ...]]
    caveats: list[Caveat]


def recipes() -> dict[str, Recipe]:
    """Gives the whole cookbook, by name."""
    return {
        name: Recipe(
            name,
            bundled_sql.opening_comment(statement),
            [parameter for parameter in PARAMETERS if re.search(rf":{parameter}\b", statement)],
            statement,
        )
        for name, statement in bundled_sql.read_all("cookbook").items()
    }


def find_recipe(name: str) -> Recipe:
    """Gives the recipe of that name, or raises an `EtlError` that lists them all."""
    known = recipes()
    if name not in known:
        raise EtlError(f"There is no recipe {name}. There are:", list(known))
    return known[name]


def run_recipe(session: Session, recipe: Recipe, given: Mapping[str, str]) -> RecipeAnswer:
    """Runs a recipe with what a user typed. A name that means nothing raises an `EtlError`."""
    if unknown := sorted(given.keys() - recipe.parameters):
        hint = "It takes:" if recipe.parameters else "It takes none."
        raise EtlError(f"{recipe.name} has no parameter {unknown[0]}. {hint}", recipe.parameters)
    if "old" in recipe.parameters:
        return _across_two(session, recipe, given)
    if "snapshot" in recipe.parameters:
        return _in_each(session, recipe, given)
    return _across_all(session, recipe)


def _across_two(session: Session, recipe: Recipe, given: Mapping[str, str]) -> RecipeAnswer:
    for side in ("old", "new"):
        if not given.get(side):
            names = [totals.snapshot for totals in list_snapshots(session)]
            raise EtlError(f"There is no snapshot with an empty name. For {side}, choose:", names)
    old, new = LoadedSnapshot(session, given["old"]), LoadedSnapshot(session, given["new"])
    completeness = least_sure(old.completeness(), new.completeness())
    table = _with_completeness(session.run(recipe.statement, **given), completeness)
    return RecipeAnswer(*table, old.caveats() + new.caveats())


def _across_all(session: Session, recipe: Recipe) -> RecipeAnswer:
    """The statement gives a row for each snapshot, which SQL cannot put in release order."""
    snapshots = _chosen_snapshots(session, "")
    columns, found = session.run(recipe.statement)
    by_name = {row[0]: row for row in found}
    rows = [(*by_name[s.name], s.completeness()) for s in snapshots if s.name in by_name]
    caveats = [c for s in snapshots for c in s.caveats() + _cost_caveats(s, recipe)]
    return RecipeAnswer([*columns, "completeness"], rows, caveats)


def _in_each(session: Session, recipe: Recipe, given: Mapping[str, str]) -> RecipeAnswer:
    """One name can mean a different file in each snapshot, so each gets a run of its own."""
    typed = {parameter: given.get(parameter, "").strip() for parameter in recipe.required}
    if missing := [parameter for parameter, name in typed.items() if not name]:
        raise EtlError(f"{recipe.name} needs a value for {missing[0]}.")
    snapshots = _chosen_snapshots(session, given.get("snapshot", ""))
    lacking = {s.name: name for s in snapshots if (name := _first_lacking(s, typed))}
    # If none has the name, asking the latest raises the error that suggests others.
    asked = [snapshot for snapshot in snapshots if snapshot.name not in lacking] or snapshots[-1:]
    answers = [_in_one(snapshot, recipe, typed) for snapshot in asked]
    caveats: list[Caveat] = [FileNotInSnapshot(name, s) for s, name in lacking.items()]
    caveats += [caveat for answer in answers for caveat in answer.caveats]
    return RecipeAnswer(answers[0].columns, [row for a in answers for row in a.rows], caveats)


def _chosen_snapshots(session: Session, name: str) -> list[LoadedSnapshot]:
    """Gives the one of that name, or all if the name is empty. Having none is an error."""
    names = [name] if name else [totals.snapshot for totals in list_snapshots(session)]
    return [LoadedSnapshot(session, name) for name in names] or [LoadedSnapshot(session, None)]


def _with_completeness(table: Table, completeness: Completeness) -> Table:
    if "completeness" in table.columns:  # of each row's own file
        return table
    return Table([*table.columns, "completeness"], [(*row, completeness) for row in table.rows])


def _first_lacking(snapshot: LoadedSnapshot, typed: Mapping[str, str]) -> str | None:
    for parameter, name in typed.items():
        look_up = directories_named if parameter == "directory" else files_named
        if not look_up(snapshot, name):
            return name
    return None


def _in_one(snapshot: LoadedSnapshot, recipe: Recipe, typed: Mapping[str, str]) -> RecipeAnswer:
    values = {"snapshot": snapshot.name}
    completeness, caveats = snapshot.completeness(), snapshot.caveats()
    if "file" in typed:
        file, namesakes = find_includer(snapshot, typed["file"])
        values["file"] = file.label
        completeness = file_completeness(snapshot, file)
        caveats = namesakes + file_caveats(snapshot, file)
    if "header" in typed:
        header, namesakes = find_file(snapshot, typed["header"])
        values["header"] = header.label
        caveats = namesakes + caveats
        if header.kind == "external" and not snapshot.totals.is_from_compiler:
            caveats.append(ExternalsNotRead())
    if "directory" in typed:
        values["directory"] = find_directory(snapshot, typed["directory"])
    table = _with_completeness(snapshot.session.run(recipe.statement, **values), completeness)
    return RecipeAnswer(*table, caveats + _cost_caveats(snapshot, recipe))


def _cost_caveats(snapshot: LoadedSnapshot, recipe: Recipe) -> list[Caveat]:
    totals = snapshot.totals
    if recipe.name in _ABOUT_SOURCES and not totals.source_count:
        return [NoSources()]
    if "_lines" in recipe.statement and totals.has_sizes and not totals.is_from_compiler:
        return [ExternalsHaveNoSize()]
    return []
