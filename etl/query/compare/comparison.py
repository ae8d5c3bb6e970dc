"""Two snapshots side by side, with each file under one label in both."""

from typing import Literal, NamedTuple

from etl.errors import EtlError
from etl.query.compare.moves import find_moves
from etl.query.file_sets.lazy_graph import LazyGraph
from etl.query.file_sets.measures import Measure, Unit
from etl.query.files import all_files
from etl.query.snapshot import LoadedSnapshot

Obstacle = Literal["no sizes", "other kind of input", "other listings"]
_REFUSALS: dict[Obstacle, str] = {
    "no sizes": "they do not both have sizes",
    "other kind of input": "a compiler and a listing count lines differently",
    "other listings": "some files have a listing in only one of them",
}


class _Match(NamedTuple):
    old_file: str
    new_file: str


class Comparison:
    """Pairs the files of two snapshots by the view `file_matches`, under their new labels.

    With `follow_moves`, a file that was moved or renamed is also the same file.
    """

    def __init__(
        self, old: LoadedSnapshot, new: LoadedSnapshot, *, follow_moves: bool = False
    ) -> None:
        old_files, new_files = all_files(old), all_files(new)
        renamed = dict(old.session.fetch(_Match, "diff_matches", old=old.name, new=new.name))
        self.new = LazyGraph(new, new_files)
        if follow_moves:
            renamed |= find_moves(LazyGraph(old, old_files), self.new, renamed)
        for file in old_files:
            if file.label not in renamed and file.label in self.new.files:
                renamed[file.label] = f"{file.label} (old)"  # another file has its label now
        self.old = LazyGraph(old, old_files, renamed)
        # The project's files that both have.
        self.shared = [
            label
            for label, file in self.new.files.items()
            if file.kind != "external" and label in self.old.files
        ]
        self.lines_obstacle = self._lines_obstacle()

    def measure(self, unit: Unit | None, *, externals: bool) -> Measure:
        """The measure to compare by. Without a unit it is lines, where they can be compared.

        A compiler sees inside system headers and Doxygen does not, so between the two, externals
        never count.
        """
        if unit == "lines" and self.lines_obstacle:
            raise EtlError(
                f"{self.old.snapshot.name} and {self.new.snapshot.name} cannot be compared in "
                f"lines: {_REFUSALS[self.lines_obstacle]}. Compare them by headers."
            )
        return Measure(
            unit or ("headers" if self.lines_obstacle else "lines"),
            externals and self.lines_obstacle != "other kind of input",
        )

    def _lines_obstacle(self) -> Obstacle | None:
        old, new = self.old.snapshot.totals, self.new.snapshot.totals
        if old.input_kind != new.input_kind:
            return "other kind of input"
        if not (old.has_sizes and new.has_sizes):
            return "no sizes"
        if any(
            (self.old.files[file].line_count is None) != (self.new.files[file].line_count is None)
            for file in self.shared
        ):
            return "other listings"
        return None
