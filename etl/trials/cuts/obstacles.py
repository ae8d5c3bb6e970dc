"""Files in which no edit could be proved, or should be made."""

import os
import re
from functools import cache

from etl.trials.checks.words import plain_text
from etl.trials.workspace.workspace import Workspace

_MODULE_DECLARATION = re.compile(r"^\s*(export\s+)?module\b\s*[\w.:]*\s*;", re.MULTILINE)


class Obstacles:
    """Judges the files of one workspace, as they were when it was opened."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        read = {path for unit in workspace.units for path in workspace.reads.files_read_by(unit)}
        own = filter(workspace.tree.holds, read)
        generated = sorted(filter(workspace.tree.is_generated, filter(os.path.isfile, own)))
        self._generated = set(generated)
        self._generated_by_name = {os.path.basename(path): path for path in generated}
        self._generated_by_text = {workspace.text(path): path for path in generated}
        self._is_module = cache(self._declares_a_module)
        self.to_editing = cache(self._to_editing)

    def _to_editing(self, path: str) -> str | None:
        """Says why a file is to be left alone, if it is."""
        workspace = self._workspace
        if not os.path.isfile(path):
            return "the file no longer exists"
        if path in self._generated or not workspace.tree.holds(path):
            return "the file seems to be generated"
        # An edit would reach the readers of a copy only in the next real build.
        by_name = self._generated_by_name.get(os.path.basename(path))
        if copy := self._generated_by_text.get(workspace.text(path), by_name):
            return f"the build seems to copy it to {workspace.label(copy)}"
        readers = {unit.path for unit in workspace.reads.readers([path])}
        for reader in sorted(readers | workspace.tree.leading_to([path])):
            if self._is_module(reader):
                return (
                    f"the module in {workspace.label(reader)} reads it, and its importers "
                    "cannot be checked"
                )
        for unit, failure in workspace.unreadable.items():
            if path == unit.path or readers - {path}:
                source = workspace.label(unit.path)
                return f"{source} may need it, and does not preprocess: {failure.reason}"
        return None

    def _declares_a_module(self, path: str) -> bool:
        text = self._workspace.text(path)
        return b"module" in text and bool(_MODULE_DECLARATION.search(plain_text(text)))
