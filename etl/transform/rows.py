"""Facts and answers as table rows. Large tables come in runs, so that memory stays flat."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from operator import attrgetter
from posixpath import dirname
from typing import Any

import numpy as np

from etl.records.arrays import NONE, Flags, Ints
from etl.records.snapshot import Problem, Rows
from etl.transform.facts import NO_EDGES, Facts, File, IncludeLine
from etl.transform.graph.answers import Answers
from etl.transform.graph.closure import FileCounts
from etl.transform.graph.digraph import among, as_tuples, flags, pack, union


def of_problems(problems: Sequence[Problem]) -> Rows:
    """Gives the rows of `problems`."""
    texts = _texts(problems, "document", "problem", "detail")
    return Rows("problems", {"problem_id": np.arange(len(problems)), **texts})


def of_files(files: dict[int, File]) -> Rows:
    """Gives the rows of `files`."""
    texts = _texts(list(files.values()), "label", "name", "path", "page_key", "kind")
    directories = [_directory(file) for file in files.values()]
    return Rows("files", {"file_id": _integers(list(files)), "directory": directories, **texts})


def of_answers(answers: Answers) -> Iterator[Rows]:
    """Gives the rows of all other tables that both kinds of input share."""
    facts, direct = answers.facts, answers.graph.direct
    yield _directives(facts.include_lines)
    yield _possible_direct_includes(facts, direct)
    yield _omitted_includes(facts.differences.omitted_includes)
    yield _directory_includes(direct, facts.files)

    sums = np.zeros((len(FileCounts._fields), answers.graph.size), np.int64)
    possible_runs = []
    for pairs, possible_pairs, totals in answers.closures():
        columns = {"file_id": pairs.starts, "header_id": pairs.files, "depth": pairs.depths}
        yield Rows("pull_ins", columns, total=answers.most_pairs)
        possible_runs.append(possible_pairs)
        sums += totals
    totals = FileCounts._make(sums)
    for run in possible_runs:
        yield Rows("possible_pull_ins", _ends(run), total=int(totals.possible_headers.sum()))

    yield _file_counts(answers, totals)
    yield _includes(answers)
    yield _snapshot_totals(answers, totals)


def _integers(values: Sequence[int | None]) -> Ints:
    return np.array([NONE if value is None else value for value in values], np.int64)


def _texts(records: Sequence[object], *names: str) -> dict[str, list[Any]]:
    return {name: list(map(attrgetter(name), records)) for name in names}


def _ends(edges: Ints) -> dict[str, Ints]:
    return {"file_id": edges[:, 0], "header_id": edges[:, 1]}


def _directory(file: File) -> str | None:
    return file.path and (dirname(file.path) or ".")


def _has_sizes(facts: Facts) -> bool:
    return any(file.line_count is not None for file in facts.files.values())


def _directives(include_lines: Sequence[IncludeLine]) -> Rows:
    lines = sorted(include_lines, key=attrgetter("file", "line"))
    columns = {
        "file_id": _integers([line.file for line in lines]),
        "position": np.arange(len(lines)),
        "line": _integers([line.line for line in lines]),
        "header_id": _integers([line.header for line in lines]),
        **_texts(lines, "spelling", "condition", "taken"),
    }
    return Rows("directives", columns, total=len(lines))


def _possible_direct_includes(facts: Facts, direct: Ints) -> Rows:
    firsts = {(step.file, step.header): step for step in reversed(facts.possible_includes)}
    sure = set(as_tuples(direct) if firsts else ())
    steps = [firsts[ends] for ends in sorted(firsts.keys() - sure)]
    columns = {
        "file_id": _integers([step.file for step in steps]),
        "header_id": _integers([step.header for step in steps]),
        "line": _integers([step.line for step in steps]),
        **_texts(steps, "reason", "condition"),
    }
    return Rows("possible_direct_includes", columns, total=len(steps))


def _omitted_includes(omitted: Ints) -> Rows:
    rows = np.unique(omitted, axis=0)
    return Rows("omitted_includes", {"source_id": rows[:, 0], **_ends(rows[:, 1:])})


def _directory_includes(direct: Ints, files: dict[int, File]) -> Rows:
    directory = {n: _directory(file) for n, file in files.items() if file.kind != "external"}
    ends = Counter(zip(*(map(directory.get, side) for side in direct.T.tolist()), strict=True))
    counts = sorted((pair, count) for pair, count in ends.items() if all(pair))
    columns = {
        "directory_include_id": np.arange(len(counts)),
        "from_directory": [pair[0] for pair, _ in counts],
        "to_directory": [pair[1] for pair, _ in counts],
        "include_count": _integers([count for _, count in counts]),
    }
    return Rows("directory_includes", columns)


def _file_counts(answers: Answers, totals: FileCounts) -> Rows:
    facts, graph = answers.facts, answers.graph
    ids = _integers(list(facts.files))
    doubts = [answers.doubts.get(file) for file in facts.files]
    line_counts = _integers([file.line_count for file in facts.files.values()])
    # Doxygen's externals have no size, and a total of 0 would say that they cost nothing.
    has_total = _has_sizes(facts) & ((line_counts != NONE) | ~graph.is_external[ids])
    unnamed_counts = np.zeros(graph.size, np.int64)
    unnamed_counts[facts.unnamed_counts[:, 0]] = facts.unnamed_counts[:, 1]
    all_sources = int(graph.is_source.sum())
    columns = {
        "file_id": ids,
        "direct_count": np.bincount(graph.direct[:, 0], minlength=graph.size)[ids],
        "header_count": totals.headers[ids],
        "project_header_count": totals.project_headers[ids],
        "possible_count": totals.possible_headers[ids],
        "unnamed_count": unnamed_counts[ids],
        "completeness": [
            None if file.kind == "external" else doubt.completeness if doubt else "exact"
            for file, doubt in zip(facts.files.values(), doubts, strict=True)
        ],
        "doubt": [doubt and doubt.phrase for doubt in doubts],
        "remedy": [doubt and doubt.remedy for doubt in doubts],
        "further_doubt": [
            doubt and doubt.phrase for doubt in map(answers.further_doubts.get, facts.files)
        ],
        "may_lack_externals": (~answers.prices.counts_externals[ids]).tolist(),
        "includer_count": totals.includers[ids],
        "source_count": totals.sources[ids],
        "source_percent": [
            round(100 * sources / all_sources, 2) if all_sources else None
            for sources in totals.sources[ids].tolist()
        ],
        "is_named": _named_by_project(answers)[ids].tolist(),
        "cycle": answers.cycle_numbers()[ids],
        "line_count": line_counts,
        "total_lines": np.where(has_total, totals.lines[ids], NONE),
        "project_total_lines": np.where(has_total, totals.project_lines[ids], NONE),
        "added_lines": np.where(line_counts == NONE, NONE, totals.added_lines[ids]),
    }
    return Rows("file_counts", columns)


def _named_by_project(answers: Answers) -> Flags:
    """Flags the headers that a line in one of the project's own files includes."""
    graph = answers.graph
    written = (edges for evidence, edges in answers.facts.includes.items() if evidence != "forced")
    edges = np.concatenate([NO_EDGES, *written])
    return flags(graph.size, edges[~graph.is_external[edges[:, 0]], 1])


def _includes(answers: Answers) -> Rows:
    facts, direct = answers.facts, answers.graph.direct
    evidence = np.full(len(direct), "", object)
    for kind in ("forced", "deduced", "stated"):  # the last that applies stays
        edges = union(facts.includes.get(kind, NO_EDGES))
        evidence[among(pack(*direct.T), pack(*edges.T))] = kind
    all_lines = _lines_of_includes(facts.include_lines, direct)
    lines = [min(repeats, key=_main_line_first, default=None) for repeats in all_lines]

    saved = answers.savings()
    # From an incomplete input a saving is a lower bound, and one of 0 says nothing.
    is_known = (saved.headers > 0) | facts.has_every_include
    is_sized = is_known & _has_sizes(facts)
    columns = {
        **_ends(direct),
        "evidence": evidence.tolist(),
        "line": _integers([line.line if line else None for line in lines]),
        "condition": [line and line.condition for line in lines],
        "repeat_count": _integers([len(repeats) - 1 if repeats else None for repeats in all_lines]),
        "saved_inclusions": np.where(is_known, saved.headers, NONE),
        "saved_project_inclusions": np.where(is_known, saved.project_headers, NONE),
        "saved_lines": np.where(is_sized, saved.lines, NONE),
        "saved_project_lines": np.where(is_sized, saved.project_lines, NONE),
        "saving": ["exact" if facts.has_every_include else "at least"] * len(direct),
    }
    return Rows("includes", columns, total=len(direct))


def _lines_of_includes(lines: Sequence[IncludeLine], direct: Ints) -> list[Collection[IncludeLine]]:
    """Gives for each direct include the lines that make it."""
    by_ends: defaultdict[tuple[int, int | None], dict[int, IncludeLine]] = defaultdict(dict)
    for line in lines:
        if line.taken:
            by_ends[line.file, line.header][line.line] = line
    return [by_ends[ends].values() for ends in as_tuples(direct)]


def _main_line_first(line: IncludeLine) -> tuple[bool, int]:
    return line.condition is not None, line.line


def _snapshot_totals(answers: Answers, totals: FileCounts) -> Rows:
    facts, graph = answers.facts, answers.graph
    own = [number for number, file in facts.files.items() if file.kind != "external"]
    doubted = Counter(answers.doubts[file].completeness for file in own if file in answers.doubts)
    counts = {
        "file_count": len(own),
        "source_count": graph.is_source.sum(),
        "exact_file_count": len(own) - doubted.total(),
        "conditional_file_count": doubted["conditional"],
        "further_doubt_count": len(answers.further_doubts.keys() & own),
        "partial_file_count": doubted["partial"],
        "include_count": len(graph.direct),
        "pair_count": totals.headers.sum(),
        "possible_pair_count": totals.possible_headers.sum(),
    }
    if _has_sizes(facts):
        counts["total_lines"] = totals.lines[graph.is_source].sum()
        counts["project_total_lines"] = totals.project_lines[graph.is_source].sum()
    return Rows("snapshots", {name: np.array([count], np.int64) for name, count in counts.items()})
