"""Which commands build a precompiled header, and which are spared the parsing of one."""

from etl.file_kinds import is_source
from etl.records.compiler import Build, Unit


def compiles_a_header(unit: Unit) -> bool:
    """Tells if a command is given a header to precompile. That header does not become a source."""
    return unit.precompiles and not is_source(unit.source)


def precompiled_headers(build: Build) -> list[str | None]:
    """Gives for each unit the header that it uses or builds in precompiled form."""
    used = {unit.precompiled_header for unit in build.units}
    return [
        # CMake forces the header into an empty source. Other tools compile the header itself.
        next((path for path in unit.forced if path in used), unit.source)
        if unit.precompiles
        else unit.precompiled_header
        for unit in build.units
    ]


def spared_readings(build: Build) -> list[int]:
    """Gives for each unit the number of its first readings that it takes in precompiled form.

    Where no command of the database builds the header, its first user stands in for that one.
    """
    headers = precompiled_headers(build)
    built = {header for unit, header in zip(build.units, headers, strict=True) if unit.precompiles}
    spared = []
    for unit, header in zip(build.units, headers, strict=True):
        spared.append(unit.precompiled_readings if header in built else 0)
        built.add(header)
    return spared
