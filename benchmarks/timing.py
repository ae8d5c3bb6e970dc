"""Whole commands, timed in turns so that a noisy machine slows all of them alike."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Container
from contextlib import suppress

import psutil

Job = Callable[[], object]


def python(*arguments: object, good_statuses: Container[int] = (0,)) -> None:
    """Runs Python with these arguments, and drops its output. A failure ends the benchmark."""
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    if done.returncode not in good_statuses:
        sys.exit(done.stderr)


def etl(*arguments: object) -> None:
    """Runs an `etl` command. A check that finds a breach has done its work too."""
    python("-m", "etl", *arguments, good_statuses=(0, 1) if arguments[0] == "check" else (0,))


def seconds(job: Job) -> float:
    """Runs the job once, and gives how long it took."""
    began = time.perf_counter()
    job()
    return time.perf_counter() - began


def median_seconds(job: Job, runs: int) -> float:
    """Runs the job several times, and gives the median time."""
    return statistics.median(seconds(job) for _ in range(runs))


def compare(title: str, first: Job, second: Job, runs: int) -> None:
    """Runs two jobs in turns, and prints their median times and the median of their ratios."""
    pairs = [(seconds(first), seconds(second)) for _ in range(runs)]
    ratio = statistics.median(a / b for a, b in pairs)
    a, b = (statistics.median(times) for times in zip(*pairs, strict=True))
    print(f"{title:<64} {a:9.4f} s / {b:9.4f} s = {ratio:7.2f}", flush=True)


def peak_megabytes(*arguments: object) -> float:
    """The most that an `etl` command and its workers hold at once."""
    command = [sys.executable, "-m", "etl", *map(str, arguments)]
    process, peak = psutil.Popen(command, stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children()]))
        time.sleep(0.02)
    return peak / 1e6
