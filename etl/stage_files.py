"""The JSON Lines that `etl extract` and `etl transform` write, and later stages read.

The first line says which format the file has, and which version wrote it.
A "site" line is followed by its "document" lines, a "snapshot" line by its "rows" lines.
A "build" line stands alone.
The last line has a checksum, so that a file which was cut off is never loaded as a smaller site.
"""

import hashlib
import inspect
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

import msgspec
import numpy as np

from etl.errors import EtlError
from etl.records import changes, compiler, doxygen, listing, snapshot
from etl.records.compiler import Build
from etl.records.doxygen import Document, Site
from etl.records.snapshot import Heading, Origin, Rows, Snapshot
from etl.version import code_digest, version_number

STANDARD_INPUT = Path("-")
# Raise it when a table's columns change, or a field's meaning. A new field is noticed without it.
_FORMAT_NUMBER = 3
_FIRST_LINE = re.compile(rb'(?:\xef\xbb\xbf)?\{\s*"type":\s*"(?:stage|site|snapshot)"')


class _StageLine(msgspec.Struct, tag="stage"):
    """Every version must be able to read this line, so it never loses a field."""

    version: str
    code: str
    format: str = ""


class _SiteLine(msgspec.Struct, tag="site"):
    origin: Origin


class _EndLine(msgspec.Struct, tag="end"):
    sha256: str


_Line = _StageLine | _SiteLine | Document | Build | Heading | Rows | _EndLine


def write(results: Iterable[Site | Build | Snapshot], output: IO[bytes]) -> None:
    """Writes the results of extract or of transform as one stage file."""
    encoder = msgspec.json.Encoder(enc_hook=lambda array: array.tolist())
    checksum = hashlib.sha256()
    for record in _records(results):
        line = encoder.encode(record)
        checksum.update(line)
        output.write(line + b"\n")
    output.write(encoder.encode(_EndLine(checksum.hexdigest())) + b"\n")


def _records(results: Iterable[Site | Build | Snapshot]) -> Iterator[_Line]:
    yield _StageLine(version_number(), code_digest(), _format())
    for result in results:
        if isinstance(result, Site):
            yield _SiteLine(result.origin)
            yield from result.documents
        elif isinstance(result, Build):
            yield result
        else:
            yield result.heading
            yield from result.rows


def _format() -> str:
    """Gives a hash of the fields of all records."""
    modules = changes, compiler, doxygen, listing, snapshot
    fields = sorted(
        (name, kind.__struct_fields__)
        for module in modules
        for name, kind in inspect.getmembers(module, inspect.isclass)
        if issubclass(kind, msgspec.Struct) and kind.__module__ == module.__name__
    )
    return hashlib.sha256(ascii((_FORMAT_NUMBER, fields)).encode()).hexdigest()[:16]


def is_stage_file(path: Path) -> bool:
    """Tells whether the path is for `read`, by its suffix or its first line."""
    if not path.is_file():
        return path == STANDARD_INPUT
    with path.open("rb") as file:
        return path.suffix == ".jsonl" or _FIRST_LINE.match(file.read(100)) is not None


def read(path: Path) -> list[Site | Build | Snapshot]:
    """Gives what `write` was given. Refuses a file that is damaged, or of another format."""
    with sys.stdin.buffer if path == STANDARD_INPUT else path.open("rb") as lines:
        records = _checked_records(lines, "Standard input" if path == STANDARD_INPUT else str(path))
    results: list[Site | Build | Snapshot] = []
    documents: list[Document] = []
    rows: list[Rows] = []
    code = code_digest()
    for record in records:
        if isinstance(record, _SiteLine | Build | Heading) and code != code_digest():
            # This code might make more of the input, and so must not take it for loaded already.
            record.origin.digest += code
        if isinstance(record, _StageLine):
            code = record.code
        elif isinstance(record, _SiteLine):
            results.append(Site(record.origin, documents := []))
        elif isinstance(record, Build):
            results.append(record)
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
        if (is_whole or not records) and _FIRST_LINE.match(line):  # `cat` can join stage files
            _require_this_format(line, name)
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


def _require_this_format(first_line: bytes, name: str) -> None:
    try:
        stage = msgspec.json.decode(first_line, type=_StageLine)
    except msgspec.ValidationError:  # version 0.1 wrote no such line
        stage = _StageLine("0.1", code="")
    except (msgspec.DecodeError, UnicodeError):
        return  # the line is damaged, which the caller reports
    if stage.format != _format():
        raise EtlError(
            f"{name} has the format of another version of this program ({stage.version}). Make it "
            "again with this one, or load it with the one that wrote it and run `etl upgrade`."
        )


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
    """Sums of lines need 64 bits. A boolean is an int to `isinstance`, and must stay a boolean."""
    return np.array(values, np.int64) if values and type(values[0]) is int else values
