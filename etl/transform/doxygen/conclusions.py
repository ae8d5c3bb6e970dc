"""From what the documents state to the facts that the answers rest on."""

from collections.abc import Iterator

import numpy as np

from etl.transform.doxygen.maps.evidence import MapEvidence, weigh_maps
from etl.transform.doxygen.statements import Statements
from etl.transform.facts import Doubt, Facts, File

_LOAD_XML = "Run Doxygen with GENERATE_XML = YES, and load its xml folder."


def conclude(statements: Statements, files: dict[int, File]) -> Facts:
    """Gives the facts of a site."""
    evidence = weigh_maps(statements)
    is_whole = statements.is_sealed & ~evidence.trust.is_partial
    return Facts(
        files=files,
        includes={"stated": statements.stated, "deduced": evidence.deduced},
        has_every_include=statements.has_every_file and bool(is_whole[statements.is_source].all()),
        doubts=list(_doubts(statements, evidence, files)),
        reaches=evidence.reaches,
        unnamed_counts=evidence.unnamed_counts,
        unseen=evidence.unseen,
    )


def _doubts(
    statements: Statements, evidence: MapEvidence, files: dict[int, File]
) -> Iterator[Doubt]:
    trust = evidence.trust
    for file in np.flatnonzero(trust.has_loss & statements.in_use).tolist():
        phrase = f"Doxygen did not record all that {files[file].label} includes"
        yield Doubt(file, "partial", phrase, _LOAD_XML)
    for file, origin in trust.short_through.items():
        if file in files:
            name = files[origin].label
            phrase = (
                f"{name} has no graph or list of its own"
                if trust.is_open[origin]
                else f"the graph of {name} may be truncated"
            )
            yield Doubt(file, "partial", phrase, _LOAD_XML, spreads=False)
    lacks_list = statements.in_use & ~statements.has_list & ~statements.is_external
    for file in np.flatnonzero(lacks_list).tolist():
        yield Doubt(
            file, "likely", f"only graphs show what {files[file].label} includes", _LOAD_XML
        )
