"""The files and direct includes, in the form in which the page's scripts walk them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple, get_args

from etl.query.files import File, Kind
from etl.query.include_graph import Include, Step, whole_graph
from etl.query.snapshot import LoadedSnapshot
from etl.report.page import words
from etl.report.page.privacy import shown


class _Omission(NamedTuple):
    source_id: int
    file_id: int
    header_id: int


class _Texts:
    """Numbers the sentences, so that the page holds each just once."""

    def __init__(self) -> None:
        self.numbers = {"": 0}

    def number(self, text: str) -> int:
        return self.numbers.setdefault(text, len(self.numbers))


def graph_data(snapshot: LoadedSnapshot, files: Sequence[File]) -> dict[str, Any]:
    """Takes all files of the snapshot. The scripts know a file by its place among them."""
    places = {file.label: place for place, file in enumerate(files)}
    steps = whole_graph(snapshot).steps
    texts = _Texts()
    unchained: list[list[int]] = [[] for _ in files]
    if snapshot.totals.map_count:  # only a map can show a pull-in without its chain
        for file, header in snapshot.fetch(Include, "report_unchained"):
            unchained[places[file]].append(places[header])

    def as_numbers(step: Step) -> tuple[int, ...]:
        note = texts.number(words.step_note(step))
        return places[step.file], places[step.header], step.line or 0, note, int(step.is_possible)

    data = {
        "labels": [shown(file.label) for file in files],
        "kinds": [file.kind for file in files],
        "ownLines": [file.line_count for file in files],
        "totalLines": [file.total_lines for file in files],
        "headersNotes": [
            [texts.number(note) for note in words.headers_notes(file, snapshot.totals)]
            for file in files
        ],
        "includersNotes": {
            kind: [texts.number(note) for note in words.includers_notes(snapshot, kind)]
            for kind in get_args(Kind)
        },
        "steps": [as_numbers(step) for step in steps],
        "unchained": unchained,
    }
    return data | _omissions(snapshot, files, steps) | {"texts": list(map(shown, texts.numbers))}


def _omissions(
    snapshot: LoadedSnapshot, files: Sequence[File], steps: Sequence[Step]
) -> dict[str, Any]:
    """Gives the distinct lists of steps that a source lacks, and which source has which list."""
    by_source = defaultdict(list)
    if omitted := snapshot.fetch(_Omission, "report_omitted"):
        ids = {file.label: file.file_id for file in files}
        step_places = {(ids[step.file], ids[step.header]): at for at, step in enumerate(steps)}
        for source_id, file_id, header_id in omitted:
            by_source[source_id].append(step_places[file_id, header_id])

    lists: dict[tuple[int, ...], int] = {}
    list_of = {
        place: lists.setdefault(tuple(sorted(by_source[file.file_id])), len(lists))
        for place, file in enumerate(files)
        if file.file_id in by_source
    }
    return {"omissions": list(lists), "omissionsOf": list_of}
