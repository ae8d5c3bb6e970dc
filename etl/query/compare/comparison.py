"""Two snapshots side by side, with each file under one label in both."""

from typing import Literal

from etl.errors import EtlError
from etl.query.caveats import Caveat, about_sizes, about_snapshot
from etl.query.compare.renames import Renames
from etl.query.files import File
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
    """Pairs the files of two snapshots, renamed ones too, under their new labels."""

    def __init__(self, old: LoadedSnapshot, new: LoadedSnapshot) -> None:
        before, self.new = Graph(old), Graph(new)
        matched = dict(old.rows("diff_matches", old=old.name, new=new.name))
        renames = Renames(before, self.new, matched)
        renamed = dict(renames.new_labels)
        # A file that is both renamed and changed may be another file altogether.
        self.perhaps_replaced = {
            after: label
            for label, after in renamed.items()
            if label != after
            and _has_moved(before.files[label], self.new.files[after])
            and not renames.is_unchanged(label)
        }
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

    @property
    def old_shows_less(self) -> bool:
        """Whether only the new one has sizes. Listings also show includes that Doxygen left out."""
        return self.new.snapshot.knows.lines and not self.old.snapshot.knows.lines

    @property
    def has_possible_includes(self) -> bool:
        """Whether there are any to compare. Both snapshots must have had the means to see them."""
        old, new = self.old.snapshot, self.new.snapshot
        see_alike = not self.lines_obstacle or not (old.knows.lines or new.knows.lines)
        return see_alike and any(each.totals.possible_pair_count for each in (old, new))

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
        caveats = about_snapshot(old) + about_snapshot(new)
        if caveats:
            caveats.append("change may be in the inputs")
        caveats += self.size_caveats(scale)
        return caveats if self.shared else [*caveats, "no file in both"]

    def size_caveats(self, scale: Scale) -> list[Caveat]:
        """What the sizes on that scale leave out, and why they are not in lines."""
        old, new = self.old.snapshot, self.new.snapshot
        caveats = about_sizes(new, scale)
        if self.lines_obstacle and self.lines_obstacle != "no sizes":
            caveats.append(self.lines_obstacle)
        elif old.knows.lines != new.knows.lines:
            caveats.append("other listings")
        elif old.knows.units != new.knows.units:
            caveats.append("commands not known")
        return caveats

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


def _has_moved(old: File, new: File) -> bool:
    """Takes two files that are paired. A label also changes when a path becomes known."""
    are_placed = old.path and new.path and old.kind != "external"
    return old.name != new.name or bool(are_placed and old.path != new.path)
