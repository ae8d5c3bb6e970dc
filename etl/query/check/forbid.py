"""The rule that some files must not pull in some headers."""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from operator import or_

from etl.errors import EtlError
from etl.query.check.findings import Finding, PullsIn
from etl.query.check.rules import Forbid, as_list
from etl.query.check.scope import RuleScope, names_one_file
from etl.query.files import File
from etl.query.globs import NoMatchError, Selection, select
from etl.query.graph import Graph, Step
from etl.query.graph.sets import FileSet, Numbering, Reach
from etl.query.graph.walk import chains_from, chains_to
from etl.query.spellings import names_of_externals


def check_forbid(rule: Forbid, scope: RuleScope) -> Iterator[Finding]:
    """The findings of a rule. Against a baseline, only headers that are new to a file count."""
    try:
        headers = _headers(rule, scope.graph, may_be_absent=rule.may_be_absent)
    except NoMatchError as error:
        raise EtlError(f"{error} If nothing should include it, add may_be_absent = true.") from None
    if not (headers.matched or headers.perhaps or rule.may_be_absent):
        raise EtlError(f"headers = {', '.join(as_list(rule.headers))} leaves no file.")
    files, numbering = list(scope.files), Numbering()
    sure = _Offences(scope.graph, files, headers, numbering)
    wider = [file for file in files if scope.files[file].possible_count]
    possible = _Offences(scope.graph.with_possible(), wider, headers, numbering)
    offenders = dict.fromkeys([*sure.headers_of, *possible.headers_of])

    if scope.baseline:
        graph, old_files = scope.baseline.graph, list(filter(scope.was_covered, offenders))
        old_headers = _headers(rule, graph, may_be_absent=True)
        sure.forgive(_Offences(graph, old_files, old_headers, numbering))
        possible.forgive(_Offences(graph.with_possible(), old_files, old_headers, numbering))

    pathless = {file.label for file in headers.perhaps}
    sure_ways, possible_ways = sure.ways_in(), possible.ways_in()
    needs_externals = not headers.each or not all(
        _is_in_project(glob, matched) for glob, matched in headers.each.items()
    )
    for file in files:
        is_possible = file not in sure_ways
        for header, chain in (possible_ways if is_possible else sure_ways).get(file, []):
            reason = PullsIn(header, chain, is_possible, header in pathless)
            is_breach = not is_possible and header not in pathless
            yield scope.breach(file, reason) if is_breach else scope.unsettled(file, reason)
        if is_possible and file not in possible_ways:
            if file in offenders:
                yield scope.old(file)
            yield from scope.doubt(file, needs_externals=needs_externals)


def _headers(rule: Forbid, graph: Graph, *, may_be_absent: bool) -> Selection:
    files = list(graph.files.values())
    other_names = names_of_externals(graph.snapshot, files)
    return select(as_list(rule.headers), files, other_names, may_be_absent=may_be_absent)


def _is_in_project(glob: str, matched: list[File]) -> bool:
    """Whether a glob is plainly about the project's own files, and so about no unnamed external."""
    is_placed = "/" in glob.removeprefix("**/") or names_one_file(glob, matched)
    return is_placed and bool(matched) and all(file.kind != "external" for file in matched)


class _Offences:
    """The forbidden headers that each of some files pulls in, and the chains to them."""

    def __init__(
        self, graph: Graph, files: list[str], headers: Selection, numbering: Numbering
    ) -> None:
        self._reach = Reach(graph, files, numbering)
        self._certain = {graph.label_of[file.file_id] for file in headers.matched}
        perhaps = [graph.label_of[file.file_id] for file in headers.perhaps]
        self._certain_set = numbering.set_of(self._certain)
        forbidden = self._certain_set | numbering.set_of(perhaps)
        self.headers_of: dict[str, FileSet] = {
            file: found
            for file, pulled_in in self._reach.pulled_in.items()
            if (found := pulled_in & forbidden)
        }

    def forgive(self, before: "_Offences") -> None:
        """Takes out what each file already pulled in before."""
        self.headers_of = {
            file: left
            for file, found in self.headers_of.items()
            if (left := found & ~before.headers_of.get(file, 0))
        }

    def ways_in(self) -> dict[str, list[tuple[str, list[Step]]]]:
        """For each file, its headers with a chain to each, less those that another brings along."""
        reach, numbering = self._reach, self._reach.numbering
        # A header of unknown path is named only if the file has none that is surely forbidden.
        wanted = {file: h & self._certain_set or h for file, h in self.headers_of.items()}
        all_wanted = reduce(or_, wanted.values(), 0)
        steps = [
            step
            for file, below in reach.below.items()
            if below & all_wanted
            for step in reach.graph.includes(file).values()
            if reach.brought_by(step.header) & all_wanted
        ]

        # One search upward from a header serves all the files that pull it in.
        outside = reach.graph.part(step for step in steps if step.file not in self._certain)
        ways = defaultdict(list)
        for chains in chains_to(outside, numbering.members(all_wanted)):
            bit = numbering.add(chains.root)
            for file in chains.nearest:
                if wanted.get(file, 0) & bit:
                    ways[file].append((chains.root, chains.chain(file)))

        whole = reach.graph.part(steps)
        return {file: self._completed(file, wanted[file], ways[file], whole) for file in wanted}

    def _completed(
        self, file: str, wanted: FileSet, ways: list[tuple[str, list[Step]]], whole: Graph
    ) -> list[tuple[str, list[Step]]]:
        """Searches down from the file for the headers that the searches upward do not explain.

        Those miss a chain through a forbidden header that was forgiven, and can find one that this
        source's own translation unit lacks.
        """
        reach = self._reach
        own = whole.seen_from(reach.graph.files[file])
        if own is not whole:
            ways = [way for way in ways if all(s.header in own.includes(s.file) for s in way[1])]
        for header, _ in ways:
            wanted &= ~reach.brought_by(header)
        if wanted:
            chains = chains_from(own, file)
            left = set(reach.numbering.members(wanted))
            for header in left:
                chain = chains.chain(header)
                if left.isdisjoint(step.file for step in chain):
                    ways.append((header, chain))
        return sorted(ways, key=lambda way: (len(way[1]), way[0]))
