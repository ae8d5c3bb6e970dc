"""The steps of the transform, in order: input to facts, facts to answers, answers to rows."""

from collections.abc import Iterator
from concurrent.futures import Future

from etl.records.compiler import Build
from etl.records.doxygen import Site
from etl.records.snapshot import Options, Rows, Snapshot
from etl.transform import rows
from etl.transform.facts import Gathered
from etl.transform.graph.answers import Answers
from etl.transform.rows.files import of_files
from etl.workers import Workers, when_done

# A file that a command reads makes about as much work as this many bytes of a site do.
_BYTES_PER_READING = 20


def transform(read: Site | Build, options: Options, workers: Workers) -> Snapshot:
    """Gives the snapshot of one input. Workers find its answers while the first rows are read."""
    gathered = _gather(read, options, workers)
    facts = workers.submit(gathered.work_out_facts)
    answers = when_done(facts, lambda facts: Answers(facts, workers))
    return Snapshot(gathered.heading, _rows(gathered, answers))


def _gather(read: Site | Build, options: Options, workers: Workers) -> Gathered:
    """Imports only what this kind of input needs."""
    if isinstance(read, Site):
        from etl.transform.doxygen.gather import gather as gather_site

        return gather_site(read, options)
    from etl.transform.compiler.gather import gather as gather_build

    workers.expect(_BYTES_PER_READING * sum(len(unit.readings) for unit in read.units))
    return gather_build(read, options)


def _rows(gathered: Gathered, answers: Future[Answers]) -> Iterator[Rows]:
    yield rows.of_problems(gathered.heading.problems)
    yield of_files(gathered.files)
    yield from gathered.own_rows
    yield from rows.of_answers(answers.result())
