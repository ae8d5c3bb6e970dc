import shutil

import pytest

from etl.database import bundled_sql
from tests.support import trees, truth
from tests.support.doxygen import keep_only, run_doxygen
from tests.support.maps import map_text, write_files
from tests.support.sample import PROJECT
from tests.support.trees import filler, load_build, load_listings

RECIPES = ("diff_files", "diff_includes", "diff_growth")


def changes(etl, *arguments):
    return [tuple(row.values())[:6] for row in etl.json("diff", *arguments)]


def recipe(etl, name, old="old", new="new"):
    statement = bundled_sql.FOLDER / "cookbook" / f"{name}.sql"
    query = f"\n{statement.read_text(encoding='utf-8')}"  # or its -- would look like an option
    return etl.json("sql", query, "-p", f"old={old}", "-p", f"new={new}")


def assert_the_cookbook_agrees(etl, old="old", new="new"):
    rows = etl.json("diff", old, new)

    def of_kind(noun, *columns):
        return [
            (row["change"].removeprefix(noun), *(row[column] for column in columns))
            for row in rows
            if row["change"].startswith(noun)
        ]

    def values(name):
        return [tuple(row.values()) for row in recipe(etl, name, old, new)]

    assert [row[:2] for row in values("diff_files")] == of_kind("file ", "file")
    assert values("diff_includes") == of_kind("include ", "file", "header")
    causes = {}
    for row in recipe(etl, "diff_growth", old, new):
        columns = ("change", "file", "old_count", "new_count", "old_lines", "new_lines")
        cause = (
            row["in_file"] and f"{row['in_file']} -> {row['new_include'] or row['removed_include']}"
        )
        causes.setdefault(tuple(row[column] for column in columns), []).append(cause)
    columns = ("change", "file", "before", "after", "lines_before", "lines_after")
    resized = {
        tuple(row[column] for column in columns): row["cause"]
        for row in rows
        if row["change"] in ("grew", "shrank")
    }
    assert list(causes) == list(resized)
    assert all(cause in causes[key] for key, cause in resized.items())


def test_growth_names_the_include_behind_it(etl, database):
    etl.load_project(PROJECT, "old")
    etl.load_project(PROJECT | {"src/util.h": ["lib/ping.h", "new.h"], "new.h": []}, "new")
    assert changes(etl, "old", "new", "--by", "headers") == [
        ("source pairs", None, None, 15, 18, None),
        ("grew", "src/tool.cpp", None, 5, 8, "src/util.h -> lib/ping.h"),
        ("grew", "src/util.h", None, 1, 4, "src/util.h -> lib/ping.h"),
        ("file added", "new.h", None, None, None, None),
        ("include added", "src/util.h", "lib/ping.h", None, None, None),
        ("include added", "src/util.h", "new.h", None, None, None),
        ("include removed", "src/util.h", "stdio.h", None, None, None),
    ]
    assert "src/tool.cpp  8 -> 5 (-3)  src/util.h" in etl("diff", "new", "old", "--by", "headers")
    assert [row[2] for row in changes(etl, "old", "new", "--no-external")[4:]] == [
        "lib/ping.h",
        "new.h",
    ]
    assert_the_cookbook_agrees(etl)
    assert_the_cookbook_agrees(etl, "new", "old")

    for name in RECIPES:
        assert recipe(etl, name, old="new") == []
        for missing, names in (("nwe", {"new": "nwe"}), ("", {"old": ""})):
            (row,) = recipe(etl, name, **names)
            assert (row["change"], row["file"]) == ("no such snapshot", missing)


LIGHT = {
    "many.cpp": filler(10),
    "long.cpp": filler(10),
    "a.h": '#include "b.h"\n#include "c.h"\n',
    "b.h": filler(1),
    "c.h": filler(1),
    "z.h": filler(80),
}
HEAVY = LIGHT | {
    "many.cpp": '#include "a.h"\n#include "b.h"\n' + filler(8),
    "long.cpp": '#include "b.h"\n#include "z.h"\n' + filler(8),
}


def test_lines_rank_the_files_and_choose_the_include_to_blame(etl):
    load_listings(etl, LIGHT, "old")
    load_listings(etl, HEAVY, "new")
    columns = ("file", "lines_before", "lines_after", "cause", "line", "weight", "percent")
    assert [tuple(row[c] for c in columns) for row in etl.json("diff", "old", "new")[:3]] == [
        (None, 20, 105, None, None, None, 425.0),
        ("long.cpp", 10, 91, "long.cpp -> z.h", 2, 80, 405.0),
        ("many.cpp", 10, 14, "many.cpp -> a.h", 1, 4, 20.0),
    ]
    by_headers = changes(etl, "old", "new", "--by", "headers", "--limit", "1")
    assert [row[1] for row in by_headers if row[0] == "grew"] == ["many.cpp"]
    assert "\n  long.cpp:2 -> z.h  +80 lines (+400.00%)  1 source\n" in etl("diff", "old", "new")
    assert "\n  long.cpp:2 -> z.h  -80 lines (-76.19%)  1 source\n" in etl("diff", "new", "old")
    comment = etl("diff", "old", "new", "--format", "markdown", "--limit", "1")
    assert "| `long.cpp:2 -> z.h` |" in comment
    assert "And 3 more." in comment


def test_a_compilers_lines_are_never_compared_with_a_listings(etl, database):
    with_external = {"a.h": "#include <stdio.h>\n" + LIGHT["a.h"]}
    load_listings(etl, LIGHT | with_external, "old")
    load_build(etl, HEAVY | with_external, "new")
    total = etl.json("diff", "old", "new")[0]
    assert (total["before"], total["after"], total["lines_after"]) == (0, 5, None)
    assert "only the project's own headers are compared" in etl("diff", "old", "new")
    assert "count lines differently" in etl.refused("diff", "old", "new", "--by", "lines")
    assert_the_cookbook_agrees(etl)


def test_lines_are_not_compared_if_only_one_side_lists_a_file(etl, tmp_path):
    site = run_doxygen(PROJECT, tmp_path, SOURCE_BROWSER="NO", HAVE_DOT="NO")
    etl("load", site / "html", "--snapshot", "old")
    etl("load", site / "xml", "--snapshot", "new")
    assert changes(etl, "old", "new") == [("source pairs", None, None, 15, 15, None)]
    assert "a listing in only one" in etl("diff", "old", "new")
    assert_the_cookbook_agrees(etl)


def test_a_system_header_is_the_same_once_the_project_spells_it(etl):
    load_build(etl, {"a.cpp": "#include <stdio.h>\n"}, "old")
    load_build(etl, {"a.cpp": "#include <stdio.h>\n#include <features.h>\n"}, "new")
    assert [row[:3] for row in changes(etl, "old", "new") if row[0] != "grew"][1:] == [
        ("include added", "a.cpp", "features.h")
    ]
    assert "cost the build" not in etl("diff", "old", "new")


def test_a_possible_include_is_listed_apart(etl):
    load_listings(etl, LIGHT, "old")
    load_listings(etl, LIGHT | {"many.cpp": '#if X\n#include "z.h"\n#endif\n' + filler(7)}, "new")
    assert [row[:3] for row in changes(etl, "old", "new")[1:]] == [
        ("possible include added", "many.cpp", "z.h")
    ]
    assert "many.cpp:2 -> z.h (if X)" in etl("diff", "old", "new")


def test_files_match_by_path_when_page_names_change(etl, tmp_path):
    for name, setting in (("old", {"SHORT_NAMES": "YES"}), ("new", {"CASE_SENSE_NAMES": "NO"})):
        out = run_doxygen(PROJECT, tmp_path / name, HAVE_DOT="NO", **setting)
        etl("load", out / "html", "--snapshot", name)
    assert changes(etl, "old", "new") == [("source pairs", None, None, 15, 15, None)]


def test_a_file_without_a_path_matches_by_name_if_only_one_could_be_meant(etl, database, tmp_path):
    etl("load", write_files(tmp_path / "old", {"1": map_text("a.cpp", "_b_8h")}))
    etl.load_project({"a.cpp": ["inc/B.h"], "inc/B.h": []}, "new")
    assert changes(etl, "old", "new") == [("source pairs", None, None, 1, 1, None)]
    assert "may be only in what the two inputs show" in etl("diff", "old", "new")
    assert_the_cookbook_agrees(etl)

    etl.load_project({"a.cpp": ["inc/B.h"], "inc/B.h": [], "lib/B.h": []}, "new")
    assert ("file removed", "B.h") in [row[:2] for row in changes(etl, "old", "new")]
    assert_the_cookbook_agrees(etl)


def test_the_cookbook_pairs_the_files_of_maps_with_those_of_xml(etl, database, site, tmp_path):
    maps = shutil.copytree(site / "html", tmp_path / "maps")
    etl("load", keep_only(maps, "*cpp__incl.map"), "--snapshot", "old")
    etl("load", site / "xml", "--snapshot", "new")
    assert etl.rows("SELECT count(*) FROM file_summary WHERE path IS NULL") == [(7,)]
    assert recipe(etl, "diff_files") == []
    assert_the_cookbook_agrees(etl)
    assert_the_cookbook_agrees(etl, "new", "old")


@pytest.mark.parametrize("seed", range(3))
def test_the_cause_is_the_heaviest_that_a_plain_search_finds(etl, seed):
    old = trees.random_tree(seed)
    new = trees.changed(old, seed)
    load_listings(etl, trees.as_text(old), "old")
    load_listings(etl, trees.as_text(new), "new")
    assert_the_cookbook_agrees(etl)

    def weights(file, smaller, larger, unit):
        texts, project = trees.as_text(larger), trees.as_project(larger)
        had = {file, *truth.depths_from(trees.as_project(smaller), file)}
        has = {file, *truth.depths_from(project, file)}
        return {
            f"{includer} -> {header}": sum(
                texts.get(brought, "").count("\n") if unit == "lines" else 1
                for brought in {header, *truth.depths_from(project, header)} - had
            )
            for includer in has & had
            for header in set(project.get(includer, [])) - had
        }

    for unit in ("lines", "headers"):
        rows = etl.json("diff", "old", "new", "--by", unit)
        resized = [row for row in rows if row["change"] in ("grew", "shrank")]
        assert resized
        for row in resized:
            sides = (old, new) if row["change"] == "grew" else (new, old)
            expected = weights(row["file"], *sides, unit)
            assert (
                row["weight"] == expected.get(row["cause"]) == max(expected.values(), default=None)
            )
