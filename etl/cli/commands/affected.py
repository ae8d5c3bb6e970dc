"""The command that lists the sources to rebuild."""

import codecs
import re
import sys

import click

from etl.cli.options import snapshot_option, with_database, with_output
from etl.cli.output import Output
from etl.database.address import Database
from etl.errors import EtlError
from etl.query.affected import affected
from etl.query.snapshot import open_snapshot
from etl.wording.affected import affected_notes


@click.command("affected")
@click.argument("paths", nargs=-1, required=True)
@with_output("list")
@with_database
@snapshot_option
def list_affected(
    database: Database, snapshot: str | None, paths: tuple[str, ...], form: str
) -> Output:
    """List the sources to rebuild after the files at PATHS changed, one a line.

    With - as a path, more are read from standard input. A source is listed if it changed, or if
    it may read a file that did. Notes go to standard error.

    \b
    Example:
      git diff --name-only --no-renames main | etl affected -
      etl affected include/util.h src/main.cpp
    """
    changed = [path for path in paths if path != "-"]
    if "-" in paths:
        changed += _paths_from_git(sys.stdin.buffer.read())
    with open_snapshot(database, snapshot) as opened:
        found = affected(opened, changed)
    rows = [(source.label, source.completeness) for source in found.sources]
    lines = [source.label for source in found.sources] if form == "list" else None
    return Output(["source", "completeness"], rows, list(affected_notes(found, opened)), lines)


def _paths_from_git(data: bytes) -> list[str]:
    """Takes one path a line, or paths that end in NUL as `git diff -z` writes them."""
    text = data.decode("utf-8-sig", errors="replace")
    if "\n\0" in text:  # as Windows PowerShell writes it
        raise EtlError("The paths on standard input are UTF-16, and not UTF-8.")
    if "\0" in text:
        return [path for path in text.split("\0") if path]
    return [_unquoted(line) for line in re.split(r"\r\n|\r|\n", text) if line]


def _unquoted(line: str) -> str:
    """Git writes an unusual path as a C string: café.h is "caf\\303\\251.h"."""
    if not re.fullmatch(r'"([^"\\]|\\[0-3][0-7]{2}|\\[abtnvfr"\\])*"', line):
        return line.strip()
    one_per_byte = codecs.decode(line[1:-1].encode(), "unicode_escape")
    return one_per_byte.encode("latin-1").decode(errors="replace")
