"""The files of a snapshot."""

from typing import Literal, NamedTuple, TypeAlias

from etl.query.snapshot import Completeness, LoadedSnapshot

Kind: TypeAlias = Literal["source", "header", "external"]


class File(NamedTuple):
    """A source, header or external, with its counts. docs/schema.md describes each column."""

    file_id: int
    label: str
    name: str
    path: str | None
    code_hash: str | None
    kind: Kind
    direct_count: int
    header_count: int
    project_header_count: int
    unnamed_count: int
    possible_count: int
    includer_count: int
    source_count: int
    completeness: Completeness | None  # an external has none
    doubt: str | None
    remedy: str | None
    further_doubt: str | None
    line_count: int | None
    total_lines: int | None
    project_total_lines: int | None
    cycle: int | None
    compiled_lines: int | None
    compile_seconds: float | None
    header_seconds: float | None
    is_estimate: bool | None  # of header_seconds
    change_count: int | None

    @property
    def may_lack_headers(self) -> bool:
        """Whether the input cannot rule out headers beyond the sure and the possible ones."""
        return self.completeness in ("likely", "partial") or self.further_doubt is not None


def all_files(snapshot: LoadedSnapshot) -> list[File]:
    """Gives every file of the snapshot, externals too, in the order of their labels."""
    return snapshot.fetch(File, "files", "ids_of_snapshot")


def file_completeness(snapshot: LoadedSnapshot, file: File) -> Completeness:
    """Gives how sure the file's list is. A compiler's external is as sure as the whole build."""
    return file.completeness or snapshot.completeness()
