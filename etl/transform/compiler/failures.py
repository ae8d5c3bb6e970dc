"""What follows from a command that the preprocessor did not get through."""

from collections.abc import Iterator, Mapping

from etl.records.compiler import Build
from etl.records.snapshot import Problem
from etl.transform.compiler.shares import sources_of
from etl.transform.facts import Doubt, File

_REMEDY = "Build the project first if it generates headers, or mend the command, and load it again."


def failures(build: Build, labels: Mapping[str, str]) -> dict[int, Problem]:
    """Gives the problem of each unit that has one, by the unit's position."""
    not_found = {
        position: f"{labels[reading.file]} includes {include.spelling}, and the compiler does "
        "not show which file that is"
        for position, reading in enumerate(build.readings)
        for include in reading.includes
        if include.header is None
    }
    found = {}
    for position, unit in enumerate(build.units):
        if unit.error:
            message = unit.error.removeprefix(f"{build.layout.root}/")
            found[position] = Problem(labels[unit.source], "failed", message)
        elif not_found and (readings := not_found.keys() & unit.readings):
            found[position] = Problem(labels[unit.source], "unresolved", not_found[min(readings)])
    return found


def doubts(
    build: Build,
    failed: Mapping[int, Problem],
    numbers: Mapping[str, int],
    files: Mapping[int, File],
) -> Iterator[Doubt]:
    """A failed source is partial, and so is a header that no sound unit read to its end."""
    if not failed:
        return
    sound = {r for at, unit in enumerate(build.units) if at not in failed for r in unit.readings}
    settled = {build.readings[position].file for position in sound}
    for position, problem in failed.items():
        phrase = f"{problem.document} was not fully preprocessed: {problem.detail}"
        unit = build.units[position]
        for source in sources_of(unit):
            yield Doubt(numbers[source], "partial", phrase, unit.remedy or _REMEDY, spreads=False)
    for position, problem in failed.items():
        for path in (build.readings[reading].file for reading in build.units[position].readings):
            file = files.get(numbers[path])
            if path not in settled and file and file.kind == "header":
                settled.add(path)
                phrase = f"it is read only by sources that failed, such as {problem.document}"
                yield Doubt(numbers[path], "partial", phrase, _REMEDY, spreads=False)
