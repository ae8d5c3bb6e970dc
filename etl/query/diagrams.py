"""A file's include graph, as rows, DOT or Mermaid."""

import re

from etl.cli.render import printable
from etl.query.answer import Answer
from etl.query.snapshot import LoadedSnapshot

# Mermaid reads Markdown and HTML in a label, so all but the harmless is written as an entity.
_MERMAID_UNSAFE = re.compile(r"[^\w/.-]|(?<![^\W_])_|_(?![^\W_])")


def graph(
    snapshot: LoadedSnapshot, file: str, *, reverse: bool, depth: int | None, externals: bool
) -> tuple[str, Answer]:
    """The root, and a row per edge. An edge without evidence stands for an unknown chain."""
    root = snapshot.find(file, externals=reverse)
    if reverse:
        reached = snapshot.ask("includers", header=root).rows
        direct = snapshot.ask("includes_above", header=root).rows
    else:
        reached = snapshot.ask("headers", file=root, externals=externals).rows
        direct = snapshot.ask("includes_below", file=root, externals=externals).rows
    depths = {root: 0} | {name: distance for name, _, distance in reached}
    if depth is not None:
        inner = {
            name for name, distance in depths.items() if distance is not None and distance < depth
        }
        direct = [row for row in direct if (row.header if reverse else row.file) in inner]

    unchained = [name for name, distance in depths.items() if distance is None]
    if depth is not None and unchained:
        snapshot.notes.append(f"Left out: {len(unchained)} files whose depth is unknown.")
        unchained = []
    rows = [*direct, *((name, root, None) if reverse else (root, name, None) for name in unchained)]
    completeness = snapshot.completeness() if reverse else snapshot.completeness_of(root)
    return root, Answer(["file", "header", "evidence"], rows, snapshot.notes, completeness)


def _node_ids(root: str, answer: Answer) -> dict[str, str]:
    names = dict.fromkeys([root, *(name for row in answer.rows for name in row[:2])])
    return {name: f"n{number}" for number, name in enumerate(names)}


def as_dot(root: str, answer: Answer) -> list[str]:
    def quoted(name: str) -> str:
        return printable(name).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")

    ids = _node_ids(root, answer)
    return [
        "digraph includes {",
        "    rankdir=LR;",
        '    node [shape=box, fontname="Helvetica"];',
        "    n0 [style=filled];",
        *(f'    {node} [label="{quoted(name)}"];' for name, node in ids.items()),
        *(
            f"    {ids[file]} -> {ids[header]}{'' if evidence else ' [style=dashed]'};"
            for file, header, evidence in answer.rows
        ),
        "}",
    ]


def as_mermaid(root: str, answer: Answer) -> list[str]:
    def quoted(name: str) -> str:
        return _MERMAID_UNSAFE.sub(lambda match: f"#{ord(match[0])};", printable(name))

    ids = _node_ids(root, answer)
    return [
        "flowchart LR",
        *(f'    {node}["{quoted(name)}"]' for name, node in ids.items()),
        *(
            f"    {ids[file]} {'-->' if evidence else '-.->'} {ids[header]}"
            for file, header, evidence in answer.rows
        ),
    ]
