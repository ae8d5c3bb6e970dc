"""The notes on a recipe's answer, which may come from several snapshots."""

from collections import defaultdict
from collections.abc import Iterable

from etl.phrases import some
from etl.query.caveats import Caveat, FilesMayBeMissing, SnapshotInDoubt
from etl.query.sql.recipe_caveats import (
    CannotAnswer,
    ComparedWithItself,
    InSnapshot,
    Lacks,
    Need,
    RecipeCaveat,
)
from etl.wording.notes import in_words

_LACKS: dict[Need, str] = {
    "sources": "this counts sources, and the input has none",
    "unread headers": "a compiler never sees a header that nothing includes. Load Doxygen's output",
    "brought lines": "it has no brought lines. Load it again, from an input with sizes",
    "units": "it has no compile commands. Load a compile_commands.json with this version",
    "seconds": "it has no seconds. Load a compile_commands.json with --time",
    "changes": "it has no counts of changes. Load it with --changes-since DATE",
}


def recipe_notes(caveats: Iterable[RecipeCaveat]) -> list[str]:
    """Gives the reasons for missing rows first. Of several snapshots, each note names its own."""
    notes = []
    plain: list[Caveat] = []
    snapshots_with: defaultdict[Caveat, list[str]] = defaultdict(list)
    for each in caveats:
        match each:
            case Lacks(snapshot, need):
                notes.append(f"Snapshot {snapshot} cannot answer: {_LACKS[need]}.")
            case CannotAnswer(snapshot, error):
                choices = f" {some(error.choices)}" if error.choices else ""
                notes.append(f"Left out {snapshot}: {error}{choices}")
            case ComparedWithItself(snapshot):
                notes.append(f"This compares {snapshot} with itself. A second snapshot is needed.")
            case InSnapshot(_, SnapshotInDoubt() | FilesMayBeMissing() as naming_its_own):
                plain.append(naming_its_own)
            case InSnapshot(snapshot, caveat):
                snapshots_with[caveat].append(snapshot)
            case _:
                plain.append(each)
    notes += in_words(plain)
    for caveat, snapshots in snapshots_with.items():
        notes += [f"In {', '.join(snapshots)}: {note}" for note in in_words([caveat])]
    return notes
