"""What the build really parses, as the roots of graphs and how much each counts. See `Parses`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from etl.records.arrays import Floats
from etl.records.compiler import Build
from etl.transform.compiler.graphs import Root
from etl.transform.compiler.readings import Readings
from etl.transform.compiler.shares import members_of
from etl.transform.facts import NO_EDGES, Parses


def work_out_parses(
    build: Build,
    numbers: Mapping[str, int],
    readings: Readings,
    spared: Sequence[int],
    seconds_per_line: Floats,
) -> tuple[Parses, list[Root]]:
    """Gives the counts, and a root for each unity source and precompiled header."""
    roots = []
    commands = defaultdict(list)  # by source or unity source
    precompiled: dict[tuple[int, ...], int] = {}  # the number of each, by its readings
    precompiled_of = {}  # by command
    for position, unit in enumerate(build.units):
        forced = {numbers[path] for path in unit.forced}
        commands[numbers[unit.source]].append(position)
        if members_of(unit):
            roots.append(Root(numbers[unit.source], forced, unit.readings))
        if first := tuple(unit.readings[: spared[position]]):
            if first not in precompiled:
                precompiled[first] = len(numbers) + len(precompiled)
                files = readings.files[list(first)].tolist()
                roots.append(Root(precompiled[first], forced.intersection(files), first))
            precompiled_of[position] = precompiled[first]

    size = len(numbers) + len(precompiled)
    counts, rates = np.zeros(size, np.int64), np.zeros(size)
    for position, header in precompiled_of.items():
        rates[header] -= seconds_per_line[position]
    spared_files = [NO_EDGES]
    for source, positions in commands.items():
        counts[source], rates[source] = 1, seconds_per_line[positions].sum()
        if all(position in precompiled_of for position in positions):
            counts[precompiled_of[positions[0]]] -= 1
            files = readings.files[build.units[positions[0]].readings[: spared[positions[0]]]]
            spared_files.append(np.column_stack([np.full(len(files), source), files]))
    return Parses(counts, rates, np.concatenate(spared_files)), roots
