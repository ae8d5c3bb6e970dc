"""Whether units build as they did before a change. These checks are all that a cut rests on."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from etl.errors import EtlError
from etl.toolchain.secrets import without_values
from etl.trials.changes.change import Change
from etl.trials.changes.source_text import SourceText
from etl.trials.checks.names import Loss, NameCheck
from etl.trials.checks.objects import code_change, early_use_of_streams, symbol_change
from etl.trials.checks.text import text_change
from etl.trials.checks.words import bare_code, plain_text, words_in
from etl.trials.workspace.compiled import Compiled, Failure
from etl.trials.workspace.preprocessed import Preprocessed
from etl.trials.workspace.units import CheckedUnit
from etl.trials.workspace.workspace import Workspace

T = TypeVar("T")

_FLAGS_THAT_RECORD_LINES = ("-fsanitize", "-fprofile")
_MARKED_AS_USED = re.compile(
    rb"^(?!#).*(?:__attribute__ ?\(\((?:[^;]*, ?)? ?|gnu::)_*(?:used|retain)_*\b", re.MULTILINE
)
_SETS_UP_STREAMS = re.compile(rb"\bInit\s*\*\s*__ioinit\b")


class Passed(NamedTuple):
    """What a unit gives with the change."""

    preprocessed: Preprocessed
    compiled: Compiled | None  # None if there was no need to compile it, or no way
    loss: Loss


class Checks:
    """Holds units to what they give with the accepted changes alone.

    A unit of the build that does not build as it is raises EtlError. Any other such unit gets
    those checks that are still possible, and no result if it does not even preprocess.
    """

    def __init__(self, workspace: Workspace, change: Change) -> None:
        self._workspace = workspace
        self._change = change
        self._final_texts = change.texts(workspace.text, steady=False)

    def compare(self, units: Sequence[CheckedUnit]) -> dict[CheckedUnit, Passed | Failure]:
        """Makes all checks, with the change made so that every other line keeps its number."""
        workspace = self._workspace
        texts = self._change.texts(workspace.text, steady=True)
        before = self._as_they_are(workspace.accepted_output, units)
        after = self._with(texts, workspace.preprocess, list(before))
        outputs = {
            unit: output for unit, output in after.items() if isinstance(output, Preprocessed)
        }
        differing = [u for u in outputs if self._may_differ(u, before[u], outputs[u])]
        objects = self._compile(texts, differing)

        results: dict[CheckedUnit, Passed | Failure] = {}
        for unit, output in after.items():
            compiled = objects.get(unit)
            # The compiler's own error says most, so it comes first.
            if isinstance(output, Failure):
                results[unit] = self._in_unit(unit, output.reason)
            elif isinstance(compiled, Failure):
                results[unit] = compiled
            else:
                results[unit] = self._compared(unit, before[unit], output, compiled)
        return results

    def confirm(self, passed: Mapping[CheckedUnit, Passed]) -> dict[CheckedUnit, Passed | Failure]:
        """Builds units that passed `compare` from the text of the patch, in which lines move."""
        outputs = self._with(self._final_texts, self._workspace.preprocess, list(passed))
        results: dict[CheckedUnit, Passed | Failure] = {}
        moved = {}
        for unit, output in outputs.items():
            if isinstance(output, Failure):
                results[unit] = self._in_unit(unit, output.reason)
            elif output.is_same_code(passed[unit].preprocessed) and not _hides_lines(unit, output):
                results[unit] = passed[unit]._replace(preprocessed=output)
            else:
                results[unit] = moved[unit] = Passed(output, None, passed[unit].loss)
        # A variant has moved lines wherever there is an `assert`, and would double the work.
        built = [unit for unit in moved if unit.kind == "built"]
        for unit, compiled in self._compile(self._final_texts, built).items():
            if isinstance(compiled, Failure):
                results[unit] = compiled
            else:
                results[unit] = moved[unit]._replace(compiled=compiled)
        return results

    def _may_differ(self, unit: CheckedUnit, before: Preprocessed, after: Preprocessed) -> bool:
        """Whether a unit is worth compiling again.

        A build often leaves out its tests, which take longer than all the rest. Such a source is
        spared if it still reads all its headers, in whatever order, before its own code starts.
        """
        if unit.kind != "unbuilt" or before.all_code.keys() != after.all_code.keys():
            return not after.is_same_code(before)
        source = SourceText(unit.path, self._text(unit.path))
        above = source.text_above(source.includes[-1]) if source.includes else b""
        return bool(bare_code(plain_text(above)).strip()) and not after.is_same_code(before)

    def _compared(
        self,
        unit: CheckedUnit,
        before: Preprocessed,
        after: Preprocessed,
        compiled: Compiled | None,
    ) -> Passed | Failure:
        workspace, label = self._workspace, self._workspace.label
        if missed := after.other_files & self._change.paths:
            raise EtlError(
                f"{label(unit.path)} reads {label(min(missed))} by a path that the copy cannot "
                "redirect"
            )
        if text := text_change(before, after, self._change.includes):
            file, difference = text[0], without_values(text[1], unit.command.arguments)
            return self._in_unit(unit, f"{label(file)} would preprocess differently: {difference}")
        if compiled and (change := self._object_change(unit, before, after, compiled)):
            return self._in_unit(unit, f"{label(unit.path)} {change}")

        names = NameCheck(before, after, workspace.tree, self._text)
        if objection := names.objection():
            return self._in_unit(unit, f"{label(objection[0])} {objection[1]}")
        if unit.kind == "header" and (name := names.lost_definition()):
            return Failure(f"{label(unit.path)} would still declare {name}, but lose a definition")
        is_borrowed = unit.kind in ("header", "unbuilt")
        is_unjudged = is_borrowed and not compiled and self._may_differ(unit, before, after)
        if is_unjudged and (used := names.loss.used_in(words_in(self._text(unit.path)))):
            reason = f"{label(unit.path)} uses {min(used)}, and does not compile here"
            return self._in_unit(unit, reason)
        if after.is_same_code(before):
            compiled = workspace.known_object(unit)
        return Passed(after, compiled, names.loss)

    def _object_change(
        self, unit: CheckedUnit, before: Preprocessed, after: Preprocessed, compiled: Compiled
    ) -> str | None:
        accepted = self._workspace.known_object(unit)
        if not (accepted and unit.makes_object):
            return None
        old, new = accepted.object_code(), compiled.object_code()
        if change := code_change(old, new):
            return change
        gone = set(before.pieces).difference(after.pieces)
        if old != new and any(map(_MARKED_AS_USED.search, gone)):
            return "would lose code or data that has the attribute `used`"
        if _sets_up_streams(before) > _sets_up_streams(after) and (
            use := early_use_of_streams(new)
        ):
            return (
                f"has a static initialiser that uses {use}. If that prints, it needs <iostream> to "
                "set up std::cout first"
            )
        return None

    def _compile(
        self, texts: Mapping[str, bytes], units: Sequence[CheckedUnit]
    ) -> dict[CheckedUnit, Compiled | Failure]:
        """Each must give no new warning, need no new symbol and lose none that it exported."""
        before = self._as_they_are(self._workspace.accepted_object, units)
        after = self._with(texts, self._workspace.compile, list(before))
        for unit, compiled in after.items():
            if isinstance(compiled, Failure):
                after[unit] = self._in_unit(unit, compiled.reason)
            elif new := [
                w for key, w in compiled.warnings.items() if key not in before[unit].warnings
            ]:
                after[unit] = self._in_unit(unit, new[0])
            elif change := symbol_change(before[unit].object_code(), compiled.object_code()):
                after[unit] = self._in_unit(unit, f"{self._workspace.label(unit.path)} {change}")
        return after

    def _as_they_are(
        self, work: Callable[[CheckedUnit], T | Failure], units: Sequence[CheckedUnit]
    ) -> dict[CheckedUnit, T]:
        results = {}
        for unit, result in self._with({}, work, units).items():
            if not isinstance(result, Failure):
                results[unit] = result
            elif unit.kind == "built":
                label = self._workspace.label(unit.path)
                raise EtlError(f"{label} does not compile as it is: {result.reason}")
        return results

    def _with(
        self,
        texts: Mapping[str, bytes],
        work: Callable[[CheckedUnit], T],
        units: Sequence[CheckedUnit],
    ) -> dict[CheckedUnit, T]:
        with self._workspace.trying(texts):
            runs = {unit: self._workspace.compilers.submit(work, unit) for unit in units}
            for run in runs.values():
                run.exception()  # even if one fails, the texts must not change under the others
            return {unit: run.result() for unit, run in runs.items()}

    def _text(self, path: str) -> bytes:
        return self._final_texts[path] if path in self._final_texts else self._workspace.text(path)

    def _in_unit(self, unit: CheckedUnit, message: str) -> Failure:
        """Says which unit a message is about, unless it starts with that."""
        label = self._workspace.label(unit.path)
        if unit.remarks or not message.startswith((f"{label}:", f"{label} ")):
            message += f" (compiling {', '.join([label, *unit.remarks])})"
        return Failure(message)


def _hides_lines(unit: CheckedUnit, output: Preprocessed) -> bool:
    """Whether the object can hold line numbers that the preprocessor's output does not show."""
    arguments = unit.command.arguments
    return output.hides_line_numbers or any(
        a.startswith(_FLAGS_THAT_RECORD_LINES) for a in arguments
    )


def _sets_up_streams(output: Preprocessed) -> bool:
    return any(b"__ioinit" in piece and _SETS_UP_STREAMS.search(piece) for piece in output.pieces)
