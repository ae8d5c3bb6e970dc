"""Turns a build into facts."""

import posixpath
from collections.abc import Mapping
from functools import partial

import numpy as np

from etl.errors import EtlError
from etl.records.compiler import Build
from etl.records.snapshot import Heading, Options, Problem
from etl.transform.compiler.failures import doubts, failures
from etl.transform.compiler.labels import label_files
from etl.transform.compiler.lines import include_lines
from etl.transform.compiler.sources import work_out_graphs
from etl.transform.facts import Facts, File, Gathered, Kind, Unseen


def gather(build: Build, options: Options) -> Gathered:
    """Names the build's files, and gives the way to work out all other facts."""
    if options.strip_prefixes:
        raise EtlError("--strip-prefix is for Doxygen's output. For a build, use --root.")
    sources = {unit.source for unit in build.units}
    paths = {reading.file for reading in build.readings}
    own = sources | set(filter(build.layout.is_inside, paths))
    labels = label_files(build, paths, own)
    numbers = {path: number for number, path in enumerate(sorted(paths, key=labels.__getitem__))}

    def describe(path: str) -> File:
        kind: Kind = "source" if path in sources else "header" if path in own else "external"
        root = build.layout.root
        shown = posixpath.relpath(path, root) if build.layout.is_inside(path) else path
        return File(labels[path], posixpath.basename(path), kind, shown)

    files = {number: describe(path) for path, number in numbers.items()}
    failed = failures(build, labels)
    distinct_problems = {(problem.document, problem.detail): problem for problem in failed.values()}
    heading = Heading(
        origin=build.origin,
        options=options,
        project=None,
        version=None,
        doxygen_version=None,
        skipped_graphs=0,
        problems=list(distinct_problems.values()),
        has_includes=True,  # even with none, the sizes are an answer
        has_every_file=True,
        input_kind="compiler",
        root=build.layout.root,
    )
    return Gathered(heading, files, iter(()), partial(_facts, build, numbers, files, failed))


def _facts(
    build: Build, numbers: Mapping[str, int], files: dict[int, File], failed: Mapping[int, Problem]
) -> Facts:
    graphs = work_out_graphs(build, numbers)
    for number, file in files.items():
        file.line_count = graphs.line_counts[number]
    failed_sources = sorted({numbers[build.units[position].source] for position in failed})
    return Facts(
        files=files,
        includes={"stated": graphs.stated, "forced": graphs.forced},
        has_every_include=not failed,
        doubts=list(doubts(build, failed, numbers, files)),
        include_lines=include_lines(build, numbers),
        unseen=Unseen(may_include_anything=np.array(failed_sources, np.int32)),
        differences=graphs.differences,
    )
