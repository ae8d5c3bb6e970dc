"""The cookbook's queries, run with names checked and looked up as the commands do it.

On its own, a query gives no rows for a mistyped name, and that reads like an answer.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from etl.database import bundled_sql
from etl.database.reading import Session, Table
from etl.errors import EtlError
from etl.query import caveats, names
from etl.query.caveats import Caveat
from etl.query.files import file_completeness
from etl.query.measures import Measure, Scale
from etl.query.snapshot import Completeness, LoadedSnapshot, least_sure, list_snapshots
from etl.query.sql.recipe_caveats import (
    CannotAnswer,
    ComparedWithItself,
    InSnapshot,
    RecipeCaveat,
    lack_of,
)

# Every parameter that a recipe may have, in the order in which to ask for them.
PARAMETERS = ("snapshot", "old", "new", "file", "header", "directory")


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


class BadParameterError(EtlError):
    """The value of `parameter` means nothing, or more than one thing."""

    def __init__(self, parameter: str, error: EtlError) -> None:
        super().__init__(str(error), error.choices)
        self.parameter = parameter


class RecipeAnswer(NamedTuple):
    """A recipe's rows. One of the columns is always `completeness`."""

    columns: list[str]
    rows: list[tuple[Any, ...]]
    caveats: list[RecipeCaveat]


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
    from etl.query.compare.comparison import Comparison

    old, new = (_snapshot(session, side, given.get(side, "")) for side in ("old", "new"))
    completeness = least_sure(old.completeness(), new.completeness())
    table = _with_completeness(session.run(recipe.statement, **given), completeness)
    if old.name == new.name:
        return RecipeAnswer(*table, [ComparedWithItself(old.name)])
    both = Comparison(old, new)
    measure: Measure | None = None if _counts_lines(recipe) else "headers"
    return RecipeAnswer(*table, [*both.caveats(both.scale(measure, externals=True))])


def _across_all(session: Session, recipe: Recipe) -> RecipeAnswer:
    """The statement gives a row for each snapshot, which SQL cannot put in release order."""
    snapshots = _all_snapshots(session)
    columns, found = session.run(recipe.statement)
    by_name = {row[0]: row for row in found}
    rows = [(*by_name[s.name], s.completeness()) for s in snapshots if s.name in by_name]
    notes: list[RecipeCaveat] = [
        InSnapshot(snapshot.name, caveat)
        for snapshot in snapshots
        for caveat in caveats.about_snapshot(snapshot) + _about_lines(snapshot, recipe)
    ]
    return RecipeAnswer([*columns, "completeness"], rows, notes)


def _in_each(session: Session, recipe: Recipe, given: Mapping[str, str]) -> RecipeAnswer:
    """One name can mean a different file in each snapshot, so each gets a run of its own."""
    typed = {parameter: given.get(parameter, "").strip() for parameter in recipe.required}
    if missing := [parameter for parameter, name in typed.items() if not name]:
        raise EtlError(f"{recipe.name} needs a value for {missing[0]}.")
    chosen = given.get("snapshot")
    snapshots = [_snapshot(session, "snapshot", chosen)] if chosen else _all_snapshots(session)

    answers: list[RecipeAnswer] = []
    refusals: list[CannotAnswer] = []
    for snapshot in snapshots:
        try:
            answers.append(_in_one(snapshot, recipe, typed, is_alone=len(snapshots) == 1))
        except BadParameterError as error:
            refusals.append(CannotAnswer(snapshot.name, error))
    if not answers:
        raise refusals[-1].error
    rows = [row for answer in answers for row in answer.rows]
    return RecipeAnswer(
        answers[0].columns, rows, [*refusals, *(c for a in answers for c in a.caveats)]
    )


def _in_one(
    snapshot: LoadedSnapshot, recipe: Recipe, typed: Mapping[str, str], *, is_alone: bool
) -> RecipeAnswer:
    values = {"snapshot": snapshot.name}
    completeness, doubts = snapshot.completeness(), caveats.about_snapshot(snapshot)
    if "file" in typed:
        with _blaming("file"):
            file, namesakes = names.find_includer(snapshot, typed["file"])
        values["file"] = file.label
        completeness = file_completeness(snapshot, file)
        doubts = namesakes + caveats.about_headers_of(snapshot, file)
    if "header" in typed:
        with _blaming("header"):
            header, namesakes = names.find_file(snapshot, typed["header"])
        values["header"] = header.label
        doubts = namesakes + doubts + caveats.about_ways_to(snapshot, header.kind)
    if "directory" in typed:
        with _blaming("directory"):
            values["directory"] = names.find_directory(snapshot, typed["directory"])
    table = _with_completeness(snapshot.session.run(recipe.statement, **values), completeness)
    if lack := lack_of(snapshot, recipe.name):
        return RecipeAnswer(table.columns, [], [lack])
    doubts += _about_lines(snapshot, recipe)
    if re.search("(brought|saved)_seconds", recipe.statement):
        doubts += caveats.about_estimated_seconds(snapshot, externals=True)
    return RecipeAnswer(*table, [c if is_alone else InSnapshot(snapshot.name, c) for c in doubts])


def _snapshot(session: Session, parameter: str, name: str) -> LoadedSnapshot:
    with _blaming(parameter):
        if not name:
            known = [totals.snapshot for totals in list_snapshots(session)]
            message = f"There is no snapshot with an empty name. For {parameter}, choose:"
            raise EtlError(message, known)
        return LoadedSnapshot(session, name)


def _all_snapshots(session: Session) -> list[LoadedSnapshot]:
    """Having none is an error."""
    known = [LoadedSnapshot(session, totals.snapshot) for totals in list_snapshots(session)]
    return known or [LoadedSnapshot(session, None)]


@contextmanager
def _blaming(parameter: str) -> Iterator[None]:
    try:
        yield
    except EtlError as error:
        raise BadParameterError(parameter, error) from None


def _with_completeness(table: Table, completeness: Completeness) -> Table:
    if "completeness" in table.columns:  # of each row's own file
        return table
    return Table([*table.columns, "completeness"], [(*row, completeness) for row in table.rows])


def _counts_lines(recipe: Recipe) -> bool:
    return re.search(r"\b(total|saved|brought|pulled|rebuild)_lines", recipe.statement) is not None


def _about_lines(snapshot: LoadedSnapshot, recipe: Recipe) -> list[Caveat]:
    return caveats.about_sizes(snapshot, Scale("lines", True)) if _counts_lines(recipe) else []
