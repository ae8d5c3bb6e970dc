"""The key of a command: a hash of its words and of the compiler that they would run today.

A compiler reads variables, configuration files and the processor's type, and may be a script that
runs another. No list of those would be complete. So it is asked to preprocess an empty file, and
to print its version, programs, options, search path and macros.
"""

import hashlib
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from etl.toolchain import flags
from etl.toolchain.commands import Command
from etl.toolchain.running import Compilers

# These differ from command to command, and change nothing about the compiler itself.
_PARTICULAR = re.compile(
    r"-[DUIFx]|-W(?!p,)|-i(nclude|macros|quote|system|dirafter)"
    r"|-f(random-seed|\w+-prefix-map|module-(file|name))"
)
# Under -v, a driver shows each program that it runs on a line that starts with a blank.
_PROGRAM = re.compile(r'^ (?:"(/[^"\n]+)"|(/\S+)) -', re.MULTILINE)


class _Question(NamedTuple):
    arguments: tuple[str, ...]
    directory: str


def keys_of(
    commands: Sequence[Command], database: Path, compilers: Compilers
) -> Iterator[str | None]:
    """Gives None for a command that cannot be run, or whose compiler gave no answer.

    The compilers start at once, and only reading the keys waits for them.
    """
    folder = str(database.resolve().parent)
    question = cache(_question)
    asked = [
        None if c.error else question(c.arguments, c.language, c.directory, folder)
        for c in commands
    ]
    answers = {each: compilers.submit(_identity, each, compilers) for each in set(asked) if each}
    return (
        _hash(identity, c.directory, c.source, *c.arguments)
        if each and (identity := answers[each].result())
        else None
        for c, each in zip(commands, asked, strict=True)
    )


def _question(arguments: tuple[str, ...], language: str, directory: str, folder: str) -> _Question:
    """Commands that ask the same share one run in `folder`, unless they have a relative path."""
    compiler, *rest = arguments
    general = (flag for flag in flags.grouped(rest) if not _PARTICULAR.match(flags.name_of(flag)))
    words = (compiler, *(word for flag in general for word in flag))
    paths = (path for path in map(flags.path_in, words) if path and not os.path.isabs(path))
    is_local = any("/" in path or os.path.exists(f"{directory}/{path}") for path in paths)
    language = "assembler-with-cpp" if language == "assembler" else language
    action = "-E", "-dM", "-v", "-w", "-MD", "-MF", os.devnull, "-x", language, os.devnull
    return _Question(words + action, directory if is_local else folder)


def _identity(question: _Question, compilers: Compilers) -> str | None:
    finished = compilers.run(*question)
    if finished.error or not finished.output:
        return None
    compiler = question.arguments[0]
    driver = os.path.join(question.directory, shutil.which(compiler) or compiler)
    programs = [driver, *(quoted or bare for quoted, bare in _PROGRAM.findall(finished.messages))]
    try:
        states = [(program, os.stat(program)) for program in programs]
        digests = [_digest(program, state.st_ino, state.st_ctime_ns) for program, state in states]
    except OSError:
        return None
    return _hash(finished.messages, os.fsdecode(finished.output), *digests)


@lru_cache
def _digest(program: str, _inode: int, _changed_at: int) -> str:
    with open(program, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _hash(*words: str) -> str:
    return hashlib.sha256(os.fsencode("\0".join(words))).hexdigest()
