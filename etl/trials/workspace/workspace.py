"""The build in its scratch copy, with the changes that have been accepted so far."""

import hashlib
import os
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from etl.errors import EtlError
from etl.toolchain.commands import Command
from etl.toolchain.preprocessing import preprocess
from etl.toolchain.running import Compilers, Finished
from etl.toolchain.system_text import to_unicode
from etl.toolchain.tracing import Trace, Tracer
from etl.trials.workspace.compiled import Compiled, Failure
from etl.trials.workspace.preprocessed import PREPROCESS, Preprocessed, read_output
from etl.trials.workspace.reads import Reads
from etl.trials.workspace.scratch import Scratch
from etl.trials.workspace.tree import Tree
from etl.trials.workspace.units import OBJECT_FLAGS, CheckedUnit, source_unit

_COMPILE_SECONDS = 1800


@contextmanager
def open_workspace(
    commands: Sequence[Command],
    root: str,
    tell: Callable[[int, int], None],
    *,
    database: Path | None = None,
    jobs: int | None = None,
) -> Iterator["Workspace"]:
    """Copies what the commands read. `tell` gets the number of commands read so far, and of all.

    With the path of the `database` that they are from, the cache of its loads says what they read.
    """
    tree = Tree(os.path.realpath(root), {os.path.realpath(c.directory) for c in commands})
    with Compilers(_COMPILE_SECONDS, jobs, protected=tree.tops) as compilers:
        done = 0

        def advance(step: int) -> None:
            nonlocal done
            done += step
            tell(done, len(commands))

        traces = preprocess(database, commands, compilers, advance)
        yield Workspace(tree, dict(zip(commands, traces, strict=True)), compilers)


class Workspace:
    """Runs units in the copy, and remembers what they give with the accepted changes.

    Several threads may use it at once, as long as none writes a file that another's units read.
    Files go by the real paths of their originals.
    """

    def __init__(self, tree: Tree, traces: Mapping[Command, Trace], compilers: Compilers) -> None:
        """Takes the project's files, and what each command of its build reads there."""
        self.tree = tree
        self.root = tree.root
        self.compilers = compilers
        self.compiler_runs = 0
        self.units: list[CheckedUnit] = []  # one for all commands that differ only in their output
        self.unreadable: dict[CheckedUnit, Failure] = {}  # those that do not preprocess
        self.reads = Reads(tree.holds)
        self._folder = compilers.folder / "trials"
        (self._folder / "tree").mkdir(parents=True)
        self._scratch = Scratch(self._folder / "tree", tree.holds)
        self._tracer = Tracer()
        self._accepted: dict[str, bytes] = {}
        self._outputs: dict[CheckedUnit, Preprocessed | Failure] = {}
        self._objects: dict[CheckedUnit, Compiled | Failure] = {}

        distinct: dict[object, CheckedUnit] = {}
        for command, trace in traces.items():
            unit = source_unit(command)
            if trace.error:
                self.unreadable[unit] = Failure(self._in_users_names(trace.error))
            elif distinct.setdefault(replace(command, output=None), unit) is unit:
                self.units.append(unit)
                self.reads.note(unit, trace.readings)
        self.copy(tree.folders | {command.directory for command in traces})
        self.copy({name for trace in traces.values() for name in trace.names})
        for argument, directory in {(a, c.directory) for c in traces for a in c.arguments[1:]}:
            self._scratch.add_what_is_named(argument, directory)

    @property
    def originals(self) -> Mapping[str, bytes]:
        """What each file held when it was copied."""
        return self._scratch.originals

    def copy(self, paths: Iterable[str]) -> None:
        """Makes the project's files among these ready to edit. No compiler may be running."""
        for path in paths:
            if os.path.isdir(path) or self.tree.holds(os.path.realpath(path)):
                self._scratch.add(path)

    def add_file(self, name: str, text: bytes) -> str:
        """Writes a file that the project does not have, and gives the path for a command to name.

        It may include the project's files by their real paths.
        """
        path = self._folder / uuid.uuid4().hex / name
        path.parent.mkdir()
        path.write_bytes(self._scratch.with_includes_redirected(text))
        return str(path)

    def text(self, path: str) -> bytes:
        """What a file holds, with the accepted changes."""
        text = self._accepted.get(path, self.originals.get(path))
        return Path(path).read_bytes() if text is None else text

    def label(self, path: str) -> str:
        """The name that users see: the path from the project's root, if it is under that."""
        return to_unicode(path.removeprefix(f"{self.root}/"))

    @contextmanager
    def trying(self, texts: Mapping[str, bytes]) -> Iterator[None]:
        """Gives files of the copy other texts. Afterwards they have the accepted ones."""
        accepted = {path: self.text(path) for path in texts}
        self._write(texts)
        try:
            yield
        except EtlError:  # any other error ends all trials, and the copy is being deleted
            self._write(accepted)
            raise
        self._write(accepted)

    def accept(
        self,
        texts: Mapping[str, bytes],
        results: Mapping[CheckedUnit, tuple[Preprocessed, Compiled | None]],
    ) -> None:
        """Keeps new texts for good. Takes what each unit of the build that reads one now gives."""
        self._write(texts)
        self._accepted.update(texts)
        for unit, old in list(self._outputs.items()):
            if isinstance(old, Preprocessed) and not old.code.keys().isdisjoint(texts):
                self._outputs.pop(unit, None)
                self._objects.pop(unit, None)
        for unit, (output, compiled) in results.items():
            self._outputs[unit] = output
            if compiled:
                self._objects[unit] = compiled
            if unit.kind == "built":
                self.reads.note(unit, output.readings)

    def accepted_output(self, unit: CheckedUnit) -> Preprocessed | Failure:
        """Like `preprocess`, but runs only once. No file that the unit reads may be on trial."""
        if unit not in self._outputs:
            self._outputs[unit] = self.preprocess(unit)
        return self._outputs[unit]

    def accepted_object(self, unit: CheckedUnit) -> Compiled | Failure:
        """The same for `compile`."""
        if unit not in self._objects:
            self._objects[unit] = self.compile(unit)
        return self._objects[unit]

    def known_object(self, unit: CheckedUnit) -> Compiled | None:
        """What `accepted_object` gives, if that takes no run and the unit compiles."""
        known = self._objects.get(unit)
        return known if isinstance(known, Compiled) else None

    def preprocess(self, unit: CheckedUnit) -> Preprocessed | Failure:
        """Runs a unit's preprocessor on the copy as it is now."""
        command = self._in_copy(unit)
        trace, texts = self._tracer.trace_with_text(command, self._run(command, PREPROCESS))
        if trace.error:
            return Failure(self._in_users_names(trace.error))
        return read_output(trace, texts, self._scratch.in_real_names, self.tree.holds)

    def compile(self, unit: CheckedUnit) -> Compiled | Failure:
        """Compiles a unit in the copy as it is now."""
        # Some flags write the object's name into it, so that must be the same each time.
        made = self._folder / f"{hashlib.sha256(repr(unit).encode()).hexdigest()}.o"
        action = (*OBJECT_FLAGS, "-o", str(made)) if unit.makes_object else ("-fsyntax-only",)
        finished = self.run(unit, *action)
        if finished.error:
            return Failure(finished.error)
        kept = self._folder / f"{uuid.uuid4().hex}.o"
        return Compiled(made.rename(kept) if unit.makes_object else kept, finished.messages)

    def run(self, unit: CheckedUnit, *action: str) -> Finished:
        """Runs a unit's command in the copy as it is now, with flags such as `-S -o -`."""
        finished = self._run(self._in_copy(unit), action)
        error = finished.error and self._in_users_names(finished.error)
        return finished._replace(messages=self._in_users_names(finished.messages), error=error)

    def _write(self, texts: Mapping[str, bytes]) -> None:
        for path, text in texts.items():
            self._scratch.write(path, text)

    def _in_copy(self, unit: CheckedUnit) -> Command:
        *arguments, source = self._scratch.redirected(unit.command.asking())
        return Command(self._scratch.copy_of(unit.command.directory), source, tuple(arguments))

    def _run(self, command: Command, action: Sequence[str]) -> Finished:
        self.compiler_runs += 1
        return self.compilers.run(command.asking(*action), command.directory)

    def _in_users_names(self, message: str) -> str:
        return to_unicode(self._scratch.in_real_names(message).replace(f"{self.root}/", ""))
