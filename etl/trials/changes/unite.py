"""Compiling several sources as one. It edits no file, and adds one that includes them.

Only the place of code in the object files may differ afterwards.
"""

import os
from collections.abc import Sequence

from etl.trials.workspace.units import CheckedUnit
from etl.trials.workspace.workspace import Workspace

GROUP_NAME = "etl_group"


def united(workspace: Workspace, like: CheckedUnit, paths: Sequence[str]) -> CheckedUnit:
    """Gives the unit that compiles these sources with the flags of `like`.

    Line N of its source includes the Nth of them, so the compiler's messages tell them apart.
    """
    text = b"".join(b'#include "%s"\n' % os.fsencode(path) for path in paths)
    extension = "c" if like.command.language == "c" else "cpp"
    return like.with_source(workspace.add_file(f"{GROUP_NAME}.{extension}", text))
