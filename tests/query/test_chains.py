"""Of all the chains between two files, the stated one is chosen, from either end."""

import random

import pytest

from etl.query.graph import Graph, Step
from etl.query.graph.walk import chains_from, chains_to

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
    graph = Graph(snapshot=None).part(steps)
    for upward in chains_to(graph.with_possible(), FILES):
        for start in FILES:
            end = upward.root
            right = best_chain(steps, start, end)
            assert chains_from(graph.with_possible(), start).chain(end) == right
            assert upward.chain(start) == right
            assert chains_from(graph, start).chain(end) == best_chain(sure, start, end)
