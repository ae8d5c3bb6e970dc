"""Gives the trace of each command, and runs only those that the cache has no trace for."""

from collections.abc import Callable, Sequence
from pathlib import Path

from etl.toolchain.cache.keys import keys_of
from etl.toolchain.cache.texts import Texts
from etl.toolchain.cache.traces import TraceCache
from etl.toolchain.commands import Command
from etl.toolchain.running import Compilers, Finished
from etl.toolchain.tracing import PREPROCESS, Trace, Tracer


def preprocess(
    database: Path | None,
    commands: Sequence[Command],
    compilers: Compilers,
    advance: Callable[[int], None] = lambda _: None,
    texts: Texts | None = None,
) -> list[Trace]:
    """Takes commands of a compilation database. Without its path, the cache is left alone.

    `advance` hears of each command that is done. Pass `texts` to go on using what it has read.
    """
    if database is None:
        traces: dict[int, Trace] = {}
        _run_the_rest(commands, traces, compilers, advance)
        return [traces[position] for position in range(len(commands))]

    coming_keys = keys_of(commands, database, compilers)
    cache = TraceCache(database, texts or Texts(database))
    keys = dict(enumerate(coming_keys))
    reused = {at: trace for at, key in keys.items() if key and (trace := cache.get(key))}
    advance(len(reused))
    traces = dict(reused)
    try:
        _run_the_rest(commands, traces, compilers, advance)
    finally:  # after Ctrl-C, the next load goes on from here
        new = sorted(traces.keys() - reused.keys())
        cache.put([(key, commands[at], traces[at]) for at in new if (key := keys[at])])
        cache.save()
    return [traces[position] for position in range(len(commands))]


def _run_the_rest(
    commands: Sequence[Command],
    traces: dict[int, Trace],
    compilers: Compilers,
    advance: Callable[[int], None],
) -> None:
    """Adds the traces that are missing. Commands that differ only in their output run once."""
    alike: dict[Command, list[int]] = {}
    for position, c in enumerate(commands):
        if position not in traces:
            run = Command(c.directory, c.source, c.arguments, c.error)
            alike.setdefault(run, []).append(position)
    tracer = Tracer()

    def trace(command: Command) -> Trace:
        if command.error:
            return tracer.trace(command, Finished(b"", "", command.error))
        return tracer.trace(command, compilers.run(command.asking(*PREPROCESS), command.directory))

    for positions, result in zip(alike.values(), compilers.map(trace, alike), strict=True):
        traces |= dict.fromkeys(positions, result)
        advance(len(positions))
