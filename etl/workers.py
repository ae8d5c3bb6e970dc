"""Worker processes that never outlive the command, and whose death never hangs it."""

import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any, ParamSpec, TypeVar

from etl import limits
from etl.errors import EtlError

P = ParamSpec("P")
T = TypeVar("T")
U = TypeVar("U")

# More workers than this would only wait for the one process that writes.
WORKER_COUNT = min(limits.CORES, 8)

# Less input than this is done before a pool has paid for its start.
_POOL_WORTHY_BYTES = 2_000_000


class Workers(Executor):
    """Does the work at once, in this process, until it is told to expect enough for a pool."""

    def __init__(self, jobs: int | None = None) -> None:
        """Takes the user's --jobs, if any."""
        self._count = min(jobs or WORKER_COUNT, WORKER_COUNT)
        self._pool: _Pool | None = None

    def expect(self, input_bytes: int) -> None:
        """Starts the pool, if this much input is worth one. No other thread may be running."""
        if self._pool is None and input_bytes >= _POOL_WORTHY_BYTES and self._count > 1:
            with _interrupts_held_back():
                self._pool = _Pool(self._count)

    @contextmanager
    def importing(self, modules: Iterable[str]) -> Iterator[None]:
        """Imports modules in a thread, while the block waits for the workers.

        Without a pool it does nothing: there is no wait to use, and a thread would bar a fork.
        """
        with ThreadPoolExecutor(1) as thread:
            for module in modules if self._pool else ():
                thread.submit(import_module, module)
            yield

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        if self._pool:
            return self._pool.submit(partial(fn, *args, **kwargs))
        future: Future[T] = Future()
        future.set_result(fn(*args, **kwargs))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        if self._pool:
            self._pool.stop()


def when_done(first: Future[T], then: Callable[[T], U]) -> Future[U]:
    """Calls `then` with the result of `first` as soon as there is one, while the caller goes on.
    If there is one already, an error in `then` is raised at once."""
    second: Future[U] = Future()

    def carry_on(done: Future[T]) -> None:
        try:
            second.set_result(then(done.result()))
        except Exception as error:
            second.set_exception(error)

    if first.done():
        second.set_result(then(first.result()))
    else:
        first.add_done_callback(carry_on)
    return second


class _Pool:
    """Each worker has a pipe of its own. ProcessPoolExecutor's workers share one, and it waits
    forever if one of them is killed halfway through sending a result."""

    def __init__(self, count: int) -> None:
        self._threads = ThreadPoolExecutor(count)
        self._idle: SimpleQueue[Connection] = SimpleQueue()
        # Forked workers need not import everything again.
        context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        self._processes = []
        for _ in range(count):
            ours, theirs = context.Pipe()
            self._processes.append(context.Process(target=_serve, args=[theirs], daemon=True))
            self._processes[-1].start()
            theirs.close()
            self._idle.put(ours)

    def submit(self, task: Callable[[], T]) -> Future[T]:
        return self._threads.submit(self._run, task)

    def _run(self, task: Callable[[], T]) -> T:
        pipe = self._idle.get()
        try:
            pipe.send(task)
            outcome: T | Exception = pipe.recv()
        except (EOFError, OSError):
            raise EtlError(
                "A worker process died, perhaps for lack of memory. It is safe to run this again."
            ) from None
        finally:
            self._idle.put(pipe)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def stop(self) -> None:
        for process in self._processes:
            process.kill()
        for process in self._processes:  # they give their memory back side by side
            process.join()
        self._threads.shutdown(cancel_futures=True)


@contextmanager
def _interrupts_held_back() -> Iterator[None]:
    """Ctrl-C reaches the whole process group, and would find a new worker unprepared."""
    caught = []
    previous = signal.signal(signal.SIGINT, lambda *_: caught.append(True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
    if caught:
        raise KeyboardInterrupt


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, OSError, MemoryError):
        while True:
            pipe.send(_outcome_of(pipe.recv()))


def _outcome_of(task: Callable[[], object]) -> object:
    try:
        return task()
    except Exception as error:
        # An exception loses its traceback on the way through the pipe, but keeps its notes.
        error.add_note(f"In a worker process:\n{traceback.format_exc()}")
        return error


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
