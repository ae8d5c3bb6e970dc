"""Each include that a listing or a list mentions, with the file that it means.

A listing has every line, and a list those that Doxygen took. They are matched by spelling.
"""

from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from etl.file_kinds import base_name, extension, is_c_family
from etl.records.arrays import Ints
from etl.records.listing import Directive, Listing
from etl.transform.doxygen.documents.current import Current
from etl.transform.doxygen.files.catalog import Catalog
from etl.transform.doxygen.listings.meanings import Cause, Finder, Meaning
from etl.transform.doxygen.lists.entries import Resolver
from etl.transform.doxygen.lists.resolving import Entry, Lists
from etl.transform.graph.digraph import as_tuples


class Mention(Struct, gc=False):
    """One line of a listing, or an entry of a list that has no line.

    The fields from `header` to `cause` are those of `Meaning`.
    """

    file: int
    line: int | None
    spelling: str
    condition: str | None
    header: int | None
    recorded_as: int | None
    others: tuple[int, ...]
    cause: Cause | None
    # The list has the header, but spelled as another line does: <getopt.h>, and not "getopt.h".
    is_respelled: bool = False


class Mentions(NamedTuple):
    """What the text of a site's files adds to Doxygen's record."""

    found: list[Mention]  # in the order of each file's lines
    listings: dict[int, Listing]  # without their includes, which `found` has
    filtered: list[int]  # the files whose listings a filter of the user's rewrote

    def files(self) -> set[int]:
        """Gives every file that has a listing or that an include may mean."""
        headers = {mention.header for mention in self.found if mention.header is not None}
        return headers.union(self.listings, *(m.others for m in self.found if m.others))


def find_mentions(
    current: Current, lists: Lists, drawn: Ints, resolver: Resolver, catalog: Catalog
) -> Mentions:
    """Takes what a site records, with the edges that its graphs draw, and adds its listings."""
    listings = {catalog.project_file(key): d.listing for key, d in current.listings.items()}
    reader = _Reader(current, drawn, resolver, catalog)
    # A README can quote `#include` lines too. Such a file counts only if something includes it.
    waiting = [
        f for f in listings if _is_code(catalog.text(f), listings[f]) or lists.entries.get(f)
    ]
    waiting += [file for file in lists.entries if file not in listings]
    seen = set(waiting)
    filters = [glob.lower() for d in current.documents for glob in d.content.filtered_listings]
    mentions = Mentions([], {}, [])
    for file in waiting:  # which grows
        listing, entries = listings.get(file), lists.entries.get(file, [])
        found = list(reader.read(file, listing, entries))
        mentions.found.extend(found if listing else filter(_says_more_than_the_list, found))
        if listing:
            mentions.listings[file] = replace(listing, includes=[])
            if any(fnmatchcase(base_name(catalog.text(file)).lower(), glob) for glob in filters):
                mentions.filtered.append(file)
        for header in (header for m in found for header in (m.header, *m.others)):
            if header not in seen and header in listings:
                seen.add(header)
                waiting.append(header)
    return mentions


def _is_code(path: str, listing: Listing) -> bool:
    has_header_name = any(directive.form != "macro" for directive in listing.includes)
    return is_c_family(path) or (extension(path) in ("", "idl") and has_header_name)


def _says_more_than_the_list(mention: Mention) -> bool:
    return mention.cause is not None or mention.header != mention.recorded_as


class _Reader:
    """Matches the lines of a file's listing to the entries of its list."""

    def __init__(self, current: Current, drawn: Ints, resolver: Resolver, catalog: Catalog) -> None:
        keys = catalog.by_key if current.indexed is None else current.indexed
        self.finder = Finder([catalog.project_file(key) for key in keys], catalog)
        self.catalog, self.resolver = catalog, resolver
        self.drawn: defaultdict[int, set[int]] = defaultdict(set)
        for file, header in as_tuples(drawn):
            self.drawn[file].add(header)

    def read(self, file: int, listing: Listing | None, entries: list[Entry]) -> Iterator[Mention]:
        """Gives a mention for each line, and then for each entry that no line spells."""
        directives = listing.includes if listing else []
        recorded = {include.spelling: header for include, header in entries}
        headers = set(recorded.values())
        as_listed = {(include.spelling, include.is_quoted) for include, _ in entries}
        for directive in directives:
            spelling, condition = directive.spelling, directive.condition
            meaning = self._meaning(file, directive, recorded.get(spelling))
            is_respelled = (
                condition is not None
                and (spelling, directive.form == "quoted") not in as_listed
                and meaning.recorded_as in headers
            )
            yield Mention(file, directive.line, spelling, condition, *meaning, is_respelled)

        shown = {directive.spelling for directive in directives}
        for include, header in entries:
            if include.spelling not in shown and header is not None:
                meaning = self.finder.meaning(file, include.spelling, include.is_quoted, header)
                if listing and meaning.cause is None:
                    meaning = meaning._replace(cause="lineless")
                yield Mention(file, None, include.spelling, None, *meaning)

    def _meaning(self, file: int, directive: Directive, recorded: int | None) -> Meaning:
        spelling, is_quoted = directive.spelling, directive.form == "quoted"
        if directive.form == "macro":
            return Meaning(None, None, (), "macro")
        if directive.is_next:
            return self.finder.meaning_of_next(file, spelling)
        if recorded is not None:
            return self.finder.meaning(file, spelling, is_quoted, recorded)
        recorded = self.finder.guess_record(file, spelling, is_quoted, self.drawn[file])
        meaning = self.finder.meaning(file, spelling, is_quoted, recorded)
        if self.catalog.is_external(recorded) and not self.resolver.would_know(spelling):
            return meaning._replace(cause="undocumented")
        return meaning
