"""Which files each unit of the build reads, and how many lines that comes to."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping

from etl.records.compiler import Include, Reading
from etl.trials.workspace.preprocessed import Preprocessed, line_counts
from etl.trials.workspace.units import CheckedUnit


class Reads:
    """What the build reads with the accepted changes. Files go by their real paths."""

    def __init__(self, is_projects: Callable[[str], bool]) -> None:
        self._is_projects = is_projects
        self._readings: dict[CheckedUnit, list[Reading]] = {}
        self._readers: dict[str, set[CheckedUnit]] = {}

    def note(self, unit: CheckedUnit, readings: list[Reading]) -> None:
        """Takes what a unit reads from now on."""
        old = self.files_read_by(unit) if unit in self._readings else set()
        self._readings[unit] = readings
        new = self.files_read_by(unit)
        for path in filter(self._is_projects, new - old):
            self._readers.setdefault(path, set()).add(unit)
        for path in filter(self._is_projects, old - new):
            self._readers[path].remove(unit)

    def files_read_by(self, unit: CheckedUnit) -> set[str]:
        """All that a unit reads, the system's headers too."""
        return {reading.file for reading in self._readings[unit]}

    def readers(self, paths: Collection[str]) -> list[CheckedUnit]:
        """The units that read any of these files of the project, by the paths of their sources."""
        found = set[CheckedUnit]().union(*(self._readers.get(path, ()) for path in paths))
        return sorted(found, key=lambda unit: (unit.path, unit.command.arguments))

    def includes_of(self, path: str, header: str) -> set[Include]:
        """The lines of a file that include a header, in any unit."""
        readings = (r for unit in self.readers([path]) for r in self._readings[unit])
        return {i for r in readings if r.file == path for i in r.includes if i.header == header}

    def line_count(self) -> int:
        """The size of the whole build."""
        return _size(self._readings)

    def saving(self, outputs: Mapping[CheckedUnit, Preprocessed]) -> int:
        """The lines that the build would lose if some units gave these outputs."""
        sources = {unit.path for unit in outputs}
        before = {unit: its for unit, its in self._readings.items() if unit.path in sources}
        after = before | {unit: outputs[unit].readings for unit in before.keys() & outputs}
        return _size(before) - _size(after)


def _size(readings: Mapping[CheckedUnit, list[Reading]]) -> int:
    """Counts as a snapshot does: a source with several commands has each file at its largest."""
    by_source: dict[str, Counter[str]] = {}
    for unit, its_readings in readings.items():
        by_source[unit.path] = by_source.get(unit.path, Counter()) | line_counts(its_readings)
    return sum(counts.total() for counts in by_source.values())
