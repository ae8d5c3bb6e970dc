"""Finds on this machine the build that a snapshot was loaded from."""

from pathlib import Path

from etl.errors import EtlError
from etl.query.snapshot import LoadedSnapshot
from etl.toolchain.system_text import from_unicode


def build_of(snapshot: LoadedSnapshot) -> tuple[Path, str]:
    """Gives the path of a snapshot's compilation database, and of its project's root."""
    totals = snapshot.totals
    if totals.root is None:
        raise EtlError(
            f"Snapshot {snapshot.name} is from Doxygen, so there is no compiler to ask. "
            "Run `etl load build/compile_commands.json` first."
        )
    database, root = from_unicode(totals.source), from_unicode(totals.root)
    for path in (database, root):
        if not Path(path).exists():
            raise EtlError(
                f"Snapshot {snapshot.name} is of {path}, which does not exist here. "
                "Load the build again where it is, and run this command there."
            )
    return Path(database), root
