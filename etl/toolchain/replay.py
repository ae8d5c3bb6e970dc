"""The preprocessor's stack of open files, replayed from the pieces of its output."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

from etl.toolchain.output import NOT_FILES, Echo, Piece


class Visit(Struct, eq=False, gc=False):
    """One pass of the preprocessor through a file."""

    name: str  # as the compiler spells it
    reached_by: Echo | None  # None for the source, and for a header that is forced on it
    # Its pieces. After one whose last echo was followed comes the name of the file entered.
    parts: list[Piece | str]
    # Markers that entered no file: Clang's <built-in>, or those in text that was preprocessed once.
    false_entries: int = 0


class Replay(NamedTuple):
    """The way of the preprocessor through one unit."""

    visits: list[Visit]  # in the order in which they end, so the source is last
    owners: list[Visit]  # for each piece, the visit that it belongs to
    is_sound: bool  # every file was left again, and the compiler showed the includes at all


def replay(pieces: Iterable[Piece], source: str) -> Replay:
    """Takes the pieces of one command's output, and the source as the command spells it."""
    current = Visit(source, None, [])
    outer: list[Visit] = []
    visits, owners = [], []
    last: Piece | None = None
    has_echo = has_unexplained_entry = False
    for piece in pieces:
        if piece.step == "enter":
            echo = last.echoes[-1] if last and last.ends_with_echo else None
            is_forced = last is not None and last.is_before_source and not outer
            if piece.name in NOT_FILES or not (echo or is_forced):
                current.false_entries += 1
                has_unexplained_entry |= piece.name not in NOT_FILES
            else:
                if echo:
                    current.parts.append(piece.name)
                outer.append(current)
                current = Visit(piece.name, echo, [])
        elif piece.step == "return":
            if current.false_entries:
                current.false_entries -= 1
            elif outer:
                visits.append(current)
                current = outer.pop()
        current.parts.append(piece)
        owners.append(current)
        has_echo = has_echo or bool(piece.echoes)
        last = piece
    is_sound = not outer and (has_echo or not has_unexplained_entry)
    return Replay([*visits, current, *reversed(outer)], owners, is_sound)
