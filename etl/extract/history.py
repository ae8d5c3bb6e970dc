"""Counts the commits that changed each file, by asking git."""

import os
import subprocess
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date

from etl.errors import EtlError
from etl.file_kinds import is_c_family
from etl.records.changes import Changes

# The log is read as data, whatever the user's settings would add to it or leave out.
_LOG = ("log", "-z", "--format=", "--name-status", "--no-show-signature", "--root")
_FOLLOWING_RENAMES = ("--topo-order", "--no-merges", "--find-renames", "-l0")


def read_changes(root: str, since: date) -> Changes:
    """Counts the commits since a date, in the root's repository. Refuses a history with gaps."""
    top = os.path.realpath(_git(root, "rev-parse", "--show-toplevel").removesuffix("\n"))
    tracked = _git(top, "ls-tree", "-r", "-z", "--name-only", "HEAD").split("\0")[:-1]
    paths = {name: os.path.join(top, name) for name in tracked}
    if not any(
        path.startswith(os.path.join(root, "")) for path in filter(is_c_family, paths.values())
    ):
        raise EtlError(f"--changes-since found no code of {root} in the git repository {top}.")

    period = f"--since={since.isoformat()}T00:00:00Z"
    is_shallow = _git(top, "rev-parse", "--is-shallow-repository").strip() == "true"
    # The oldest commit of a shallow clone has no parent, and seems to add every file.
    if is_shallow and _git(top, "rev-list", "--max-parents=0", period, "HEAD"):
        raise EtlError(
            f"{top} is a shallow clone, whose history does not go back to before {since}. "
            "Run `git fetch --unshallow`, or give --changes-since a later date."
        )
    log = _git(top, *_LOG, *_FOLLOWING_RENAMES, period, "HEAD", "--")
    counts = _count(_entries(log), tracked)
    return Changes(since, {path: counts[name] for name, path in paths.items()})


def _git(folder: str, *arguments: str) -> str:
    try:
        done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True, check=False)
    except FileNotFoundError:
        raise EtlError("--changes-since needs git, which is not installed.") from None
    if done.returncode:
        cause = os.fsdecode(done.stderr).strip().partition("\n")[0].removeprefix("fatal: ")
        raise EtlError(f"--changes-since cannot read the git history of {folder}: {cause}")
    return os.fsdecode(done.stdout)


def _entries(log: str) -> Iterator[tuple[str, str]]:
    """Gives a file's name before and after each commit that changed it, the newest first."""
    words = iter(log.split("\0")[:-1])
    for status in words:
        before = next(words)
        yield before, next(words) if status.lstrip().startswith("R") else before


def _count(entries: Iterable[tuple[str, str]], tracked: Iterable[str]) -> Counter[str]:
    """Gives the number of changes of each file, under its name of today."""
    today = {name: name for name in tracked}  # by the name that it had at this point of the log
    counts: Counter[str] = Counter()
    # A branch can edit a file under its old name, and come in the log before the rename does.
    unclaimed: Counter[str] = Counter()
    for before, after in entries:
        if after in today:
            today[before] = name = today.pop(after)
            counts[name] += 1 + unclaimed.pop(before, 0)
        else:
            unclaimed[before] = 1 + unclaimed.pop(after, 0)
    return counts
