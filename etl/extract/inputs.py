"""Reads the inputs that a command names, each by the reader for its kind."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from etl import stage_files
from etl.errors import EtlError
from etl.extract.compiler.reading import is_compilation_database, read_build
from etl.extract.doxygen.reading import read_sites
from etl.extract.doxygen.survey import survey
from etl.records.compiler import Build
from etl.records.doxygen import Site
from etl.records.progress import Progress
from etl.records.snapshot import Origin, Snapshot
from etl.workers import Workers


class Inputs(NamedTuple):
    """What the user asked to have read."""

    paths: Sequence[Path]
    root: Path | None = None  # of the project, for a compilation database


class Extracted(NamedTuple):
    """What the inputs hold."""

    results: list[Site | Build | Snapshot]  # a snapshot comes from the output of `etl transform`
    unchanged: list[str]  # the snapshots that already hold an input as it is now
    unsupported: set[str]


def extract(
    inputs: Inputs,
    workers: Workers,
    progress: Progress,
    loaded_as: Callable[[Origin], str | None] = lambda _: None,
    *,
    as_one: bool = False,
    meanwhile: Callable[[], object] | None = None,
) -> Extracted:
    """Reads sites, builds and stage files, less those that `loaded_as` gives a snapshot for.

    Commands are run only for a compilation database that is itself one of the paths.
    If there is a site to read, `meanwhile` runs in a thread while the workers read it.
    """
    stages = [path for path in inputs.paths if stage_files.is_stage_file(path)]
    databases = [path for path in inputs.paths if is_compilation_database(path)]
    others = [path for path in inputs.paths if path not in stages + databases]
    if inputs.root and not databases:
        raise EtlError("--root goes with a compilation database, in the stage that first reads it.")

    # A site's bytes show whether it has changed. A build's headers only the preprocessor knows.
    found = survey(others, workers, as_one=as_one)
    builds = [read_build(path, inputs.root, progress) for path in databases]
    origins = [site.origin for site in found.sites] + [build.origin for build in builds]
    unchanged = [name for origin in origins if (name := loaded_as(origin))]

    sites = [site for site in found.sites if not loaded_as(site.origin)]
    workers.expect(sum(found.claim.size for site in sites for found in site.documents))
    count = sum(len(site.documents) for site in sites)
    with progress("Reading", count) as advance, ThreadPoolExecutor(1) as thread:
        if sites and meanwhile:  # only now, because the workers must not be forked beside a thread
            thread.submit(meanwhile)
        results: list[Site | Build | Snapshot] = [*read_sites(sites, workers, advance)]
    results += (build for build in builds if not loaded_as(build.origin))
    results += (result for path in stages for result in stage_files.read(path))
    return Extracted(results, unchanged, found.unsupported)
