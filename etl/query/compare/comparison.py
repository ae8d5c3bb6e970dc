"""Two snapshots side by side, with each file under one label in both."""

from typing import Literal

from etl.errors import EtlError
from etl.query.caveats import Caveat, about_sizes, about_snapshot
from etl.query.compare.moves import find_moves
from etl.query.graph import Graph
from etl.query.measures import Measure, Scale
from etl.query.snapshot import LoadedSnapshot

Obstacle = Literal["no sizes", "other kind of input", "other listings"]
_REFUSALS: dict[Obstacle, str] = {
    "no sizes": "they do not both have sizes",
    "other kind of input": "a compiler and a listing count lines differently",
    "other listings": "some files have a listing in only one of them",
}


class Comparison:
    """Pairs the files of two snapshots by the view `file_matches`, under their new labels.

    With `follow_moves`, a file that was moved or renamed is also the same file.
    """

    def __init__(
        self, old: LoadedSnapshot, new: LoadedSnapshot, *, follow_moves: bool = False
    ) -> None:
        before, self.new = Graph(old), Graph(new)
        renamed = dict(old.rows("diff_matches", old=old.name, new=new.name))
        if follow_moves:
            renamed |= find_moves(before, self.new, renamed)
        for label in (before.files.keys() - renamed) & self.new.files.keys():
            renamed[label] = f"{label} (old)"  # another file has its label now
        self.old = before.renamed(renamed)
        # The project's files that both have.
        self.shared = [
            label
            for label, file in self.new.files.items()
            if file.kind != "external" and label in self.old.files
        ]
        self.lines_obstacle = self._lines_obstacle()

    def scale(self, measure: Measure | None, *, externals: bool) -> Scale:
        """The scale to compare on. Without a measure it is lines, where they can be compared.

        A compiler sees inside system headers and Doxygen does not, so between the two, externals
        never count.
        """
        if measure == "lines" and self.lines_obstacle:
            raise EtlError(
                f"{self.old.snapshot.name} and {self.new.snapshot.name} cannot be compared in "
                f"lines: {_REFUSALS[self.lines_obstacle]}. Compare them by headers."
            )
        return Scale(
            measure or ("headers" if self.lines_obstacle else "lines"),
            externals and self.lines_obstacle != "other kind of input",
        )

    def caveats(self, scale: Scale) -> list[Caveat]:
        """What a reader must know about the changes on that scale."""
        old, new = self.old.snapshot, self.new.snapshot
        doubts = about_snapshot(old) + about_snapshot(new)
        caveats = doubts + about_sizes(new, scale)
        if doubts:
            caveats.append("change may be in the inputs")
        if self.lines_obstacle and self.lines_obstacle != "no sizes":
            caveats.append(self.lines_obstacle)
        return caveats if self.shared else [*caveats, "no file in both"]

    def _lines_obstacle(self) -> Obstacle | None:
        old, new = self.old.snapshot.totals, self.new.snapshot.totals
        if old.input_kind != new.input_kind:
            return "other kind of input"
        if not (old.knows.lines and new.knows.lines):
            return "no sizes"
        if any(
            (self.old.files[file].line_count is None) != (self.new.files[file].line_count is None)
            for file in self.shared
        ):
            return "other listings"
        return None
