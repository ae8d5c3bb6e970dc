"""What the build really parses, as the roots of graphs and how much each counts. See `Parses`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import count

import numpy as np

from etl.records.arrays import Floats
from etl.records.compiler import Build
from etl.transform.compiler.graphs import Root
from etl.transform.compiler.precompiled import compiles_a_header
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
    """Gives the counts, and the roots that are no sources: unity sources and precompiled headers.

    `spared` and `seconds_per_line` have an entry for each command.
    """
    free_numbers = count(len(numbers))
    roots = []
    commands = defaultdict(list)  # by the root that they parse
    precompiled: dict[tuple[int, ...], Root] = {}  # by its readings
    spared_of: dict[int, Root] = {}  # by command
    for position, unit in enumerate(build.units):
        root, forced = numbers[unit.source], {numbers[path] for path in unit.forced}
        if compiles_a_header(unit):
            root, forced = next(free_numbers), forced | {root}
        if compiles_a_header(unit) or members_of(unit):
            roots.append(Root(root, forced, unit.readings))
        commands[root].append(position)
        if first := tuple(unit.readings[: spared[position]]):
            if first not in precompiled:
                if unit.precompiled_header:  # a line of the source may name it, and no flag
                    forced = forced | {numbers[unit.precompiled_header]}
                forced = forced.intersection(readings.files[list(first)].tolist())
                precompiled[first] = Root(next(free_numbers), forced, list(first))
            spared_of[position] = precompiled[first]

    size = next(free_numbers)
    counts, rates = np.zeros(size, np.int64), np.zeros(size)
    for position, header in spared_of.items():
        rates[header.number] -= seconds_per_line[position]
    spared_files = [NO_EDGES]
    for root, positions in commands.items():
        counts[root], rates[root] = 1, seconds_per_line[positions].sum()
        if all(position in spared_of for position in positions):
            header = spared_of[positions[0]]
            counts[header.number] -= 1
            files = readings.files[header.readings]
            spared_files.append(np.column_stack([np.full(len(files), root), files]))
    return Parses(counts, rates, np.concatenate(spared_files)), [*roots, *precompiled.values()]
