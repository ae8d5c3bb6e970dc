"""Keeps compilers from writing in the user's folders, whatever their flags say.

No list of the flags that write a file is complete, so on Linux the kernel is asked to refuse.
Its Landlock needs no privilege, sees through links, and binds one thread and all that this starts.
Linux before 5.13 and macOS have none, and there the list in `flags.py` stands alone.
"""

import ctypes
import os
import struct
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

# The numbers of linux/landlock.h and linux/prctl.h.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1
_SET_NO_NEW_PRIVILEGES = 38
_WRITE_FILE, _MAKE_AND_REMOVE, _MOVE, _TRUNCATE = 1 << 1, 0b1_1111_1111 << 4, 1 << 13, 1 << 14


def can_forbid_writing() -> bool:
    """Tells if this system has Landlock."""
    return sys.platform == "linux" and _version() >= 1


def forbid_writing(protected: Collection[str], but: Collection[str]) -> None:
    """From now on, this thread cannot write below the protected folders, but for those named."""
    if not (protected and can_forbid_writing()):
        return
    version = _version()
    rights = _WRITE_FILE | _MAKE_AND_REMOVE | _MOVE * (version >= 2) | _TRUNCATE * (version >= 3)
    ruleset = _call(_CREATE_RULESET, struct.pack("=Q", rights), 8, 0)
    for path in [*_all_else({Path(folder).resolve() for folder in protected}), *but]:
        with suppress(OSError):
            handle = os.open(path, os.O_PATH | os.O_NOFOLLOW)
            allowed = rights if os.path.isdir(path) else rights & (_WRITE_FILE | _TRUNCATE)
            _call(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", allowed, handle), 0)
            os.close(handle)
    _libc().prctl(_SET_NO_NEW_PRIVILEGES, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    _call(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _all_else(protected: set[Path]) -> Iterator[str]:
    """Landlock can only allow, so this gives all that lies beside the way to protected folders.

    A compiler's wrapper may well keep a cache or a log of its own somewhere.
    """
    outermost = {folder for folder in protected if protected.isdisjoint(folder.parents)}
    above = {parent for folder in outermost for parent in folder.parents}
    on_the_way = set(map(str, above | outermost))
    for parent in above:
        with suppress(OSError), os.scandir(parent) as entries:
            yield from {entry.path for entry in entries} - on_the_way


def _version() -> int:
    return _call(_CREATE_RULESET, None, 0, _ASK_VERSION)


def _call(*arguments: int | bytes | None) -> int:
    words = (ctypes.c_long(word) if isinstance(word, int) else word for word in arguments)
    return int(_libc().syscall(*words))


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None)
