"""The notes on a list of sources to rebuild."""

from collections.abc import Iterator

from etl.file_kinds import TEMPLATE_ENDINGS, is_c_family
from etl.phrases import counted, some
from etl.query.affected import Affected
from etl.query.caveats import FilesMayBeMissing, SnapshotInDoubt, about_snapshot, about_sources
from etl.query.changed_files import Change
from etl.query.snapshot import LoadedSnapshot
from etl.wording.notes import in_words

_MOST_NAMED = 20


def affected_notes(found: Affected, snapshot: LoadedSnapshot) -> Iterator[str]:
    """Says which paths were guessed at or not traced, and why the list may be long or short."""
    yield from _about_paths(found.changes, snapshot.name)
    if found.in_doubt:
        yield (
            "Listed in case, because the input does not show all that they read: "
            f"{counted(len(found.in_doubt), 'source')}."
        )
    if generated := [file.label for file in found.maybe_rewritten]:
        yield (
            f"The build generates {some(generated, 3)}. If a listed source is part of a program "
            "that writes such a file, the file's users need a rebuild too."
        )
    if found.changes and not snapshot.knows.other_dependencies:
        yield (
            f"Snapshot {snapshot.name} does not show what __has_include, #embed or import depend "
            "on. One that this version loads from compile_commands.json does."
        )
    yield from in_words(about_sources(snapshot))
    # Partial sources and possible includes are listed, so only these two can hide a source.
    yield from in_words(
        caveat
        for caveat in about_snapshot(snapshot)
        if isinstance(caveat, FilesMayBeMissing)
        or (isinstance(caveat, SnapshotInDoubt) and caveat.completeness == "likely")
    )


def _about_paths(changes: list[Change], snapshot: str) -> Iterator[str]:
    guesses = [c for c in changes if any(file.label != c.typed for file in c.guessed)]
    for change in guesses[:_MOST_NAMED]:
        labels = [file.label for file in change.found + change.guessed]
        named = " and ".join(labels) if len(labels) < 4 else f"{len(labels):,} files"
        yield f"{change.typed} is taken to be {named}."
    if len(guesses) > _MOST_NAMED:
        yield f"Matched likewise by name: {len(guesses) - _MOST_NAMED:,} more."

    lacking = [change for change in changes if not change.found]
    for change in lacking:
        if is_c_family(change.typed) and not change.guessed:
            yield (
                f"Snapshot {snapshot} has no file {change.typed}. It may be new, not built, or a "
                "link. Only sources that look for such a name are listed for it."
            )
    if untraced := [change.typed for change in lacking if not _is_traced(change)]:
        yield (
            f"Cannot be traced: {some(untraced, _MOST_NAMED)}. If the build makes "
            "code or flags from such a path, more sources may need a rebuild."
        )


def _is_traced(change: Change) -> bool:
    """Whether the path is code, a name that code looks for, or the template of a known header."""
    is_template = change.typed.endswith(TEMPLATE_ENDINGS) and change.guessed
    return bool(is_c_family(change.typed) or change.naming or is_template)
