"""Matches the includes that the preprocessor obeyed to the lines of the files' text.

Users delete the line that we name, so the compiler's number is not taken on trust: `#line`
changes it, and Clang miscounts after a raw string.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from etl.records.compiler import Build, Include, Reading
from etl.records.listing import Directive
from etl.transform.facts import IncludeLine

# The includes of one reading, as (header, line). The line is None where it is in doubt.
Obeyed: TypeAlias = frozenset[tuple[int, int | None]]


class Lines(NamedTuple):
    """The `#include` lines of a build."""

    of_files: list[IncludeLine]  # one that means several files comes once for each
    of_readings: list[Obeyed]


def match_lines(build: Build, numbers: Mapping[str, int]) -> Lines:
    """Gives every `#include` line, less any in doubt, and those that each reading obeyed."""
    rows: set[tuple[int, int, str, int | None, str | None, bool]] = set()
    reached: defaultdict[str, set[int]] = defaultdict(set)
    of_readings = []
    for reading in build.readings:
        file, obeyed = numbers[reading.file], []
        for include, lines in zip(reading.includes, _lines_meant(reading, build), strict=True):
            header, line = numbers.get(include.header or ""), None
            reached[reading.file].update(directive.line for directive in lines)
            if len(lines) == 1:
                line = lines[0].line
                rows.add((file, line, lines[0].spelling, header, lines[0].condition, True))
            if header is not None:
                obeyed.append((header, line))
        of_readings.append(frozenset(obeyed))
    for path, directives in build.directives.items():
        for skipped in (d for d in directives if d.line not in reached[path]):
            rows.add(
                (numbers[path], skipped.line, skipped.spelling, None, skipped.condition, False)
            )
    in_order = sorted(rows, key=lambda row: (row[:3], row[3] is None, row[3]))
    return Lines([IncludeLine(*row) for row in in_order], of_readings)


def _lines_meant(reading: Reading, build: Build) -> list[list[Directive]]:
    """Gives for each include of a reading the lines that it can be."""
    directives = build.directives.get(reading.file)
    if directives is None:  # an external, whose text is not read
        return [[Directive(i.line, i.spelling, "angled")] for i in reading.includes]
    candidates = _candidates(reading.includes, directives)
    return [[directives[position] for position in positions] for positions in candidates]


def _candidates(includes: Sequence[Include], directives: Sequence[Directive]) -> list[list[int]]:
    """Gives for each include of one pass the positions of the directives that it can be."""
    by_line = {directive.line: position for position, directive in enumerate(directives)}
    at_its_line = [
        [by_line[i.line]] if i.line in by_line and _fits(i, directives[by_line[i.line]]) else []
        for i in includes
    ]
    if all(at_its_line):
        return at_its_line

    # The numbers are off, but the order holds: each lies between its earliest and latest match.
    positions = range(len(directives))
    earliest = _first_matches(includes, directives, iter(positions))
    latest = _first_matches(includes[::-1], directives, reversed(positions))[::-1]
    if len(earliest) < len(includes):
        return at_its_line
    candidates = []
    for include, stated, first, last in zip(includes, at_its_line, earliest, latest, strict=True):
        if stated and first <= stated[0] <= last:
            candidates.append(stated)
        else:
            candidates.append([p for p in range(first, last + 1) if _fits(include, directives[p])])
    return candidates


def _first_matches(
    includes: Sequence[Include], directives: Sequence[Directive], positions: Iterator[int]
) -> list[int]:
    matches = []
    for include in includes:
        for position in positions:  # goes on after the last match
            if _fits(include, directives[position]):
                matches.append(position)
                break
    return matches


def _fits(include: Include, directive: Directive) -> bool:
    return directive.form == "macro" or directive.spelling == include.spelling
