"""Of all the chains between two files, the stated one is chosen, from either end."""

import random

import pytest

from etl.query.include_graph import IncludeGraph, Step
from tests.support import trees

FILES = ["a.h", "B.h", "a/b.h", "a_.h", "c.h", "é.h", "z.h"]


def every_chain(steps, start, end, visited=()):
    for step in steps:
        if step.file == start and step.header == end:
            yield [step]
        elif step.file == start and step.header not in (*visited, start):
            rests = every_chain(steps, step.header, end, (*visited, start))
            yield from ([step, *rest] for rest in rests)


def best_chain(steps, start, end):
    def cost(chain):
        return sum(step.is_possible for step in chain), len(chain), [s.header for s in chain]

    return min(every_chain(steps, start, end), key=cost, default=[])


@pytest.mark.parametrize("seed", range(30))
def test_the_chain_is_the_best_of_all(seed):
    chance = random.Random(seed)
    pairs = chance.sample([(file, header) for file in FILES for header in FILES], 16)
    steps = [Step(*pair, chance.choice(["stated", "stated", "possible"])) for pair in pairs]
    sure = [step for step in steps if not step.is_possible]
    omitted = set(pairs[:3])
    graph = IncludeGraph(steps)
    for start in FILES:
        for end in FILES:
            right = best_chain(steps, start, end)
            assert graph.chains_from(start, possible=True).chain(end) == right
            assert graph.chains_to(end, possible=True).chain(start) == right
            assert graph.chains_from(start).chain(end) == best_chain(sure, start, end)
            assert graph.chains_from(start, possible=True, omitted=omitted).chain(end) == (
                best_chain(steps[3:], start, end)
            )


@pytest.mark.parametrize("seed", range(3))
def test_includers_gives_the_chains_that_headers_gives(etl, seed):
    tree = trees.random_tree(seed)
    trees.load_listings(etl, trees.as_text(tree), "demo")

    def ways(command, noun, file):
        rows = etl.json(command, file, "--possible")
        columns = ("certainty", "depth", "through_file", "through_line")
        return {row[noun]: [row[column] for column in columns] for row in rows}

    below = {file: ways("headers", "header", file) for file in tree}
    assert any(way[0] == "possible" and way[1] > 2 for f in tree for way in below[f].values())
    for header in tree:
        above = {file: below[file][header] for file in tree if header in below[file]}
        assert ways("includers", "file", header) == above
