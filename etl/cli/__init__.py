"""The `etl` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

import click

from etl.cli import standard_output
from etl.cli.commands import (
    affected,
    ask,
    catalog,
    check,
    cuts,
    diff,
    maintain,
    plan,
    publish,
    rankings,
    sql,
    stages,
)
from etl.cli.output import INTERRUPTED_STATUS
from etl.database.passwords import hide_passwords
from etl.errors import EtlError
from etl.safe_text import printable

TRACEBACK_VARIABLE = "ETL_TRACEBACK"

_ERROR_STATUS = 2  # 1 is a breach found by `etl check`
_CLOSED_PIPE_STATUS = 141  # as when SIGPIPE ends any other program
_MOST_CHOICES = 50


@click.group(
    commands=[
        *stages.COMMANDS,
        *maintain.COMMANDS,
        *ask.COMMANDS,
        *rankings.COMMANDS,
        *cuts.COMMANDS,
        plan.plan,
        *catalog.COMMANDS,
        *sql.COMMANDS,
        diff.diff,
        check.check,
        affected.list_affected,
        *publish.COMMANDS,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="doxygen-include-etl")
def cli() -> None:
    """Load a project's include graph into SQLite or Postgres, and ask what each file pulls in.

    The input is Doxygen's output, or a compile_commands.json. With ETL_TRACEBACK=1 in the
    environment, an error also shows where in the program it happened.

    \b
    Example:
      etl load docs/html
      etl headers main.cpp
    """


def main() -> NoReturn:
    """Runs the command that the process was started with, and exits with its status."""
    # A load makes millions of objects and no cycles, and numpy's threads would only idle.
    gc.disable()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    standard_output.prepare()
    status = run(sys.argv[1:])
    standard_output.discard_unwritten()
    gc.freeze()  # or the interpreter walks all of them once more on its way out
    sys.exit(status)


def run(arguments: list[str]) -> int:
    """Runs a command and returns its exit status. An error is reported, and never raised."""
    try:
        status = cli.main(arguments, prog_name="etl", standalone_mode=False)
        sys.stdout.flush()
        return int(status or 0)
    except BrokenPipeError:
        return _CLOSED_PIPE_STATUS
    except SystemExit as stop:
        if stop.code == 1:  # how click ends at a closed pipe, which would pass for a breach
            return _CLOSED_PIPE_STATUS
        raise
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
    except click.Abort as abort:
        if not isinstance(abort.__cause__, EOFError):  # which click takes for Ctrl-D at a prompt
            _report(["Interrupted."])
            return INTERRUPTED_STATUS
        _report_error(abort.__cause__)
    except Exception as error:
        _report_error(error)
    return _ERROR_STATUS


def _report_error(error: Exception) -> None:
    if os.environ.get(TRACEBACK_VARIABLE, "0") not in ("", "0"):
        _report_traceback(error)
    _report(_explanation(error))


def _explanation(error: Exception) -> list[str]:
    if isinstance(error, click.UsageError):
        command = error.ctx.command_path if error.ctx else "etl"
        is_early = isinstance(error, click.NoSuchOption) and command == "etl"
        hint = "Options go after the command's name." if is_early else f"Try `{command} --help`."
        return [f"Error: {error.format_message()}", hint]
    if isinstance(error, EtlError):
        return [f"Error: {error}", *_listed(error.choices)]
    if isinstance(error, OSError):
        where = f"{error.filename}: " if error.filename else ""
        return [f"Error: {where}{error.strerror or error}."]
    if isinstance(error, MemoryError):
        return ["Error: there is not enough memory."]
    return [
        f"Error: {type(error).__name__}: {error}",
        f"This is a fault in etl. Set {TRACEBACK_VARIABLE}=1 to see where it happened.",
    ]


def _listed(choices: Sequence[str]) -> list[str]:
    lines = [f"  {choice}" for choice in choices[:_MOST_CHOICES]]
    more = len(choices) - _MOST_CHOICES
    return [*lines, f"  ... and {more:,} more"] if more > 0 else lines


def _report_traceback(error: Exception) -> None:
    """A worker process's own traceback is among the exception's notes, and so is shown too."""
    import traceback

    parts = (hide_passwords(part) for part in traceback.format_exception(error))
    _report("".join(parts).splitlines())


def _report(lines: Sequence[str]) -> None:
    with suppress(OSError):  # with standard error gone too, only the status can tell
        for line in lines:
            click.echo(printable(hide_passwords(line)), err=True)
