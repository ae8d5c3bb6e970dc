"""Matches the includes that the preprocessor obeyed to the lines of the files' text.

Users delete the line that we name, so the compiler's number is not taken on trust: `#line`
changes it, and Clang miscounts after a raw string.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from etl.records.compiler import Build, Include
from etl.records.listing import Directive
from etl.transform.facts import IncludeLine


class _Line(NamedTuple):
    """An `IncludeLine` whose header has no number yet."""

    line: int
    spelling: str
    condition: str | None
    header: str | None
    taken: bool


def include_lines(build: Build, numbers: Mapping[str, int]) -> list[IncludeLine]:
    """Gives every `#include` line. One that means several files comes once for each."""
    passes: defaultdict[str, set[tuple[Include, ...]]] = defaultdict(set)
    for reading in build.readings:
        passes[reading.file].add(reading.includes)
    lines = []
    for path, file in numbers.items():
        if path in build.directives:
            found = set(_in_text(passes[path], build.directives[path]))
        else:  # an external, whose text is not read
            obeyed = (include for includes in passes[path] for include in includes)
            found = {_Line(i.line, i.spelling, None, i.header, taken=True) for i in obeyed}
        of_file = [
            IncludeLine(file, line, spelling, numbers.get(header or ""), condition, taken)
            for line, spelling, condition, header, taken in found
        ]
        lines += sorted(of_file, key=lambda line: (line.line, line.spelling, str(line.header)))
    return lines


def _in_text(passes: set[tuple[Include, ...]], directives: Sequence[Directive]) -> Iterator[_Line]:
    """Takes the includes of each pass through a file. Gives its lines, less any in doubt."""
    never_reached = set(range(len(directives)))
    for includes in passes:
        for include, positions in zip(includes, _candidates(includes, directives), strict=True):
            never_reached.difference_update(positions)
            if len(positions) == 1:
                yield _as_line(directives[positions[0]], include.header, taken=True)
    for position in never_reached:
        yield _as_line(directives[position], None, taken=False)


def _as_line(directive: Directive, header: str | None, *, taken: bool) -> _Line:
    return _Line(directive.line, directive.spelling, directive.condition, header, taken)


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
