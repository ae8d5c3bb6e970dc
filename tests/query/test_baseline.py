import json
from pathlib import Path

import pytest

from tests.support import trees, truth
from tests.support.trees import filler, load_build, load_listings

# Each source has 1,000 lines, with core.h.
BASE = {
    "a.cpp": '#include "lib/core.h"\n' + filler(899),
    "b.cpp": '#include "lib/core.h"\n' + filler(899),
    "lib/core.h": filler(100),
    "lib/heavy.h": filler(500),
}


def against_base(etl, rules=None, *options):
    """The exit status, and the status, file and detail of each row."""
    if rules:
        Path("rules.toml").write_text(rules)
    arguments = ["rules.toml"] * bool(rules) + ["--baseline", "base", "--snapshot", "head"]
    status, out, err = etl.attempt("check", *arguments, *options, "--format", "json")
    assert status != 2, err
    return status, [(row["status"], row["file"], row["detail"]) for row in json.loads(out)]


def load_both(etl, base, head, load=load_listings):
    load(etl, base, "base")
    load(etl, head, "head")


def test_growth_names_the_added_line_and_its_cost(etl, database):
    load_both(etl, BASE, BASE | {"lib/core.h": filler(99) + '#include "lib/heavy.h"\n'})
    total = "lines of 2 sources that both have: 2,000 -> 3,000 (+1,000, +50.00%)"
    cause = "lib/core.h:100 -> lib/heavy.h, +1,000 lines (+50.00%), 2 sources"
    assert against_base(etl) == (
        1,
        [("breach", "", f"{total}, over the limit of 1%"), ("cause", "lib/core.h", cause)],
    )
    assert against_base(etl, "[[growth]]\nmax_percent = 50") == (0, [])
    assert against_base(etl, '[[growth]]\nmax_percent = 50\nby = "headers"')[0] == 1
    comment = etl.attempt("check", "--baseline=base", "--snapshot=head", "--format=markdown").out
    assert "| `lib/core.h:100 -> lib/heavy.h` |" in comment


@pytest.mark.parametrize(("length", "status"), [(110, 0), (111, 1)])
def test_the_default_limit_is_one_percent(etl, length, status):
    load_both(etl, BASE, BASE | {"lib/core.h": filler(length)})
    got_status, rows = against_base(etl)
    assert got_status == status
    assert [row[:2] for row in rows[1:]] == [("cause", "lib/core.h")] * status


def moved(tree, old, new):
    return {path.replace(old, new): text.replace(old, new) for path, text in tree.items()}


@pytest.mark.parametrize("load", [load_listings, load_build])
def test_new_deleted_and_moved_files_are_no_growth(etl, load):
    head = moved(moved(BASE, "lib/", "include/"), "a.cpp", "src/first.cpp")
    del head["b.cpp"]
    load_both(etl, BASE, head | {"new.cpp": '#include "include/heavy.h"\n' * 9}, load)
    assert against_base(etl, "[[growth]]\nmax_percent = 0") == (0, [])


def test_growth_is_unsettled_for_a_rule_that_covers_no_source(etl):
    load_both(etl, BASE, BASE | {"lib/core.h": filler(200)})
    status, rows = against_base(etl, '[[growth]]\nfiles = "*.h"')
    assert (status, [row[0] for row in rows]) == (1, ["unsettled"])


def test_a_renamed_source_grows_with_its_headers(etl):
    load_both(etl, BASE, moved(BASE, "a.cpp", "z.cpp") | {"lib/core.h": filler(200)})
    assert "of 2 sources that both have: 2,000 -> 2,200" in against_base(etl)[1][0][2]


def test_a_move_does_not_hide_growth(etl):
    head = moved(BASE, "a.cpp", "src/a.cpp")
    head["src/a.cpp"] = '#include "lib/heavy.h"\n' + head["src/a.cpp"]
    load_both(etl, BASE, head)
    status, rows = against_base(etl)
    assert (status, rows[1][2].split(",")[0]) == (1, "src/a.cpp:1 -> lib/heavy.h")


UNDER_A_CONDITION = '#ifdef __GNUC__\n#include "lib/heavy.h"\n#endif\n' + filler(97)


@pytest.mark.parametrize(
    ("before", "after", "status"),
    [
        (filler(100), UNDER_A_CONDITION, 1),
        (UNDER_A_CONDITION, '#include "lib/heavy.h"\n' + filler(99), 1),
        (UNDER_A_CONDITION, UNDER_A_CONDITION.replace("filler", "other"), 0),
    ],
    ids=["added", "made unconditional", "kept"],
)
def test_an_include_under_a_condition_counts(etl, before, after, status):
    load_both(etl, BASE | {"lib/core.h": before}, BASE | {"lib/core.h": after})
    got_status, rows = against_base(etl, None, "--allow-unsettled")
    assert got_status == status
    assert ["lib/heavy.h" in row[2] and "+1,000 lines" in row[2] for row in rows[1:]] == [
        True
    ] * status


def test_a_compiler_weighs_externals_and_a_broken_source_hides_nothing(etl):
    load_both(etl, BASE, BASE | {"b.cpp": "#include <stdio.h>\n" + BASE["b.cpp"]}, load_build)
    status, rows = against_base(etl)
    assert (status, [row[2].split(",")[0] for row in rows[1:]]) == (1, ["b.cpp:1 -> stdio.h"])

    load_build(etl, BASE | {"b.cpp": '#include "absent.h"\n' + BASE["b.cpp"]}, "head")
    status, rows = against_base(etl)
    assert (status, [row[:2] for row in rows]) == (1, [("unsettled", "b.cpp")])


OLD_BREACHES = {
    "core/a.cpp": ["gui/w.h", "core/ping.h"],
    "core/b.cpp": [],
    "core/ping.h": ["core/pong.h"],
    "core/pong.h": ["core/ping.h"],
    "core/c.h": [],
    "gui/w.h": [],
    "gui/x.h": [],
    "app/main.cpp": ["gui/x.h"],
}
FORBID = '[[forbid]]\nfiles = "core/"\nheaders = "gui/"\n'
BUDGET = "[[budget]]\nmax_headers = 2\n"
NO_CYCLES = "[[no_cycles]]\n"


@pytest.mark.parametrize(
    ("rules", "change", "files"),
    [
        (FORBID + BUDGET + NO_CYCLES, {"core/new.cpp": ["core/c.h"]}, []),
        (FORBID + BUDGET, {"core/a.cpp": None, "core/sub/a.cpp": ["gui/w.h", "core/ping.h"]}, []),
        (FORBID + BUDGET, {"core/a.cpp": None, "core/z.cpp": ["gui/w.h", "core/ping.h"]}, []),
        (FORBID, {"core/b.cpp": ["gui/w.h"]}, ["core/b.cpp"]),
        (FORBID, {"core/new.cpp": ["gui/w.h"]}, ["core/new.cpp"]),
        (FORBID, {"gui/w.h": ["gui/x.h"]}, ["core/a.cpp"]),
        (FORBID, {"app/main.cpp": None, "core/main.cpp": ["gui/x.h"]}, ["core/main.cpp"]),
        (BUDGET, {"gui/w.h": ["gui/x.h"]}, ["core/a.cpp"]),
        (BUDGET, {"core/a.cpp": ["gui/x.h", "core/ping.h"]}, []),
        (NO_CYCLES, {"core/ping.h": ["core/c.h"], "core/c.h": ["core/pong.h"]}, ["core/c.h"]),
    ],
)
def test_only_what_is_worse_fails(etl, rules, change, files):
    etl.load_project(OLD_BREACHES, "base")
    head = {
        file: headers for file, headers in (OLD_BREACHES | change).items() if headers is not None
    }
    etl.load_project(head, "head")
    status, rows = against_base(etl, rules)
    assert (status, [row[:2] for row in rows]) == (bool(files), [("breach", f) for f in files])
    assert all(" -> " in detail for *_, detail in rows)
    assert etl.attempt("check", "rules.toml", "--snapshot", "head").status == 1
    if not files:
        note = etl("check", "rules.toml", "--baseline=base", "--snapshot=head")
        assert "in the baseline too" in note


def test_a_check_that_could_never_fail_is_refused(etl):
    etl.load_project(OLD_BREACHES, "base")
    etl.load_project({"other.cpp": ["vector", "map", "set"]}, "head")
    assert "RULES file, or --baseline" in etl.refused("check", "--snapshot=head")
    assert "its own baseline" in etl.refused("check", "--snapshot=head", "--baseline=head")
    assert "no snapshot bsae" in etl.refused("check", "--snapshot=head", "--baseline=bsae")
    assert "no snapshot" in etl.refused("check", "--snapshot=head", "--baseline=")
    assert "no file in common" in etl.refused("check", "--snapshot=head", "--baseline=base")


@pytest.mark.parametrize("seed", range(4))
def test_the_verdict_is_that_of_a_plain_search(etl, seed):
    base = trees.random_tree(seed)
    head = trees.changed(base, seed)
    load_both(etl, trees.as_text(base), trees.as_text(head))

    def pulled_in(tree, file, possible):
        return set(truth.depths_from(trees.as_project(tree, possible), file))

    def gains_d1(file, possible):
        gained = pulled_in(head, file, possible) - pulled_in(base, file, possible)
        return any(header.startswith("d1/") for header in gained)

    _, rows = against_base(etl, '[[forbid]]\nheaders = "d1/"')
    assert {file: status for status, file, _ in rows} == {
        file: "breach" if gains_d1(file, False) else "unsettled"
        for file in head
        if gains_d1(file, False) or gains_d1(file, True)
    }

    def lines(tree, possible):
        texts = trees.as_text(tree)
        return sum(
            texts.get(file, "").count("\n")
            for source in tree
            if source.endswith(".cpp")
            for file in [source, *pulled_in(tree, source, possible)]
        )

    percent = max(100 * lines(head, both) / lines(base, both) - 100 for both in (False, True))
    assert against_base(etl, f"[[growth]]\nmax_percent = {max(percent + 0.01, 0)}")[0] == 0
    if percent > 0.01:
        assert against_base(etl, f"[[growth]]\nmax_percent = {percent - 0.01}")[0] == 1


@pytest.mark.parametrize("seed", range(2))
def test_each_source_of_a_build_is_held_to_its_own_macros(etl, seed):
    base = trees.random_tree(seed)
    versions = {"base": base, "head": trees.changed(trees.changed(base, seed), seed + 1)}
    sources = [file for file in base if file.endswith(".cpp")]
    for name, tree in versions.items():
        own = {f: {h: tree[f][h] for h in tree[f] if h in tree} for f in tree}
        texts = {file: f"#pragma once\n{text}" for file, text in trees.as_text(own).items()}
        load_build(etl, texts, name, {source: ["-DEXTRA"] for source in sources[::2]})

    def pulled_in(name, source):
        project = trees.as_project(versions[name], possible=source in sources[::2])
        return {header for header in truth.depths_from(project, source) if header in base}

    gained = {s: pulled_in("head", s) - pulled_in("base", s) for s in sources}
    assert any(gained.values())
    for header in set().union(*(pulled_in("head", source) for source in sources)):
        _, rows = against_base(etl, f'[[forbid]]\nfiles = "*.cpp"\nheaders = "{header}"')
        assert [row[1] for row in rows] == [s for s in sources if header in gained[s]]
