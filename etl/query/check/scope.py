"""The files that one rule applies to in one snapshot, and what all kinds of rule do alike."""

from functools import cached_property

from etl.file_kinds import has_tail
from etl.query.check.findings import Finding, Reason, Unknown
from etl.query.check.rules import Rule, as_list
from etl.query.files import File
from etl.query.globs import select
from etl.query.graph import Graph


def names_one_file(glob: str, matched: list[File]) -> bool:
    """Whether a glob is just the name of the one file that it matched."""
    return len(matched) == 1 and has_tail(matched[0].label, glob.lstrip("/"))


class RuleScope:
    """Takes a rule and a snapshot's graph, and the baseline's graph if there is one.

    A glob that matches no file raises an `EtlError`, unless this is the scope in the baseline.
    """

    def __init__(
        self,
        rule: Rule,
        graph: Graph,
        baseline: Graph | None = None,
        *,
        is_baseline: bool = False,
    ) -> None:
        self.rule_name, self.graph = rule.name, graph
        own_files = [file for file in graph.files.values() if file.kind != "external"]
        selection = select(as_list(rule.files), own_files, may_be_absent=is_baseline)
        self.files = {
            graph.label_of[file.file_id]: file for file in selection.matched + selection.perhaps
        }
        self._pathless = {graph.label_of[file.file_id] for file in selection.perhaps}
        is_open_ended = not selection.each or not all(
            names_one_file(glob, matched) for glob, matched in selection.each.items()
        )
        self.may_lack_files = is_open_ended and not graph.snapshot.totals.has_every_file
        self.baseline = baseline and RuleScope(rule, baseline, is_baseline=True)

    def in_baseline(self, files: list[str]) -> list[str]:
        """Those of the files that the rule applied to in the baseline too."""
        return [file for file in files if self.baseline and file in self.baseline.files]

    def may_lack_externals(self, file: str) -> bool:
        """Whether the file may pull in externals that the input does not name."""
        return self.files[file].file_id in self._lacking_externals

    def breach(self, file: str, reason: Reason) -> Finding:
        """A breach, unless the rule may not apply to the file or the breach may not be new."""
        if file in self._pathless:
            return self.unsettled(file, reason)
        before = self.baseline and self.baseline.files.get(file)
        if before and before.completeness == "partial":
            return Finding(self.rule_name, "unsettled", file, reason, "baseline short")
        return Finding(self.rule_name, "breach", file, reason)

    def unsettled(self, file: str, reason: Reason) -> Finding:
        """A finding that the data cannot decide."""
        if file in self._pathless:
            return Finding(self.rule_name, "unsettled", file, reason, "path unknown")
        return Finding(self.rule_name, "unsettled", file, reason)

    def old(self, file: str) -> Finding:
        """A finding that is no worse than in the baseline."""
        return Finding(self.rule_name, "old", file)

    def doubt(self, file: str, *, needs_externals: bool = False) -> list[Finding]:
        """The finding, if any, for a file that keeps the rule as far as the input shows."""
        unknown = self._unknown(file, needs_externals)
        if not unknown:
            return []
        if self.baseline and self.in_baseline([file]):
            before = self.baseline._unknown(file, needs_externals)
            if before and before.what in ("headers", unknown.what):
                return [self.old(file)]
        return [self.unsettled(file, unknown)]

    def _unknown(self, file: str, needs_externals: bool) -> Unknown | None:
        if self.files[file].completeness == "partial":
            return Unknown("headers", self.files[file].doubt)
        if needs_externals and self.may_lack_externals(file):
            return Unknown("externals")
        return None

    @cached_property
    def _lacking_externals(self) -> set[int]:
        return {file_id for (file_id,) in self.graph.snapshot.rows("check_unnamed")}
