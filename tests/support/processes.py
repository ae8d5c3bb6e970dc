"""Runs the command as a real process, which a test can kill."""

import os
import subprocess
import sys

KILLS = int(os.environ.get("KILLS", "4"))
# Under a limit on file sizes, Python would leave truncated .pyc files that break later tests.
NO_BYTECODE = {"PYTHONDONTWRITEBYTECODE": "1"}


def start(*arguments, **options):
    command = [sys.executable, "-m", "etl", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, text=True, start_new_session=True, **pipes, **options)


def finish(process):
    """Workers share the pipes, so this returns only when none is left behind."""
    error = process.communicate(timeout=120)[1]
    assert "Traceback" not in error
    return process.returncode, error
