"""Extract, transform, load."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from etl import preconditions, stage_files
from etl.database.address import Database
from etl.database.reading import loaded_fingerprints
from etl.extract.doxygen.reading import read_sites
from etl.extract.doxygen.survey import survey
from etl.load.fingerprint import fingerprint
from etl.records.doxygen import Site
from etl.records.snapshot import Options, Origin, Outcome, Problem, Snapshot
from etl.transform.snapshot import transform
from etl.workers import Workers

# Given the number of documents, opens a progress display and gives the function that advances it.
Progress = Callable[[int], AbstractContextManager[Callable[[int], None]]]


class Extracted(NamedTuple):
    """What the paths of one command hold, and the workers that go on to transform it."""

    results: list[Site | Snapshot]  # a snapshot comes from the output of `etl transform`
    unchanged: list[str]  # the snapshots of the sites that needed no reading
    unsupported: set[str]
    workers: Workers


class Loaded(NamedTuple):
    """What a load did."""

    outcomes: list[Outcome]
    homeless_problems: list[Problem]  # of folders that gave no snapshot


def run_extract(paths: Sequence[Path], output: IO[bytes], progress: Progress) -> None:
    """Reads the inputs, and writes what they say to `output` as a stage file."""
    with _extract(paths, progress) as extracted:
        preconditions.require_documents(extracted.results, extracted.unsupported)
        stage_files.write(extracted.results, output)


def run_transform(
    paths: Sequence[Path], options: Options, output: IO[bytes], progress: Progress
) -> None:
    """Works out the inputs' table rows, and writes them to `output` as a stage file."""
    with _extract(paths, progress) as extracted:
        snapshots = _transform(extracted, options)
        preconditions.require_includes(snapshots, extracted.unsupported)
        stage_files.write(snapshots, output)


def run_load(
    paths: Sequence[Path],
    options: Options,
    database: Database,
    name: str | None,
    strict: bool,
    progress: Progress,
) -> Loaded:
    """Loads each input as a snapshot. One that the database already holds is not even parsed."""
    loaded = loaded_fingerprints(database, flawless_only=strict)

    def loaded_as(origin: Origin) -> str | None:
        return loaded.get(fingerprint(origin, options, name))

    with _extract(paths, progress, loaded_as, as_one=name is not None) as extracted:
        outcomes = [Outcome(snapshot, changed=False) for snapshot in extracted.unchanged]
        snapshots = _transform(extracted, options)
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
    return Loaded(
        outcomes, preconditions.problems_of(s for s in snapshots if not s.heading.has_includes)
    )


@contextmanager
def _extract(
    paths: Sequence[Path],
    progress: Progress,
    loaded_as: Callable[[Origin], str | None] = lambda _: None,
    *,
    as_one: bool = False,
) -> Iterator[Extracted]:
    stages = [path for path in paths if stage_files.is_stage_file(path)]
    with Workers() as workers:
        found = survey([path for path in paths if path not in stages], workers, as_one=as_one)
        sites = [site for site in found.sites if not loaded_as(site.origin)]
        unchanged = [name for site in found.sites if (name := loaded_as(site.origin))]
        with progress(sum(len(site.documents) for site in sites)) as advance:
            results: list[Site | Snapshot] = [*read_sites(sites, workers, advance)]
        results += (result for path in stages for result in stage_files.read(path))
        yield Extracted(results, unchanged, found.unsupported, workers)


def _transform(extracted: Extracted, options: Options) -> list[Snapshot]:
    preconditions.require_same_options(extracted.results, options)
    return [
        transform(result, options, extracted.workers) if isinstance(result, Site) else result
        for result in extracted.results
    ]
