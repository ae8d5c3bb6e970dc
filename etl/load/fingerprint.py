"""A hash of all that decides a snapshot's rows. A load with a known one has nothing to do."""

import hashlib

from etl.records.snapshot import Options, Origin
from etl.version import code_digest


def fingerprint(origin: Origin, options: Options, name: str | None) -> str:
    """Takes an input, the options and any --snapshot name, and gives their hash.

    The program's own code is part of it, so that a new version loads the same input anew. The
    input's path counts only without a name: a named snapshot is the same wherever its input lies.
    """
    parts = (code_digest(), origin.digest, options, name, None if name else origin.source)
    return hashlib.sha256(ascii(parts).encode()).hexdigest()
