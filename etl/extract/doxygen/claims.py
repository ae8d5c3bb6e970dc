"""Which files of a folder or archive a reader claims. They are hashed here, and not yet parsed."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from etl import limits, page_names
from etl.extract import containers
from etl.extract.containers import Member
from etl.extract.doxygen.readers import READERS
from etl.extract.doxygen.unfinished import UnfinishedRuns, is_unfinished_index
from etl.file_kinds import COMPILATION_DATABASE, base_name, extension, is_c_family
from etl.workers import Workers

_HEAD_BYTES = 1 << 16
_FILES_PER_TASK = 400
_NEVER_READ = {"css", "gif", "jpg", "js", "md", "md5", "pdf", "png", "tex", "xsd"}
_NEVER_READ |= {"gz", "tar", "zip"}  # an archive inside the input
_NEVER_READ |= {"cmapx"}  # a work file, which Doxygen 1.18 can leave behind
_NOT_SUPPORTED = {"dot": ".dot files", "tag": "a tag file", "db": "Doxygen's SQLite output"}
# An entry of `files.html` or of `index.xml` for a file whose name has no dot.
_BARE_NAME = re.compile(
    rb'(?:href|refid)="?([^\s"<>#]+)"? (?:target="?_self"?>|kind="file">\s*<name>)[^<.]+<'
)


class Claim(NamedTuple):
    """A file that one of the readers will read."""

    container: str
    member: str  # whose bytes these are
    format: str
    size: int
    sha256: str
    error: str | None = None
    is_unfinished: bool = False  # it is an index that Doxygen is still writing
    odd_pages: tuple[str, ...] = ()  # of a file index: its files that are named like other pages


@dataclass
class Claims:
    """What one folder, archive or file holds."""

    by_name: dict[str, Claim] = field(default_factory=dict)
    other_graphs: list[str] = field(default_factory=list)
    # Doxygen outputs that cannot be read, and the paths of compilation databases.
    unsupported: set[str] = field(default_factory=set)


def claim_all(path: Path, workers: Workers) -> Claims:
    """Takes a folder, archive or file. Raises EtlError if Doxygen has not finished writing it."""
    claims, runs = Claims(), UnfinishedRuns(path)
    claims.by_name = _claim_each(path, _candidates(path, claims, runs), workers)
    runs.refuse([name for name, claim in claims.by_name.items() if claim.is_unfinished])

    # The page of a header `concepts` was passed over by its name. Only the index tells what it is.
    if odd_pages := {page for claim in claims.by_name.values() for page in claim.odd_pages}:
        members = (m for m in containers.members(path) if page_names.stem(m.name) in odd_pages)
        claims.by_name |= _claim_each(path, members, workers)
    return claims


def _candidates(path: Path, claims: Claims, runs: UnfinishedRuns) -> Iterator[Member]:
    """Most of a site is pictures and class pages, which their names give away."""
    is_picked = path.is_file() and not containers.is_archive(path)
    for member in containers.members(path):
        runs.notice(member)
        ending = extension(member.name)
        if ending in _NOT_SUPPORTED:
            claims.unsupported.add(_NOT_SUPPORTED[ending])
        elif ending == "json" and base_name(member.name) == COMPILATION_DATABASE:
            claims.unsupported.add((path / member.name).as_posix())
        elif ending in _NEVER_READ and not is_picked:
            continue
        elif page_names.is_other_graph(stem := page_names.stem(member.name)):
            claims.other_graphs.append(member.name)
        elif is_picked or ending in ("map", "svg", "txt", "") or _may_be_wanted(member.name, stem):
            yield member


def _may_be_wanted(name: str, stem: str) -> bool:
    if page_names.without_listing(stem) != stem:
        return True
    return not (stem.endswith("-members") or page_names.is_other_page(stem) or is_c_family(name))


def _claim_each(path: Path, members: Iterator[Member], workers: Workers) -> dict[str, Claim]:
    if containers.is_archive(path):
        return _claim_in_archive(path, members)
    pending, size = [], 0
    while files := list(islice(members, _FILES_PER_TASK)):
        workers.expect(size := size + sum(file.size for file in files))
        pending.append(workers.submit(_claim_files, str(path), files))
    return {name: claim for found in pending for name, claim in found.result().items()}


def _claim_files(container: str, files: list[Member]) -> dict[str, Claim]:
    found = {}
    for file in files:
        try:
            claim = _claim(container, file, file.name)
        except OSError as cause:
            kind = _format_of(file.name, b"") or "map"
            claim = Claim(container, file.name, kind, 0, "", f"it cannot be read: {cause.strerror}")
        if claim:
            found[file.name] = claim
    return found


def _claim_in_archive(path: Path, members: Iterator[Member]) -> dict[str, Claim]:
    found: dict[str, Claim] = {}
    links: defaultdict[str, list[str]] = defaultdict(list)
    try:
        for member in members:
            if member.same_as:
                links[member.same_as].append(member.name)
            elif claim := _claim(str(path), member, member.name):
                found[member.name] = claim

        # A link in a tar has no bytes. Its target's are read again only if nothing claimed them.
        for target in links.keys() & found.keys():
            found |= dict.fromkeys(links.pop(target), found[target])
        for member in containers.members(path) if links else ():
            names = [] if member.same_as else links.get(member.name, [])
            if names and (claim := _claim(str(path), member, names[0])):
                found |= dict.fromkeys(names, claim)
    except containers.ARCHIVE_ERRORS as cause:
        raise containers.damaged(path, cause) from None
    return found


def _claim(container: str, member: Member, name: str) -> Claim | None:
    with member.open() as stream:
        head = stream.read(_HEAD_BYTES)
        kind = _format_of(name, head)
        if kind is None:
            return None
        if member.size > limits.DOCUMENT_BYTES:
            error = f"it is larger than the limit of {limits.DOCUMENT_BYTES:,} bytes"
            return Claim(container, member.name, kind, 0, "", error)
        data = head + stream.read()
    stem = page_names.stem(name)
    is_xml_index = kind == "xml" and stem == page_names.MAIN_PAGE
    return Claim(
        *(container, member.name, kind, member.size, hashlib.sha256(data).hexdigest()),
        is_unfinished=is_xml_index and is_unfinished_index(data),
        odd_pages=_odd_pages(data) if is_xml_index or stem == page_names.FILE_INDEX else (),
    )


def _odd_pages(index: bytes) -> tuple[str, ...]:
    links = _BARE_NAME.findall(index)
    pages = (page_names.stem(link.decode(errors="replace")) for link in links)
    return tuple(
        p for p in pages if page_names.is_other_page(p) and not page_names.is_directory_page(p)
    )


def _format_of(path: str, head: bytes) -> str | None:
    name = base_name(path)
    return next((kind for kind, reader in READERS.items() if reader.claims(name, head)), None)
