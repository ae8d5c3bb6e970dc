"""The comparison of object files, on those of real compilers and on damaged ones."""

import os
import random
import subprocess

import pytest

from etl.trials.checks.elf import read_elf
from etl.trials.checks.objects import code_change, early_use_of_streams, symbol_change
from etl.trials.workspace.units import OBJECT_FLAGS
from tests.support import need_program
from tests.support.compiler import both_compilers

MUTATIONS = int(os.environ.get("MUTATIONS", 300))
BOTH = "int one(void), two(void); int keep(void) { return one() + two(); }\n"
TABLES = "static int a[4], b[4]; int *all(int n) { return n ? a : b; }\n"


def compiled(text, compiler="gcc", *flags):
    command = [need_program(compiler), *OBJECT_FLAGS, *flags, "-xc", "-", "-o", "a.o"]
    subprocess.run(command, input=text.encode(), check=True)
    with open("a.o", "rb") as file:
        return file.read()


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@both_compilers
@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (BOTH + "int f(void) { return @(); }", "one", "two"),
        (TABLES + "int *f = @;", "a", "b"),
        (TABLES + "int *f = a + @;", "1", "2"),
        ("static int g(void) { return @; } int f(void) { return g(); }", "1", "2"),
        ("int f[@];", "1", "2"),
        ("_Alignas(@) int f = 1;", "4", "64"),
        ("@ int f = 1;", "", "__attribute__((weak))"),
        ('const char *f(void) { return "@"; }', "yes", "no!"),
    ],
)
def test_objects_that_differ_in_one_thing(compiler, text, old, new):
    before, after = (compiled(text.replace("@", word), compiler) for word in (old, new))
    assert code_change(before, after) == "would compile to other code or data for f"


@pytest.mark.parametrize(
    "flags",
    [["--target=mips64el-linux-gnu"], ["--target=i686-linux-gnu"], ["--target=arm64-macos"]],
)
def test_an_object_that_is_not_understood_must_match_byte_for_byte(flags):
    before, after = (
        compiled(BOTH + f"int f(void) {{ return {name}(); }}", "clang", *flags)
        for name in ("one", "two")
    )
    assert code_change(before, after) == "would compile to another object file"
    assert code_change(before, before) is None and early_use_of_streams(before)


def test_relocations_of_an_unknown_layout_are_not_passed_over():
    sound = compiled(BOTH)
    headers = range(int.from_bytes(sound[40:48], "little"), len(sound), 64)
    kind = next(at + 4 for at in headers if sound[at + 4] == 4)
    compact = sound[:kind] + b"\x14\0\0\x40" + sound[kind + 4 :]  # as with Clang's -Wa,--crel
    mips = sound[:18] + b"\x08" + sound[19:]
    assert read_elf(sound) and not read_elf(compact) and not read_elf(mips)


def test_a_damaged_object_is_refused_or_compared():
    sound = compiled(BOTH + TABLES + "__attribute__((constructor)) static void c(void) { one(); }")
    chance, refused = random.Random(0), 0
    for _ in range(MUTATIONS):
        data = bytearray(sound[: chance.choice([None] * 9 + [chance.randrange(len(sound))])])
        for _ in range(chance.randint(1, 6) if data else 0):
            data[chance.randrange(len(data))] = chance.choice([0, 1, 255, chance.randrange(256)])
        damaged = bytes(data)
        change = symbol_change(sound, damaged) or code_change(sound, damaged)
        if read_elf(damaged) is None:
            refused += 1
            assert change and early_use_of_streams(damaged)
    assert 0.1 * MUTATIONS < refused < 0.9 * MUTATIONS
