"""Which code is running. A fix in any of it can change the rows that an input gives."""

import hashlib
from functools import cache
from pathlib import Path

# What `snapshots.etl_version` says. A patch release stores the same kinds of figure.
RELEASE = "0.3"

_PACKAGE = Path(__file__).parent
# These are inside the package only once it is installed. A checkout must get the same digest.
_SHIPPED_BESIDE = ("migrations", "sql")


@cache
def code_digest() -> str:
    """Gives a hash of the program's Python files, the same on every machine and platform."""
    names = sorted(path.relative_to(_PACKAGE).as_posix() for path in _PACKAGE.rglob("*.py"))
    digest = hashlib.sha256()
    for name in names:
        if name.partition("/")[0] not in _SHIPPED_BESIDE:
            digest.update((_PACKAGE / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def version_number() -> str:
    """Gives the number that `etl --version` prints."""
    from importlib.metadata import version  # slow to import, and seldom needed

    return version("doxygen-include-etl")
