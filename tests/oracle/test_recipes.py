"""The recipes against the model, from `etl sql --recipe` and from Datasette."""

import json
import subprocess
import sys
from collections import Counter
from typing import NamedTuple
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from tests.oracle.model import causes, met_from


class Question(NamedTuple):
    recipe: str
    given: dict[str, str]
    columns: str
    rows: list[tuple]  # in any order

    def check(self, found):
        """Takes the rows as dicts."""
        rows = [tuple(row[column] for column in self.columns.split()) for row in found]
        assert sorted(rows, key=str) == sorted(self.rows, key=str), (self.recipe, self.given)


def test_recipes(etl, case):
    for question in questions(case):
        options = [f"-p{name}={value}" for name, value in question.given.items()]
        question.check(etl.json("sql", "--recipe", question.recipe, *options))


def test_datasettes_questions(loaded):
    serve = [sys.executable, "-m", "etl", "serve", "--port", "0"]
    serve += ["--db", loaded.address_of["sqlite"]]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
        try:
            url, opener = server.stdout.readline().split()[2], build_opener(ProxyHandler({}))
            for question in questions(loaded):
                address = f"{url}/{question.recipe}.json?{urlencode(question.given)}"
                with opener.open(address) as response:
                    answer = json.load(response)
                question.check(dict(zip(answer["columns"], r, strict=True)) for r in answer["rows"])
        finally:
            server.kill()


def questions(case):
    yield from _about_files(case.new)
    yield from _rankings(case)
    yield from _diffs(case.old, case.new, {"old": "old", "new": "new"})
    backwards = [type(m)(m.project.with_old_names()) for m in (case.new, case.old)]
    yield from _diffs(*backwards, {"old": "new", "new": "old"})
    totals = [
        (name, len(m.own_files), sum(map(m.total_lines, m.sources)))
        for name, m in (("old", case.old), ("new", case.new))
    ]
    yield Question("totals_by_snapshot", {}, "snapshot file_count total_lines", totals)


def _in_new(recipe, columns, rows, **given):
    return Question(recipe, {"snapshot": "new", **given}, columns, list(rows))


def _about_files(model):
    for file in ("app/main.c", "app/tool.c", "db/table.c", "net/socket.h"):
        rows = [(header, depth, "sure") for header, depth in model.depths(file).items()]
        rows += [(header, None, "possible") for header in model.possible(file)]
        yield _in_new("headers_of_a_file", "header depth certainty", rows, file=file)

        sure = model.obeyed_by(file)
        lines = met_from(file, model.taken | model.skipped) if model.skipped else sure
        for header in ("db/table.h", "db/cache.h", "core/util.h"):
            rows = [
                (line.file, line.number, "sure" if line in sure else "possible")
                for line in lines
                if line.header == header
            ]
            columns = "included_by line certainty"
            yield _in_new("ways_to_a_header", columns, rows, file=file, header=header)

    for header in ("fast.h", "core/util.h", "math.h"):
        rows = [(source, "sure") for source in model.rebuilt_by(header)]
        rows += [(s, "possible") for s in model.sources if header in model.possible(s)]
        yield _in_new("sources_to_rebuild", "source certainty", rows, header=header)


def _rankings(case):
    model = case.new
    rows = [(s, len(model.depths(s)), model.total_lines(s)) for s in model.sources]
    yield _in_new("heaviest_sources", "source header_count total_lines", rows)

    rows = [
        (file, header, number, model.weigh(lost))
        for (file, header), number in model.own_includes().items()
        if file.startswith("app/") and (lost := model.lost_by_cut(file, header))
    ]
    yield _in_new("best_cuts_in_a_directory", "file header line saved_lines", rows, directory="app")

    used = {h: len(model.rebuilt_by(h)) for h in model.headers if model.rebuilt_by(h)}
    rows = [(h, n * model.total_lines(h)) for h, n in used.items() if h in model.own_files]
    yield _in_new("headers_worth_splitting", "header line_weight", rows)

    named = {header for _, header in model.own_includes() if model.kind(header) == "external"}
    rows = [
        (header, count, model.total_lines(header) or None)
        for header, count in used.items()
        if header in named and 2 * count >= len(model.sources)
    ]
    yield _in_new("precompiled_header_candidates", "header source_count pulled_lines", rows)

    counts = {(here, there): count for here, there, count in model.directory_includes()}
    rows = [
        (here, there, count)
        for (here, there), count in counts.items()
        if (count, here) < (counts.get((there, here), 0), there)
    ]
    columns = "from_directory to_directory include_count"
    yield _in_new("directories_that_include_each_other", columns, rows)

    rows = [
        (header, model.brought_lines(header))
        for header in used
        if model.brought_lines(header) and (header in model.own_files or model.is_named(header))
    ]
    yield _in_new("headers_that_bring_most", "header brought_lines", rows)

    rows = [(h, count, model.rebuild_lines(h)) for h, count in used.items() if h in model.own_files]
    yield _in_new("headers_that_rebuild_most", "header source_count rebuild_lines", rows)

    lines = Counter()
    for command in model.units:
        lines[command.target] += model.weigh(model.read_by(command))
    yield _in_new("cost_by_target", "target compiled_lines", lines.items())

    if not case.is_compiled:
        included = {line.header for line in model.taken | model.skipped}
        rows = [(header,) for header in model.headers if header not in included]
        yield _in_new("headers_nobody_includes", "header", rows)


def _diffs(old, new, given):
    rows = [
        ("added", file, new.total_lines(file)) for file in new.own_files if file not in old.files
    ]
    rows += [
        ("removed", file, old.total_lines(file)) for file in old.own_files if file not in new.files
    ]
    yield Question("diff_files", given, "change file total_lines", rows)

    rows = [("added", *pair) for pair in new.own_includes().keys() - old.own_includes().keys()]
    rows += [("removed", *pair) for pair in old.own_includes().keys() - new.own_includes().keys()]
    yield Question("diff_includes", given, "change file header", rows)

    rows = []
    for file in set(old.own_files) & set(new.own_files):
        before, after = ((m.total_lines(file), len(m.depths(file))) for m in (old, new))
        sizes = (file, before[0], after[0])
        if after > before:
            found = causes(old, new, file) or [(None, None)]
            rows += [("grew", *sizes, includer, header, None) for includer, header in found]
        elif after < before:
            found = causes(new, old, file) or [(None, None)]
            rows += [("shrank", *sizes, includer, None, header) for includer, header in found]
    columns = "change file old_lines new_lines in_file new_include removed_include"
    yield Question("diff_growth", given, columns, rows)
