"""The answers from random facts, against plain sets and loops."""

import os
import random
from collections import Counter, defaultdict

import numpy as np
import pytest

from etl import limits
from etl.errors import EtlError
from etl.transform import rows
from etl.transform.facts import (
    Compilation,
    Differences,
    Doubt,
    Facts,
    File,
    IncludeLine,
    Parses,
    PossibleInclude,
    Unseen,
)
from etl.transform.graph import answers, pair_limit, walks
from etl.transform.graph.digraph import as_edges, flags
from etl.workers import Workers
from tests.support import truth

SEEDS = range(15 * int(os.environ.get("RANDOM_RUNS", "4")))
LEVELS = ["exact", "likely", "conditional", "partial"]


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(pair_limit, "_HEADERS_PER_PASS", 7)
    monkeypatch.setattr(answers, "_PAIRS_PER_PART", 40)
    monkeypatch.setattr(walks, "_CELLS_PER_BATCH", 90)


class Project:
    def __init__(self, seed, size=None):
        self.chance = chance = random.Random(seed)
        self.numbers = sorted(
            chance.sample(range(12 + (size or 28)), size or chance.randint(6, 28))
        )
        kinds = ["source"] * 4 + chance.choices(
            ["header", "header", "external"], k=(size or 28) - 4
        )
        self.files = {
            n: File(f"f{n}", f"f{n}", kind, line_count=chance.randint(0, 2**30))
            for n, kind in zip(self.numbers, kinds, strict=False)
        }
        self.sources = self.numbers[:4]
        self.includes = self.edges(chance.randint(8, 2 * len(self.numbers)), cyclic=seed % 2)

    def edges(self, count, cyclic=True):
        pairs = (self.chance.choices(self.numbers, k=2) for _ in range(count))
        ordered = {tuple(p if cyclic and self.chance.random() < 0.3 else sorted(p)) for p in pairs}
        return {(f, h) for f, h in ordered if cyclic or f != h}

    def tables(self, includes=None, has_every_include=True, **more):
        includes = includes or {"stated": as_edges(self.includes)}
        facts = Facts(self.files, includes, has_every_include, **more)
        tables = defaultdict(list)
        for run in rows.of_answers(answers.Answers(facts, Workers())):
            columns = [np.asarray(column, object).tolist() for column in run.columns.values()]
            for row in zip(*columns, strict=True):
                tables[run.table].append(dict(zip(run.columns, row, strict=True)))
        return tables

    def is_own(self, file):
        return self.files[file].kind != "external"


def depths(edges, start):
    children = defaultdict(list)
    for file, header in edges:
        children[file].append(header)
    return truth.depths_from(children, start)


def by_ends(table, *columns):
    return {(row["file_id"], row["header_id"]): [row[c] for c in columns] for row in table}


def triples(values):
    return np.array(list(values), np.int32).reshape(-1, 3)


@pytest.mark.parametrize("seed", SEEDS)
def test_each_source_has_its_own_graph_and_sizes(seed):
    project = Project(seed)
    chance, files, sources = project.chance, project.files, project.sources
    omitted = {(s, *e) for s in sources for e in project.includes if chance.random() < 0.15}
    resized = {(s, f): chance.randint(0, 99) for s in sources for f in chance.sample([*files], 3)}
    differences = Differences(triples(omitted), triples((*k, n) for k, n in resized.items()))
    tables = project.tables(differences=differences)

    def pulled_in(start, without=None):
        return depths(
            {e for e in project.includes - {without} if (start, *e) not in omitted}, start
        )

    def lines(start, file):
        return resized.get((start, file), files[file].line_count)

    right = {(f, h): [depth] for f in files for h, depth in pulled_in(f).items()}
    assert by_ends(tables["pull_ins"], "depth") == right
    for row in tables["file_counts"]:
        file = row["file_id"]
        read = [file, *pulled_in(file)]
        assert row["total_lines"] == sum(lines(file, f) for f in read)
        assert row["project_total_lines"] == sum(lines(file, f) for f in read if project.is_own(f))
        assert row["added_lines"] == sum(lines(s, file) for s in sources if (s, file) in right)
        assert row["includer_count"] == sum(header == file for _, header in right)
        assert row["source_percent"] == 100 * sum((s, file) in right for s in sources) / 4
    assert tables["snapshots"][0]["total_lines"] == sum(
        lines(source, file) for source in sources for file in [source, *pulled_in(source)]
    )

    columns = ["saved_inclusions", "saved_project_inclusions", "saved_lines", "saved_project_lines"]
    saved = by_ends(tables["includes"], *columns)
    assert saved.keys() == project.includes
    for include, figures in saved.items():
        lost = [(s, h) for s in sources for h in pulled_in(s).keys() - pulled_in(s, include).keys()]
        own = [pair for pair in lost if project.is_own(pair[1])]
        assert figures == [len(lost), len(own), *(sum(lines(*p) for p in ps) for ps in (lost, own))]


@pytest.mark.parametrize("seed", range(len(SEEDS) // 4))
def test_brought_and_charged_lines_follow_each_sources_own_graph(seed):
    """It has more files than a word has bits."""
    project = Project(seed, size=200)
    chance, files, sources = project.chance, project.files, project.sources
    project.includes |= {(s, f) for s in sources for f in chance.sample(project.numbers, 60)}
    omitted = {(s, *e) for s in sources for e in project.includes if chance.random() < 0.1}
    resized = {(s, f): chance.randint(0, 99) for s in sources for f in chance.sample([*files], 9)}
    size = max(files) + 1
    parses = Parses(flags(size, sources).astype(int), np.zeros(size), as_edges([]))
    tables = project.tables(
        differences=Differences(triples(omitted), triples((*k, n) for k, n in resized.items())),
        compilation=Compilation([], parses, np.zeros(size, int), np.zeros(size), 0),
    )

    brought, own_brought = Counter(), Counter()
    for source in sources:
        edges = {edge for edge in project.includes if (source, *edge) not in omitted}
        for header in depths(edges, source):
            for file in [header, *depths(edges, header)]:
                lines = resized.get((source, file), files[file].line_count)
                brought[header] += lines
                own_brought[header] += lines * project.is_own(file)
    for row in tables["file_counts"]:
        file = row["file_id"]
        assert row["brought_lines"] == brought[file]
        assert row["brought_project_lines"] == own_brought[file]

    charged = {ends: n for ends, (n,) in by_ends(tables["includes"], "charged_lines").items() if n}
    assert all(project.is_own(file) and not project.is_own(header) for file, header in charged)
    (totals,) = tables["snapshots"]
    assert sum(charged.values()) == totals["total_lines"] - totals["project_total_lines"] > 0


@pytest.mark.parametrize("seed", SEEDS)
def test_reaches_possible_includes_and_doubts(seed):
    project = Project(seed)
    chance, files = project.chance, project.files
    sure = project.includes | (reaches := project.edges(2))
    wide = sure | (possible := project.edges(4))
    doubts = [
        Doubt(chance.choice([*files]), chance.choice(LEVELS[1:]), f"cause {n}", "", bool(n % 3))
        for n in range(4)
    ]
    tables = project.tables(
        reaches=as_edges(reaches),
        possible_includes=[PossibleInclude(*ends, "skipped") for ends in possible],
        doubts=doubts,
    )

    pairs = {
        (f, h): [depths(project.includes, f).get(h, -1)] for f in files for h in depths(sure, f)
    }
    assert by_ends(tables["pull_ins"], "depth") == pairs
    extra = {(f, h) for f in files for h in depths(wide, f)} - pairs.keys()
    assert by_ends(tables["possible_pull_ins"]).keys() == extra
    assert by_ends(tables["possible_direct_includes"]).keys() == possible - project.includes

    levels = Counter()
    for row in tables["file_counts"]:
        file = row["file_id"]
        assert row["possible_count"] == sum(start == file for start, _ in extra)
        if project.is_own(file):
            met = [
                d for d in doubts if d.file == file or (d.spreads and d.file in depths(wide, file))
            ]
            level = max((d.completeness for d in met), key=LEVELS.index, default="exact")
            assert row["completeness"] == level
            assert row["doubt"] in ([d.phrase for d in met if d.completeness == level] or [None])
            levels[level] += 1
            hidden = [d.phrase for d in met if (d.completeness, level) == ("likely", "conditional")]
            assert row["further_doubt"] in (hidden or [None])
            levels["further"] += bool(hidden)
    (totals,) = tables["snapshots"]
    assert totals["possible_pair_count"] == len(extra)
    assert totals["further_doubt_count"] == levels["further"]
    for level in ("exact", "conditional", "partial"):
        assert totals[f"{level}_file_count"] == levels[level]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_saving_is_what_no_unseen_include_could_undo(seed):
    project = Project(seed)
    known, wide = project.includes, project.includes | (unseen := project.edges(3))
    anything, externals = project.chance.sample(project.numbers, 2)
    tables = project.tables(
        has_every_include=False,
        unseen=Unseen(as_edges(unseen), np.array([anything]), np.array([externals])),
    )
    for include, (saved, saving) in by_ends(
        tables["includes"], "saved_inclusions", "saving"
    ).items():
        lost = 0
        for source in project.sources:
            if anything not in (read := {source, *depths(wide, source)}):
                headers = depths(known, source).keys() - depths(wide - {include}, source).keys()
                lost += sum(project.is_own(header) or externals not in read for header in headers)
        assert (saved, saving) == (lost or -1, "at least")


def test_an_include_has_its_strongest_evidence_and_its_plainest_line():
    project = Project(0)
    source, (twice, forced, deduced) = project.numbers[0], project.numbers[1:4]
    lines = [
        IncludeLine(source, 1, "twice", twice, None, taken=False),
        IncludeLine(source, 2, "twice", twice, "A", taken=True),
        IncludeLine(source, 3, "twice", twice, None, taken=True),
        IncludeLine(source, 4, "twice", twice, None, taken=True),
        IncludeLine(source, 5, "forced", forced, "B", taken=True),
    ]
    includes = {
        "stated": as_edges([(source, twice), (source, forced)]),
        "deduced": as_edges([(source, twice), (source, deduced)]),
        "forced": as_edges([(source, forced)]),
    }
    table = project.tables(includes, include_lines=lines)["includes"]
    assert by_ends(table, "evidence", "line", "condition", "saved_inclusions") == {
        (source, twice): ["stated", 3, None, 1],
        (source, forced): ["stated", 5, "B", 0],
        (source, deduced): ["deduced", -1, None, 1],
    }


def test_the_nearest_doubt_is_named():
    project = Project(0)
    first, second, third = project.numbers[:3]
    project.includes = {(first, second), (second, third)}
    doubts = [Doubt(file, "likely", f"in {file}", "") for file in (third, second)]
    found = {row["file_id"]: row["doubt"] for row in project.tables(doubts=doubts)["file_counts"]}
    assert (found[first], found[third]) == (f"in {second}", f"in {third}")


def test_cycles_among_externals_are_not_the_projects():
    project = Project(0)
    a, b, c, d, e, f = project.numbers[:6]
    for file in project.files.values():
        file.kind = "external" if file.label in (f"f{e}", f"f{f}") else "header"
    project.includes = {(a, a), (b, c), (c, d), (d, b), (e, f), (f, e)}
    found = {row["file_id"]: row["cycle"] for row in project.tables()["file_counts"]}
    assert [found[file] for file in (a, b, c, d, e, f)] == [2, 1, 1, 1, -1, -1]


def test_an_external_of_unknown_length_has_no_total():
    project = Project(0)
    source, external = project.numbers[0], project.numbers[-1]
    project.files[external] = File("vector", "vector", "external")
    project.includes = {(source, external)}
    totals = {row["file_id"]: row["total_lines"] for row in project.tables()["file_counts"]}
    assert (totals[source], totals[external]) == (project.files[source].line_count, -1)


def test_possible_pairs_count_toward_the_limit(monkeypatch):
    project = Project(0)
    first, second, third = project.numbers[:3]
    project.includes = {(first, second)}
    possible = [PossibleInclude(second, third, "skipped")]
    monkeypatch.setattr(limits, "TRANSITIVE_PAIRS", 3)
    assert len(project.tables(possible_includes=possible)["possible_pull_ins"]) == 2
    monkeypatch.setattr(limits, "TRANSITIVE_PAIRS", 2)
    with pytest.raises(EtlError, match="possible ones included"):
        project.tables(possible_includes=possible)
