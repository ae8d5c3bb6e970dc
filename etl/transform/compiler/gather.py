"""Turns a build into facts."""

import posixpath
from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np

from etl.errors import EtlError
from etl.records.compiler import Build
from etl.records.snapshot import Heading, Options, Problem, Rows
from etl.transform.compiler.costs import CommandCosts
from etl.transform.compiler.failures import doubts, failures
from etl.transform.compiler.graphs import Root, work_out_graphs
from etl.transform.compiler.labels import from_root, label_files
from etl.transform.compiler.lines import match_lines
from etl.transform.compiler.parses import work_out_parses
from etl.transform.compiler.precompiled import compiles_a_header, spared_readings
from etl.transform.compiler.readings import Readings
from etl.transform.compiler.shares import members_of, shares_of, sources_of
from etl.transform.facts import Compilation, Facts, File, Gathered, Kind, Unseen
from etl.transform.graph.digraph import flags


def gather(build: Build, options: Options) -> Gathered:
    """Names the build's files, and gives the way to work out all other facts."""
    if options.strip_prefixes:
        raise EtlError("--strip-prefix is for Doxygen's output. For a build, use --root.")
    sources = {s for unit in build.units if not compiles_a_header(unit) for s in sources_of(unit)}
    paths = {reading.file for reading in build.readings}
    # A unity source is no file of the snapshot. Its members stand in its place.
    unity_sources = {unit.source for unit in build.units if members_of(unit)} - sources
    own = sources | unity_sources | set(filter(build.layout.is_inside, paths))
    labels = label_files(build, paths, own)
    in_order = sorted(paths, key=lambda path: (path in unity_sources, labels[path]))
    numbers = {path: number for number, path in enumerate(in_order)}

    def describe(path: str) -> File:
        kind: Kind = "source" if path in sources else "header" if path in own else "external"
        file = File(labels[path], posixpath.basename(path), kind, from_root(path, build.layout))
        file.code_hash = build.code_hashes.get(path)
        file.change_count = build.changes.counts.get(path) if build.changes else None
        return file

    files = {n: describe(path) for path, n in numbers.items() if path not in unity_sources}
    failed = failures(build, labels)
    facts = partial(_facts, build, labels, numbers, files, failed)
    own_rows = _dependencies(build, numbers, files)
    return Gathered(_heading(build, options, failed), files, own_rows, facts)


def _heading(build: Build, options: Options, failed: Mapping[int, Problem]) -> Heading:
    distinct_problems = {(problem.document, problem.detail): problem for problem in failed.values()}
    return Heading(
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
        build_folder=build.layout.build_folder,
        changes_since=build.changes.since if build.changes else None,
    )


def _dependencies(
    build: Build, numbers: Mapping[str, int], files: Mapping[int, File]
) -> Iterator[Rows]:
    """Gives the rows of `named_dependencies`. Those of a unity source go to its members."""
    members = {unit.source: unit.members for unit in build.units if members_of(unit)}
    rows = sorted(
        {
            (numbers[path], dependency.kind, dependency.name)
            for dependency in build.other_dependencies
            for path in members.get(dependency.file, [dependency.file])
            if numbers.get(path) in files
        }
    )
    columns = {
        "file_id": np.array([row[0] for row in rows], np.int64),
        "kind": [row[1] for row in rows],
        "name": [row[2] for row in rows],
    }
    yield Rows("named_dependencies", columns)


def _facts(
    build: Build,
    labels: Mapping[str, str],
    numbers: Mapping[str, int],
    files: dict[int, File],
    failed: Mapping[int, Problem],
) -> Facts:
    readings, lines = Readings(build.readings, numbers), match_lines(build, numbers)
    spared = spared_readings(build)
    shares = shares_of(build, numbers, readings, spared)
    is_own = flags(len(numbers), (n for n, file in files.items() if file.kind != "external"))
    costs = CommandCosts(build, shares, readings, is_own)
    parses, roots = work_out_parses(build, numbers, readings, spared, costs.seconds_per_line())
    of_sources = (share for share in shares if files[share.source].kind == "source")
    roots += (Root(share.source, share.forced, share.pulled_in) for share in of_sources)
    graphs = work_out_graphs(roots, readings, lines.of_readings, len(parses.counts))

    for file, line_count in zip(files.values(), graphs.line_counts.tolist(), strict=False):
        file.line_count = line_count
    stated, forced = (edges[edges[:, 0] < len(files)] for edges in (graphs.stated, graphs.forced))
    edges = np.concatenate([graphs.stated, graphs.forced])
    failed_sources = sorted({share.source for share in shares if share.command in failed})
    return Facts(
        files=files,
        includes={"stated": stated, "forced": forced},
        has_every_include=not failed,
        doubts=list(doubts(build, failed, numbers, files)),
        include_lines=[line for line in lines.of_files if line.file in files],
        reaches=edges[edges[:, 0] >= len(files)],
        unseen=Unseen(may_include_anything=np.array(failed_sources, np.int32)),
        differences=graphs.differences,
        compilation=Compilation(
            costs.units(labels), parses, *costs.rebuilds(), costs.repeated_lines()
        ),
    )
