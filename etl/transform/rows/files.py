"""The rows of the tables about files, and the snapshot's totals."""

from collections import Counter
from typing import Any

import numpy as np

from etl.records.arrays import NONE, Flags
from etl.records.snapshot import Rows
from etl.transform.facts import NO_EDGES, File
from etl.transform.graph.answers import Answers
from etl.transform.graph.digraph import flags
from etl.transform.rows import units
from etl.transform.rows.columns import fields, integers, known, seconds


def of_files(files: dict[int, File]) -> Rows:
    """Gives the rows of `files`."""
    names = ("label", "name", "path", "directory", "page_key", "kind", "code_hash")
    return Rows("files", {"file_id": integers(list(files)), **fields([*files.values()], *names)})


def file_counts(answers: Answers) -> Rows:
    """Gives the rows of `file_counts`."""
    facts = answers.facts
    columns = {
        "file_id": integers(list(facts.files)),
        **_counts(answers),
        **_doubts(answers),
        **_sizes(answers),
        **(units.file_columns(facts, facts.compilation) if facts.compilation else {}),
    }
    return Rows("file_counts", columns)


def _counts(answers: Answers) -> dict[str, Any]:
    facts, graph, totals = answers.facts, answers.graph, answers.totals()
    ids = list(facts.files)
    unnamed_counts = np.zeros(graph.size, np.int64)
    unnamed_counts[facts.unnamed_counts[:, 0]] = facts.unnamed_counts[:, 1]
    all_sources = int(graph.is_source.sum())
    return {
        "direct_count": np.bincount(graph.direct[:, 0], minlength=graph.size)[ids],
        "header_count": totals.headers[ids],
        "project_header_count": totals.project_headers[ids],
        "possible_count": totals.possible_headers[ids],
        "unnamed_count": unnamed_counts[ids],
        "includer_count": totals.includers[ids],
        "source_count": totals.sources[ids],
        "source_percent": [
            round(100 * sources / all_sources, 2) if all_sources else None
            for sources in totals.sources[ids].tolist()
        ],
        "is_named": _named_by_project(answers)[ids].tolist(),
        "cycle": answers.cycle_numbers()[ids],
    }


def _named_by_project(answers: Answers) -> Flags:
    """Flags the headers that a line in one of the project's own files includes."""
    graph = answers.graph
    written = (edges for evidence, edges in answers.facts.includes.items() if evidence != "forced")
    edges = np.concatenate([NO_EDGES, *written])
    return flags(graph.size, edges[~graph.is_external[edges[:, 0]], 1])


def _doubts(answers: Answers) -> dict[str, Any]:
    files = answers.facts.files
    doubts = [answers.doubts.get(file) for file in files]
    further_doubts = map(answers.further_doubts.get, files)
    return {
        "completeness": [
            None if file.kind == "external" else doubt.completeness if doubt else "exact"
            for file, doubt in zip(files.values(), doubts, strict=True)
        ],
        "doubt": [doubt and doubt.phrase for doubt in doubts],
        "remedy": [doubt and doubt.remedy for doubt in doubts],
        "further_doubt": [doubt and doubt.phrase for doubt in further_doubts],
        "may_lack_externals": (~answers.prices.counts_externals[list(files)]).tolist(),
    }


def _sizes(answers: Answers) -> dict[str, Any]:
    facts, totals, brought = answers.facts, answers.totals(), answers.brought()
    ids = list(facts.files)
    line_counts = integers([file.line_count for file in facts.files.values()])
    # Doxygen's externals have no size, and a total of 0 would say that they cost nothing.
    has_total = facts.has_sizes() & ((line_counts != NONE) | ~answers.graph.is_external[ids])
    columns: dict[str, Any] = {
        "line_count": line_counts,
        "total_lines": known(has_total, totals.lines[ids]),
        "project_total_lines": known(has_total, totals.project_lines[ids]),
        "added_lines": known(line_counts != NONE, totals.added_lines[ids]),
        "brought_lines": known(has_total, brought.lines[ids]),
        "brought_project_lines": known(has_total, brought.project_lines[ids]),
    }
    if facts.is_timed():
        columns["brought_seconds"] = seconds(True, brought.seconds[ids])
    return columns


def snapshot_totals(answers: Answers) -> Rows:
    """Gives the columns of the snapshot's own row that the answers fill."""
    facts, graph, totals = answers.facts, answers.graph, answers.totals()
    own = [number for number, file in facts.files.items() if file.kind != "external"]
    doubted = Counter(answers.doubts[file].completeness for file in own if file in answers.doubts)
    figures = {
        "file_count": len(own),
        "source_count": int(graph.is_source.sum()),
        "exact_file_count": len(own) - doubted.total(),
        "conditional_file_count": doubted["conditional"],
        "further_doubt_count": len(answers.further_doubts.keys() & own),
        "partial_file_count": doubted["partial"],
        "include_count": len(graph.direct),
        "pair_count": int(totals.headers[: graph.file_count].sum()),
        "possible_pair_count": int(totals.possible_headers.sum()),
    }
    if facts.has_sizes():
        figures["total_lines"] = int(totals.lines @ graph.parse_counts)
        figures["project_total_lines"] = int(totals.project_lines @ graph.parse_counts)
    if facts.compilation:
        figures |= units.sums_of(facts.compilation.units)
        figures["repeated_lines"] = facts.compilation.repeated_lines
    return Rows("snapshots", {name: [figure] for name, figure in figures.items()})
