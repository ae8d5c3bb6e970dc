"""Whatever would leak from one source into another is caught: the programs print what they did."""

import os
import random

import pytest

from tests.support.compiler import both_compilers, write_build
from tests.support.plans import (
    HARMLESS,
    LEAKS,
    CMakeProject,
    are_together,
    groups_in,
    main_calling,
    named,
    sources_in,
)

ASSERTS_ON = ("-DCMAKE_C_FLAGS_RELEASE=", "-DCMAKE_CXX_FLAGS_RELEASE=")


@both_compilers
def test_each_leak_keeps_its_sources_apart(etl, compiler):
    cases = {name: named(case, f"{name}_") for name, case in {**LEAKS, "fine": HARMLESS}.items()}
    files, targets = {}, ""
    for name, case in cases.items():
        last = sources_in(case)[1]
        files |= {**case, last: case[last] + main_calling(sources_in(case))}
        targets += f"add_executable({name} {' '.join(sources_in(case))})\n"
    project = CMakeProject(etl, files, targets, compiler)
    project.load()
    rows, notes = project.plan()
    assert [group for group in groups_in(rows) if len(group) > 1] == [["fine_1.c", "fine_2.c"]]
    clashes = [line for line in notes.splitlines() if line.startswith("Kept apart")]
    for name in LEAKS:
        assert any(f"{name}_1." in line and f"{name}_2." in line for line in clashes), name
    assert "macro_2.c with macro_1.c: macro_2.c would preprocess differently" in notes
    assert "overload_2.cpp with overload_1.cpp: `overload_2` would compile to other code" in notes
    project.follow_plan(*ASSERTS_ON)
    planned = project.run(*cases)

    # Each case is a real trap: CMake's own groups fall into it.
    project.configure("-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_C_FLAGS=-w", "-DCMAKE_CXX_FLAGS=-w")
    pairs = zip(cases, planned, project.run(*cases), strict=True)
    assert {name for name, right, blind in pairs if right != blind} == set(LEAKS)


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_RUNS", 1))))
def test_leaks_mixed_at_random(etl, seed):
    rng = random.Random(seed)
    files = {}
    for number, case in enumerate([*rng.choices(list(LEAKS.values()), k=5), *[HARMLESS] * 3]):
        files |= named(case, f"case{number}_")
    sources = rng.sample(sources_in(files), len(sources_in(files)))
    files["main.c"] = main_calling(sources)
    targets = f"add_executable(demo {' '.join(sources)} main.c)\n"
    project = CMakeProject(etl, files, targets, rng.choice(["gcc", "clang"]))
    project.load()
    size = rng.choice([4, 8, 32])
    rows, _ = project.plan("--group-size", size)
    assert max(map(len, groups_in(rows))) <= size
    assert len(groups_in(rows)) <= 0.6 * len(rows)

    project.configure(*ASSERTS_ON)
    alone = project.run("demo")
    project.follow_plan()
    assert project.run("demo") == alone


def test_a_new_warning_is_a_clash_even_if_only_the_optimiser_gives_it(etl):
    files = {
        "global.c": "int size = 1;\n",
        "local.c": "int twice(int size) { return 2 * size; }\n",
        "get.c": "int get(int *values) { return values[5]; }\n",
        "use.c": "int get(int *);\nint two[2];\nint use(void) { return get(two); }\n",
    }
    targets = f"add_compile_options(-Wall -Wshadow -Werror)\nadd_library(x {' '.join(files)})\n"
    project = CMakeProject(etl, files, targets)
    project.load()
    rows, notes = project.plan()
    assert not are_together(rows, "global.c", "local.c")
    assert not are_together(rows, "get.c", "use.c")
    assert "shadow" in notes and "array-bounds" in notes
    assert len(groups_in(rows)) <= 3
    project.follow_plan()
    project.run()


def test_a_string_in_a_header_may_be_shared_only_if_it_is_constant(etl):
    files = {"main.c": main_calling(["fixed1", "fixed2", "grows1", "grows2"])}
    for name, kind, use in (("fixed", "const", "name + 'x'"), ("grows", "static", "name += 'x'")):
        declaration = f'namespace {name} {{ {kind} std::string name = "x"; }}'
        files[f"{name}.h"] = f"#pragma once\n#include <string>\n{declaration}\n"
        for number in (1, 2):
            body = f'extern "C" int {name}{number}() {{ return ({name}::{use}).size(); }}'
            files[f"{name}{number}.cpp"] = f'#include "{name}.h"\n{body}\n'
    targets = f"add_library(x {' '.join(files)})\n".replace("main.c", "")
    targets += "add_executable(demo main.c)\ntarget_link_libraries(demo x)\n"
    project = CMakeProject(etl, files, targets)
    project.load()
    rows, notes = project.plan("--no-pch")
    assert are_together(rows, "fixed1.cpp", "fixed2.cpp", "grows1.cpp")
    assert "grows1.cpp, grows2.cpp: each has its own `grows::name" in notes
    project.follow_plan()
    assert project.run("demo") == ["fixed1 2\nfixed2 2\ngrows1 2\ngrows2 2\n"]


def test_a_pragma_for_the_optimiser_keeps_its_source_alone_until_it_is_popped(etl):
    fast = '#pragma GCC optimize("fast-math")\n'
    files = {
        "lasting.c": f"{fast}int lasting;\n",
        "popped.c": f"#pragma GCC push_options\n{fast}int popped;\n#pragma GCC pop_options\n",
        "plain.c": "int plain;\n",
    }
    etl("load", write_build("project", files))
    assert groups_in(etl.json("plan")) == [["popped.c", "plain.c"], ["lasting.c"]]
