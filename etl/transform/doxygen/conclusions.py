"""From what the documents state to the facts that the answers rest on.

Lists and maps give what Doxygen recorded. Listings then correct that record, and add to it.
"""

import numpy as np

from etl.records.arrays import Flags, Ints
from etl.transform.doxygen import doubts
from etl.transform.doxygen.listings.choices import Choices, choose
from etl.transform.doxygen.listings.mentions import Mentions
from etl.transform.doxygen.maps.evidence import MapEvidence, count_unnamed, weigh_maps
from etl.transform.doxygen.statements import Statements
from etl.transform.facts import Facts, File, Unseen
from etl.transform.graph.closure import all_pairs
from etl.transform.graph.digraph import among, as_edges, flags, pack, union
from etl.transform.graph.walks import reaching


def conclude(statements: Statements, mentions: Mentions, files: dict[int, File]) -> Facts:
    """Gives the facts of a site."""
    evidence = weigh_maps(statements)
    recorded = union(statements.stated, evidence.deduced)
    choices = choose(mentions.found, recorded)
    stated = union(_without(statements.stated, choices.mistaken), choices.taken)
    deduced = _without(evidence.deduced, choices.mistaken)
    direct = union(stated, deduced)
    reaches = _remaining_reaches(evidence, recorded, direct, choices, len(statements.in_use))

    sure = union(direct, reaches)
    possible = as_edges((step.file, step.header) for step in choices.possible)
    everything = union(sure, possible)
    undrawn = _without(everything, union(recorded, reaches))
    unseen = _unseen(statements, mentions, evidence, possible)
    is_whole = _is_whole(statements, evidence, unseen, sure)
    return Facts(
        files=files,
        includes={"stated": stated, "deduced": deduced},
        has_every_include=statements.has_every_file and bool(is_whole[statements.is_source].all()),
        doubts=[
            *doubts.of_lines(mentions, files),
            *doubts.of_guards(mentions, everything, files),
            *doubts.of_gaps(statements, evidence.trust, undrawn, files),
        ],
        include_lines=choices.lines,
        possible_includes=choices.possible,
        reaches=reaches,
        unnamed_counts=count_unnamed(statements, sure, is_whole),
        unseen=unseen,
    )


def _without(edges: Ints, unwanted: Ints) -> Ints:
    return edges[~among(pack(*edges.T), pack(*union(unwanted).T))]


def _remaining_reaches(
    evidence: MapEvidence, recorded: Ints, direct: Ints, choices: Choices, size: int
) -> Ints:
    """The pull-ins that only maps show, less those that may come from Doxygen's mistakes."""
    reaches = evidence.reaches
    if len(reaches) and len(choices.mistaken):
        edges = union(recorded, reaches, choices.mistaken)
        is_above = reaching(flags(size, choices.mistaken[:, 0]), edges)
        is_below = reaching(flags(size, choices.mistaken[:, 1]), edges[:, ::-1])
        is_suspect = is_above[reaches[:, 0]] & is_below[reaches[:, 1]]
        # Only where a possible chain keeps the pair in sight; else it would be lost in silence.
        possible = as_edges((step.file, step.header) for step in choices.possible)
        explained = all_pairs(size, union(direct, possible, reaches[~is_suspect]))
        reaches = reaches[~(is_suspect & among(pack(*reaches.T), explained))]
    if len(reaches) and len(choices.taken):
        reaches = reaches[~among(pack(*reaches.T), all_pairs(size, direct))]
    return reaches


def _unseen(
    statements: Statements, mentions: Mentions, evidence: MapEvidence, possible: Ints
) -> Unseen:
    """Adds to what maps leave open: without a list, Doxygen may have taken any possible include."""
    unnamed = [m.file for m in mentions.found if m.cause == "undocumented"]
    unnamed += [file for file, listing in mentions.listings.items() if listing.flaw]
    unlisted = [file for file in unnamed if not statements.has_list[file]]
    return evidence.unseen._replace(
        includes=union(evidence.unseen.includes, possible[~statements.has_list[possible[:, 0]]]),
        may_include_anything=np.union1d(evidence.unseen.may_include_anything, unlisted).astype(int),
    )


def _is_whole(statements: Statements, evidence: MapEvidence, unseen: Unseen, sure: Ints) -> Flags:
    """Flags the files for which lists and listings give all of Doxygen's configuration."""
    size = len(statements.in_use)
    is_open = ~(statements.has_list | statements.has_listing | statements.is_external)
    is_open |= flags(size, unseen.may_include_anything) | flags(size, unseen.includes[:, 0])
    return ~reaching((is_open | evidence.trust.is_partial) & statements.in_use, sure)
