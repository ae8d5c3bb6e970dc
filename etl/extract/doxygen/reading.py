"""The second pass over the input: parse the documents that the survey found, on all cores."""

import os
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from pathlib import Path

from etl.errors import DamagedDocumentError
from etl.extract import containers
from etl.extract.doxygen.claims import Claim
from etl.extract.doxygen.readers import READERS
from etl.extract.doxygen.survey import Found, FoundSite
from etl.file_kinds import base_name
from etl.records.doxygen import Content, Document, Site
from etl.workers import WORKER_COUNT, Workers

# A document with its bytes. Those of a plain file are left for the worker to read.
_Job = tuple[Found, bytes | None]
# Large batches share more of their links, and so need less memory. Small ones end more evenly.
_BATCHES = 100
_LEAST_BATCH_BYTES, _MOST_BATCH_BYTES = 500_000, 8_000_000


def read_sites(
    sites: Sequence[FoundSite], workers: Workers, advance: Callable[[int], None]
) -> list[Site]:
    """Gives the sites with their documents read.

    Calls `advance` with the number of documents that are done since its last call.
    """
    found = [document for site in sites for document in site.documents]
    read = _read_all([f for f in found if f.claim.format != "svg"], workers, advance)
    pictures = [picture for site in sites for picture in _pictures_worth_reading(site, read)]
    advance(len(found) - len(read) - len(pictures))
    read |= _read_all(pictures, workers, advance)
    return [Site(site.origin, [read[f] for f in site.documents if f in read]) for site in sites]


def _pictures_worth_reading(site: FoundSite, read: dict[Found, Document]) -> list[Found]:
    """SVGs are the slowest to read, and add nothing to a map where every file has its list."""
    pictures = {found.path: found for found in site.documents if found.claim.format == "svg"}
    documents = [read[found] for found in site.documents if found in read]
    covered = {f"{path.removesuffix('.svg')}_org.svg" for path in pictures}
    if _lists_are_complete([document.content for document in documents]):
        maps = (d.path for d in documents if d.path.endswith("__incl.map") and not d.error)
        covered.update(path.replace(".map", ".svg") for path in maps)
    return [found for path, found in pictures.items() if path not in covered]


def _lists_are_complete(contents: list[Content]) -> bool:
    files = [content.file for content in contents if content.file]
    indexes = [content.index for content in contents if content.index]
    indexed = {entry.key for index in indexes for entry in index.entries}
    return (
        any(index.has_every_file for index in indexes)
        and any(file.includes for file in files)
        and indexed <= {file.key for file in files}
    )


def _read_all(
    found: list[Found], workers: Workers, advance: Callable[[int], None]
) -> dict[Found, Document]:
    read: dict[Found, Document] = {}
    pending: deque[tuple[list[Found], Future[list[Document]]]] = deque()

    def collect(leave: int) -> None:
        while len(pending) > leave:
            batch, future = pending.popleft()
            read.update(zip(batch, future.result(), strict=True))
            advance(len(batch))

    for jobs in _batches(found):
        pending.append(([job[0] for job in jobs], workers.submit(_read_batch, jobs)))
        collect(leave=4 * WORKER_COUNT)  # bounds the bytes in flight
    collect(leave=0)
    return read


def _batches(found: list[Found]) -> Iterator[list[_Job]]:
    batch: list[_Job] = []
    size, share = 0, sum(document.claim.size for document in found) // _BATCHES
    for job in _jobs(found):
        batch.append(job)
        size += job[0].claim.size
        if size >= min(max(share, _LEAST_BATCH_BYTES), _MOST_BATCH_BYTES):
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _jobs(found: list[Found]) -> Iterator[_Job]:
    wanted: defaultdict[str, defaultdict[str, list[Found]]] = defaultdict(lambda: defaultdict(list))
    for document in found:
        if document.claim.error:
            yield document, b""
        else:
            wanted[document.claim.container][document.claim.member].append(document)
    for container, documents in wanted.items():
        if not containers.is_archive(Path(container)):
            yield from ((document, None) for same in documents.values() for document in same)
            continue
        for member in containers.members(Path(container)):
            if member.name in documents:
                with member.open() as stream:
                    data = stream.read()
                yield from ((document, data) for document in documents[member.name])


def _read_batch(jobs: list[_Job]) -> list[Document]:
    return [read_document(found, data) for found, data in jobs]


def read_document(found: Found, data: bytes | None) -> Document:
    """Reads one document, from `data` or else from disk. Damage becomes its `error`."""
    content, error = Content(), found.claim.error
    if error is None:
        try:
            content = read_bytes(
                found.claim.format, found.path, _on_disk(found.claim) if data is None else data
            )
        except (DamagedDocumentError, OSError) as cause:
            error = str(cause)
    return Document(found.path, found.claim.format, found.claim.sha256, content, error)


def _on_disk(claim: Claim) -> bytes:
    is_itself = claim.container.endswith(claim.member) and os.path.isfile(claim.container)
    with open(claim.container if is_itself else f"{claim.container}/{claim.member}", "rb") as file:
        return file.read()


def read_bytes(kind: str, path: str, data: bytes) -> Content:
    """Gives what the reader of this kind finds in the bytes, or raises DamagedDocumentError."""
    if b"\0" in data:
        raise DamagedDocumentError("it has NUL bytes: it is damaged, or UTF-16; save it as UTF-8")
    return READERS[kind].read(base_name(path), data.decode("utf-8-sig", errors="replace"))
