"""The questions about how a header is reached: one chain, a file's tree, and its graph."""

from collections import defaultdict
from typing import NamedTuple

from etl.query.caveats import LeftOut, about_headers_of, about_includes_of, about_ways_to
from etl.query.files import file_completeness
from etl.query.graph import Step, graph_above, graph_below
from etl.query.graph.walk import chains_from
from etl.query.names import Found
from etl.query.pull_ins import PullIn, headers, includers
from etl.query.results import Result
from etl.query.snapshot import LoadedSnapshot


class Link(NamedTuple):
    """A file and a header that it pulls in: directly by `step`, or else by an unknown chain."""

    file: str
    header: str
    step: Step | None
    is_possible: bool

    @property
    def evidence(self) -> str | None:
        """That of the step. A sure pull-in by an unknown chain has none."""
        if self.is_possible:
            return "possible"
        return self.step.evidence if self.step else None

    @property
    def line(self) -> int | None:
        """The number of the `#include` line, if that is known."""
        return self.step.line if self.step else None

    @property
    def condition(self) -> str | None:
        """The `#if` conditions around the line, if it has any."""
        return self.step.condition if self.step else None


class Branch(NamedTuple):
    """A header in a file's tree. `step` includes it, and is None if no chain is known."""

    pull_in: PullIn
    step: Step | None


def why(snapshot: LoadedSnapshot, start: Found, end: Found) -> Result[Link]:
    """Gives the best chain from a file to a header, or no row if it does not pull that in.

    Where the input shows the pull-in but no chain, the one row has no step.
    """
    file, header = start.file, end.file
    caveats = start.caveats + end.caveats
    chains = chains_from(graph_below(snapshot, file), file.label)
    links = [_direct(step) for step in chains.chain(header.label)]
    if not links or any(link.is_possible for link in links):
        # A map can show for sure a pull-in that no sure chain explains.
        pull_ins = headers(snapshot, start, externals=True).rows
        pull_in = next((row for row in pull_ins if row.label == header.label), None)
        if pull_in and not (links and pull_in.is_possible):
            links = [Link(file.label, header.label, None, pull_in.is_possible)]
        elif not links and header == file and file.cycle is not None:
            links = [Link(file.label, file.label, None, False)]

    if not links:
        caveats += about_headers_of(snapshot, file)
    elif len(links) > 1 and file.may_lack_headers:
        caveats.append("shorter chain may exist")
    if not links or any(link.is_possible for link in links):
        caveats += about_ways_to(snapshot, header.kind)
    if len(links) > 1:
        caveats += about_includes_of(snapshot, [file.kind])
    return Result(links, file_completeness(snapshot, file), caveats)


def tree(snapshot: LoadedSnapshot, root: Found, *, externals: bool) -> Result[Branch]:
    """Gives each header that a file pulls in once, depth first along its best chain.

    The headers without a known chain come last.
    """
    result = headers(snapshot, root, externals=externals)
    label = root.file.label
    pull_ins = {pull_in.label: pull_in for pull_in in result.rows}
    # From a compiler, an external can include a file of the project. Such a one must be shown.
    with_externals = result if externals else headers(snapshot, root, externals=True)
    every_pull_in = {row.label: row for row in with_externals.rows}
    chains = chains_from(graph_below(snapshot, root.file), label)
    has_possible_step = {label: False}
    for header, step in chains.nearest.items():
        has_possible_step.setdefault(header, step.is_possible or has_possible_step[step.file])

    children: defaultdict[str, dict[str, Step]] = defaultdict(dict)
    placed, unchained = {label}, []
    for header, pull_in in pull_ins.items():
        if has_possible_step.get(header) != pull_in.is_possible:
            unchained.append(Branch(pull_in, None))
            continue
        while header not in placed:  # up its chain, until that joins the tree
            placed.add(header)
            step = chains.nearest[header]
            children[step.file][header] = step
            header = step.file

    def last_first(file: str) -> list[Step]:
        steps = children[file].values()
        return sorted(steps, key=lambda step: (step.is_possible, step.header), reverse=True)

    branches = []
    stack = last_first(label)
    while stack:
        step = stack.pop()
        branches.append(Branch(every_pull_in[step.header], step))
        stack += last_first(step.header)
    return Result(branches + unchained, result.completeness, result.caveats)


def graph(
    snapshot: LoadedSnapshot,
    root: Found,
    *,
    reverse: bool,
    depth: int | None,
    externals: bool,
    possible: bool,
) -> Result[Link]:
    """Gives the links below a file, or with `reverse` above it, up to `depth` includes away."""
    label = root.file.label
    if reverse:
        result = includers(snapshot, root, sources_only=False)
        steps = graph_above(snapshot, root.file, depth).steps()
    else:
        result = headers(snapshot, root, externals=externals)
        steps = graph_below(snapshot, root.file).steps()
    caveats = list(result.caveats)
    shown = [row for row in result.rows if possible or not row.is_possible]
    if len(shown) < len(result.rows):
        caveats.append(LeftOut("only possible", len(result.rows) - len(shown)))
    if not externals:
        shown = [row for row in shown if row.kind != "external"]

    labels = {label, *(row.label for row in shown)}
    inner = labels
    if depth is not None:
        inner = {label, *(row.label for row in shown if row.depth and row.depth < depth)}
    links = [
        _direct(step)
        for step in steps
        if (step.header if reverse else step.file) in inner
        and (step.file if reverse else step.header) in labels
        and (possible or not step.is_possible)
    ]

    unchained = [row for row in shown if row.depth is None]
    if depth is None:
        for row in unchained:
            file, header = (row.label, label) if reverse else (label, row.label)
            links.append(Link(file, header, None, row.is_possible))
    elif unchained:
        caveats.append(LeftOut("depth unknown", len(unchained)))
    return Result(links, result.completeness, caveats)


def _direct(step: Step) -> Link:
    return Link(step.file, step.header, step, step.is_possible)
