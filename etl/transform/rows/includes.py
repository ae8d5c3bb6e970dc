"""The rows of the tables about direct includes and their lines."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

import numpy as np

from etl.file_kinds import is_own_header
from etl.records.arrays import Ints
from etl.records.snapshot import Rows
from etl.transform.facts import NO_EDGES, Differences, Facts, File, IncludeLine
from etl.transform.graph.answers import Answers
from etl.transform.graph.digraph import among, as_tuples, pack, union
from etl.transform.rows.columns import ends, fields, integers, known, seconds


def directives(include_lines: Sequence[IncludeLine]) -> Rows:
    """Gives the rows of `directives`."""
    lines = sorted(include_lines, key=attrgetter("file", "line"))
    columns = {
        "file_id": integers([line.file for line in lines]),
        "position": np.arange(len(lines)),
        "line": integers([line.line for line in lines]),
        "header_id": integers([line.header for line in lines]),
        **fields(lines, "spelling", "condition", "taken"),
    }
    return Rows("directives", columns, total=len(lines))


def possible_direct_includes(facts: Facts, direct: Ints) -> Rows:
    """Gives the rows of `possible_direct_includes`: the first line of each that is not sure."""
    firsts = {(step.file, step.header): step for step in reversed(facts.possible_includes)}
    sure = set(as_tuples(direct) if firsts else ())
    steps = [firsts[pair] for pair in sorted(firsts.keys() - sure)]
    columns = {
        "file_id": integers([step.file for step in steps]),
        "header_id": integers([step.header for step in steps]),
        "line": integers([step.line for step in steps]),
        **fields(steps, "reason", "condition"),
    }
    return Rows("possible_direct_includes", columns, total=len(steps))


def omitted(differences: Differences, file_count: int) -> Iterator[Rows]:
    """Gives the rows of `omitted_includes` and `omitted_lines`, for the sources that are files."""
    names = ("source_id", "file_id", "header_id", "line")
    for table, rows in (
        ("omitted_includes", differences.omitted_includes),
        ("omitted_lines", differences.omitted_lines),
    ):
        of_files = rows[rows[:, 0] < file_count].T
        yield Rows(table, dict(zip(names, of_files[:, np.lexsort(of_files[::-1])], strict=False)))


def directory_includes(direct: Ints, files: dict[int, File]) -> Rows:
    """Gives the rows of `directory_includes`."""
    directory = {n: file.directory for n, file in files.items() if file.kind != "external"}
    pairs = Counter(zip(*(map(directory.get, side) for side in direct.T.tolist()), strict=True))
    counts = sorted((pair, count) for pair, count in pairs.items() if all(pair))
    columns = {
        "directory_include_id": np.arange(len(counts)),
        "from_directory": [pair[0] for pair, _ in counts],
        "to_directory": [pair[1] for pair, _ in counts],
        "include_count": integers([count for _, count in counts]),
    }
    return Rows("directory_includes", columns)


def includes(answers: Answers) -> Rows:
    """Gives the rows of `includes`."""
    facts, files, direct = answers.facts, answers.facts.files, answers.graph.direct
    evidence = np.full(len(direct), "", object)
    for kind in ("forced", "deduced", "stated"):  # the last that applies stays
        edges = union(facts.includes.get(kind, NO_EDGES))
        evidence[among(pack(*direct.T), pack(*edges.T))] = kind
    all_lines = list(map(_lines_by_include(facts.include_lines).get, as_tuples(direct)))
    lines = [_main_line(repeats.values()) if repeats else None for repeats in all_lines]

    saved = answers.savings()
    # From an incomplete input a saving is a lower bound, and one of 0 says nothing.
    is_known = (saved.headers > 0) | facts.has_every_include
    is_sized = is_known & facts.has_sizes()
    columns = {
        **ends(direct),
        "evidence": evidence.tolist(),
        "line": integers([line.line if line else None for line in lines]),
        "condition": [line and line.condition for line in lines],
        "repeat_count": integers([len(repeats) - 1 if repeats else None for repeats in all_lines]),
        "is_own_header": _own_headers(files, direct),
        "saved_inclusions": known(is_known, saved.headers),
        "saved_project_inclusions": known(is_known, saved.project_headers),
        "saved_lines": known(is_sized, saved.lines),
        "saved_project_lines": known(is_sized, saved.project_lines),
        "saving": ["exact" if facts.has_every_include else "at least"] * len(direct),
    }
    if facts.compilation:
        columns["charged_lines"] = known(True, answers.charged_lines())
    if facts.is_timed():
        columns["saved_seconds"] = seconds(is_known, saved.seconds)
    return Rows("includes", columns, total=len(direct))


def _lines_by_include(
    lines: Sequence[IncludeLine],
) -> dict[tuple[int, int | None], dict[int, IncludeLine]]:
    """Gives each include's lines by their numbers, with those that only other macros may take."""
    by_ends: defaultdict[tuple[int, int | None], dict[int, IncludeLine]] = defaultdict(dict)
    for line in sorted(lines, key=attrgetter("line")):
        by_ends[line.file, line.header][line.line] = line
    return by_ends


def _main_line(lines: Iterable[IncludeLine]) -> IncludeLine | None:
    """Of the lines that are taken, gives the first without a condition, or else the first."""
    main = None
    for line in lines:  # in the order of the file
        if line.taken and (main is None or (main.condition and not line.condition)):
            main = line
    return main


def _own_headers(files: dict[int, File], direct: Ints) -> list[bool]:
    """Tells for each include whether it is that of a source's own header."""
    size = max(files, default=0) + 1
    stems = np.zeros(size, np.int64)  # alike for alike names, to spare most includes the test
    stems[list(files)] = [hash(file.name.partition(".")[0]) for file in files.values()]
    flags = [False] * len(direct)
    for place in np.flatnonzero(stems[direct[:, 0]] == stems[direct[:, 1]]).tolist():
        file, header = (files[number] for number in direct[place].tolist())
        in_project = file.kind == "source" and header.kind == "header"
        flags[place] = in_project and is_own_header(file.name, header.name)
    return flags
