"""Reasons to stop between the stages, before anything is written."""

import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path

from etl.errors import EtlError
from etl.file_kinds import COMPILATION_DATABASE
from etl.records.compiler import Build
from etl.records.doxygen import Content, Site
from etl.records.snapshot import Options, Problem, Snapshot

_WHAT_TO_PASS = (
    "Pass Doxygen's html/ or xml/ folder, its .map or .svg files, or a compile_commands.json. "
    "For source code, run Doxygen with GENERATE_XML=YES first."
)


def problems_of(snapshots: Iterable[Snapshot]) -> list[Problem]:
    """Gives the problems of all these snapshots in one list."""
    return [problem for snapshot in snapshots for problem in snapshot.heading.problems]


def require_documents(results: Sequence[Site | Build | Snapshot], unsupported: set[str]) -> None:
    """For `etl extract`: the input is raw, and something in it can be read."""
    if any(isinstance(result, Snapshot) for result in results):
        raise EtlError("That is the output of `etl transform`. Pass it to `etl load`.")
    if any(isinstance(result, Build) for result in results):
        return
    documents = [d for result in results if isinstance(result, Site) for d in result.documents]
    if not any(document.error or document.content != Content() for document in documents):
        raise _nothing_found(unsupported)


def require_includes(snapshots: Sequence[Snapshot], unsupported: set[str]) -> None:
    """Some snapshot has an include. Otherwise the error names the likeliest cause."""
    if any(snapshot.heading.has_includes for snapshot in snapshots):
        return
    if problems := problems_of(snapshots):
        raise EtlError(f"No usable include graph was found. {_first_of(problems)}")
    if any(snapshot.heading.doxygen_version for snapshot in snapshots):
        raise EtlError(
            "This site has files, but no include graph, list or listing shows an #include. If the "
            "code has one, run Doxygen with GENERATE_XML=YES and ENABLE_PREPROCESSING=YES."
        )
    raise _nothing_found(unsupported)


def require_no_problems(snapshots: Sequence[Snapshot]) -> None:
    """For --strict."""
    if problems := problems_of(snapshots):
        raise EtlError(f"Nothing was written, because of --strict. {_first_of(problems)}")


def require_one_site(count: int) -> None:
    """For --snapshot, given the number of sites in the input."""
    if count > 1:
        raise EtlError(
            f"--snapshot names one snapshot, but the input holds {count} sites. "
            "Load them one by one, or leave the option out."
        )


def require_same_options(results: Sequence[Site | Build | Snapshot], options: Options) -> None:
    """The output of `etl transform` is not given other options than it was made with."""
    for result in results:
        if isinstance(result, Snapshot) and options not in (Options(), result.heading.options):
            raise EtlError("Give --direction and --strip-prefix to `etl transform`, not after it.")


def _nothing_found(unsupported: set[str]) -> EtlError:
    if builds := sorted(path for path in unsupported if path.endswith(COMPILATION_DATABASE)):
        first = "" if Path(builds[0]).is_file() else "unpack the archive and "
        return EtlError(
            f"No include graph was found, but {builds[0]} is a compilation database. Loading it "
            f"runs the commands in it, so {first}name the file itself: "
            f"etl load {COMPILATION_DATABASE if first else shlex.quote(builds[0])}"
        )
    seen = f" The input has {' and '.join(sorted(unsupported))}, which cannot be read."
    return EtlError(f"No include graph was found.{seen if unsupported else ''} {_WHAT_TO_PASS}")


def _first_of(problems: list[Problem]) -> str:
    more = f" (and {len(problems) - 1} more problems)" if len(problems) > 1 else ""
    return f"{problems[0].document}: {problems[0].detail}{more}."
