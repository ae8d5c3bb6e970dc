"""Why a compiler failed: for its source, or for the machine."""

import re
import signal
from collections.abc import Sequence

from etl.toolchain.secrets import without_values

_ERROR_LINE = re.compile(r"^(?!#|\s).*\b[Ee]rror:.*", re.MULTILINE)
_SHORTAGES = (
    "No space left on device|Dis[ck] quota exceeded|File too large|Input/output error"
    "|Cannot allocate memory|Resource temporarily unavailable|Too many open files"
    "|out of memory|Killed|Terminated|File size limit exceeded"
)
_MACHINE_FAULT = re.compile(
    rf"""
    ^(?![\s#] | .*:\d+:\d+:[ ](?:error|warning|note):)  # such a line may quote the user's code
    .*?:[ ]'?((?-x:{_SHORTAGES}))
    (?![\w./]\w | .*")  # the words are not the start of a file's name, or in a string
    """,
    re.MULTILINE | re.VERBOSE,
)


def first_error(messages: str, status: int, arguments: Sequence[str]) -> str:
    """Takes the messages of a failed compiler, already without `-D` values. Gives one line."""
    if found := _ERROR_LINE.search(messages):
        return found[0].strip()
    last_line = without_values(messages.strip().rpartition("\n")[2], arguments)
    return f"the compiler ended with status {status}" + (f": {last_line}" if last_line else "")


def machine_fault(messages: str, status: int) -> str | None:
    """Gives the cause if the same command may well succeed once there is space or memory."""
    if -status in (signal.SIGKILL, signal.SIGTERM, signal.SIGXFSZ):
        return signal.strsignal(-status)
    found = _MACHINE_FAULT.search(messages)
    return found[1] if found else None
