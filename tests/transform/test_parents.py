"""The search for each box's parent, against trying every choice of parents."""

import random

import numpy as np
import pytest

from etl.transform.doxygen.maps.columns import MapColumns
from etl.transform.doxygen.maps.parents import find_parents


def drawn_map(chance):
    """The (number, row) of each area, as Doxygen and dot lay out a random graph."""
    size = chance.randint(1, 9)
    children = {node: set() for node in range(size)}
    rows = [0]
    for node in range(1, size):
        parents = chance.sample(range(node), min(node, chance.randint(1, 2)))
        rows.append(max(rows[parent] for parent in parents) + chance.randint(1, 2))
        for parent in parents:
            children[parent].add(node)
    numbers, stack = {}, [0]
    while stack:
        if (node := stack.pop()) not in numbers:
            numbers[node] = len(numbers) + 1
            stack += chance.sample(sorted(children[node]), len(children[node]))
    order = [0, *(c for node in numbers for c in sorted(children[node], key=numbers.get))]
    return [(numbers[node], rows[node]) for node in dict.fromkeys(order)]


def every_choice(areas):
    """Each list of parents' numbers, for the areas after the root, that keeps both rules."""
    rows, choices = dict(areas), [[]]
    for position, (number, _) in enumerate(areas[1:], start=1):
        candidates = [
            parent
            for parent, row in areas[:position]
            if parent < number and all(row < rows[n] for n in range(parent + 1, number + 1))
        ]
        rise = number < areas[position - 1][0]
        choices = [[*c, p] for c in choices for p in candidates if not c or p >= c[-1] + rise]
    return choices


@pytest.mark.parametrize("seed", range(10))
def test_the_bounds_are_those_of_every_choice(seed):
    chance = random.Random(seed)
    maps = [drawn_map(chance) for _ in range(60)]
    for areas in maps[::4]:  # most of these then break the rules
        areas[1:] = chance.sample(areas[1:], len(areas) - 1)
    numbers, rows = np.concatenate(maps).T
    unused = dict.fromkeys(MapColumns._fields)
    given = {"numbers": numbers, "tops": 75 * rows, "bottoms": 75 * rows + 27}
    columns = MapColumns(**unused | given | {"sizes": np.array([len(areas) for areas in maps])})

    lowest, highest, fits = find_parents(columns)
    assert 45 <= fits.sum() < 60
    for areas, start, does_fit in zip(maps, columns.starts, fits, strict=True):
        choices = every_choice(areas)
        assert does_fit == bool(choices)
        for box, parents in enumerate(zip(*choices, strict=True), start=start + 1):
            assert (numbers[lowest[box]], numbers[highest[box]]) == (min(parents), max(parents))
