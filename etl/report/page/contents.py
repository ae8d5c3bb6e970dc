"""Gathers all that the page shows. The figures come from the questions that the commands ask."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from etl.query import rankings
from etl.query.caveats import Completeness, UnknownPaths
from etl.query.file_sets.measures import Measure
from etl.query.files import File, all_files
from etl.query.rankings import Cut, Scope
from etl.query.snapshot import LoadedSnapshot, Totals
from etl.report.page.graph_data import graph_data
from etl.report.page.matrix import Matrix, directory_matrix
from etl.report.page.picture import Picture, picture
from etl.report.page.tables import Ranking, Tables, doubt_table
from etl.report.page.trend import History, Trend, history, trend

MOST_CUTS = 1000


class Figures(NamedTuple):
    """What changes with the switch for external headers. The page has both, if there are any."""

    externals: bool
    lines: int  # that all sources together read
    reads: int  # of a header by a source
    picture: Picture
    headers: Ranking
    heaviest: Ranking
    cuts: Ranking
    trend: Trend | None


class Contents(NamedTuple):
    """All that the template needs, so that it is filled after the database is closed."""

    totals: Totals
    in_lines: bool  # or else costs are counted in reads of a header by a source
    completeness: Completeness
    scope: Scope
    pathless_left_out: int  # files that the scope's globs could not judge
    files: list[File]
    places: dict[str, int]  # of each label among the files
    versions: list[Figures]
    history: History | None
    doubts: Ranking
    remedies: Counter[str]  # with the number of files that each would help
    problems: Counter[str]
    matrix: Matrix
    cycles: list[list[str]]
    graph: dict[str, Any]


def gather(
    snapshot: LoadedSnapshot, scope: Scope, *, by_lines: bool | None, with_trend: bool
) -> Contents:
    """Asks the snapshot. The scope's globs narrow the rankings, and not the totals or search.

    Unless `by_lines` says otherwise, costs are in lines where the snapshot has sizes.
    """
    totals = snapshot.totals
    # Without sources there is no build whose lines could be counted.
    in_lines = bool(totals.total_lines) and by_lines is not False
    files = all_files(snapshot)
    places = {file.label: place for place, file in enumerate(files)}
    in_scope, _, caveats = rankings.files_in_scope(snapshot, scope)
    sources = [file for file in files if file.kind == "source"]
    has_externals = any(file.kind == "external" for file in files)
    tables = Tables(totals, places, in_lines=in_lines)
    past = history(snapshot, in_lines=in_lines) if with_trend else None

    def figures(externals: bool) -> Figures:
        chosen = scope._replace(externals=externals)
        impacts = rankings.top(snapshot, chosen, most=len(files), by_lines=by_lines).rows
        cuts = _best_cuts(snapshot, chosen, in_lines=in_lines)
        return Figures(
            externals=externals,
            lines=sum(map(Measure("lines", externals).total, sources)),
            reads=sum(map(Measure("headers", externals).total, sources)),
            picture=picture(in_scope, impacts, totals, in_lines=in_lines),
            headers=tables.of_headers(impacts),
            heaviest=tables.of_heaviest(in_scope, externals=externals),
            cuts=tables.of_cuts(cuts),
            trend=past and trend(past, externals=externals),
        )

    return Contents(
        totals=totals,
        in_lines=in_lines,
        completeness=snapshot.completeness(),
        scope=scope,
        pathless_left_out=sum(c.count for c in caveats if isinstance(c, UnknownPaths)),
        files=files,
        places=places,
        versions=list(map(figures, [True, False] if has_externals else [scope.externals])),
        history=past,
        doubts=doubt_table(files),
        remedies=Counter(file.remedy for file in files if file.remedy),
        problems=Counter(row.problem for row in snapshot.problems()),
        matrix=directory_matrix(rankings.directories(snapshot, scope).rows),
        cycles=_cycles(snapshot, scope),
        graph=graph_data(snapshot, files),
    )


def _best_cuts(snapshot: LoadedSnapshot, scope: Scope, *, in_lines: bool) -> Sequence[Cut]:
    """Gives the best cuts. The table sorts by either measure, so it needs the best by each."""
    cuts = rankings.cuts(snapshot, scope, most=MOST_CUTS, by_lines=in_lines).rows
    if len(cuts) < MOST_CUTS or not in_lines:
        return cuts
    others = set(rankings.cuts(snapshot, scope, most=MOST_CUTS, by_lines=False).rows) - set(cuts)
    return [*cuts, *sorted(others, key=lambda cut: (-(cut.saved_lines or 0), cut.file, cut.header))]


def _cycles(snapshot: LoadedSnapshot, scope: Scope) -> list[list[str]]:
    members = defaultdict(list)
    for cycle, file in rankings.cycles(snapshot, scope).rows:
        members[cycle].append(file)
    return list(members.values())
