"""A hash of all that decides a snapshot's rows. A load with a known one has nothing to do."""

import hashlib
from functools import cache
from pathlib import Path

import etl
from etl.records.snapshot import Options, Origin


def fingerprint(origin: Origin, options: Options, name: str | None) -> str:
    """A named snapshot is the same wherever its input lies; an unnamed one goes by its source."""
    parts = (_code_digest(), origin.digest, options, name, None if name else origin.source)
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


@cache
def _code_digest() -> str:
    """After an upgrade the same input is loaded anew, and so gains from its fixes."""
    modules = sorted(Path(etl.__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(module.read_bytes() for module in modules)).hexdigest()
