"""The `etl` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from etl.cli import (
    affected,
    ask,
    catalog,
    check,
    cuts,
    diff,
    maintain,
    publish,
    rankings,
    sql,
    stages,
)
from etl.database.passwords import hide_passwords
from etl.errors import EtlError
from etl.safe_text import printable

_ERROR_STATUS = 2  # 1 is a breach found by `etl check`
_INTERRUPTED_STATUS = 130
_MOST_CHOICES = 50


@click.group(
    commands=[
        *stages.COMMANDS,
        *maintain.COMMANDS,
        *ask.COMMANDS,
        *rankings.COMMANDS,
        *cuts.COMMANDS,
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
    """Load Doxygen's include graphs into SQLite or Postgres, and ask what each file pulls in.

    \b
    Example:
      etl load docs/html
      etl headers main.cpp
    """


def main() -> NoReturn:
    # A load makes millions of objects and no cycles, and numpy's threads would only idle.
    gc.disable()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the locale cannot show
    status = run(sys.argv[1:])
    gc.freeze()  # or the interpreter walks all of them once more on its way out
    sys.exit(status)


def run(arguments: list[str]) -> int:
    """Runs a command and returns its exit status. No error leaves as a traceback."""
    try:
        return int(cli.main(arguments, prog_name="etl", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "etl"
        is_early = isinstance(error, click.NoSuchOption) and command == "etl"
        hint = "Options go after the command's name." if is_early else f"Try `{command} --help`."
        _report(f"Error: {error.format_message()}", hint)
    except EtlError as error:
        _report(f"Error: {error}", *_listed(error.choices))
    except OSError as error:
        _report(
            f"Error: {error.filename}: {error.strerror}." if error.filename else f"Error: {error}"
        )
    except MemoryError:
        _report("Error: there is not enough memory.")
    except click.Abort:
        _report("Interrupted.")
        return _INTERRUPTED_STATUS
    except Exception as error:  # a traceback could show a password, and would exit like a breach
        _report(f"Error: {type(error).__name__}: {error}")
    return _ERROR_STATUS


def _listed(choices: Sequence[str]) -> list[str]:
    lines = [f"  {choice}" for choice in choices[:_MOST_CHOICES]]
    more = len(choices) - _MOST_CHOICES
    return [*lines, f"  ... and {more:,} more"] if more > 0 else lines


def _report(*lines: str) -> None:
    for line in lines:
        click.echo(printable(hide_passwords(line)), err=True)
