"""What --time measures. Where the figures must be known, the clock is replaced."""

import pytest

from etl.toolchain.running import Compilers
from tests.support.compiler import both_compilers, read, state_of, write_build, write_database
from tests.support.maps import write_files


@pytest.fixture
def compiles(monkeypatch):
    """The commands that really compile. Each is said to take 1 second, or 0.5 for headers alone."""
    seen, run = [], Compilers.run

    def timed(compilers, arguments, directory):
        if "-c" not in arguments:
            return run(compilers, arguments, directory)
        finished = run(compilers, [*arguments[:-1], "-H", "-v", arguments[-1]], directory)
        seen.append(finished)
        return finished._replace(seconds=0.5 if "-iquote" in arguments else 1.0)

    monkeypatch.setattr(Compilers, "run", timed)
    return seen


def test_seconds_are_those_of_the_compiler_and_nothing_is_written(tmp_path):
    files = {"src/a.c": '#include "a.h"\n', "src/a.h": "int a;\n", "broken.c": "int = ;\n"}
    database = write_build(tmp_path, files, flags="-MD -save-temps -Werror -Wpedantic")
    before = state_of(tmp_path)
    good, broken = read(database, timed=True).units
    assert 0 < good.seconds.headers <= good.seconds.whole and not good.seconds.is_estimate
    assert (broken.seconds, broken.error) == (None, None)
    assert state_of(tmp_path) == before
    assert read(database).units[0].seconds is None


def test_the_headers_part_is_sampled_on_a_large_build(tmp_path, compiles):
    files = {f"s{n}.c": '#include "a.h"\nint s;\n' for n in range(10)} | {"a.h": "int a;\n"}
    units = read(write_build(tmp_path, files), timed=True).units
    assert {(unit.seconds.whole, unit.seconds.headers) for unit in units} == {(1, 0.5)}
    assert (sum(unit.seconds.is_estimate for unit in units), len(compiles)) == (8, 12)


@both_compilers
def test_a_precompiled_header_is_built_and_used(tmp_path, compiles, compiler):
    write_files(tmp_path, {"a.c": "int a = e;\n", "all.h": "enum { e };\n"})
    commands = [
        ("a.c", f"{compiler} -include app -c a.c"),
        ("all.h", f"{compiler} -x c-header -c all.h -o app.gch/c"),
    ]
    user, maker = read(write_database(tmp_path, commands), timed=True).units
    assert (maker.precompiles, maker.seconds.headers) == (True, 1)
    assert (user.precompiled_header, user.seconds.whole) == (maker.source, 1)
    assert {"gcc": "\n! ", "clang": " -include-pch "}[compiler] in compiles[1].messages
