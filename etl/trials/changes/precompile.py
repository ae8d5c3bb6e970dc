"""Giving sources a precompiled header. It edits no file, and adds one that is read before them.

Only the order in which headers are read may differ afterwards, and sources may see more of them.
"""

import os
from collections.abc import Sequence
from typing import NamedTuple

from etl.trials.workspace.compiled import Failure
from etl.trials.workspace.units import CheckedUnit
from etl.trials.workspace.workspace import Workspace

_NAME = "etl_precompiled.h"


class Precompiled(NamedTuple):
    """A header that has been precompiled with one set of flags."""

    headers: Sequence[str]  # each is `<name>`, or an absolute path
    text_path: str  # for the checks, which need to see its text
    built_path: str  # a copy with the compiled form beside it, where GCC and Clang look for that
    seconds: float

    def as_text(self, unit: CheckedUnit) -> CheckedUnit:
        """Gives the unit with the header's text before its source. It may have other flags."""
        return _after(self.text_path, unit)

    def as_built(self, unit: CheckedUnit) -> CheckedUnit:
        """Gives the unit as a build would compile it. It must have the header's own flags."""
        return _after(self.built_path, unit).with_flags("-Winvalid-pch")


def header_file(workspace: Workspace, headers: Sequence[str]) -> str:
    """Writes a file that includes these headers, and gives its path."""
    names = (name if name.startswith("<") else f'"{name}"' for name in headers)
    return workspace.add_file(_NAME, os.fsencode("".join(f"#include {name}\n" for name in names)))


def precompile(
    workspace: Workspace, like: CheckedUnit, headers: Sequence[str]
) -> Precompiled | Failure:
    """Precompiles the headers with the flags of `like`."""
    text_path, built_path = header_file(workspace, headers), header_file(workspace, headers)
    action = ["-x", f"{like.command.language}-header", "-o", f"{built_path}.gch"]
    if "clang" in workspace.run(like.with_source(built_path), "--version").output.decode("latin-1"):
        action.append("-fpch-instantiate-templates")  # as CMake does
    finished = workspace.run(like.with_source(built_path), *action)
    if finished.error:
        return Failure(finished.error)
    return Precompiled(headers, text_path, built_path, finished.seconds)


def _after(header: str, unit: CheckedUnit) -> CheckedUnit:
    return unit._replace(command=unit.command.with_first_flags("-include", header))
