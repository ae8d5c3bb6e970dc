"""Each source's own graph, as its differences from the union of all of them."""

from array import array
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from etl.records.arrays import Ints
from etl.records.compiler import Build, Unit
from etl.transform.facts import Differences
from etl.transform.graph.digraph import as_edges, pack


class Graphs(NamedTuple):
    """The includes and sizes of a whole build."""

    stated: Ints
    forced: Ints
    line_counts: dict[int, int]  # what each file has in most sources; a source's is its own
    differences: Differences


class _NumberedReading(NamedTuple):
    """A reading, with numbers for paths."""

    file: int
    line_count: int
    headers: frozenset[int]


def work_out_graphs(build: Build, numbers: Mapping[str, int]) -> Graphs:
    """Takes a build and each path's number. A source built twice has the union of its units."""
    readings = [
        _NumberedReading(
            numbers[r.file],
            r.line_count,
            frozenset(numbers[i.header] for i in r.includes if i.header),
        )
        for r in build.readings
    ]
    units: defaultdict[int, list[Unit]] = defaultdict(list)
    for unit in build.units:
        units[numbers[unit.source]].append(unit)
    forced = {s: {numbers[path] for unit in units[s] for path in unit.forced} - {s} for s in units}
    all_headers = defaultdict(set, {source: set(headers) for source, headers in forced.items()})
    for file, _, headers in readings:
        all_headers[file] |= headers

    omitted, sizes = array("i"), array("i")  # triples, flat: there can be millions
    for source, its_units in units.items():
        own_headers, line_counts = _seen_by(its_units, readings)
        own_headers[source] |= forced[source]
        for file, headers in own_headers.items():
            sizes.extend((source, file, line_counts[file]))
            if len(headers) < len(all_headers[file]):
                for header in all_headers[file] - headers:
                    omitted.extend((source, file, header))

    all_sizes = np.array(sizes, np.int32).reshape(-1, 3)
    usual = _usual_line_counts(all_sizes, len(numbers))
    return Graphs(
        stated=as_edges({(file, header) for file, _, headers in readings for header in headers}),
        forced=as_edges((source, header) for source in forced for header in forced[source]),
        line_counts=dict(enumerate(usual.tolist())),
        differences=Differences(
            omitted_includes=np.array(omitted, np.int32).reshape(-1, 3),
            line_counts=all_sizes[all_sizes[:, 2] != usual[all_sizes[:, 1]]],
        ),
    )


def _seen_by(
    units: list[Unit], readings: list[_NumberedReading]
) -> tuple[dict[int, frozenset[int]], dict[int, int]]:
    """Gives each file's headers and lines, as one source's units read it."""
    headers_of: dict[int, frozenset[int]] = {}
    most_lines: dict[int, int] = {}
    for unit in units:
        lines: dict[int, int] = {}  # a file without a guard costs its lines each time it is read
        for position in unit.readings:
            file, line_count, headers = readings[position]
            lines[file] = lines.get(file, 0) + line_count
            headers_of[file] = headers_of[file] | headers if file in headers_of else headers
        most_lines |= {file: n for file, n in lines.items() if n >= most_lines.get(file, 0)}
    return headers_of, most_lines


def _usual_line_counts(sizes: Ints, file_count: int) -> Ints:
    """Takes (source, file, lines) rows, and gives each file's most common number of lines."""
    _, first_rows, counts = np.unique(
        pack(sizes[:, 1], sizes[:, 2]), return_index=True, return_counts=True
    )
    commonest_last = sizes[first_rows[np.argsort(counts, kind="stable")]]
    of_sources = sizes[sizes[:, 0] == sizes[:, 1]]
    # The last row of a file wins, so a source has the lines of its own translation unit.
    usual = dict(np.concatenate([commonest_last, of_sources])[:, 1:].tolist())
    return np.array([usual[file] for file in range(file_count)], np.int32)
