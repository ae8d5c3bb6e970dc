"""Each source's own graph, as its differences from the union of all of them."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from etl.records.arrays import Flags, Ints
from etl.transform.compiler.lines import Obeyed
from etl.transform.compiler.readings import Readings, flattened, reduce_by
from etl.transform.facts import Differences
from etl.transform.graph.digraph import as_edges, flags, pack, unpack


class Root(NamedTuple):
    """A source, a unity source or a precompiled header, as one command read it."""

    number: int
    forced: Collection[int]
    readings: Sequence[int]


class Graphs(NamedTuple):
    """The includes and sizes of a whole build."""

    stated: Ints
    forced: Ints
    line_counts: Ints  # what each file has in most sources; a source's is its own
    differences: Differences


def work_out_graphs(
    roots: Sequence[Root], readings: Readings, obeyed: Sequence[Obeyed], size: int
) -> Graphs:
    """Takes the includes of each reading in `obeyed`. A root that comes twice has the union."""
    forced: defaultdict[int, set[int]] = defaultdict(set)
    for root in roots:
        forced[root.number].update(root.forced)
    stated = zip(readings.files.tolist(), readings.headers, strict=True)
    usual, resized = _line_counts(roots, readings, size)
    omitted_includes, omitted_lines = _omitted(roots, readings, obeyed, forced, size)
    return Graphs(
        stated=as_edges({(file, header) for file, headers in stated for header in headers}),
        forced=as_edges((root, header) for root in forced for header in forced[root]),
        line_counts=usual,
        differences=Differences(omitted_includes, resized, omitted_lines),
    )


def _line_counts(roots: Sequence[Root], readings: Readings, size: int) -> tuple[Ints, Ints]:
    """Gives each file's usual lines, and a (root, file, lines) row wherever it has others."""
    numbers = np.array([root.number for root in roots])
    sizes = readings.sizes([root.readings for root in roots])
    pairs, lines = reduce_by(np.maximum, pack(numbers[sizes.lists], sizes.files), sizes.lines)
    starts, files = unpack(pairs).T

    variants, counts = np.unique(pack(files, lines), return_counts=True)
    commonest_last = unpack(variants[np.argsort(counts, kind="stable")])
    usual = np.zeros(size, np.int32)
    usual[commonest_last[:, 0]] = commonest_last[:, 1]
    usual[files[starts == files]] = lines[starts == files]
    differs = lines != usual[files]
    return usual, np.column_stack([starts[differs], files[differs], lines[differs]])


def _omitted(
    roots: Sequence[Root],
    readings: Readings,
    obeyed: Sequence[Obeyed],
    forced: dict[int, set[int]],
    size: int,
) -> tuple[Ints, Ints]:
    """Gives the `omitted_includes` and `omitted_lines` of `Differences`."""
    files = readings.files.tolist()
    in_any: defaultdict[int, Obeyed] = defaultdict(frozenset)
    for file, of_reading in zip(files, obeyed, strict=True):
        in_any[file] |= of_reading
    # A root's forced headers count among its includes, but not where another file includes it.
    varying = {file for at, file in enumerate(files) if len(obeyed[at]) < len(in_any[file])}
    varying |= {header for headers in readings.headers for header in headers if header in forced}

    @cache
    def lacking(file: int, positions: frozenset[int], is_root: bool) -> _Lacking:
        own: Obeyed = frozenset().union(*(obeyed[position] for position in positions))
        by_flags = frozenset((header, None) for header in forced.get(file, ()))
        return _lacking(own | by_flags if is_root else own, in_any[file] | by_flags)

    includes, lines = array("i"), array("i")  # rows, flat: there can be millions
    for root, file, positions in _readings_of(roots, readings, flags(size, varying)):
        absent = lacking(file, positions, file == root)
        for header in absent.headers:
            includes.extend((root, file, header))
        for header, line in absent.lines:
            lines.extend((root, file, header, line))
    return np.array(includes, np.int32).reshape(-1, 3), np.array(lines, np.int32).reshape(-1, 4)


class _Lacking(NamedTuple):
    headers: set[int]
    lines: list[tuple[int, int]]  # (header, line), of headers that come in by another line


def _lacking(own: Obeyed, in_any: Obeyed) -> _Lacking:
    by_a_line = {header for header, line in own if line is not None}
    return _Lacking(
        headers={header for header, _ in in_any} - {header for header, _ in own},
        lines=[(h, line) for h, line in in_any - own if line is not None and h in by_a_line],
    )


def _readings_of(
    roots: Sequence[Root], readings: Readings, is_wanted: Flags
) -> Iterator[tuple[int, int, frozenset[int]]]:
    """Gives (root, file, its readings there) for the wanted files."""
    places, positions = flattened([root.readings for root in roots])
    wanted = is_wanted[readings.files[positions]]
    numbers = np.array([root.number for root in roots])[places[wanted]]
    found = defaultdict(set)
    columns = numbers, readings.files[positions[wanted]], positions[wanted]
    for root, file, position in zip(*(column.tolist() for column in columns), strict=True):
        found[root, file].add(position)
    return ((root, file, frozenset(positions)) for (root, file), positions in found.items())
