"""The build in its scratch copy, with the changes that have been accepted so far."""

import os
import tempfile
import uuid
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TypeVar

from etl.toolchain.commands import Command
from etl.toolchain.running import Compilers, Finished
from etl.toolchain.system_text import from_unicode, to_unicode
from etl.trials.workspace.compiled import Compiled, Failure
from etl.trials.workspace.preprocessed import (
    PREPROCESS,
    Preprocessed,
    files_read,
    read_output,
    source_size,
)
from etl.trials.workspace.scratch import Scratch
from etl.trials.workspace.units import OBJECT_FLAGS, CheckedUnit, header_units, source_unit

T = TypeVar("T")
_COMPILE_SECONDS = 1800


@contextmanager
def open_workspace(
    commands: Sequence[Command],
    root: str,
    tell: Callable[[int, int], None],
    to_edit: Collection[str] = (),
) -> Iterator["Workspace"]:
    """Copies what the commands read. `tell` gets the number of units read so far, and of all."""
    with (
        tempfile.TemporaryDirectory(prefix="etl-trials-") as folder,
        Compilers(_COMPILE_SECONDS) as compilers,
    ):
        workspace = Workspace(os.path.realpath(root), Path(folder), compilers)
        workspace.copy(commands, to_edit, tell)
        yield workspace


def size_of(outputs: Mapping[CheckedUnit, Preprocessed]) -> int:
    """The lines of the sources among these units. One that is built twice counts once."""
    by_source: dict[str, list[Preprocessed]] = {}
    for unit, output in outputs.items():
        if not unit.is_header:
            by_source.setdefault(unit.path, []).append(output)
    return sum(map(source_size, by_source.values()))


class Workspace:
    """Runs units in the copy, and remembers what they give with the accepted changes.

    Several threads may use it at once, as long as none writes a file that another's units read.
    """

    def __init__(self, root: str, folder: Path, compilers: Compilers) -> None:
        """Takes the real path of the project's root, and an empty folder to work in."""
        (folder / "tree").mkdir()
        self.root = root
        self.compilers = compilers
        self.scratch = Scratch(folder / "tree")
        self.compiler_runs = 0
        self.texts: dict[str, bytes] = {}  # by real path
        self.preprocessed: dict[CheckedUnit, Preprocessed] = {}
        self.compiled: dict[CheckedUnit, Compiled | Failure] = {}  # once a trial has needed it
        self.unreadable: dict[CheckedUnit, Failure] = {}  # sources that do not preprocess
        self._folder = folder
        self._identify = cache(self._identified)

    def copy(
        self,
        commands: Sequence[Command],
        to_edit: Collection[str],
        tell: Callable[[int, int], None],
    ) -> None:
        """Finds out which of the project's files the commands read, and copies those."""
        self.units = sources = list(dict.fromkeys(map(source_unit, commands)))
        folders = {self.root} | {os.path.realpath(unit.command.directory) for unit in sources}
        own = tuple(f"{folder}/" for folder in folders)
        reads = self._add_what_is_read(sources, own, tell)
        included = {path for unit, paths in reads.items() for path in paths if path != unit.path}
        if edited_headers := included & set(to_edit):
            headers = header_units(reads, self.root, edited_headers)
            reads |= self._add_what_is_read(headers, own, tell)
        self.scratch.fill()
        self.texts = dict(self.scratch.originals)
        for unit, result in self._each(self.preprocess, list(reads), tell):
            if not isinstance(result, Failure):
                self.preprocessed[unit] = result
            elif not unit.is_header:
                self.unreadable[unit] = result

    def readers(self, paths: Collection[str]) -> list[CheckedUnit]:
        """The units that read any of these files."""
        units = self.preprocessed.items()
        return [unit for unit, output in units if not output.code.keys().isdisjoint(paths)]

    def line_count(self) -> int:
        """The size of the whole build."""
        return size_of(self.preprocessed)

    def included_files(self) -> set[str]:
        """The project's files that some source reads through an include."""
        units = self.preprocessed.items()
        return {p for u, output in units if not u.is_header for p in output.code if p != u.path}

    def path_of(self, label: str) -> str:
        """The real path of a file of the project."""
        return os.path.realpath(os.path.join(self.root, from_unicode(label)))

    def label(self, path: str) -> str:
        """The name that users see: the path from the project's root, if it is under that."""
        return to_unicode(path.removeprefix(f"{self.root}/"))

    def text(self, path: str) -> bytes:
        """What a file holds, with the accepted changes. Takes its real path."""
        return self.texts[path] if path in self.texts else Path(path).read_bytes()

    def add_file(self, name: str, text: bytes) -> str:
        """Writes a file that the project does not have, and gives the path for a command to name.

        It may include the project's files by their real paths.
        """
        path = self._folder / uuid.uuid4().hex / name
        path.parent.mkdir()
        path.write_bytes(self.scratch.with_includes_redirected(text))
        return str(path)

    def accept(
        self,
        texts: Mapping[str, bytes],
        results: Mapping[CheckedUnit, tuple[Preprocessed, Compiled]],
    ) -> None:
        """Keeps new texts for good, with what the units that read them give now."""
        self.texts.update(texts)
        for path, text in texts.items():
            self.scratch.write(path, text)
        for unit, (preprocessed, compiled) in results.items():
            self.preprocessed[unit], self.compiled[unit] = preprocessed, compiled

    @contextmanager
    def trying(self, texts: Mapping[str, bytes]) -> Iterator[None]:
        """Gives files of the copy other texts. Afterwards they have the accepted ones."""
        try:
            for path, text in texts.items():
                self.scratch.write(path, text)
            yield
        finally:
            for path in texts:
                self.scratch.write(path, self.texts[path])

    def preprocess(self, unit: CheckedUnit) -> Preprocessed | Failure:
        """Runs a unit's preprocessor on the copy as it is now."""
        finished = self._run_in_copy(unit, *PREPROCESS, "-w")
        if finished.error:
            return Failure(self._in_users_names(finished.error))
        directory = self.scratch.copy_of(unit.command.directory)
        return read_output(finished.output, lambda name: self._identify(directory, name))

    def compile(self, unit: CheckedUnit) -> Compiled | Failure:
        """Compiles a unit in the copy as it is now."""
        object_file = self._folder / f"{uuid.uuid4().hex}.o"
        action = (
            (*OBJECT_FLAGS, "-o", str(object_file)) if unit.makes_object else ("-fsyntax-only",)
        )
        finished = self._run_in_copy(unit, *action)
        if finished.error:
            return Failure(self._in_users_names(finished.error))
        return Compiled(object_file, self._in_users_names(finished.messages))

    def _add_what_is_read(
        self,
        units: Sequence[CheckedUnit],
        own: tuple[str, ...],
        tell: Callable[[int, int], None],
    ) -> dict[CheckedUnit, set[str]]:
        """Runs units in the real tree. Gives the files under the folders `own` that each reads."""
        real_path = cache(os.path.realpath)
        reads, wanted = {}, set()
        for unit, names in self._each(self._names_read, units, tell):
            if isinstance(names, Failure):
                if not unit.is_header:
                    self.unreadable[unit] = names
                continue
            directory = unit.command.directory
            paths = {os.path.join(directory, name) for name in names}
            paths = {path for path in paths if real_path(path).startswith(own)}
            reads[unit] = {real_path(path) for path in paths if os.path.isfile(path)}
            wanted |= {directory, *paths}
        for path in wanted:
            self.scratch.add(path)
        return reads

    def _names_read(self, unit: CheckedUnit) -> set[str] | Failure:
        if unit.command.error:
            return Failure(unit.command.error)
        finished = self._run(unit.command.asking("-E", "-w"), unit.command.directory)
        if finished.error:
            return Failure(self._in_users_names(finished.error))
        return files_read(finished.output)

    def _each(
        self,
        work: Callable[[CheckedUnit], T],
        units: Sequence[CheckedUnit],
        tell: Callable[[int, int], None],
    ) -> Iterable[tuple[CheckedUnit, T]]:
        results = zip(units, self.compilers.map(work, units), strict=True)
        for done, result in enumerate(results, start=1):
            tell(done, len(units))
            yield result

    def _run_in_copy(self, unit: CheckedUnit, *action: str) -> Finished:
        *arguments, source = self.scratch.redirected(unit.command.asking())
        directory = self.scratch.copy_of(unit.command.directory)
        return self._run([*arguments, *action, source], directory)

    def _run(self, arguments: Sequence[str], directory: str) -> Finished:
        self.compiler_runs += 1
        return self.compilers.run(arguments, directory)

    def _identified(self, directory: str, name: str) -> tuple[str, bool]:
        real = os.path.realpath(os.path.join(directory, name))
        original = self.scratch.original_of(real)
        return original or real, original in self.texts

    def _in_users_names(self, message: str) -> str:
        return to_unicode(self.scratch.in_real_names(message).replace(f"{self.root}/", ""))
