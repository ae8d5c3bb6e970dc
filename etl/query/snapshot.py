"""One snapshot of a session: choosing it, naming its files, and saying how sure it is."""

from collections.abc import Iterable
from typing import Any

from etl.database.reading import Session, Table
from etl.errors import EtlError
from etl.file_kinds import base_name, has_tail

_MOST_CANDIDATES = 50


def without_brackets(name: str) -> str:
    """People write an external as the code does, but `<vector>` is stored as `vector`."""
    return name[1:-1] if name.startswith("<") and name.endswith(">") else name


def _listed(names: Iterable[str]) -> list[str]:
    names = list(names)
    more = len(names) - _MOST_CANDIDATES
    return names[:_MOST_CANDIDATES] + [f"... and {more} more"] * (more > 0)


class LoadedSnapshot:
    def __init__(self, session: Session, name: str | None) -> None:
        """Without a name, the database must hold just one snapshot."""
        self.session = session
        self.notes: list[str] = []
        snapshots = {row.snapshot: row for row in session.ask("snapshots").rows}
        if not snapshots:
            raise EtlError(f"{session.database} has no snapshot. Run `etl load PATH` first.")
        if name is None and len(snapshots) > 1:
            raise EtlError("Choose one of these with --snapshot:", _listed(snapshots))
        if name is not None and name not in snapshots:
            raise EtlError(f"There is no snapshot {name}. There are:", _listed(snapshots))
        self.name: str = next(iter(snapshots)) if name is None else name
        self.totals: Any = snapshots[self.name]

    def ask(self, query: str, **parameters: object) -> Table:
        return self.session.ask(query, snapshot=self.name, **parameters)

    def find(self, tail: str, *, externals: bool = True) -> str:
        """The one file whose path ends in `tail`. A whole label wins over longer paths."""
        tail = without_brackets(tail)
        plain = tail.replace("\\", "/").removeprefix("./")
        namesakes = self.ask("files_named", name=base_name(plain), label=tail).rows
        matches = [row for row in namesakes if row.label == tail or has_tail(row.label, plain)]
        labels: list[str] = [row.label for row in matches if externals or row.kind != "external"]
        if matches and not labels:
            raise EtlError(f"{tail} is external, so Doxygen did not see what it includes.")
        if tail in labels and len(labels) > 1:
            others = ", ".join(_listed(label for label in labels if label != tail))
            self.notes.append(f"This is about {tail} itself, and not {others}.")
            return tail
        if len(labels) > 1:
            raise EtlError(f"{tail} could be any of these:", _listed(labels))
        if labels:
            return labels[0]
        near = [row.label for row in namesakes] or self._similar(base_name(plain))
        hint = " Did you mean:" if near else " `etl top` lists some that it has."
        raise EtlError(f"Snapshot {self.name} has no file {tail}.{hint}", _listed(near))

    def _similar(self, name: str) -> list[str]:
        import difflib

        files = self.ask("files").rows
        names = difflib.get_close_matches(name.lower(), {row.name.lower() for row in files}, n=5)
        return [row.label for near in names for row in files if row.name.lower() == near]

    def completeness_of(self, file: str) -> str:
        """Also notes what that means for an answer about the file."""
        completeness, unnamed = self.ask("file", file=file).rows[0]
        if completeness == "partial":
            self.notes.append(
                f"This may be short (partial): the input does not show all that {file} pulls in."
            )
        elif completeness == "likely":
            self.notes.append("This comes from graphs that show no sign of a cut (likely).")
        if unnamed:
            self.notes.append(f"The map of {file} has {unnamed} more boxes that no input names.")
        return str(completeness)

    def completeness(self) -> str:
        """That of the snapshot's least sure file. Also notes what it means for an answer."""
        totals = self.totals
        if totals.partial_file_count:
            self.notes.append(
                f"This may be short (partial): the input does not show all that "
                f"{totals.partial_file_count:,} of the {totals.file_count:,} files in "
                f"{self.name} pull in."
            )
            return "partial"
        if not totals.has_every_file:
            self.notes.append(
                f"This may be short (partial): the input of {self.name} may lack whole files, "
                "such as undocumented sources."
            )
            return "partial"
        if totals.exact_file_count < totals.file_count:
            self.notes.append(f"{self.name} rests on graphs that show no sign of a cut (likely).")
            return "likely"
        return "exact"
