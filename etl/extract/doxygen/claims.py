"""Which files of a folder or archive a reader claims. They are hashed here, and not yet parsed."""

import hashlib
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
from etl.file_kinds import base_name, extension, is_c_family
from etl.workers import Workers

_HEAD_BYTES = 1 << 16
_FILES_PER_TASK = 400
# Archives inside the input are among these.
_NEVER_READ = frozenset(
    ["css", "gif", "gz", "jpg", "js", "md", "md5", "pdf", "png", "tar", "tex", "xsd", "zip"]
)
_NOT_SUPPORTED = {"dot": ".dot files", "tag": "a tag file", "db": "Doxygen's SQLite output"}


class Claim(NamedTuple):
    container: str
    member: str  # whose bytes these are
    format: str
    size: int
    sha256: str
    error: str | None = None


@dataclass
class Claims:
    by_name: dict[str, Claim] = field(default_factory=dict)
    other_graphs: list[str] = field(default_factory=list)
    unsupported: set[str] = field(default_factory=set)  # Doxygen outputs that cannot be read


def claim_all(path: Path, workers: Workers) -> Claims:
    claims = Claims()
    candidates = _candidates(path, claims)
    if containers.is_archive(path):
        claims.by_name = _claim_in_archive(path, candidates)
        return claims
    pending, size = [], 0
    while files := list(islice(candidates, _FILES_PER_TASK)):
        workers.expect(size := size + sum(file.size for file in files))
        pending.append(workers.submit(_claim_files, str(path), files))
    for found in pending:
        claims.by_name |= found.result()
    return claims


def _candidates(path: Path, claims: Claims) -> Iterator[Member]:
    """Most of a site is pictures, class pages and listings, which their names give away."""
    is_picked = path.is_file() and not containers.is_archive(path)
    for member in containers.members(path):
        ending = extension(member.name)
        if ending in _NOT_SUPPORTED:
            claims.unsupported.add(_NOT_SUPPORTED[ending])
        elif ending in _NEVER_READ and not is_picked:
            continue
        elif page_names.is_other_graph(stem := page_names.stem(member.name)):
            claims.other_graphs.append(member.name)
        elif is_picked or ending in ("map", "svg", "txt", "") or _may_be_wanted(member.name, stem):
            yield member


def _may_be_wanted(name: str, stem: str) -> bool:
    page = page_names.without_listing(stem)
    is_listing = page != stem and ("_8" in page or page_names.is_opaque(page))
    is_other = stem.endswith("-members") or page_names.is_other_page(stem)
    return not (is_listing or is_other or is_c_family(name))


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
        sha256 = hashlib.sha256(head + stream.read()).hexdigest()
    return Claim(container, member.name, kind, member.size, sha256)


def _format_of(path: str, head: bytes) -> str | None:
    name = base_name(path)
    return next((kind for kind, reader in READERS.items() if reader.claims(name, head)), None)
