"""What a snapshot gives to planning: the build, and how often its files change."""

import os

from etl.query.snapshot import LoadedSnapshot
from etl.toolchain.system_text import from_unicode
from etl.trials.build import build_of
from etl.trials.plan.records import Request


def request_for(
    snapshot: LoadedSnapshot, *, group_size: int, may_precompile: bool, jobs: int | None
) -> Request:
    """Refuses a snapshot whose build is not on this machine."""
    database, root = build_of(snapshot)
    build_folder = snapshot.totals.build_folder
    return Request(
        database=database,
        root=root,
        build_folder=build_folder and from_unicode(build_folder),
        change_counts={
            os.path.join(root, from_unicode(path)): count
            for path, count in snapshot.rows("change_counts")
        },
        group_size=group_size,
        may_precompile=may_precompile,
        jobs=jobs,
    )
