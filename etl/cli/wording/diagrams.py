"""Includes drawn as text: a chain, a tree, and a graph in DOT or Mermaid."""

import re
from collections.abc import Iterator, Sequence

from etl.query.graph import Step
from etl.query.hierarchy import Branch, Link
from etl.safe_text import printable
from etl.wording.includes import NO_CHAIN, place, when_taken

# Mermaid reads Markdown and HTML in a label, so all but the harmless is written as an entity.
_MERMAID_UNSAFE = re.compile(r"[^\w/.-]|(?<![^\W_])_|_(?![^\W_])")


def chain_lines(steps: Sequence[Step]) -> Iterator[str]:
    """Gives a line for each file of a chain, with the number of the line that leads on."""
    for number, step in enumerate(steps):
        remark = _remark(step, step.evidence)
        yield ("  -> " if number else "") + place(step.file, step.line) + remark
    yield f"  -> {steps[-1].header}"


def tree_lines(root: str, branches: Sequence[Branch]) -> Iterator[str]:
    """Gives each header on a line of its own, indented under the file that includes it."""
    yield root
    steps = [step for _, step in branches if step]
    last_child = {step.file: step.header for step in steps}
    indents = {root: ""}
    for pull_in, step in branches:
        if step:
            is_last = last_child[step.file] == step.header
            indents[step.header] = indents[step.file] + ("    " if is_last else "|   ")
            remark = _remark(step, "possible" if pull_in.is_possible else "stated")
            yield indents[step.file] + ("`-- " if is_last else "|-- ") + step.header + remark

    if unchained := [pull_in for pull_in, step in branches if not step]:
        yield f"Also pulled in, but {NO_CHAIN}:"
        for pull_in in unchained:
            yield f"    {pull_in.label}" + ("  (possible)" if pull_in.is_possible else "")


def dot_lines(root: str, links: Sequence[Link]) -> Iterator[str]:
    """Gives a graph for Graphviz."""

    def quoted(text: str) -> str:
        return printable(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")

    nodes = _node_names(root, links)
    yield "digraph includes {"
    yield "    rankdir=LR;"
    yield '    node [shape=box, fontname="Helvetica"];'
    yield "    n0 [style=filled];"
    yield from (f'    {node} [label="{quoted(label)}"];' for label, node in nodes.items())
    for link in links:
        style = "" if link.step else " [style=dashed]"
        if link.is_possible:
            style = f' [style=dotted, label="{quoted(_arrow_label(link))}"]'
        yield f"    {nodes[link.file]} -> {nodes[link.header]}{style};"
    yield "}"


def mermaid_lines(root: str, links: Sequence[Link]) -> Iterator[str]:
    """Gives a flowchart for Mermaid."""

    def quoted(text: str) -> str:
        return _MERMAID_UNSAFE.sub(lambda match: f"#{ord(match[0])};", printable(text))

    nodes = _node_names(root, links)
    yield "flowchart LR"
    yield from (f'    {node}["{quoted(label)}"]' for label, node in nodes.items())
    for link in links:
        arrow = "-->" if link.step else "-.->"
        if link.is_possible:
            arrow = f'-.->|"{quoted(_arrow_label(link))}"|'
        yield f"    {nodes[link.file]} {arrow} {nodes[link.header]}"


def _remark(step: Step, evidence: str) -> str:
    """Nothing is said of the usual include: one that the input states, with no condition."""
    parts = [part for part in (evidence, when_taken(step)) if part and part != "stated"]
    return f"  ({', '.join(parts)})" if parts else ""


def _arrow_label(link: Link) -> str:
    return f"if {link.step.condition}" if link.step and link.step.condition else "possible"


def _node_names(root: str, links: Sequence[Link]) -> dict[str, str]:
    labels = dict.fromkeys([root, *(label for link in links for label in (link.file, link.header))])
    return {label: f"n{number}" for number, label in enumerate(labels)}
