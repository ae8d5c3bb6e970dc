"""What cost is counted in."""

from typing import Literal, NamedTuple, TypeAlias

from etl.errors import EtlError
from etl.query.files import File
from etl.query.snapshot import LoadedSnapshot

Measure: TypeAlias = Literal["headers", "lines", "seconds"]


def choose_measure(snapshot: LoadedSnapshot, wanted: Measure | None = None) -> Measure:
    """Gives the wanted measure, or says how to get it. The default is lines, or else headers."""
    if wanted == "lines" and not snapshot.knows.lines:
        raise EtlError(
            f"Snapshot {snapshot.name} has no sizes, so it cannot be counted in lines. "
            "Load a compile_commands.json, or Doxygen's output with its source listings."
        )
    if wanted == "seconds" and not snapshot.knows.seconds:
        raise EtlError(
            f"Snapshot {snapshot.name} has no times. Load a compile_commands.json with --time."
        )
    return wanted or ("lines" if snapshot.knows.lines else "headers")


class Scale(NamedTuple):
    """Weighs files in headers or lines, with or without the headers from outside the project."""

    measure: Measure
    externals: bool

    def counts(self, file: File) -> bool:
        """Whether the file weighs on this scale at all."""
        return self.externals or file.kind != "external"

    def total(self, file: File) -> int:
        """The size of a file with all that it is sure to pull in."""
        if self.measure == "headers":
            return file.header_count if self.externals else file.project_header_count
        return (file.total_lines if self.externals else file.project_total_lines) or 0

    def own(self, header: File) -> int:
        """What the header alone adds to a file that pulls it in. An unknown length counts as 0."""
        if not self.counts(header):
            return 0
        return 1 if self.measure == "headers" else header.line_count or 0
