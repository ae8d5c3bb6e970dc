"""Whether the project's code preprocesses as it did."""

from collections.abc import Collection
from itertools import zip_longest

from etl.trials.workspace.preprocessed import Preprocessed


def text_change(
    before: Preprocessed, after: Preprocessed, edited: Collection[tuple[str, str]]
) -> tuple[str, str] | None:
    """The first project file that is still read but not as before, and what differs in it.

    `edited` has the file and spelling of each include that was cut or added.
    """
    for path, texts in after.code.items():
        if path not in before.code:
            return path, "it was not read before"
        if new := texts - before.code[path] - {b""}:
            return path, first_difference(max(before.code[path], key=len), min(new))
        old_spellings, new_spellings = (
            {include.spelling for include in side.includes[path]} for side in (before, after)
        )
        for spelling in sorted(old_spellings ^ new_spellings):
            if (path, spelling) not in edited:
                verb = "skips" if spelling in old_spellings else "obeys"
                return path, f"it now {verb} its #include of {spelling}"
    return None


def first_difference(old: bytes, new: bytes) -> str:
    """Takes two texts that differ. Says in a few words where they first do."""
    old_lines, new_lines = old.splitlines(), new.splitlines()
    was, now = next(pair for pair in zip_longest(old_lines, new_lines) if pair[0] != pair[1])
    if now is None or (was is not None and now in old_lines and was not in new_lines):
        return f"it loses `{_excerpt(was, 0)}`"
    if was is None or was in new_lines:
        return f"it gains `{_excerpt(now, 0)}`"
    same = next(at for at, (a, b) in enumerate(zip_longest(was, now)) if a != b)
    return f"`{_excerpt(was, same)}` becomes `{_excerpt(now, same)}`"


def _excerpt(line: bytes, around: int, width: int = 60) -> str:
    start = max(0, min(around - width // 2, len(line) - width))
    text = line[start : start + width].decode(errors="replace")
    return "..." * (start > 0) + text + "..." * (start + width < len(line))
