"""Whether one unit builds as it did before an edit. These checks are all that a cut rests on."""

from collections.abc import Collection
from typing import NamedTuple

from etl.trials.checks.names import lost_name
from etl.trials.checks.objects import code_change, symbol_change
from etl.trials.workspace.compiled import Compiled, Failure
from etl.trials.workspace.preprocessed import Preprocessed, loses_used_attribute, text_change
from etl.trials.workspace.units import CheckedUnit
from etl.trials.workspace.workspace import Workspace

_FLAGS_THAT_RECORD_LINES = ("-fsanitize", "-fprofile")


class Passed(NamedTuple):
    """What a unit gives with the edit."""

    preprocessed: Preprocessed
    compiled: Compiled


def check(
    build: Workspace, unit: CheckedUnit, before: Passed, edited: Collection[tuple[str, str]]
) -> Passed | Failure:
    """Compares a unit with `before`, while the copy has an edit that keeps all line numbers.

    `edited` has the file and spelling of each include that was cut or added.
    """
    output = build.preprocess(unit)
    if isinstance(output, Failure):
        return output
    if outside := (output.other_files - before.preprocessed.other_files) & build.texts.keys():
        return _failure(build, unit, f"would read {build.label(min(outside))} outside the copy")
    text = text_change(before.preprocessed, output, edited)
    if not text and output.is_same_code(before.preprocessed):
        return Passed(output, before.compiled)

    # The compiler's own error says most, so it comes first even where the text has changed.
    compiled = _compile(build, unit, before.compiled)
    if isinstance(compiled, Failure):
        return compiled
    if text:
        file, difference = text
        within = "" if file == unit.path else f" in {build.label(unit.path)}"
        return Failure(f"{build.label(file)} would preprocess differently{within}: {difference}")
    objects = before.compiled.object_code(), compiled.object_code()
    if change := code_change(*objects):
        return _failure(build, unit, change)
    if objects[0] != objects[1] and loses_used_attribute(before.preprocessed, output):
        return _failure(build, unit, "would lose code or data that has the attribute `used`")
    if lost := lost_name(before.preprocessed, output, build.texts):
        file, name = lost
        return Failure(f"{build.label(file)} uses {name} in a macro or in skipped code")
    return Passed(output, compiled)


def confirm(build: Workspace, unit: CheckedUnit, checked: Passed) -> Passed | Failure:
    """Builds a unit that passed `check` from the very text of the patch, in which lines move."""
    output = build.preprocess(unit)
    if isinstance(output, Failure):
        return output
    records_lines = output.hides_line_numbers or any(
        argument.startswith(_FLAGS_THAT_RECORD_LINES) for argument in unit.command.arguments
    )
    if output.is_same_code(checked.preprocessed) and not records_lines:
        return Passed(output, checked.compiled)
    compiled = _compile(build, unit, checked.compiled)
    return compiled if isinstance(compiled, Failure) else Passed(output, compiled)


def _compile(build: Workspace, unit: CheckedUnit, before: Compiled) -> Compiled | Failure:
    """It must give no new warning, need no new symbol and lose none that it exported."""
    compiled = build.compile(unit)
    if isinstance(compiled, Failure):
        return _naming_the_unit(build, unit, compiled.reason)
    for key, warning in compiled.warnings.items():
        if key not in before.warnings:
            return _naming_the_unit(build, unit, warning)
    if change := symbol_change(before.object_code(), compiled.object_code()):
        return _failure(build, unit, change)
    return compiled


def _failure(build: Workspace, unit: CheckedUnit, predicate: str) -> Failure:
    return Failure(f"{build.label(unit.path)} {predicate}")


def _naming_the_unit(build: Workspace, unit: CheckedUnit, message: str) -> Failure:
    label = build.label(unit.path)
    if f"{label}:" in message:
        return Failure(message)
    return Failure(f"{message} (compiling {label}{' on its own' * unit.is_header})")
