"""Small builds for real compilers, and what those say of them."""

import json
import os
import shlex
import subprocess
import time
from contextlib import nullcontext
from pathlib import Path

import psutil
import pytest

from etl.extract.compiler.reading import read_build
from tests.support import need_program
from tests.support.maps import write_files

both_compilers = pytest.mark.parametrize("compiler", ["gcc", "clang"])


def write_database(folder, commands, directory=None):
    """Writes a compile_commands.json of (source, command line) pairs, and gives its path."""
    entries = [
        {"directory": str(directory or folder), "file": source, "command": command}
        for source, command in commands
    ]
    path = Path(folder, "compile_commands.json")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(entries))
    return path


def write_build(folder, files, compiler="gcc", flags=""):
    """Writes the files, and a database that compiles each source among them."""
    need_program(compiler)
    folder = Path(folder).absolute()
    write_files(folder, files)
    sources = [name for name in files if name.endswith((".c", ".cpp", ".S", ".s"))]
    commands = [(s, f"{compiler} {flags} -o out.o -c {shlex.quote(s)}") for s in sources]
    return write_database(folder, commands)


def read(database, **options):
    """The build that extract makes of a compilation database."""
    return read_build(Path(database), None, lambda *_: nullcontext(lambda _: None), **options)


def write_script(path, text):
    Path(path).write_text(f"#!/bin/sh\n{text}\n")
    Path(path).chmod(0o755)


def listed_by_compiler(command, directory):
    """The real paths of the headers that `-M` lists."""
    words = [*shlex.split(command), "-M"]
    rule = subprocess.run(words, cwd=directory, capture_output=True, text=True, check=True).stdout
    names = shlex.split(rule.replace("\\\n", " "))[2:]
    return {os.path.realpath(Path(directory, name)) for name in names}


def loaded_headers(etl, source):
    """The real paths of the headers that the one snapshot gives for a source."""
    ((root,),) = etl.rows("SELECT root FROM snapshots")
    paths = dict(etl.rows("SELECT label, path FROM files"))
    return {os.path.join(root, paths[header]) for file, header in etl.pairs() if file == source}


def own_includes(etl):
    """The direct includes, less those that GCC forces on every source."""
    return {(file, header) for file, header in etl.includes() if header != "stdc-predef.h"}


def state_of(folder):
    """Every file below a folder, with its size and the time of its last change."""
    return {p: (p.lstat().st_size, p.lstat().st_mtime_ns) for p in Path(folder).rglob("*")}


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(pid):
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
