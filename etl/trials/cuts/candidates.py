"""What a snapshot gives the search: the lines to try, and the build to try them on."""

import os
from collections.abc import Sequence

from etl.query.files import all_files
from etl.query.rankings import Cut
from etl.query.snapshot import LoadedSnapshot
from etl.toolchain.system_text import from_unicode
from etl.trials.build import build_of
from etl.trials.cuts.results import Candidate, Request


def request_for(
    snapshot: LoadedSnapshot, ranking: Sequence[Cut], *, most: int, jobs: int | None
) -> Request:
    """Takes all lines that may be tried, the costliest first."""
    database, root = build_of(snapshot)
    paths = {
        file.label: os.path.realpath(os.path.join(root, from_unicode(file.path)))
        for file in all_files(snapshot)
        if file.path
    }
    candidates = [
        Candidate(cut.file, cut.line, cut.header, paths[cut.file], paths[cut.header])
        for cut in ranking
        if cut.header in paths
    ]
    return Request(database, root, snapshot.totals.loaded_at, candidates, most, jobs)
