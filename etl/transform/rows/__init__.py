"""Facts and answers as table rows. Large tables come in runs, so that memory stays flat."""

from collections.abc import Iterator, Sequence

import numpy as np

from etl.records.snapshot import Problem, Rows
from etl.transform.graph.answers import Answers
from etl.transform.rows import files, includes, units
from etl.transform.rows.columns import ends, fields


def of_problems(problems: Sequence[Problem]) -> Rows:
    """Gives the rows of `problems`."""
    texts = fields(problems, "document", "problem", "detail")
    return Rows("problems", {"problem_id": np.arange(len(problems)), **texts})


def of_answers(answers: Answers) -> Iterator[Rows]:
    """Gives the rows of all tables that rest on the facts. Those that need no walk come first."""
    facts, direct = answers.facts, answers.graph.direct
    yield includes.directives(facts.include_lines)
    yield includes.possible_direct_includes(facts, direct)
    yield from includes.omitted(facts.differences, answers.graph.file_count)
    yield includes.directory_includes(direct, facts.files)
    if facts.compilation:
        yield units.compiled_units(facts.compilation.units)

    for pairs in answers.pairs():
        columns = {"file_id": pairs.starts, "header_id": pairs.files, "depth": pairs.depths}
        yield Rows("pull_ins", columns, total=answers.most_pairs)
    # Even if empty, these tell the writer to index the pairs before it waits for the costs.
    for run in answers.possible_pairs:
        yield Rows("possible_pull_ins", ends(run), total=sum(map(len, answers.possible_pairs)))

    yield files.file_counts(answers)
    yield includes.includes(answers)
    yield files.snapshot_totals(answers)
