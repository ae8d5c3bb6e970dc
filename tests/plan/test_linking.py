"""A planned build links as it did, and runs its initialisers in the same order."""

import pytest

from tests.support.plans import PRINT, CMakeProject, groups_in

TOOLS = pytest.mark.parametrize(
    ("generator", "compiler"), [("Ninja", "clang"), ("Unix Makefiles", "gcc")]
)


@TOOLS
def test_a_static_library_gives_a_program_no_more_than_it_did(etl, generator, compiler):
    parts = {
        "used.c": "int used(void) { return 1; }\n",
        "spare.c": 'int puts(const char *);\nint spare(void) { return puts(""); }\n',
        "declared.c": "int base(void);\nint declared(void) { return base(); }\n",
        "loud.c": "int puts(const char *);\nint loud;\n"
        '__attribute__((constructor)) static void say(void) { puts("loud"); }\n',
        "needs_loud.c": "extern int loud;\nint needs_loud(void) { return loud; }\n",
        "default.c": "int setting(void) { return 3; }\n",
        "needs_hook.c": "int hook(void);\nint needs_hook(void) { return hook(); }\n",
        "needs_maths.c": "double cos(double);\ndouble needs_maths(double x) { return cos(x); }\n",
        "optional.c": "int optional(void) { return 4; }\n",
    }
    files = {
        **parts,
        "base.c": "int base(void) { return 0; }\n",
        "main.c": "int printf(const char *, ...), used(void);\nint setting(void) { return 5; }\n"
        "__attribute__((weak)) int optional(void);\n"
        'int main(void) { printf("%d %d %d", used(), setting(), optional ? 1 : 0); }\n',
        "other.c": "int needs_hook(void);\nint hook(void) { return 0; }\n"
        "int main(void) { return needs_hook(); }\n",
    }
    targets = f"""
        add_library(base STATIC base.c)
        add_library(parts STATIC {" ".join(parts)})
        target_link_libraries(parts base)
        link_libraries(parts)
        add_executable(demo main.c)
        add_executable(other other.c)
    """
    project = CMakeProject(etl, files, targets, compiler, generator)
    project.load()
    rows, notes = project.plan()
    groups = [sorted(group) for group in groups_in(rows) if len(group) > 1]
    assert sorted(groups) == [["declared.c", "spare.c", "used.c"], ["loud.c", "needs_loud.c"]]
    assert "loud.c: a static initialiser would come along" in notes
    assert "default.c: a symbol that is defined elsewhere too" in notes
    assert "needs_maths.c: a need for cos" in notes
    project.follow_plan()
    assert project.run("demo", "other") == ["1 5 0", ""]


@TOOLS
def test_initialisers_keep_their_order(etl, generator, compiler):
    files = {"quiet.cpp": "int main() {}\n"}
    for name in "edcb":
        # Two of them clash, which must not make any overtake another.
        twice = "struct Twice {};\n" * (name in "dc")
        files[f"{name}.cpp"] = f'{PRINT}{twice}static int {name} = printf("{name}");\n'
    # Within one unit, each of these would overtake the initialiser before it, or fall behind.
    files["a.cpp"] = PRINT + '__attribute__((constructor)) static void a() { printf("a"); }\n'
    files["t.cpp"] = (
        PRINT + "template <int> struct T { static int t; };\n"
        'template <int n> int T<n>::t = printf("t");\nint use() { return T<0>::t; }\n'
    )
    files["z.cpp"] = PRINT + 'static int z = printf("z");\n'
    targets = f"add_executable(demo {' '.join(files)})\n"
    project = CMakeProject(etl, files, targets, compiler, generator)
    project.load()
    rows, notes = project.plan()
    assert [group for group in groups_in(rows) if len(group) > 1] == [
        ["e.cpp", "d.cpp", "quiet.cpp"],
        ["c.cpp", "b.cpp"],
    ]
    assert "c.cpp with d.cpp: c.cpp:2:8: error: redefinition of" in notes
    project.follow_plan()
    assert project.run("demo") == ["edcbatz"]


def test_mocks_and_weak_definitions_still_win(etl):
    weak = "__attribute__((weak)) int choice(void) { return %d; }\n"
    files = {
        "main.c": "int printf(const char *, ...), device(void), choice(void);\n"
        'int main(void) { printf("%d %d", device(), choice()); }\nstatic void twice(void) {}\n',
        "first.c": weak % 1 + "static void twice(void) {}\n",
        "second.c": weak % 2,
        "device.c": "int device(void) { return 3; }\n",
        "mock.c": "int __wrap_device(void) { return 4; }\n",
    }
    targets = f"add_link_options(-Wl,--wrap=device)\nadd_executable(demo {' '.join(files)})\n"
    project = CMakeProject(etl, files, "cmake_policy(VERSION 3.13)\n" + targets)
    project.load()
    rows, notes = project.plan()
    assert "main.c with device.c: `device` is mocked" in notes
    assert len(groups_in(rows)) <= 3
    project.follow_plan()
    assert project.run("demo") == ["4 1"]
