"""The commands against the model."""

import json
from collections import defaultdict
from itertools import pairwise

from tests.oracle.model import causes


def ask(etl, columns, *question):
    """Gives a command's rows about the new version."""
    rows = etl.json(*question, "--snapshot", "new")
    return [tuple(row[column] for column in columns.split()) for row in rows]


def is_descending(figures):
    return figures == sorted(figures, reverse=True)


def test_commands_about_one_file(etl, case):
    model = case.new
    for file in model.own_files:
        rows = ask(etl, "header depth certainty", "headers", file, "--possible")
        assert {h: depth for h, depth, how in rows if how == "sure"} == model.depths(file)
        assert {h for h, _, how in rows if how == "possible"} == model.possible(file)
    for header in model.headers:
        assert dict(ask(etl, "file depth", "includers", header)) == model.includers(header)
    for file in model.own_files:
        assert [source for (source,) in ask(etl, "source", "affected", file)] == [
            source
            for source in model.sources
            if file in {source, *model.depths(source), *model.possible(source)}
        ]
    for source in filter(model.depths, model.sources):
        depths, lines = model.depths(source), model.obeyed_by(source)
        assert set(ask(etl, "file header", "graph", source)) == {(n.file, n.header) for n in lines}
        assert set(ask(etl, "included_by header", "headers", source, "--tree")) == {
            tuple(model.chain(source, header)[-2:]) for header in depths
        }
        deepest = max(sorted(depths), key=depths.get)
        steps = ask(etl, "file line header", "why", source, deepest)
        assert [(file, header) for file, _, header in steps] == list(
            pairwise(model.chain(source, deepest))
        )
        assert set(steps) <= {line[:3] for line in lines}


def test_rankings(etl, case):
    model = case.new
    assert ask(etl, "file header_count total_lines", "files") == [
        (file, len(model.depths(file)), model.total_lines(file)) for file in model.own_files
    ]
    top = ask(etl, "header source_count", "top", "--by", "sources", "--no-external")
    assert is_descending([count for _, count in top])
    assert {row for row in top if row[1]} == {
        (h, len(model.rebuilt_by(h))) for h in model.own_files if model.rebuilt_by(h)
    }
    top = ask(etl, "header brought_lines", "top", "--limit", "99")
    assert is_descending([lines or 0 for _, lines in top])
    assert {row for row in top if row[1]} == {
        (header, lines)
        for header in model.headers
        if (lines := model.brought_lines(header)) and model.is_named(header)
    }
    for externals, option in ((True, "--external"), (False, "--no-external")):
        cuts = ask(etl, "file header saved_lines", "cuts", option, "--limit", "99")
        assert {row for row in cuts if row[2]} == {
            (*pair, saved)
            for pair in model.own_includes()
            if (saved := model.weigh(model.lost_by_cut(*pair), externals))
        }
    assert {file for (file,) in ask(etl, "file", "cycles")} == set().union(*model.cycles())
    between = ask(etl, "from_directory to_directory include_count", "directories")
    assert {row for row in between if row[0] != row[1]} == model.directory_includes()


def test_diff(etl, case):
    old, new = case.old, case.new
    changes = defaultdict(list)
    for row in etl.json("diff", "old", "new", "--limit", "99"):
        changes[row["change"]].append(row)
    (totals,) = changes["source pairs"]
    assert [totals["lines_before"], totals["lines_after"]] == [
        sum(map(model.total_lines, model.sources)) for model in (old, new)
    ]
    for verb, size, smaller, larger in (
        ("added", "grew", old, new),
        ("removed", "shrank", new, old),
    ):
        files = {row["file"] for row in changes[f"file {verb}"]}
        assert files == set(larger.own_files) - set(smaller.own_files)
        includes = {(row["file"], row["header"]) for row in changes[f"include {verb}"]}
        assert includes == larger.own_includes().keys() - smaller.own_includes().keys()

        assert {row["file"] for row in changes[size]} == {
            file
            for file in set(old.own_files) & set(new.own_files)
            if (larger.total_lines(file), len(larger.depths(file)))
            > (smaller.total_lines(file), len(smaller.depths(file)))
        }
        for row in changes[size]:
            right = [" -> ".join(cause) for cause in causes(smaller, larger, row["file"])]
            assert row["cause"] in (right or [None]), row


def test_check(etl, case, tmp_path):
    model, rules = case.new, tmp_path / "rules.toml"
    budget = sorted(map(model.total_lines, model.sources))[2]
    rules.write_text(
        '[[forbid]]\nname = "forbid"\nfiles = "*.c"\nheaders = "db/cache.h"\n'
        f'[[budget]]\nname = "budget"\nfiles = "*.c"\nmax_lines = {budget}\n'
        '[[forbid]]\nname = "fast"\nfiles = "*.c"\nheaders = "fast.h"\n'
    )
    status, out, _ = etl.attempt("check", rules, "--snapshot", "new", "--format", "json")
    breaches = {(row["rule"], row["file"]) for row in json.loads(out) if row["status"] == "breach"}
    assert status == 1
    assert breaches == {
        *(("forbid", source) for source in model.rebuilt_by("db/cache.h")),
        *(("fast", source) for source in model.rebuilt_by("fast.h")),
        *(("budget", source) for source in model.sources if model.total_lines(source) > budget),
    }
