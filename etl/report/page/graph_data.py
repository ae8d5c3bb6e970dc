"""The files and direct includes, in the form in which the page's scripts walk them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, get_args

from etl.query.files import Kind
from etl.query.graph import Graph, Step
from etl.report.page import notes
from etl.safe_text import shareable

_BETWEEN_SENTENCES = re.compile(r"(?<=\.) (?=[A-Z])")


class _Texts:
    """Numbers the sentences, so that the page holds each just once."""

    def __init__(self) -> None:
        self.numbers = {"": 0}

    def number(self, text: str) -> int:
        return self.numbers.setdefault(text, len(self.numbers))

    def of_sentences(self, texts: Iterable[str]) -> list[int]:
        """Numbers each sentence apart, as thousands of doubts can end in the same remedy."""
        return [self.number(part) for text in texts for part in _BETWEEN_SENTENCES.split(text)]


def graph_data(graph: Graph, names: Mapping[str, str]) -> dict[str, Any]:
    """Takes the name to show for each label. The scripts know a file by its place in the graph."""
    snapshot, files, steps = graph.snapshot, graph.files.values(), graph.with_possible().steps()
    places = {label: place for place, label in enumerate(graph.files)}
    texts = _Texts()
    unchained: list[list[int]] = [[] for _ in files]
    if snapshot.totals.map_count:  # only a map can show a pull-in without its chain
        for file, header in snapshot.rows("report_unchained"):
            unchained[places[file]].append(places[header])

    def as_numbers(step: Step) -> tuple[int, ...]:
        note = texts.number(notes.include_note(step))
        return places[step.file], places[step.header], step.line or 0, note, int(step.is_possible)

    data = {
        "labels": [names[file.label] for file in files],
        "kinds": [file.kind for file in files],
        "ownLines": [file.line_count for file in files],
        "totalLines": [file.total_lines for file in files],
        "headersNotes": [texts.of_sentences(notes.headers_notes(snapshot, file)) for file in files],
        "includersNotes": {
            kind: texts.of_sentences(notes.includers_notes(snapshot, kind))
            for kind in get_args(Kind)
        },
        "steps": [as_numbers(step) for step in steps],
        "unchained": unchained,
    }
    data["texts"] = list(map(shareable, texts.numbers))
    return data | _omissions(graph, steps)


def _omissions(graph: Graph, steps: Sequence[Step]) -> dict[str, Any]:
    """Gives the distinct lists of steps that a source lacks, and which source has which list."""
    step_places = {(step.file, step.header): place for place, step in enumerate(steps)}
    lists: dict[tuple[int, ...], int] = {}
    list_of = {}
    for place, file in enumerate(graph.files.values()):
        if omitted := graph.omitted(file):
            lacking = tuple(sorted(step_places[ends] for ends in omitted))
            list_of[place] = lists.setdefault(lacking, len(lists))
    return {"omissions": list(lists), "omissionsOf": list_of}
