"""The rows and columns that only the commands of a build can fill."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from etl.records.snapshot import Rows
from etl.transform.facts import Compilation, Facts, UnitCost
from etl.transform.rows.columns import fields, integers, seconds

_COUNTS = (
    *("header_count", "project_header_count", "total_lines", "project_total_lines"),
    *("compiled_lines", "project_compiled_lines"),
)


def compiled_units(units: Sequence[UnitCost]) -> Rows:
    """Gives the rows of `compiled_units`. A source's are numbered by target, then by command."""
    in_order = sorted(units, key=lambda unit: (unit.source, unit.target or ""))
    sources = integers([unit.source for unit in in_order])
    columns = {
        "source_id": sources,
        "unit": np.arange(len(sources)) - np.searchsorted(sources, sources) + 1,
        **fields(in_order, "target", "precompiled_header", "builds_precompiled", "unity_source"),
        **fields(in_order, "compile_seconds"),
        **{name: integers(values) for name, values in fields(in_order, *_COUNTS).items()},
    }
    return Rows("compiled_units", columns)


def file_columns(facts: Facts, compilation: Compilation) -> dict[str, Any]:
    """Gives the columns of `file_counts` that come from commands and changes."""
    by_source = defaultdict(list)
    for unit in compilation.units:
        by_source[unit.source].append(unit)
    ids = list(facts.files)
    sums = [sums_of(by_source[file]) if file in by_source else {} for file in ids]
    changes = [file.change_count for file in facts.files.values()]
    columns: dict[str, Any] = {
        "compiled_lines": integers([of_file.get("compiled_lines") for of_file in sums]),
        "rebuild_lines": compilation.rebuild_lines[ids],
        "change_count": integers(changes),
    }
    if facts.is_timed():
        for name in ("compile_seconds", "header_seconds"):
            columns[name] = [of_file.get(name) for of_file in sums]
        columns["is_estimate"] = [_is_estimate(by_source.get(file, ())) for file in ids]
        columns["rebuild_seconds"] = seconds(True, compilation.rebuild_seconds[ids])

    costs = columns["rebuild_seconds" if facts.is_timed() else "rebuild_lines"]
    columns["churn"] = [
        None if count is None else round(float(count * cost), 6)
        for count, cost in zip(changes, costs, strict=True)
    ]
    return columns


def sums_of(units: Sequence[UnitCost]) -> dict[str, Any]:
    """Gives the lines and seconds of these units together. Untimed ones add no seconds."""
    sums: dict[str, Any] = {"compiled_lines": sum(unit.compiled_lines for unit in units)}
    if timed := [unit for unit in units if unit.compile_seconds is not None]:
        for name, values in fields(timed, "compile_seconds", "header_seconds").items():
            sums[name] = round(sum(values), 6)
    return sums


def _is_estimate(units: Iterable[UnitCost]) -> bool | None:
    return max((u.is_estimate for u in units if u.compile_seconds is not None), default=None)
