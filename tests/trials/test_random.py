"""Random projects: the patch applies, links and prints the same, and has what is plainly spare."""

import os
import random

import pytest

from tests.support.cuts import COMPILERS, Project, heavy

RUNS = int(os.environ.get("RANDOM_RUNS", 2))
# What a header holds, what a source needs before it, and how that source then gets a number.
KINDS = [
    ("struct T@ { char n[#]; };", "", "sizeof(T@)"),
    ("inline int f@() { return #; }", "int f@();", "f@()"),
    ("inline int g@(int) { return #; }", "inline int g@(long) { return 0; }", "g@(0)"),
    ("#define M@ #", "", "\n#ifdef M@\nM@\n#else\n0\n#endif\n"),
    ("extern int calls;\nstatic int s@ = calls += #;", "extern int calls;", "calls"),
    (
        "template <class> struct S@;\ntemplate <> struct S@<int> { enum { n = # }; };",
        "template <class> struct S@ { enum { n = 0 }; };",
        "S@<int>::n",
    ),
]


def random_project(chance, headers=7, sources=4):
    """Gives the files. Each source uses a few of the headers that it pulls in."""
    kinds = [chance.choice(KINDS) for _ in range(headers)]
    files, reach = {"spare.h": heavy("spare")}, {}

    def includes(chosen):
        return "".join(f'#include "h{number}.h"\n' for number in chosen)

    for number, (body, _, _) in enumerate(kinds):
        below = chance.sample(range(number), min(number, chance.randint(0, 2)))
        reach[number] = {number}.union(*(reach[other] for other in below))
        body = body.replace("@", str(number)).replace("#d", "%d").replace("#", str(number + 1))
        text = includes(below) + body.replace("%d", "#d")
        files[f"h{number}.h"] = heavy(f"h{number}", text, chance.randint(20, 80))
    for source in range(sources):
        direct = chance.sample(range(headers), 3)
        reached = sorted(set().union(*(reach[number] for number in direct)))
        used = chance.sample(reached, chance.randint(0, 2))
        before = "".join(kinds[n][1].replace("@", str(n)) + "\n" for n in used)
        terms = "".join(f" * 100 + {kinds[n][2]}".replace("@", str(n)) for n in used)
        text = f"{before}{includes(direct)}long part{source}() {{ return (1{terms}); }}\n"
        files[f"s{source}.cpp"] = text.replace("\n", chance.choice(["\n", "\r\n"]))
    calls = "".join(f'long part{n}(); printf("%ld ", part{n}());' for n in range(sources))
    files["main.cpp"] = (
        '#include "spare.h"\nextern "C" int printf(const char*, ...);\n'
        f'int calls;\nint main() {{ {calls} printf("%d", calls); }}\n'
    )
    return files


@pytest.mark.parametrize("seed", range(RUNS))
def test_the_patched_program_does_the_same(etl, seed):
    chance = random.Random(seed)
    compiler = list(COMPILERS)[seed % 2]
    project = Project(etl, random_project(chance), compiler, [chance.choice(["-O0", "-O2"])])
    printed = project.run()
    verdicts = project.load().verify()
    ((before,),) = etl.rows("SELECT total_lines FROM snapshots")
    assert verdicts["main.cpp", "spare.h"]["verdict"] == "delete"

    project.apply()
    assert project.run() == printed
    accepted = [row for row in verdicts.values() if row["verdict"] in ("delete", "move")]
    ((after,),) = project.load().etl.rows("SELECT total_lines FROM snapshots")
    assert before - after == sum(row["saved_lines"] for row in accepted)
    assert seed >= 4 or after < 0.85 * before
