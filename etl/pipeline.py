"""Extract, transform, load."""

from importlib import import_module
from typing import IO, NamedTuple

from etl import preconditions, stage_files
from etl.database.address import Database
from etl.database.reading import loaded_fingerprints
from etl.extract.inputs import Extracted, Inputs, extract
from etl.load.fingerprint import fingerprint
from etl.records.progress import Progress
from etl.records.snapshot import Options, Origin, Outcome, Problem, Snapshot
from etl.transform.snapshot import transform
from etl.workers import Workers


class Loaded(NamedTuple):
    """What a load did."""

    outcomes: list[Outcome]
    homeless_problems: list[Problem]  # of folders that gave no snapshot


def run_extract(inputs: Inputs, output: IO[bytes], progress: Progress) -> None:
    """Reads the inputs, and writes what they say to `output` as a stage file."""
    with Workers() as workers:
        extracted = extract(inputs, workers, progress)
        preconditions.require_documents(extracted.results, extracted.unsupported)
        stage_files.write(extracted.results, output)


def run_transform(inputs: Inputs, options: Options, output: IO[bytes], progress: Progress) -> None:
    """Works out the inputs' table rows, and writes them to `output` as a stage file."""
    with Workers() as workers:
        extracted = extract(inputs, workers, progress)
        snapshots = _transform(extracted, options, workers)
        preconditions.require_includes(snapshots, extracted.unsupported)
        stage_files.write(snapshots, output)


def run_load(
    inputs: Inputs,
    options: Options,
    database: Database,
    name: str | None,
    strict: bool,
    progress: Progress,
) -> Loaded:
    """Loads each input as a snapshot, unless the database already holds it."""
    loaded = loaded_fingerprints(database, flawless_only=strict)

    def loaded_as(origin: Origin) -> str | None:
        return loaded.get(fingerprint(origin, options, name))

    with Workers() as workers:
        extracted = extract(
            inputs, workers, progress, loaded_as, as_one=name is not None, meanwhile=_import_writer
        )
        outcomes = [Outcome(snapshot, changed=False) for snapshot in extracted.unchanged]
        snapshots = _transform(extracted, options, workers)
        if not outcomes:
            preconditions.require_includes(snapshots, extracted.unsupported)
        if strict:
            preconditions.require_no_problems(snapshots)
        usable = [snapshot for snapshot in snapshots if snapshot.heading.has_includes]
        if name is not None:
            preconditions.require_one_site(len(usable) + len(outcomes))
        if usable:
            from etl.load.snapshots import load_snapshots  # SQLAlchemy is slow to import

            outcomes += load_snapshots(database, usable, name, extracted.unchanged)
    unusable = (snapshot for snapshot in snapshots if not snapshot.heading.has_includes)
    return Loaded(outcomes, preconditions.problems_of(unusable))


def _import_writer() -> None:
    """These take a third of a second, for which no other core would have work later on."""
    import_module("etl.load.snapshots")
    import_module("alembic.command")


def _transform(extracted: Extracted, options: Options, workers: Workers) -> list[Snapshot]:
    preconditions.require_same_options(extracted.results, options)
    return [
        result if isinstance(result, Snapshot) else transform(result, options, workers)
        for result in extracted.results
    ]
