"""The command that compares two snapshots."""

from collections.abc import Iterator
from typing import NamedTuple

import click

from etl.cli.options import externals_option, limit_option, rank_option, with_database, with_output
from etl.cli.output import Output, is_for_people
from etl.database.address import Database
from etl.database.reading import reading
from etl.phrases import share
from etl.query.compare.diff import Diff, Resized, Size, compare
from etl.query.graph import Step
from etl.query.measures import Measure
from etl.query.snapshot import LoadedSnapshot
from etl.wording import changes as words
from etl.wording.changes import Section
from etl.wording.includes import include_text
from etl.wording.notes import in_words


class _Row(NamedTuple):
    """One change, for CSV and JSON. docs/diff.md describes the columns."""

    change: str
    file: str | None = None
    header: str | None = None
    before: int | None = None
    after: int | None = None
    cause: str | None = None
    completeness: str | None = None
    lines_before: int | None = None
    lines_after: int | None = None
    line: int | None = None
    condition: str | None = None
    weight: int | None = None
    percent: float | None = None


@click.command()
@click.argument("old")
@click.argument("new")
@rank_option("headers")
@limit_option
@externals_option
@with_output()
@with_database
def diff(
    database: Database,
    old: str,
    new: str,
    by: Measure | None,
    most: int,
    externals: bool,
    form: str,
) -> Output:
    """Show what changed from snapshot OLD to snapshot NEW, and the includes behind it.

    --limit applies to the rankings. All added and removed files and includes are listed, except
    in Markdown, where it applies to them too.

    \b
    Example:
      etl diff v2.0 v2.1
      etl diff main my-branch --format markdown
    """
    with reading(database) as session:
        before, after = LoadedSnapshot(session, old), LoadedSnapshot(session, new)
        changes = compare(before, after, externals=externals, by=by, most=most)
    lines = None
    if is_for_people(form):
        lines = ["- " * (form == "markdown") + total for total in _totals(changes)]
        lines += words.laid_out(form, list(_sections(changes, most)), most)
    return Output(_Row._fields, _rows(changes), in_words(changes.caveats), lines)


def _include_lists(changes: Diff) -> list[tuple[str, list[Step]]]:
    return [
        ("include added", changes.includes_added),
        ("include removed", changes.includes_removed),
        ("possible include added", changes.possible_includes_added),
        ("possible include removed", changes.possible_includes_removed),
    ]


def _totals(changes: Diff) -> Iterator[str]:
    before, after = changes.before, changes.after
    if changes.compiled:
        yield f"Lines as compiled: {words.change_text(*changes.compiled, with_percent=True)}"
    if before.lines is not None and after.lines is not None:
        title = "Lines pulled in, source by source" if changes.compiled else "Lines of all sources"
        yield f"{title}: {words.change_text(before.lines, after.lines, with_percent=True)}"
    pairs = words.change_text(before.headers, after.headers, with_percent=True)
    yield f"(source, header) pairs: {pairs}"


def _sections(changes: Diff, most: int) -> Iterator[Section]:
    measure = changes.scale.measure
    whole = changes.before.of(measure)
    for title, causes, sign in (
        ("New includes that cost the build most", changes.costs, 1),
        ("Removed includes that saved the build most", changes.savings, -1),
    ):
        cells = [words.cause_cells(cause, measure, whole, sign) for cause in causes]
        yield Section(title, ["include", "weight", "in"], cells)
    for title, sources, sign in (
        ("New sources", changes.sources_added, 1),
        ("Removed sources", changes.sources_removed, -1),
    ):
        cells = [[s, words.weight_text(sign * size, measure, whole)] for s, size in sources[:most]]
        yield Section(title, ["source", "weight"], cells)
    cells = [words.edit_cells(edit, whole) for edit in changes.edits]
    title = "Files whose own length changed"
    yield Section(title, ["file", "weight", "length"], cells)

    for verb, which, files in (
        ("grew", "new", changes.grew),
        ("shrank", "removed", changes.shrank),
    ):
        title = f"Files that {verb} most in {measure}, with the {which} #include behind each"
        cells = [_resized_cells(file, measure) for file in files]
        yield Section(title, ["file", measure, "include"], cells)
    for title, labels in (("added", changes.files_added), ("removed", changes.files_removed)):
        yield Section(f"Files {title}", ["file"], [*zip(labels)])
    for change, steps in _include_lists(changes):
        title = change.replace("include", "includes").capitalize()
        yield Section(title, ["include"], [[include_text(step)] for step in steps])


def _resized_cells(file: Resized, measure: Measure) -> list[str]:
    before, after = file.before.of(measure), file.after.of(measure)
    cause = words.cause_text(file.cause) if file.cause else ""
    if file.cause and file.cause.weight and file.cause.weight != abs(after - before):
        cause += f" brings {file.cause.weight:,}"
    return [file.file, words.change_text(before, after), cause]


def _rows(changes: Diff) -> Iterator[_Row]:
    measure, completeness = changes.scale.measure, changes.completeness
    whole = changes.before.of(measure)

    def resized(change: str, file: str | None, before: Size, after: Size) -> _Row:
        return _Row(
            change,
            file,
            before=before.headers,
            after=after.headers,
            completeness=completeness,
            lines_before=before.lines,
            lines_after=after.lines,
            percent=share(after.of(measure) - before.of(measure), whole),
        )

    yield resized("source pairs", None, changes.before, changes.after)
    for change, files in (("grew", changes.grew), ("shrank", changes.shrank)):
        for file, before, after, cause in files:
            row = resized(change, file, before, after)
            if cause:
                row = row._replace(
                    cause=f"{cause.file} -> {cause.header}",
                    line=cause.line,
                    condition=cause.condition,
                    weight=cause.weight,
                )
            yield row
    for change, labels, sizes in (
        ("file added", changes.files_added, dict(changes.sources_added)),
        ("file removed", changes.files_removed, {s: -n for s, n in changes.sources_removed}),
    ):
        for file in labels:
            weight = sizes.get(file)
            percent = share(weight, whole)
            yield _Row(change, file, completeness=completeness, weight=weight, percent=percent)

    weights = {(cause.file, cause.header): cause.weight for cause in changes.costs}
    weights |= {(cause.file, cause.header): -cause.weight for cause in changes.savings}
    for change, steps in _include_lists(changes):
        for step in steps:
            weight = None if step.is_possible else weights.get((step.file, step.header))
            yield _Row(
                change,
                step.file,
                step.header,
                completeness=completeness,
                line=step.line,
                condition=step.condition,
                weight=weight,
                percent=share(weight, whole),
            )
