"""Extract, transform, load."""

from collections.abc import Sequence
from typing import IO, NamedTuple

from etl import preconditions, stage_files
from etl.database.address import Database
from etl.database.reading import loaded_fingerprints
from etl.extract.inputs import Extracted, Inputs, identify, read
from etl.load.fingerprint import fingerprint
from etl.records.compiler import Build
from etl.records.progress import Progress
from etl.records.snapshot import Options, Outcome, Problem, Snapshot
from etl.transform.snapshot import transform
from etl.workers import Workers


class Destination(NamedTuple):
    """Where a load writes, and on what terms."""

    database: Database
    name: str | None  # of the snapshot, if the user gave one
    strict: bool


class Loaded(NamedTuple):
    """What a load did."""

    outcomes: list[Outcome]
    homeless_problems: list[Problem]  # of folders that gave no snapshot
    command_count: int  # of all compilation databases
    reused_count: int  # the commands whose result came from the cache
    untimed_count: int  # those that --time could not compile


def run_extract(inputs: Inputs, output: IO[bytes], progress: Progress) -> None:
    """Reads the inputs, and writes what they say to `output` as a stage file."""
    with Workers(inputs.build.jobs) as workers:
        found, unsupported = identify(inputs, workers, progress)
        extracted = read(found, workers, progress)
        preconditions.require_documents(extracted, unsupported)
        stage_files.write(extracted, output)


def run_transform(inputs: Inputs, options: Options, output: IO[bytes], progress: Progress) -> None:
    """Works out the inputs' table rows, and writes them to `output` as a stage file."""
    with Workers(inputs.build.jobs) as workers:
        found, unsupported = identify(inputs, workers, progress)
        snapshots = _transform(read(found, workers, progress), options, workers)
        preconditions.require_includes(snapshots, unsupported)
        stage_files.write(snapshots, output)


def run_load(inputs: Inputs, options: Options, to: Destination, progress: Progress) -> Loaded:
    """Loads each input as a snapshot, unless the database already holds it."""
    stored = loaded_fingerprints(to.database, flawless_only=to.strict)
    with Workers(inputs.build.jobs) as workers:
        found, unsupported = identify(inputs, workers, progress, as_one=to.name is not None)
        names = [stored.get(fingerprint(each.origin, options, to.name)) for each in found]
        new = [each for each, name in zip(found, names, strict=True) if name is None]
        unchanged = [name for name in names if name is not None]

        with workers.importing(_modules_of_the_writer(stored) if new else []):
            extracted = read(new, workers, progress)

        snapshots = _transform(extracted, options, workers)
        if not unchanged:
            preconditions.require_includes(snapshots, unsupported)

        outcomes = _load(snapshots, unchanged, to)

    unusable = (snapshot for snapshot in snapshots if not snapshot.heading.has_includes)
    builds = [each for each in found if isinstance(each, Build)]
    return Loaded(
        outcomes,
        preconditions.problems_of(unusable),
        command_count=sum(len(build.units) for build in builds),
        reused_count=sum(build.reused_count for build in builds),
        untimed_count=inputs.build.timed * sum(not u.seconds for b in builds for u in b.units),
    )


def _modules_of_the_writer(stored: dict[str, str]) -> list[str]:
    """Gives the slow imports that `_load` will need. Alembic is for a new or an old database."""
    return ["etl.load.snapshots", *([] if stored else ["alembic.command"])]


def _transform(extracted: list[Extracted], options: Options, workers: Workers) -> list[Snapshot]:
    preconditions.require_same_options(extracted, options)
    return [
        each if isinstance(each, Snapshot) else transform(each, options, workers)
        for each in extracted
    ]


def _load(snapshots: list[Snapshot], unchanged: Sequence[str], to: Destination) -> list[Outcome]:
    usable = [snapshot for snapshot in snapshots if snapshot.heading.has_includes]
    if to.strict:
        preconditions.require_no_problems(snapshots)
    if to.name is not None:
        preconditions.require_one_site(len(usable) + len(unchanged))
    outcomes = [Outcome(name, changed=False) for name in unchanged]
    if usable:
        from etl.load.snapshots import load_snapshots  # SQLAlchemy is slow to import

        outcomes += load_snapshots(to.database, usable, to.name, unchanged)
    return outcomes
