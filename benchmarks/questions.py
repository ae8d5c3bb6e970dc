"""How long the questions take: as commands, and as SQL."""

import tempfile
from functools import partial
from pathlib import Path

from benchmarks.timing import compare, etl, median_seconds, python, seconds
from etl.database import bundled_sql
from etl.database.address import Database
from etl.database.reading import Session
from etl.query.files import File, all_files
from etl.query.snapshot import open_snapshot

_PATHS_CHANGED = 1000


def time_questions(old: Path, new: Path, database: str, runs: int) -> None:
    """Loads two versions of a project, and times every command that asks about them."""
    for name, folder in (("old", old), ("new", new)):
        load = seconds(partial(etl, "load", folder, "--db", database, "--snapshot", name))
        print(f"load of {name}: {load:.2f} s")
    with open_snapshot(Database(database), "new") as snapshot:
        files = [file for file in all_files(snapshot) if file.kind != "external"]
        file = max(files, key=lambda file: file.header_count)
        headers = sorted((f for f in files if f.includer_count), key=lambda f: f.includer_count)
        _time_look_ups(snapshot.session, file, headers, runs)
        _time_cookbook(snapshot.session, file, headers[-1], runs)

    importing = partial(python, "-c", "import sqlalchemy")
    ask = partial(etl, "headers", file.label, "--db", database, "--snapshot", "new")
    compare("etl headers / import sqlalchemy", ask, importing, runs)
    with tempfile.TemporaryDirectory() as scratch:
        for title, words in _commands(files, file, headers[-1], Path(scratch)).items():
            time = median_seconds(partial(etl, *words, "--db", database), runs)
            print(f"    {title:<24} {time:6.2f} s, {time / load:.2f} of the load", flush=True)


def _commands(files: list[File], file: File, header: File, scratch: Path) -> dict[str, list[str]]:
    """Gives each command's words. `file` pulls in the most, and `header` is pulled in the most."""
    layer = header.label.partition("/")[0]
    forbid, budget = scratch / "forbid.toml", scratch / "budget.toml"
    forbid.write_text(f'[[forbid]]\nfiles = "{layer}"\nheaders = "{file.label.partition("/")[0]}"')
    budget.write_text("[[budget]]\nmax_headers = 1000000\n[[no_cycles]]")
    changed = files[:: max(len(files) // _PATHS_CHANGED, 1)][:_PATHS_CHANGED]
    commands = {
        "headers": ["headers", file.label],
        "headers --tree": ["headers", file.label, "--tree"],
        "includers": ["includers", header.label],
        "why": ["why", file.label, header.label],
        "graph": ["graph", file.label],
        "graph --reverse": ["graph", header.label, "--reverse"],
        **{name: [name] for name in ("top", "cuts", "cycles", "directories", "files")},
        "cuts --exclude": ["cuts", "--exclude", layer],
        "check, forbid": ["check", str(forbid)],
        "check, budget and cycles": ["check", str(budget)],
        "check --baseline": ["check", "--baseline", "old"],
        "affected": ["affected", *(file.label for file in changed)],
        "report": ["report", "-o", "-"],
    }
    asked = {title: [*words, "--snapshot", "new"] for title, words in commands.items()}
    return asked | {"diff": ["diff", "old", "new", "--limit", "100000"]}


def _time_look_ups(session: Session, file: File, headers: list[File], runs: int) -> None:
    query = "SELECT max(depth) FROM transitive_includes WHERE snapshot = 'new' AND {} = :name"
    for title, column, chosen in (
        ("the heaviest file", "file", file),
        ("the median header", "header", headers[len(headers) // 2]),
        ("the top header", "header", headers[-1]),
    ):
        time = median_seconds(partial(session.run, query.format(column), name=chosen.label), runs)
        print(f"transitive_includes for {title}: {1000 * time:.1f} ms")


def _time_cookbook(session: Session, file: File, header: File, runs: int) -> None:
    values = {"file": file.label, "header": header.label, "snapshot": "new"}
    values |= {"directory": file.label.rpartition("/")[0] or ".", "old": "old", "new": "new"}
    times = {
        name: median_seconds(partial(session.run, statement, **values), runs)
        for name, statement in bundled_sql.read_all("cookbook").items()
    }
    slowest = sorted(times, key=times.__getitem__, reverse=True)[:4]
    print("slowest cookbook queries:", ", ".join(f"{name} {times[name]:.2f} s" for name in slowest))
