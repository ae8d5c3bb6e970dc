"""The questions that one query answers."""

from etl.cli.render import in_utc
from etl.database.reading import Session
from etl.query.answer import Answer
from etl.query.snapshot import LoadedSnapshot

_SNAPSHOT_COLUMNS = ["snapshot", "file_count", "partial_file_count", "include_count", "pair_count"]
_SNAPSHOT_COLUMNS += ["problem_count", "loaded_at", "source"]
_NO_SOURCES = "This counts sources, and the input has none. Add them to Doxygen's INPUT."


def headers(snapshot: LoadedSnapshot, file: str, *, externals: bool) -> Answer:
    file = snapshot.find(file, externals=False)
    table = snapshot.ask("headers", file=file, externals=externals)
    return Answer(*table, snapshot.notes, snapshot.completeness_of(file))


def includers(snapshot: LoadedSnapshot, header: str, *, sources_only: bool) -> Answer:
    columns, rows = snapshot.ask("includers", header=snapshot.find(header))
    rows = [row for row in rows if row.file_kind == "source" or not sources_only]
    return Answer(columns, rows, snapshot.notes, snapshot.completeness())


def overview(snapshot: LoadedSnapshot, query: str, **parameters: object) -> Answer:
    """A question about the whole snapshot."""
    return Answer(*snapshot.ask(query, **parameters), snapshot.notes, snapshot.completeness())


def top(snapshot: LoadedSnapshot, *, externals: bool, most: int) -> Answer:
    answer = overview(snapshot, "top", externals=externals, most=most)
    if not snapshot.totals.source_count:
        snapshot.notes.append(_NO_SOURCES)
    return answer


def cuts(snapshot: LoadedSnapshot, *, externals: bool, most: int) -> Answer:
    answer = overview(snapshot, "cuts", externals=externals, most=most)
    if not snapshot.totals.source_count:
        snapshot.notes.append(_NO_SOURCES)
    elif answer.completeness != "exact":
        snapshot.notes.append(
            "Only savings that no unseen #include could undo are counted. "
            "Doxygen's XML gives exact ones."
        )
    return answer


def directories(snapshot: LoadedSnapshot) -> Answer:
    answer = overview(snapshot, "directories")
    if answer.completeness != "exact":
        snapshot.notes.append("Only known direct includes between files of known path are counted.")
    return answer


def snapshots(session: Session) -> Answer:
    rows = [row._replace(loaded_at=in_utc(row.loaded_at)) for row in session.ask("snapshots").rows]
    return Answer(_SNAPSHOT_COLUMNS, [[getattr(r, c) for c in _SNAPSHOT_COLUMNS] for r in rows])
