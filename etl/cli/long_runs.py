"""How a command that runs compilers for minutes shows its progress, and how it stops."""

import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from etl.safe_text import printable

_ERASE_LINE = "\r\x1b[K"


@contextmanager
def stopping_gently() -> Iterator[None]:
    """Takes SIGTERM for Ctrl-C, so that `timeout` too keeps what is proved and leaves no copy."""
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def say(text: str) -> None:
    """Prints a line on standard error."""
    click.echo(printable(text), err=True)


def show_status(text: str, or_log: bool = False) -> None:
    """Replaces the last line of a terminal. A log gets the text only with `or_log`."""
    if sys.stderr.isatty():
        width = shutil.get_terminal_size().columns - 1
        click.echo(_ERASE_LINE + printable(text)[:width], err=True, nl=False)
    elif or_log:
        say(text)
