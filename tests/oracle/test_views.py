"""The views against the model."""

from collections import Counter, defaultdict


def view(etl, name, columns, where="TRUE"):
    """Gives a view's rows about the new version. None may be there twice."""
    rows = etl.rows(f"SELECT {columns} FROM {name} WHERE snapshot = 'new' AND {where}")
    assert len(rows) == len(set(rows))
    return set(rows)


def test_views_of_the_graph(etl, case):
    model = case.new
    assert view(etl, "direct_includes", "file, header, line") == {
        (*pair, number) for pair, number in model.includes().items()
    }
    assert view(etl, "include_lines", "file, line, header", "taken") == {n[:3] for n in model.taken}
    assert view(etl, "transitive_includes", "file, header, depth") == {
        (file, *found) for file in model.files for found in model.depths(file).items()
    }
    assert view(etl, "possible_includes", "file, header") == {
        (file, header) for file in model.files for header in model.possible(file)
    }
    cycles = defaultdict(set)
    for cycle, file in view(etl, "include_cycles", "cycle, file"):
        cycles[cycle].add(file)
    assert set(map(frozenset, cycles.values())) == model.cycles()
    columns = "from_directory, to_directory, include_count"
    between = view(etl, "directory_dependencies", columns, "from_directory != to_directory")
    assert between == model.directory_includes()


def test_views_of_cost(etl, case):
    model = case.new
    assert view(etl, "headers", "header, header_kind, line_count") == {
        (header, model.kind(header), model.size(header)) for header in model.headers
    }
    columns = "file, file_kind, header_count, total_lines, project_total_lines"
    assert view(etl, "file_summary", columns) == {
        (f, model.kind(f), len(model.depths(f)), model.total_lines(f), model.total_lines(f, False))
        for f in model.own_files
    }
    assert view(etl, "header_impact", "header, source_count, total_lines") == {
        (header, count, model.size(header) and model.size(header) * count)
        for header in model.headers
        for count in [len(model.rebuilt_by(header))]
    }
    columns = "file, header, saved_inclusions, saved_lines, saved_project_lines"
    assert view(etl, "include_costs", columns) == {
        (*pair, len(lost), model.weigh(lost), model.weigh(lost, externals=False))
        for pair in model.own_includes()
        for lost in [model.lost_by_cut(*pair)]
    }


def test_each_source_has_its_own_graph(etl, case):
    model = case.new
    assert view(etl, "source_includes", "source, file, line, header") == {
        (source, *line[:3]) for source in model.sources for line in model.obeyed_by(source)
    }
    lines_of = Counter((line.file, line.header) for line in model.taken | model.skipped)
    assert view(etl, "include_costs", "file, header, repeat_count") == {
        (*pair, lines_of[pair] - 1) for pair in model.own_includes()
    }


def test_what_a_header_brings_and_rebuilds(etl, case):
    model = case.new
    columns = "header, is_named, brought_lines, brought_project_lines, rebuild_lines"
    assert view(etl, "header_impact", columns, "source_count > 0") == {
        (h, model.is_named(h), *brought, model.rebuild_lines(h))
        for h in model.headers
        if model.rebuilt_by(h)
        for brought in [(model.brought_lines(h), model.brought_lines(h, externals=False))]
    }


def test_each_command_is_a_unit(etl, case):
    model = case.new
    assert view(etl, "source_targets", "source, target") == {c[:2] for c in model.units}
    columns = "source, target, header_count, total_lines, compiled_lines"
    assert view(etl, "source_units", columns) == {
        (*command[:2], len(read) - 1, model.weigh(read), model.weigh(read))
        for command in model.units
        for read in [model.read_by(command)]
    }
