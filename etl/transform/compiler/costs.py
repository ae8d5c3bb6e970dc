"""What each command costs, in lines and in seconds."""

from collections.abc import Mapping, Sequence

import numpy as np

from etl.records.arrays import NONE, Flags, Floats, Ints
from etl.records.compiler import Build
from etl.transform.compiler.precompiled import precompiled_headers, spared_readings
from etl.transform.compiler.readings import Readings, Sizes, flattened
from etl.transform.compiler.shares import Share, members_of
from etl.transform.facts import UnitCost
from etl.transform.graph.digraph import sums_at


class CommandCosts:
    """Takes a build's shares, and sums them up by command and by file."""

    def __init__(
        self, build: Build, shares: Sequence[Share], readings: Readings, is_own: Flags
    ) -> None:
        self._build, self._shares, self._readings, self._is_own = build, shares, readings, is_own
        self._pulled_in = readings.sizes([share.pulled_in for share in shares])
        places, positions = flattened([share.parsed for share in shares])
        self._parsed = Sizes(places, readings.files[positions], readings.lines[positions])
        commands = np.array([share.command for share in shares])[places]
        sources = [NONE if build.units[s.command].precompiles else s.source for s in shares]
        is_header = self._parsed.files != np.array(sources)[places]
        self._lines = sums_at(commands, self._parsed.lines, len(build.units))
        self._header_lines = sums_at(commands, self._parsed.lines * is_header, len(build.units))

    def units(self, labels: Mapping[str, str]) -> list[UnitCost]:
        """Gives the cost of each share. Members divide a command's seconds by their lines."""
        pulled_in, parsed = self._pulled_in, self._parsed
        is_header = pulled_in.files != np.array([s.source for s in self._shares])[pulled_in.lists]
        figures = zip(
            *self._by_share(pulled_in, is_header),
            *self._by_share(pulled_in, pulled_in.lines),
            *self._by_share(parsed, parsed.lines),
            strict=True,
        )
        costs, headers = [], precompiled_headers(self._build)
        for share, counts in zip(self._shares, figures, strict=True):
            unit = self._build.units[share.command]
            header = headers[share.command]
            unity_source = labels[unit.source] if members_of(unit) else None
            names = unit.target, header and labels.get(header), unit.precompiles, unity_source
            cost = UnitCost(share.source, *names, *counts)
            if unit.seconds:
                lines = float(self._lines[share.command])
                part = cost.compiled_lines / lines if lines else 1 / max(len(unit.members), 1)
                cost.compile_seconds = round(unit.seconds.whole * part, 6)
                cost.header_seconds = round(unit.seconds.headers * part, 6)
                cost.is_estimate = unit.seconds.is_estimate or unity_source is not None
            costs.append(cost)
        return costs

    def _by_share(self, sizes: Sizes, amounts: Ints | Flags) -> list[list[int]]:
        """Sums the amounts of each share: over all files, and over the project's own."""
        return [
            sums_at(sizes.lists, weights, len(self._shares)).astype(np.int64).tolist()
            for weights in (amounts, amounts * self._is_own[sizes.files])
        ]

    def seconds_per_line(self) -> Floats:
        """Gives for each command the time of its headers, divided by the lines that it parses.

        Loading a precompiled header takes a fixed time, which no cut saves. So a line costs its
        users no more than it does the commands that parse all their headers.
        """
        seconds = np.array([u.seconds.headers if u.seconds else 0 for u in self._build.units])
        lines = self._header_lines
        rates = np.where(lines > 0, seconds / lines.clip(1), 0)
        is_spared = np.array(spared_readings(self._build)) > 0
        parses_all = ~is_spared & (rates > 0)
        if parses_all.any():
            usual = seconds[parses_all].sum() / lines[parses_all].sum()
            rates[is_spared] = rates[is_spared].clip(max=usual)
        return rates

    def rebuilds(self) -> tuple[Ints, Floats]:
        """Gives for each file the lines and the seconds of all commands that read it."""
        units, size = self._build.units, len(self._is_own)
        # Unless a unity source has several shares, the files of a share are those of a command.
        is_split = len(self._shares) > len(units)
        read = self._readings.sizes([u.readings for u in units]) if is_split else self._pulled_in
        seconds = np.array([unit.seconds.whole if unit.seconds else 0 for unit in units])
        lines = sums_at(read.files, self._lines[read.lists], size).astype(np.int64)
        return lines, sums_at(read.files, seconds[read.lists], size)

    def repeated_lines(self) -> int:
        """Gives the lines that are parsed, less those of each file at its largest, once."""
        largest = np.zeros(len(self._is_own), np.int64)
        np.maximum.at(largest, self._pulled_in.files, self._pulled_in.lines)
        return max(int(self._lines.sum() - largest.sum()), 0)
