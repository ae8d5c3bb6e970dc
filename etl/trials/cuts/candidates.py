"""What a snapshot gives the search: the lines to try, and the build to try them on."""

from pathlib import Path
from typing import NamedTuple

from etl.errors import EtlError
from etl.query import rankings
from etl.query.rankings import Scope
from etl.query.snapshot import LoadedSnapshot
from etl.toolchain.system_text import from_unicode
from etl.trials.cuts.results import Candidate, Request


class _Spelling(NamedTuple):
    spelling: str


def request_for(
    snapshot: LoadedSnapshot, scope: Scope, *, most: int, by_lines: bool | None
) -> Request:
    """Gives the lines that `rankings.cuts` lists, if the snapshot's build is on this machine."""
    totals = snapshot.totals
    if not totals.is_from_compiler or totals.root is None:
        raise EtlError(
            f"Snapshot {snapshot.name} is from Doxygen, so there is no compiler to ask. "
            "Run `etl load build/compile_commands.json` first."
        )
    database, root = from_unicode(totals.source), from_unicode(totals.root)
    for path in (database, root):
        if not Path(path).exists():
            raise EtlError(
                f"Snapshot {snapshot.name} is of {path}, which does not exist here. "
                "Load the build again where it is, and verify there."
            )
    candidates = []
    for cut in rankings.cuts(snapshot, scope, most=most, by_lines=by_lines).rows:
        rows = snapshot.fetch(_Spelling, "spellings", file=cut.file, header=cut.header)
        spellings = frozenset(from_unicode(row.spelling) for row in rows)
        candidates.append(Candidate(cut.file, cut.line, cut.header, spellings))
    return Request(Path(database), root, totals.loaded_at, candidates)
