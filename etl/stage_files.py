"""The JSON Lines that `etl extract` and `etl transform` write, and later stages read.

A "site" line is followed by its "document" lines, a "snapshot" line by its "rows" lines.
The last line has a checksum, so that a file which was cut off is never loaded as a smaller site.
"""

import hashlib
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

import msgspec
import numpy as np

from etl.errors import EtlError
from etl.records.doxygen import Document, Site
from etl.records.snapshot import Heading, Origin, Rows, Snapshot

STANDARD_INPUT = Path("-")
_FIRST_LINE = re.compile(rb'(?:\xef\xbb\xbf)?\{\s*"type":\s*"(?:site|snapshot)"')


class _SiteLine(msgspec.Struct, tag="site"):
    origin: Origin


class _EndLine(msgspec.Struct, tag="end"):
    sha256: str


_Line = _SiteLine | Document | Heading | Rows | _EndLine


def write(results: Iterable[Site | Snapshot], output: IO[bytes]) -> None:
    encoder = msgspec.json.Encoder(enc_hook=lambda array: array.tolist())
    checksum = hashlib.sha256()
    for record in _records(results):
        line = encoder.encode(record)
        checksum.update(line)
        output.write(line + b"\n")
    output.write(encoder.encode(_EndLine(checksum.hexdigest())) + b"\n")


def _records(results: Iterable[Site | Snapshot]) -> Iterator[_Line]:
    for result in results:
        if isinstance(result, Site):
            yield _SiteLine(result.origin)
            yield from result.documents
        else:
            yield result.heading
            yield from result.rows


def is_stage_file(path: Path) -> bool:
    if not path.is_file():
        return path == STANDARD_INPUT
    with path.open("rb") as file:
        return path.suffix == ".jsonl" or _FIRST_LINE.match(file.read(100)) is not None


def read(path: Path) -> list[Site | Snapshot]:
    with sys.stdin.buffer if path == STANDARD_INPUT else path.open("rb") as lines:
        records = _checked_records(lines, "Standard input" if path == STANDARD_INPUT else str(path))
    results: list[Site | Snapshot] = []
    documents: list[Document] = []
    rows: list[Rows] = []
    for record in records:
        if isinstance(record, _SiteLine):
            results.append(Site(record.origin, documents := []))
        elif isinstance(record, Heading):
            results.append(Snapshot(record, rows := []))
        elif isinstance(record, Document):
            documents.append(record)
        elif isinstance(record, Rows):
            rows.append(record)
    return results


def _checked_records(lines: Iterable[bytes], name: str) -> list[_Line]:
    decoder = msgspec.json.Decoder(_Line, dec_hook=lambda _, values: np.array(values, np.int32))
    records: list[_Line] = []
    checksum, is_whole = hashlib.sha256(), False
    for number, raw in enumerate(lines, start=1):
        if not (line := raw.removeprefix(b"\xef\xbb\xbf").strip()):
            continue
        try:
            record = _with_arrays(decoder.decode(line))
        except (msgspec.DecodeError, ValueError, OverflowError, TypeError) as error:
            raise EtlError(f"{name}, line {number}, is not a stage's output: {error}") from None
        is_whole = isinstance(record, _EndLine) and record.sha256 == checksum.hexdigest()
        if is_whole:
            checksum = hashlib.sha256()
        else:
            checksum.update(line)
        records.append(record)
    if not records:
        raise EtlError(f"{name} is empty.")
    if not is_whole:
        raise EtlError(f"{name} is incomplete or was edited. Run the stage that wrote it again.")
    return records


def _with_arrays(record: _Line) -> _Line:
    """JSON does not keep the shape of an empty array, or tell an array from a list."""
    if isinstance(record, Document):
        for map_ in record.content.maps:
            map_.coords = map_.coords.reshape(-1, 4)
            map_.edges = None if map_.edges is None else map_.edges.reshape(-1, 2)
    elif isinstance(record, Rows):
        record.columns = {name: _column(values) for name, values in record.columns.items()}
    return record


def _column(values: list[Any]) -> Any:
    return np.array(values, np.int32) if values and isinstance(values[0], int) else values
