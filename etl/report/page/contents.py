"""Gathers all that the page shows. The figures come from the questions that the commands ask."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from etl.query import rankings
from etl.query.caveats import Caveat, LeftOut
from etl.query.doubts import CauseOfDoubt, causes_of_doubt
from etl.query.files import File
from etl.query.graph import Graph
from etl.query.measures import Measure, choose_measure
from etl.query.rankings import Cut, Impact, Scope
from etl.query.snapshot import Completeness, LoadedSnapshot, Totals
from etl.report.page import notes, words
from etl.report.page.advice import Advice, advice
from etl.report.page.graph_data import graph_data
from etl.report.page.matrix import Matrix, directory_matrix
from etl.report.page.picture import Part, Picture, picture
from etl.report.page.tables import Ranking, Tables, doubt_table
from etl.report.page.trend import Trend, trend

MOST_CUTS = 1000


class Contents(NamedTuple):
    """All that the template needs, so that it is filled after the database is closed."""

    totals: Totals
    measure: Measure  # lines, or headers: the reads of one by a source
    notes: list[str]
    brought_notes: list[str]
    completeness: Completeness
    scope: Scope
    pathless_left_out: int  # files that the scope's globs could not judge
    files: list[File]
    places: dict[str, int]  # of each label among the files
    names: dict[str, str]  # to show for each label
    advice: Advice
    picture: Picture
    headers: Ranking
    heaviest: Ranking
    cuts: Ranking
    churn: Ranking
    trend: Trend | None
    causes: list[CauseOfDoubt]
    doubts: Ranking
    problems: Counter[str]
    matrix: Matrix
    cycles: list[list[str]]
    graph: dict[str, Any]


def gather(
    snapshot: LoadedSnapshot, scope: Scope, *, by: Measure | None, with_trend: bool
) -> Contents:
    """Asks the snapshot. The scope's globs narrow the rankings, and not the totals or search.

    Unless `by` says otherwise, costs are in lines where the snapshot has sizes.
    """
    totals = snapshot.totals
    measure = choose_measure(snapshot, by)
    if not totals.total_lines:  # without sources there is no build whose lines could be counted
        measure = "headers"
    graph = Graph(snapshot)
    files = list(graph.files.values())
    places = {file.label: place for place, file in enumerate(files)}
    names = words.shown_names(graph.files)
    # The switch for externals only hides rows, so that no figure depends on it.
    whole = scope._replace(externals=True)
    in_scope: Sequence[File] = files
    caveats: Sequence[Caveat] = ()
    if scope.has_globs:
        in_scope, _, caveats = rankings.files_in_scope(snapshot, whole)
    own = {file.label: file for file in in_scope if file.kind != "external"}
    impacts = _costliest_headers(graph, whole, measure)
    churning: Sequence[Impact] = ()
    if snapshot.knows.changes:
        churning = rankings.top(snapshot, whole, most=len(files), by="churn").rows
    cuts = _best_cuts(snapshot, whole, measure)
    past = trend(snapshot, measure) if with_trend else None
    causes = causes_of_doubt(snapshot)
    tables = Tables(totals, places, measure)
    return Contents(
        totals=totals,
        measure=measure,
        notes=notes.page_notes(snapshot),
        brought_notes=notes.brought_notes(snapshot),
        completeness=snapshot.completeness(),
        scope=scope,
        pathless_left_out=sum(c.count for c in caveats if isinstance(c, LeftOut)),
        files=files,
        places=places,
        names=names,
        advice=advice(graph, own, past, cuts, impacts, churning),
        picture=picture(_parts(snapshot, own, impacts, measure), measure),
        headers=tables.of_headers(impacts),
        heaviest=tables.of_heaviest(in_scope),
        cuts=tables.of_cuts(cuts),
        churn=tables.of_churn(churning),
        trend=past,
        causes=causes,
        doubts=doubt_table(causes),
        problems=Counter(row.problem for row in snapshot.problems()),
        matrix=directory_matrix(rankings.directories(snapshot, scope).rows),
        cycles=_cycles(snapshot, scope),
        graph=graph_data(graph, names),
    )


def _costliest_headers(graph: Graph, scope: Scope, measure: Measure) -> Sequence[Impact]:
    """Ranks the project's headers, and the externals that it includes itself."""
    snapshot, most = graph.snapshot, len(graph.files)
    if measure == "lines":
        return rankings.top(snapshot, scope, most=most, by="lines").rows
    rows = rankings.top(snapshot, scope, most=most, by="sources").rows
    own = [label for label, file in graph.files.items() if file.kind != "external"]
    named = {*own, *(header for label in own for header in graph.includes(label))}
    return [row for row in rows if row.header in named]


def _parts(
    snapshot: LoadedSnapshot, own: Mapping[str, File], impacts: Iterable[Impact], measure: Measure
) -> list[Part]:
    """Shares the build's cost out among these files of the project."""
    if measure != "lines":
        has_sources = snapshot.totals.source_count > 0
        return [Part(f, f.source_count if has_sources else f.includer_count) for f in own.values()]
    lines = Counter({impact.header: impact.total_lines or 0 for impact in impacts})
    lines.update({label: f.line_count or 0 for label, f in own.items() if f.kind == "source"})
    charges = snapshot.rows("report_charges")
    return [
        *(Part(file, lines[label]) for label, file in own.items()),
        *(Part(own[file], charged, header) for file, header, charged in charges if file in own),
    ]


def _best_cuts(snapshot: LoadedSnapshot, scope: Scope, measure: Measure) -> Sequence[Cut]:
    """Gives the best cuts. The table sorts by either measure, so it needs the best by each."""
    cuts = rankings.cuts(snapshot, scope, most=MOST_CUTS, by=measure).rows
    if len(cuts) < MOST_CUTS or measure != "lines":
        return cuts
    others = set(rankings.cuts(snapshot, scope, most=MOST_CUTS, by="headers").rows) - set(cuts)
    return [*cuts, *sorted(others, key=lambda cut: (-(cut.saved_lines or 0), cut.file, cut.header))]


def _cycles(snapshot: LoadedSnapshot, scope: Scope) -> list[list[str]]:
    members = defaultdict(list)
    for cycle, file in rankings.cycles(snapshot, scope).rows:
        members[cycle].append(file)
    return list(members.values())
