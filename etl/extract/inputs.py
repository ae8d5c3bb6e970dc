"""Reads the inputs that a command names, each by the reader for its kind.

It takes two steps, so that a load can leave out what the database already holds: `identify` gives
each input a digest with the least work that it can, and `read` does the rest.

Each kind's reader is imported only if there is such an input, as a reload has little time to spare.
"""

from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from etl import stage_files
from etl.errors import EtlError
from etl.records.compiler import Build
from etl.records.doxygen import Site
from etl.records.progress import Progress
from etl.records.snapshot import Snapshot
from etl.toolchain.entries import is_compilation_database
from etl.workers import Workers

if TYPE_CHECKING:
    from etl.extract.doxygen.survey import FoundSite

# A snapshot comes from the output of `etl transform`.
Extracted: TypeAlias = Site | Build | Snapshot


class BuildOptions(NamedTuple):
    """The user's choices of how to read a compilation database."""

    root: Path | None = None
    timed: bool = False
    changes_since: date | None = None
    cached: bool = True
    jobs: int | None = None


class Inputs(NamedTuple):
    """What the user asked to have read."""

    paths: Sequence[Path]
    build: BuildOptions = BuildOptions()


class Identified(NamedTuple):
    """What the paths hold."""

    found: "list[FoundSite | Extracted]"
    unsupported: set[str]


def identify(
    inputs: Inputs, workers: Workers, progress: Progress, *, as_one: bool = False
) -> Identified:
    """Finds the sites, builds and stage files. `as_one` is as for `survey`.

    A site's bytes show whether it has changed. A build's headers only the preprocessor knows, so
    its commands are run here, and only if the compilation database is itself one of the paths.
    """
    stages = [path for path in inputs.paths if stage_files.is_stage_file(path)]
    databases = [path for path in inputs.paths if is_compilation_database(path)]
    others = [path for path in inputs.paths if path not in stages + databases]
    found: list[FoundSite | Extracted] = []
    unsupported: set[str] = set()
    if others:
        from etl.extract.doxygen.survey import survey

        sites, unsupported = survey(others, workers, as_one=as_one)
        found += sites
    if not databases:
        _refuse_build_options(inputs.build)
    for path in databases:
        from etl.extract.compiler.reading import read_build

        found.append(read_build(path, progress=progress, **inputs.build._asdict()))
    for path in stages:
        found += stage_files.read(path)
    return Identified(found, unsupported)


def read(
    found: "Sequence[FoundSite | Extracted]", workers: Workers, progress: Progress
) -> list[Extracted]:
    """Parses the documents of the sites. All else that `identify` found is read already."""
    extracted = [each for each in found if isinstance(each, Extracted)]
    if not (sites := [each for each in found if not isinstance(each, Extracted)]):
        return extracted
    from etl.extract.doxygen.reading import read_sites

    documents = [document for site in sites for document in site.documents]
    workers.expect(sum(document.claim.size for document in documents))
    with progress("Reading", len(documents)) as advance:
        parsed = read_sites(sites, workers, advance)
    return [*parsed, *extracted]


def _refuse_build_options(options: BuildOptions) -> None:
    """--jobs and --no-cache change no answer, and so may be given with any input."""
    given = {"--root": options.root, "--time": options.timed}
    for option, value in (given | {"--changes-since": options.changes_since}).items():
        if value:
            raise EtlError(
                f"{option} goes with a compilation database, in the stage that first reads it."
            )
