"""Runs compilers on all cores, with no shell, and so that none outlives the command."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Collection, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple

from etl import limits
from etl.errors import EtlError
from etl.toolchain.failures import first_error, machine_fault
from etl.toolchain.read_only import forbid_writing
from etl.toolchain.secrets import messages_without_values

_SECONDS_VARIABLE = "ETL_COMPILER_SECONDS"
_SECONDS_BETWEEN_CHECKS = 0.1
# These make a compiler write files that no flag names.
_WRITING_VARIABLES = re.compile(r"DEPENDENCIES_OUTPUT|SUNPRO_DEPENDENCIES|CC_(PRINT|LOG)_\w+")
# A guard leads the process group of one compiler at a time. Its input closes when this process
# ends, even by `kill -9`, and it then kills the group.
_GUARD = "import os; os.read(0, 1); os.killpg(0, 9)"


class Finished(NamedTuple):
    """What a compiler gave. No error, warning or note in it has the value of a `-D` flag."""

    output: bytes
    messages: str  # its standard error
    error: str | None  # its first error, in one line; None if it succeeded
    seconds: float = 0.0  # of CPU time, with that of the programs which it ran


@dataclass(eq=False)
class _Job:
    guard: subprocess.Popen[bytes]
    output: IO[bytes]
    seconds_left: float
    message_bytes: int = 0

    def wrote_too_much(self) -> bool:
        written = os.fstat(self.output.fileno()).st_size + self.message_bytes
        return written > limits.COMPILER_OUTPUT_BYTES


class Compilers(ThreadPoolExecutor):
    """A thread per job, for tasks that call `run`. Leaving its `with` block kills all that runs.

    `seconds` is how long one command may take, unless ETL_COMPILER_SECONDS says otherwise.
    Without `jobs` there is one for each core. The compilers cannot write below the `protected`
    folders. They can always write in `folder`, which is deleted at the end.
    """

    def __init__(
        self,
        seconds: float = limits.PREPROCESSOR_SECONDS,
        jobs: int | None = None,
        protected: Collection[str] = (),
    ) -> None:
        if sys.platform == "win32":
            raise EtlError("Compile commands can be run on Linux, macOS and WSL, not on Windows.")
        self.jobs = jobs or limits.CORES
        super().__init__(self.jobs)
        try:
            self._seconds = float(os.environ.get(_SECONDS_VARIABLE) or seconds)
        except ValueError:
            raise EtlError(f"{_SECONDS_VARIABLE} must be a number of seconds.") from None
        self._temporary = tempfile.TemporaryDirectory(prefix="etl-", ignore_cleanup_errors=True)
        self.folder = Path(self._temporary.name).resolve()
        inherited = {k: v for k, v in os.environ.items() if not _WRITING_VARIABLES.fullmatch(k)}
        # Messages are read, so they must be English. `gcc` may be a link to ccache.
        own = {"LC_ALL": "C", "CCACHE_DISABLE": "1", "TMPDIR": str(self.folder)}
        self._environment = inherited | own
        # The ban on writing binds a thread for good, so one thread does nothing but start them.
        self._starter = ThreadPoolExecutor(1)
        self._starter.submit(forbid_writing, protected, [str(self.folder), os.devnull]).result()
        self._lock = threading.Lock()
        self._jobs: set[_Job] = set()
        self._idle_guards: list[subprocess.Popen[bytes]] = []
        self._stopped = threading.Event()
        threading.Thread(target=self._enforce_limits, daemon=True).start()

    def run(self, arguments: Sequence[str], directory: str) -> Finished:
        """Runs one command in a directory, and waits for it. Any thread may call this.

        A compiler that is missing, hangs, or runs out of space or memory is no fault of one
        source, so it raises EtlError.
        """
        if not os.path.isdir(directory):
            return Finished(b"", "", f"the directory of its command, {directory}, does not exist")
        with tempfile.TemporaryFile(dir=self.folder) as output:
            job, process = self._start(arguments, directory, output)
            said = _read_messages(job, process)
            _, wait_status, usage = os.wait4(process.pid, 0)
            status = process.returncode = os.waitstatus_to_exitcode(wait_status)
            self._release(job)
            if job.seconds_left <= 0:
                raise EtlError(
                    f"{arguments[0]} was stopped after {self._seconds:g} seconds on "
                    f"{arguments[-1]}. If it is only slow, set {_SECONDS_VARIABLE} higher."
                )
            if job.wrote_too_much():
                limit = limits.COMPILER_OUTPUT_BYTES
                return Finished(b"", "", f"the compiler's output is over {limit:,} bytes")
            if status and (fault := machine_fault(said, status)):
                raise EtlError(
                    f"{arguments[0]} could not finish {arguments[-1]}: {fault}. Free some memory, "
                    f"or some space in {self.folder.parent}, and run this again."
                )
            messages = messages_without_values(said, arguments)
            error = first_error(messages, status, arguments) if status else None
            output.seek(0)
            return Finished(output.read(), messages, error, usage.ru_utime + usage.ru_stime)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """Kills every compiler and drops waiting tasks. A `run` under way raises CancelledError."""
        with self._lock:
            self._stopped.set()
            for job in self._jobs:
                _kill_group(job.guard)
            while self._idle_guards:
                _dismiss(self._idle_guards.pop())
        super().shutdown(wait, cancel_futures=True)
        self._starter.shutdown()
        self._temporary.cleanup()

    def _start(
        self, arguments: Sequence[str], directory: str, output: IO[bytes]
    ) -> tuple[_Job, subprocess.Popen[bytes]]:
        def start() -> subprocess.Popen[bytes]:
            return subprocess.Popen(
                arguments,
                cwd=directory,
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.PIPE,  # in a file, "No space left" would find no space either
                process_group=guard.pid,
            )

        with self._lock:
            if self._stopped.is_set():
                raise CancelledError
            guard = self._idle_guards.pop() if self._idle_guards else _new_guard()
            try:
                process = self._starter.submit(start).result()
            except OSError as error:
                self._idle_guards.append(guard)
                raise EtlError(
                    f"The compiler {arguments[0]} cannot be run: {error.strerror}. "
                    "Run this where the project is built."
                ) from None
            self._jobs.add(job := _Job(guard, output, self._seconds))
            return job, process

    def _release(self, job: _Job) -> None:
        with self._lock:
            self._jobs.remove(job)
            if self._stopped.is_set() or job.seconds_left <= 0 or job.wrote_too_much():
                _dismiss(job.guard)
            else:
                self._idle_guards.append(job.guard)
        if self._stopped.is_set():
            raise CancelledError

    def _enforce_limits(self) -> None:
        # Counting checks, not reading a clock, leaves out the time after Ctrl-Z or in sleep.
        while not self._stopped.wait(_SECONDS_BETWEEN_CHECKS):
            with self._lock:
                for job in self._jobs:
                    job.seconds_left -= _SECONDS_BETWEEN_CHECKS
                    if job.seconds_left <= 0 or job.wrote_too_much():
                        _kill_group(job.guard)


def _read_messages(job: _Job, process: subprocess.Popen[bytes]) -> str:
    assert process.stderr
    with process.stderr as pipe:
        said = pipe.read(limits.COMPILER_OUTPUT_BYTES + 1)
    job.message_bytes = len(said)
    return os.fsdecode(said)


def _new_guard() -> subprocess.Popen[bytes]:
    python = [sys.executable, "-I", "-S", "-c", _GUARD]
    return subprocess.Popen(python, stdin=subprocess.PIPE, process_group=0)


def _kill_group(guard: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):  # macOS, if the group is already dead
        os.killpg(guard.pid, signal.SIGKILL)


def _dismiss(guard: subprocess.Popen[bytes]) -> None:
    _kill_group(guard)
    guard.communicate()
