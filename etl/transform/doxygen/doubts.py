"""Why a file of a site is not `exact`, in words, and what would settle it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
import rustworkx as rx

from etl.records.arrays import Ints
from etl.transform.doxygen.listings.meanings import Cause
from etl.transform.doxygen.listings.mentions import Mentions
from etl.transform.doxygen.maps.trust import Trust
from etl.transform.doxygen.statements import Statements
from etl.transform.facts import Doubt, File
from etl.transform.graph.digraph import as_tuples, digraph

_LOAD_XML = "Run Doxygen with GENERATE_XML = YES, and load its xml folder."
_LOAD_BUILD = "Load the build's compile_commands.json, which has its macros and include paths."
_ADD_LISTINGS = (
    "Run Doxygen with XML_PROGRAMLISTING = YES and load its xml folder, "
    "or with SOURCE_BROWSER = YES for its html folder."
)
_ADD_INPUT = "Add the header to Doxygen's INPUT and FILE_PATTERNS."
_SEE_PROBLEMS = "See the view load_problems, and run Doxygen again into an empty folder."
_OWN_GUARD = "Give each header a guard of its own."
_UNFILTERED = "Run Doxygen with FILTER_SOURCE_FILES = NO."
_KEEP_COMMENTS = "Run Doxygen with STRIP_CODE_COMMENTS = NO, and check that the file compiles."


class _Wording(NamedTuple):
    completeness: Literal["likely", "conditional", "partial"]
    ending: str  # of a phrase that starts "a.cpp:3 includes b.h"
    remedy: str


_WORDINGS: dict[Cause, _Wording] = {
    "ambiguous": _Wording("conditional", ", which could be {other}", _LOAD_BUILD),
    "namesake": _Wording("conditional", ", which could also be the project's {other}", _LOAD_BUILD),
    "shadowing": _Wording("conditional", ", which could also be the system's", _LOAD_BUILD),
    "unread": _Wording("likely", ", but Doxygen never read that file", _ADD_INPUT),
    "lineless": _Wording("likely", ", but no #include line of its listing does", _LOAD_BUILD),
    "undocumented": _Wording("partial", ", which could be an undocumented file", _LOAD_XML),
    "macro": _Wording("partial", ", a macro that could name any file", _LOAD_BUILD),
}


def of_lines(mentions: Mentions, files: dict[int, File]) -> Iterator[Doubt]:
    """Gives the doubts that listings and the spellings of includes raise."""
    for file, listing in mentions.listings.items():
        if listing.flaw:
            phrase = f"in the listing of {files[file].label}, {listing.flaw}"
            yield Doubt(file, "partial", phrase, _KEEP_COMMENTS)
    for file in mentions.filtered:
        phrase = f"Doxygen shows {files[file].label} only as a filter rewrote it"
        yield Doubt(file, "likely", phrase, _UNFILTERED)
    for mention in mentions.found:
        if mention.condition is None and mention.cause is None:
            continue
        place = files[mention.file].label + (f":{mention.line}" if mention.line else "")
        opening = f"{place} includes {mention.spelling}"
        if mention.condition:
            phrase = f"{opening} only if {mention.condition}"
            yield Doubt(mention.file, "conditional", phrase, _LOAD_BUILD)
        if mention.cause:
            completeness, ending, remedy = _WORDINGS[mention.cause]
            phrase = opening + ending.format(other=_some_of(mention.others, files))
            yield Doubt(mention.file, completeness, phrase, remedy)


def _some_of(others: tuple[int, ...], files: dict[int, File]) -> str:
    labels = [files[other].label for other in others[:2]]
    return " or ".join(labels) + (f" or {len(others) - 2} more" if len(others) > 2 else "")


def of_guards(mentions: Mentions, edges: Ints, files: dict[int, File]) -> Iterator[Doubt]:
    """A compiler skips a header whose guard another file has defined, as a copied header does.

    Gives a doubt for each file that, over these edges, pulls in both.
    """
    definers = defaultdict(list)
    for file, listing in mentions.listings.items():
        for macro in listing.flags:
            definers[macro].append(file)
    shared = {
        listing.guard: file
        for file, listing in mentions.listings.items()
        if listing.guard and len(definers[listing.guard]) > 1
    }
    graph = digraph(max(files) + 1, edges) if shared else digraph(0, edges[:0])
    for macro, guarded in shared.items():
        other = next(file for file in definers[macro] if file != guarded)
        phrase = f"{files[other].label} defines {macro}, the guard of {files[guarded].label}"
        reached = Counter(f for d in definers[macro] for f in {d, *rx.ancestors(graph, d)})
        for file in (file for file, count in reached.items() if count > 1):
            yield Doubt(file, "conditional", phrase, _OWN_GUARD, spreads=False)


def of_gaps(
    statements: Statements, trust: Trust, undrawn: Ints, files: dict[int, File]
) -> Iterator[Doubt]:
    """Gives the doubts about files that lack a listing, a list or a whole graph.

    `undrawn` has the includes, sure or possible, that Doxygen did not record, and so never drew.
    """

    def why_short(file: int) -> str:
        origin = trust.short_through[file]
        if trust.is_open[origin]:
            return f"{files[origin].label} has no listing, list or graph of its own"
        return f"the graph of {files[origin].label} may be truncated"

    for file in np.flatnonzero(trust.has_loss & statements.in_use).tolist():
        loss = statements.losses.get(file, "has includes that no graph shows")
        remedy = _SEE_PROBLEMS if file in statements.conflicts else _LOAD_XML
        yield Doubt(file, "partial", f"{files[file].label} {loss}", remedy)
    for file in trust.short_through.keys() & files.keys():
        yield Doubt(file, "partial", why_short(file), _LOAD_XML, spreads=False)
    for file, header in as_tuples(undrawn) if trust.short_through else ():
        if header in trust.short_through:
            yield Doubt(file, "partial", why_short(header), _LOAD_XML)

    lacks_listing = statements.in_use & ~statements.has_listing & ~statements.is_external
    for file in np.flatnonzero(lacks_listing).tolist():
        label = files[file].label
        if statements.has_list[file]:
            phrase = f"{label} has no listing, which would show the lines that Doxygen skipped"
            yield Doubt(file, "likely", phrase, _ADD_LISTINGS)
        else:
            yield Doubt(file, "likely", f"only graphs show what {label} includes", _LOAD_XML)
