"""The first pass over the input: its sites, each with a hash. An unchanged site needs no second."""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from etl import page_names
from etl.errors import EtlError
from etl.extract import containers
from etl.extract.doxygen.claims import Claim, claim_all
from etl.file_kinds import base_name
from etl.records.snapshot import Origin
from etl.workers import Workers

_HASHED_FOLDERS = re.compile(rf"/{page_names.HASHED_FOLDERS}$")
_UNTELLING_FOLDERS = frozenset(["html", "xml", "doc", "docs", "doxygen"])


class Found(NamedTuple):
    """A document that is not parsed yet."""

    path: str  # relative to the site
    claim: Claim


class FoundSite(NamedTuple):
    """The documents of one Doxygen run."""

    origin: Origin
    documents: list[Found]


class Survey(NamedTuple):
    """The sites of the input, and the kinds of Doxygen output in it that cannot be read."""

    sites: list[FoundSite]
    unsupported: set[str]


@dataclass
class _Folder:
    documents: dict[str, Claim] = field(default_factory=dict)
    other_graphs: set[str] = field(default_factory=set)
    picked: bool = False  # its files were named one by one

    @property
    def output(self) -> str:
        """Which of Doxygen's outputs it holds: xml, html, or only graphs."""
        formats = {claim.format for claim in self.documents.values()}
        return "xml" if formats == {"xml"} else "html" if "html" in formats else "graphs"


def survey(paths: Sequence[Path], workers: Workers, *, as_one: bool = False) -> Survey:
    """Takes folders, archives and files, and gives the sites in them.

    With `as_one`, paths that each hold a part of one set of loose graphs form one site.
    """
    folders: defaultdict[str, _Folder] = defaultdict(_Folder)
    unsupported: set[str] = set()
    for given in paths:
        if not given.exists():
            raise EtlError(f"{given} does not exist.")
        path = given.resolve() if given.is_dir() else given.parent.resolve() / given.name
        is_picked = not path.is_dir() and not containers.is_archive(path)
        root = (path.parent if is_picked else path).as_posix()
        claims = claim_all(path, workers)
        unsupported |= claims.unsupported
        for name in claims.other_graphs:
            graph = page_names.stem(name).removesuffix("_org")
            folders[_place(root, name)[0]].other_graphs.add(graph)
        for name, claim in claims.by_name.items():
            place, relative = _place(root, name)
            folders[place].documents[relative] = claim
            folders[place].picked |= is_picked

    filled = {place: folder for place, folder in sorted(folders.items()) if folder.documents}
    if as_one and len(filled) <= len(paths) and _are_parts(list(filled.values())):
        return Survey([_site(", ".join(filled), filled)], unsupported)
    return Survey([_site(*site) for site in _pair_up(filled).items()], unsupported)


def _printable(name: str) -> str:
    return name if name.isascii() else os.fsencode(name).decode(errors="replace")


def _place(root: str, name: str) -> tuple[str, str]:
    """The folder that a member's site starts in, and the member's path from there."""
    path = _printable(f"{root}/{name}")
    folder = _HASHED_FOLDERS.sub("", path.rpartition("/")[0])
    return folder, path[len(folder) + 1 :]


def _are_parts(folders: list[_Folder]) -> bool:
    names = [name for folder in folders for name in folder.documents]
    formats = {claim.format for folder in folders for claim in folder.documents.values()}
    return len(folders) > 1 and formats <= {"map", "svg"} and len(set(names)) == len(names)


def _pair_up(folders: dict[str, _Folder]) -> dict[str, dict[str, _Folder]]:
    """Each folder is a site, but one run's HTML and XML are one: side by side, or nested."""
    sites: defaultdict[str, dict[str, _Folder]] = defaultdict(dict)
    for place, folder in folders.items():
        sites[_source(place, folder)][place] = folder

    unpaired = {
        place: folders[place] for site in sites.values() if len(site) == 1 for place in site
    }
    nested = defaultdict(list)
    for place, folder in unpaired.items():
        parent = place.rpartition("/")[0]
        if parent in unpaired and {folder.output, unpaired[parent].output} == {"html", "xml"}:
            nested[parent].append(place)
    for parent, (place, *others) in nested.items():
        if not others and (outer := sites.get(_source(parent, folders[parent]))):
            outer |= sites.pop(_source(place, folders[place]))
    return sites


def _source(place: str, folder: _Folder) -> str:
    """Gives the same text for `out/html` and `out/xml`, and for `html.zip` and `xml.zip`."""
    word = "xml" if folder.output == "xml" else "html"
    return re.sub(rf"(?i)(?<![a-z]){word}(?=(\.(zip|t[\w.]+))?$)", "{html,xml}", place)


def _site(source: str, folders: dict[str, _Folder]) -> FoundSite:
    def from_site(place: str, name: str) -> str:
        return f"{base_name(place)}/{name}" if len(folders) > 1 else name

    documents = [
        Found(from_site(place, name), claim)
        for place, folder in folders.items()
        for name, claim in sorted(folder.documents.items())
    ]
    other_graphs = sum(len(folder.other_graphs) for folder in folders.values())
    digest = _digest(
        [str(other_graphs), *(f"{found.path} {found.claim.sha256}" for found in documents)]
    )
    parts = map(containers.without_archive_suffix, reversed(next(iter(folders)).split("/")))
    name = next((part for part in parts if part.lower() not in _UNTELLING_FOLDERS), "") or "site"

    # Files picked from a folder are another input than the folder, and must not replace it.
    if any(folder.picked for folder in folders.values()):
        paths = [found.path for found in documents]
        if len(paths) == 1:
            source, name = f"{source}/{paths[0]}", page_names.stem(paths[0]) or name
        else:
            source = f"{source}/({len(paths)} files, {_digest(paths)[:8]})"
    left_out = [
        from_site(place, other)
        for place, folder in folders.items()
        if folder.picked
        for other in _files_of(Path(place))
        if other not in folder.documents
    ]
    return FoundSite(Origin(source, name, digest, other_graphs, left_out), documents)


def _files_of(folder: Path) -> list[str]:
    """Gives what lies in a site's folder, and in the subfolders that CREATE_SUBDIRS makes."""
    paths = [*folder.glob("*"), *folder.glob("d?/d??/*")]
    return sorted(_printable(path.relative_to(folder).as_posix()) for path in paths)


def _digest(lines: list[str]) -> str:
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()
