"""Which units could show that an edit to a file does harm, in this build or in one like it."""

import os
from collections.abc import Collection, Iterator
from functools import cache

from etl.file_kinds import base_name, is_source
from etl.toolchain import flags
from etl.trials.changes.source_text import SourceText
from etl.trials.workspace.units import CheckedUnit
from etl.trials.workspace.workspace import Workspace

# A unit that the build does not have gains nothing from being optimised, which takes most time.
_UNOPTIMISED = "-O0"


class Witnesses:
    """Makes up the units that the build lacks, from the commands that it has."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._built = {unit.path for unit in workspace.units}
        # Under -Wpedantic, C needs a declaration even if a header has only macros.
        self._not_empty = workspace.add_file("header.c", b"typedef int etl_not_empty;\n")
        self._mentions_ndebug = cache(lambda path: b"NDEBUG" in workspace.text(path))

    def of(self, paths: Collection[str]) -> list[CheckedUnit]:
        """The build's units that may read these files, each other file that may, and variants."""
        workspace = self._workspace
        near = workspace.tree.leading_to(paths)
        readers = workspace.reads.readers(paths)
        units = workspace.reads.readers(near)
        variants = [variant for unit in units for variant in self._variants(unit, like=unit)]
        for path in sorted(near - self._built):
            for like in _nearest(path, workspace.reads.readers([path]) or readers):
                units.append(borrowed := self._borrowed(path, like))
                variants += self._variants(borrowed, like)
        return units + variants

    def includes_alone(self, path: str, edited: str) -> list[CheckedUnit]:
        """Stands in for a file of another platform: it has those of its includes that exist."""
        workspace = self._workspace
        names = [
            f'"{include.spelling}"' if include.form == "quoted" else f"<{include.spelling}>"
            for include in SourceText(path, workspace.text(path)).includes
            if include.form != "macro" and not include.condition
        ]
        text = "".join(f"#if __has_include({name})\n#include {name}\n#endif\n" for name in names)
        stand_in = workspace.add_file("includes.h", os.fsencode(text))
        return [
            self._borrowed(stand_in, like)
            .with_flags("-iquote", os.path.dirname(path))
            ._replace(path=path, remarks=("its includes alone",))
            for like in _nearest(path, workspace.reads.readers([edited]))
        ]

    def _borrowed(self, path: str, like: CheckedUnit) -> CheckedUnit:
        if is_source(path):
            unit = like.with_source(path).with_flags(_UNOPTIMISED)
            return unit._replace(kind="unbuilt", remarks=("which the build leaves out",))
        language = like.command.language
        unit = like.with_source(self._not_empty).with_flags("-include", path, "-x", language)
        return unit._replace(path=path, kind="header", remarks=("on its own",))

    def _variants(self, unit: CheckedUnit, like: CheckedUnit) -> Iterator[CheckedUnit]:
        """The unit without each forced header, such as a precompiled one, and all with NDEBUG
        flipped. `like` is the unit of the build that its flags come from.
        """
        variants = [unit, *_without_each_forced_header(unit, like)]
        files = [unit.path, *self._workspace.reads.files_read_by(like)]
        if any(map(self._mentions_ndebug, files)):
            remark = "without NDEBUG" if unit.defines_ndebug else "with NDEBUG"
            variants += [_varied(variant.with_ndebug_flipped(), remark) for variant in variants]
        yield from variants[1:]


def _without_each_forced_header(unit: CheckedUnit, like: CheckedUnit) -> Iterator[CheckedUnit]:
    given = list(flags.grouped(unit.command.arguments))
    for forced in flags.grouped(like.command.arguments):
        if flags.name_of(forced) in ("-include", "-include-pch"):
            rest = [word for flag in given if flag != forced for word in flag]
            yield _varied(unit.with_arguments(*rest), f"without {base_name(forced[-1])}")


def _varied(unit: CheckedUnit, remark: str) -> CheckedUnit:
    kind = "variant" if unit.kind == "built" else unit.kind
    return unit.with_flags(_UNOPTIMISED)._replace(kind=kind, remarks=(*unit.remarks, remark))


def _nearest(path: str, units: list[CheckedUnit]) -> list[CheckedUnit]:
    """For each language that a file may be compiled in, the unit whose source is nearest to it."""
    by_language: dict[str, CheckedUnit] = {}
    for unit in sorted(units, key=lambda unit: -len(os.path.commonpath([path, unit.path]))):
        if unit.makes_object and not unit.command.language.startswith("assembler"):
            by_language.setdefault(unit.command.language, unit)
    fitting = [
        unit
        for language, unit in by_language.items()
        if is_source(path) and unit.with_source(path).command.language == language
    ]
    return fitting[:1] or list(by_language.values())
