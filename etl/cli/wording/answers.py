"""The layout of the answers about one file, for people and for programs."""

from collections.abc import Sequence

from etl.cli.output import Output, is_for_people, output_of, preformatted, table_in
from etl.cli.wording import diagrams
from etl.query.caveats import LeftOut
from etl.query.files import File
from etl.query.hierarchy import Branch, Link
from etl.query.pull_ins import PullIn
from etl.query.results import Result
from etl.wording.includes import NO_CHAIN, place, when_taken
from etl.wording.notes import in_words

# What --possible adds to CSV and JSON. The last three describe the first possible include on the
# way, but `condition` joins the conditions of them all.
_POSSIBLE_COLUMNS = ["certainty", "through_file", "through_line", "condition"]
_LINK_COLUMNS = ["file", "header", "evidence", "completeness", "line", "condition"]
_POSSIBLE_TITLE = "Possible, under other macros or include paths:"


def pull_ins(noun: str, result: Result[PullIn], form: str, possible: bool) -> Output:
    """Lays out a list of headers or includers. `noun` is the name of the first column."""
    columns = [noun, f"{noun}_kind", "depth"]
    shown = [row for row in result.rows if possible or not row.is_possible]
    notes = _notes(result, left_out=len(result.rows) - len(shown))
    if not is_for_people(form):
        rows = [[*row[:3], result.completeness, *_certainty(row, possible)] for row in shown]
        return Output([*columns, "completeness", *_certainty_columns(possible)], rows, notes)

    lines = list(table_in(form, columns, [row[:3] for row in shown if not row.is_possible]))
    if possibles := [[*row[:3], _through(row)] for row in shown if row.is_possible]:
        lines += ["", _POSSIBLE_TITLE, "", *table_in(form, [*columns, "through"], possibles)]
    return Output(notes=notes, lines=lines)


def tree(root: str, result: Result[Branch], form: str, possible: bool) -> Output:
    """Lays out a file's headers, each under the file that includes it."""
    shown = [row for row in result.rows if possible or not row.pull_in.is_possible]
    notes = _notes(result, left_out=len(result.rows) - len(shown))
    if is_for_people(form):
        return Output(notes=notes, lines=preformatted(form, [*diagrams.tree_lines(root, shown)]))
    columns = ["header", "header_kind", "depth", "included_by", "completeness"]
    rows = [
        [*pull_in[:3], step and step.file, result.completeness, *_certainty(pull_in, possible)]
        for pull_in, step in shown
    ]
    return Output([*columns, *_certainty_columns(possible)], rows, notes)


def why(file: File, header: File, result: Result[Link], form: str, possible: bool) -> Output:
    """Lays out the chain from a file to a header, or says why there is none."""
    is_possible = any(link.is_possible for link in result.rows)
    links = [] if is_possible and not possible else result.rows
    steps = [link.step for link in links if link.step]
    if is_possible:
        verdict = [f"{file.label} may pull in {header.label}, under other macros or include paths."]
        verdict += [] if possible else ["Add --possible to see the chain."]
    elif links and not steps:
        verdict = [f"{file.label} pulls in {header.label}, but {NO_CHAIN}."]
    elif links:
        verdict = []
    elif result.completeness == "exact" and "externals not read" not in result.caveats:
        verdict = [f"{file.label} does not pull in {header.label}."]
    else:
        verdict = [f"{file.label} is not known to pull in {header.label}."]
    notes = verdict + in_words(result.caveats)

    if is_for_people(form):
        lines = [*diagrams.chain_lines(steps)] if steps else []
        return Output(notes=notes, lines=preformatted(form, lines))
    columns, rows, *_ = output_of(result._replace(rows=links), _LINK_COLUMNS)
    depths = [depth if link.step else None for depth, link in enumerate(links, start=1)]
    rows = [[depth, *row] for depth, row in zip(depths, rows, strict=True)]
    return Output(["depth", *columns], rows, notes)


def graph(root: str, result: Result[Link], form: str) -> Output:
    """Lays out a graph, as a diagram or with a row for each arrow."""
    notes = in_words(result.caveats)
    if form == "dot":
        return Output(notes=notes, lines=[*diagrams.dot_lines(root, result.rows)])
    if form in ("mermaid", "markdown"):
        lines = [*diagrams.mermaid_lines(root, result.rows)]
        return Output(notes=notes, lines=preformatted(form, lines, language="mermaid"))
    if form == "table":
        rows = [
            [place(link.file, link.line), link.header, link.evidence, link.condition]
            for link in result.rows
        ]
        return Output(["file", "header", "evidence", "condition"], rows, notes)
    return output_of(result, _LINK_COLUMNS)


def _notes(result: Result[object], *, left_out: int) -> list[str]:
    return in_words([*result.caveats, *[LeftOut("only possible", left_out)] * bool(left_out)])


def _through(row: PullIn) -> str:
    """Such as `a.h:3 (if defined(_WIN32)), then b.h:7 (if DEBUG)`."""
    steps = (f"{place(step.file, step.line)} ({when_taken(step)})" for step in row.through)
    return ", then ".join(steps) or NO_CHAIN


def _certainty_columns(possible: bool) -> Sequence[str]:
    return _POSSIBLE_COLUMNS if possible else ()


def _certainty(row: PullIn, possible: bool) -> Sequence[object]:
    if not possible:
        return ()
    if not row.through:
        return ["possible" if row.is_possible else "sure", None, None, None]
    conditions = list(dict.fromkeys(step.condition for step in row.through if step.condition))
    if len(conditions) > 1:
        conditions = [f"({condition})" for condition in conditions]
    return ["possible", row.through[0].file, row.through[0].line, " && ".join(conditions) or None]
