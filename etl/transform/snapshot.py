"""The steps of the transform, in order."""

from collections.abc import Iterator
from concurrent.futures import Executor, Future

import numpy as np

from etl.records.doxygen import Site
from etl.records.snapshot import Heading, Options, Rows, Snapshot
from etl.transform import rows
from etl.transform.doxygen.catalog import Catalog
from etl.transform.doxygen.current import current_files
from etl.transform.doxygen.labels import Files, describe_files
from etl.transform.doxygen.lists import resolve_lists, without_contradicted
from etl.transform.doxygen.maps.boxes import name_boxes
from etl.transform.doxygen.maps.placement import place_maps
from etl.transform.doxygen.problems import Problems
from etl.transform.doxygen.statements import Statements as Facts
from etl.transform.doxygen.statements import gather
from etl.transform.graph.answers import Answers, answer
from etl.transform.graph.savings import savings
from etl.workers import WORKER_COUNT


def transform(site: Site, options: Options, workers: Executor) -> Snapshot:
    problems = Problems(site.documents)
    catalog = Catalog()

    current = current_files(site.documents, catalog, problems)
    placement = place_maps(current, catalog, options.direction, problems)
    lists = resolve_lists(
        current, placement.placed_maps, placement.links.undocumented, catalog, problems
    )
    placed_maps = without_contradicted(placement.placed_maps, lists, catalog, problems)
    name_boxes(placed_maps, placement.links, lists, catalog)
    facts = gather(placed_maps, lists, current, catalog)

    files = describe_files(catalog, facts.in_use, options.strip_prefixes)
    known = rows.of_input(current, placed_maps, placement.links, files, problems.found)
    all_rows = _all_rows(known, facts, workers.submit(answer, facts), files, workers)

    heading = Heading(
        origin=site.origin,
        options=options,
        project=current.most_stated("project"),
        version=current.most_stated("version"),
        doxygen_version=current.most_stated("doxygen_version"),
        skipped_graphs=site.origin.other_graphs + placement.skipped,
        problems=problems.found,
        has_every_file=current.has_every_file,
        has_includes=len(facts.maps.files) + len(facts.stated) > 0,
    )
    return Snapshot(heading, all_rows)


def _all_rows(
    known: Iterator[Rows], facts: Facts, pending: Future[Answers], files: Files, workers: Executor
) -> Iterator[Rows]:
    """Workers compute the answers, then the costs, while the caller writes what is ready."""
    for run in known:
        yield run
        if pending.done():
            break
    answers = pending.result()
    costs = [workers.submit(savings, part) for part in answers.cost_model.split(WORKER_COUNT)]
    yield from known
    yield from rows.of_answers(facts, answers, files)
    yield rows.of_includes(facts, answers, np.sum([part.result() for part in costs], axis=0))
    yield rows.totals(facts, answers)
