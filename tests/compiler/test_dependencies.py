"""Probes, embedded files and modules in the text of a file."""

import random

import pytest

from etl.c_text.dependencies import other_dependencies
from tests.extract.test_damage import CASES, mutate

TEXTS = {
    '#if __has_include(<a/b.h>) && !__has_include_next ( "c.h" )': "probe a/b.h, probe c.h",
    "#if A\r\n#  elif /* why */ __has_include(\\\r\n<a.h>)": "probe a.h",
    "#if defined(__has_include) && defined __has_include\n#define __has_include(x) 0": "",
    '// #if __has_include("a.h")\nauto s = R"(\n#embed "b"\nimport c;\n)";': "",
    "#define MY_HAS_INCLUDE(x) __has_include(x)\n#if MY_HAS_INCLUDE(<a.h>)": "probe a.h",
    "#define HAVE_A __has_include(<a.h>)": "probe a.h",
    '#define HAVE_A __has_include("a.h")': "probe *",
    "#define EXISTS(x) __has_include(x)": "probe *",
    "#define EXISTS __has_include": "probe *",
    "#define MY_HAS_INCLUDE(x) __has_include(STRING(x.h))": "probe *",
    "#define MY_HAS_INCLUDE(x) __has_include(<lib/x.h>)": "probe *",
    "#if __has_include(CONFIG)": "probe *",
    '#embed <a.bin> limit(4)\n#embed NAME\n#if __has_embed("b")': "embed *, embed a.bin, embed b",
    "module;\nexport module a.b : c;\nimport :d;\nmodule :private;": "import a.b:d, module a.b:c",
    'module a;\n  export import b [[x]];\nimport "c.h";': "embed c.h, import a, import b",
    "import(a);\nmodule = 1;\nmodule->run();\nimport::go();\nimportant x;": "",
}


@pytest.mark.parametrize(("text", "expected"), TEXTS.items(), ids=range(len(TEXTS)))
def test_text(text, expected):
    assert ", ".join(map(" ".join, other_dependencies(text))) == expected


def test_damaged_text():
    chance, sound = random.Random(0), "\n".join(list(TEXTS)[4:]).encode()
    found = {
        dependency
        for _ in range(CASES)
        for dependency in other_dependencies(mutate(sound, chance).decode("latin-1"))
    }
    assert {kind for kind, _ in found} == {"probe", "embed", "import", "module"}
    assert all(name for _, name in found)


@pytest.mark.parametrize("odd", ["__has_include(<", "has_include", "\nimport ", " ", '("'])
def test_text_that_repeats_one_odd_thing_takes_no_time_to_speak_of(odd):
    assert ("import", "a") in other_dependencies(f"import a;\n#define A {odd * 20_000}")
