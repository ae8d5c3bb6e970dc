"""Questions about a snapshot from a real compiler, where each source has its own graph."""

import json

import pytest

from tests.support import need_program


def lines(count):
    return "".join(f"extern int v{number};\n" for number in range(count))


TREE = {
    "project/fast.c": '#define FAST\n#include "a.h"\n',
    "project/slow.c": '#include "a.h"\n#include <outer.h>\n',
    "project/a.h": '#ifdef FAST\n#include "big.h"\n#else\n#include "b.h"\n#endif\n#include "z.h"\n',
    "project/b.h": '#include "c.h"\n',
    "project/c.h": '#include "big.h"\n',
    "project/big.h": lines(100),
    "project/z.h": lines(2),
    "system/outer.h": "#include <inner.h>\n" + lines(1),
    "system/inner.h": lines(195),
}


@pytest.fixture(autouse=True)
def loaded(etl, database, tmp_path):
    for name, text in TREE.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    project = tmp_path / "project"
    compiler = [need_program("gcc"), "-nostdinc", "-isystem", str(tmp_path / "system"), "-c"]
    commands = [
        {"directory": str(project), "file": source, "arguments": [*compiler, source]}
        for source in ("fast.c", "slow.c")
    ]
    (project / "compile_commands.json").write_text(json.dumps(commands))
    etl("load", project / "compile_commands.json", "--root", project)


def test_a_source_has_its_own_chains_and_a_header_the_union(etl, tmp_path):
    assert [row["header"] for row in etl.json("why", "fast.c", "big.h")] == ["a.h", "big.h"]
    chain = [(row["file"], row["line"]) for row in etl.json("why", "slow.c", "big.h")]
    assert chain == [("slow.c", 1), ("a.h", 4), ("b.h", 1), ("c.h", 1)]
    assert etl("why", "fast.c", "inner.h") == "fast.c does not pull in inner.h.\n"
    assert "b.h" not in etl("graph", "fast.c")
    for source in ("fast.c", "slow.c"):
        branches = etl.json("headers", source, "--tree")
        depths = {source: 0} | {row["header"]: row["depth"] for row in branches}
        assert all(row["depth"] == depths[row["included_by"]] + 1 for row in branches)
        assert "union" not in etl("headers", source)
    assert "union over all the sources" in etl("headers", "a.h")

    for name in ("<outer.h>", tmp_path / "system/outer.h"):
        assert [row["header"] for row in etl.json("headers", name)] == ["inner.h"]
    for question in (["includers", "inner.h"], ["top"], ["cuts"], ["files"], ["graph", "outer.h"]):
        assert "Doxygen" not in "".join(etl.attempt(*question)[1:])


def test_rankings_go_by_lines_and_give_the_share_of_the_build(etl):
    ((total,),) = etl.rows("SELECT total_lines FROM snapshots")
    by_own = etl.json("top", "--by", "own-lines")
    top = [(row["header"], row["total_lines"], row["lines_percent"]) for row in by_own]
    assert top[:2] == [
        ("big.h", 200, round(100 * 200 / total, 2)),
        ("inner.h", 195, round(100 * 195 / total, 2)),
    ]
    assert [row["header"] for row in etl.json("top", "--by", "sources")[:2]] == ["big.h", "z.h"]

    best = etl.json("cuts")[0]
    assert (best["file"], best["line"], best["header"]) == ("slow.c", 2, "outer.h")
    assert (best["saved_lines"], best["lines_percent"]) == (196, round(100 * 196 / total, 2))
    assert etl.json("cuts", "--by", "headers")[0]["header"] == "a.h"
    assert etl("cuts").splitlines()[2].startswith("slow.c:2 ")
    assert "outer.h" not in {row["file"] for row in etl.json("cuts")}
