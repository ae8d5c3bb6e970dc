"""The files that one rule applies to in one snapshot, and what all kinds of rule do alike."""

from functools import cached_property

from etl.file_kinds import has_tail
from etl.query.check.findings import Finding, Reason, Unknown
from etl.query.check.rules import Rule, as_list
from etl.query.compare.comparison import Comparison
from etl.query.files import File
from etl.query.globs import select
from etl.query.graph import Graph


def names_one_file(glob: str, matched: list[File]) -> bool:
    """Whether a glob is just the name of the one file that it matched."""
    return len(matched) == 1 and has_tail(matched[0].label, glob.lstrip("/"))


class RuleScope:
    """Takes a rule and a snapshot's graph, and its comparison with the baseline if any.

    A glob that matches no file raises an `EtlError`, unless this is the scope in the baseline.
    """

    def __init__(
        self,
        rule: Rule,
        graph: Graph,
        both: Comparison | None = None,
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
        self._both = both
        self.baseline = RuleScope(rule, both.old, is_baseline=True) if both else None

    def was_covered(self, file: str) -> bool:
        """Whether the rule applied to this very file in the baseline, which can then excuse it."""
        if not (self._both and self.baseline):
            return False
        return file in self.baseline.files and file not in self._both.perhaps_replaced

    def breach(self, file: str, reason: Reason) -> Finding:
        """A breach, unless the rule may not apply to the file or the breach may not be new."""
        if file in self._pathless:
            return self.unsettled(file, reason)
        if self._both and self._both.old_shows_less:
            return Finding(self.rule_name, "unsettled", file, reason, "baseline unlisted")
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

    def doubt(self, label: str, *, needs_externals: bool = False) -> list[Finding]:
        """The finding, if any, for a file that keeps the rule as far as the input shows.

        The same doubt in the baseline is no excuse: the change may be in what neither shows.
        """
        file = self.files[label]
        if file.completeness == "partial":
            return [self.unsettled(label, Unknown("headers", file.doubt, file.remedy))]
        if needs_externals and file.file_id in self._lacking_externals:
            return [self.unsettled(label, Unknown("externals"))]
        return []

    @cached_property
    def _lacking_externals(self) -> set[int]:
        return {file_id for (file_id,) in self.graph.snapshot.rows("check_unnamed")}
