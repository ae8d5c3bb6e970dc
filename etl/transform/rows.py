"""The snapshot as table rows. Large tables come in runs, so that memory stays flat."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from etl.records.arrays import NONE, Ints
from etl.records.doxygen import Document
from etl.records.snapshot import Problem, Rows
from etl.transform.doxygen.current import Current
from etl.transform.doxygen.labels import Files
from etl.transform.doxygen.maps.links import Links
from etl.transform.doxygen.maps.placed_map import PlacedMap
from etl.transform.doxygen.statements import Statements as Facts
from etl.transform.graph.answers import Answers
from etl.transform.graph.digraph import unpack

_MAPS_PER_RUN = 1000
_PAIRS_PER_RUN = 200_000


def of_input(
    current: Current,
    placed_maps: list[PlacedMap],
    links: Links,
    files: Files,
    problems: list[Problem],
) -> Iterator[Rows]:
    documents = _used_documents(current, placed_maps)
    yield Rows(
        "documents",
        {
            "document_id": np.arange(len(documents)),
            "path": [document.path for document in documents],
            "format": [document.format for document in documents],
            "sha256": [document.sha256 for document in documents],
        },
    )
    yield Rows(
        "problems",
        {
            "problem_id": np.arange(len(problems)),
            "document": [problem.document for problem in problems],
            "problem": [problem.problem for problem in problems],
            "detail": [problem.detail for problem in problems],
        },
    )
    yield Rows(
        "files",
        {
            "file_id": files.ids,
            "label": files.labels,
            "name": files.names,
            "path": files.paths,
            "directory": files.directories,
            "page_key": files.keys,
            "kind": files.kinds,
        },
    )
    yield _links(placed_maps, links)
    yield _maps(placed_maps, documents)
    for first in range(0, len(placed_maps), _MAPS_PER_RUN):
        yield _areas(placed_maps[first : first + _MAPS_PER_RUN], first)


def _used_documents(current: Current, placed_maps: list[PlacedMap]) -> list[Document]:
    described = [*current.pages.values(), *current.compounds.values()]
    used = {d.document.path for d in described} | {d.document.path for d in placed_maps}
    return [d for d in current.documents if d.path in used or d.content.index]


def _links(placed_maps: list[PlacedMap], links: Links) -> Rows:
    used = np.zeros(len(links.values), np.bool_)
    for placed in placed_maps:
        used[placed.link_ids] = True
    ids = np.flatnonzero(used)
    values = [links.values[link] for link in ids.tolist()]
    return Rows(
        "links", {"link_id": ids, "href": [v[0] for v in values], "title": [v[1] for v in values]}
    )


def _maps(placed_maps: list[PlacedMap], documents: list[Document]) -> Rows:
    document_ids = {document.path: number for number, document in enumerate(documents)}
    return Rows(
        "maps",
        {
            "map_id": np.arange(len(placed_maps)),
            "document_id": np.array([document_ids[d.document.path] for d in placed_maps], np.int32),
            "file_id": np.array([placed.root for placed in placed_maps], np.int32),
            "direction": [placed.direction for placed in placed_maps],
            "area_count": np.array([len(placed.files) for placed in placed_maps], np.int32),
        },
    )


def _areas(placed_maps: list[PlacedMap], first_map: int) -> Rows:
    sizes = np.array([len(placed.files) for placed in placed_maps])
    coords = np.concatenate([placed.map.coords for placed in placed_maps])
    return Rows(
        "areas",
        {
            "map_id": np.repeat(np.arange(len(placed_maps)) + first_map, sizes),
            "position": np.arange(len(coords)) - np.repeat(np.cumsum(sizes) - sizes, sizes) + 1,
            "node_number": np.concatenate([placed.map.numbers for placed in placed_maps]),
            **dict(zip(("x1", "y1", "x2", "y2"), coords.T, strict=True)),
            "file_id": np.concatenate([placed.files for placed in placed_maps]),
            "link_id": np.concatenate([placed.link_ids for placed in placed_maps]),
        },
    )


def of_answers(facts: Facts, answers: Answers, files: Files) -> Iterator[Rows]:
    yield _file_counts(facts, answers, files)
    yield _directory_includes(answers.direct, files)
    for first in range(0, len(answers.pairs), _PAIRS_PER_RUN):
        run = slice(first, first + _PAIRS_PER_RUN)
        includers, headers = unpack(answers.pairs[run]).T
        columns = {"file_id": includers, "header_id": headers, "depth": answers.depths[run]}
        yield Rows("pull_ins", columns, total=len(answers.pairs))


def _file_counts(facts: Facts, answers: Answers, files: Files) -> Rows:
    def count(occurrences: Ints) -> Ints:
        return np.bincount(occurrences, minlength=len(facts.in_use))[files.ids]

    includers, headers = unpack(answers.pairs).T
    source_counts = count(headers[facts.is_source[includers]])
    source_total = int(facts.is_source.sum())
    completeness = np.select(
        [facts.is_external, answers.is_partial, answers.is_exact],
        ["", "partial", "exact"],
        "likely",
    )
    return Rows(
        "file_counts",
        {
            "file_id": files.ids,
            "direct_count": count(answers.direct[:, 0]),
            "header_count": count(includers),
            "project_header_count": count(includers[~facts.is_external[headers]]),
            "unnamed_count": answers.unnamed_counts[files.ids],
            "completeness": [word or None for word in completeness[files.ids].tolist()],
            "includer_count": count(headers),
            "source_count": source_counts,
            "source_percent": [
                round(100 * sources / source_total, 2) if source_total else None
                for sources in source_counts.tolist()
            ],
            "cycle": _cycle_numbers(answers.cycles, files, len(facts.in_use))[files.ids],
        },
    )


def _cycle_numbers(cycles: list[list[int]], files: Files, size: int) -> Ints:
    """The largest cycle is number 1."""
    labels = dict(zip(files.ids.tolist(), files.labels, strict=True))
    numbers = np.full(size, NONE)
    ranked = sorted(cycles, key=lambda cycle: (-len(cycle), min(labels[file] for file in cycle)))
    for number, cycle in enumerate(ranked, start=1):
        numbers[cycle] = number
    return numbers


def _directory_includes(direct: Ints, files: Files) -> Rows:
    directory = dict(zip(files.ids.tolist(), files.directories, strict=True))
    ends = ((directory[file], directory[header]) for file, header in direct.tolist())
    counts = sorted(Counter((start, end) for start, end in ends if start and end).items())
    return Rows(
        "directory_includes",
        {
            "directory_include_id": np.arange(len(counts)),
            "from_directory": [pair[0] for pair, _ in counts],
            "to_directory": [pair[1] for pair, _ in counts],
            "include_count": np.array([count for _, count in counts], np.int32),
        },
    )


def of_includes(facts: Facts, answers: Answers, savings: Ints) -> Rows:
    """Unless every source's list is exact a saving is a lower bound, and one of 0 says nothing."""
    is_exact = facts.has_every_file and bool(answers.is_exact[facts.is_source].all())
    withheld = (savings[:, 0] == 0) & (not is_exact)
    return Rows(
        "includes",
        {
            "file_id": answers.direct[:, 0],
            "header_id": answers.direct[:, 1],
            "evidence": np.where(answers.is_stated, "stated", "deduced").tolist(),
            "saved_inclusions": np.where(withheld, NONE, savings[:, 0]),
            "saved_project_inclusions": np.where(withheld, NONE, savings[:, 1]),
            "saving": ["exact" if is_exact else "at least"] * len(withheld),
        },
    )


def totals(facts: Facts, answers: Answers) -> Rows:
    in_project = facts.in_use & ~facts.is_external
    counts = {
        "file_count": in_project.sum(),
        "source_count": facts.is_source.sum(),
        "exact_file_count": (in_project & answers.is_exact).sum(),
        "partial_file_count": (in_project & answers.is_partial).sum(),
        "map_count": len(facts.maps.sizes),
        "area_count": facts.maps.sizes.sum(),
        "include_count": len(answers.direct),
        "pair_count": len(answers.pairs),
    }
    return Rows("snapshots", {name: np.array([count]) for name, count in counts.items()})
