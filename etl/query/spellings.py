"""The names by which an `#include` can reach a header. Its label is only one of them."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath

from etl.file_kinds import has_tail
from etl.query.files import File
from etl.query.snapshot import LoadedSnapshot


def names_of_externals(snapshot: LoadedSnapshot, files: Iterable[File]) -> dict[str, set[str]]:
    """Gives, by label, each name that would find one of a compiler's externals.

    Those are its spellings, and its path from each folder that the compiler is seen to search.
    So /usr/include/postgresql/libpq-fe.h is both libpq-fe.h and postgresql/libpq-fe.h. To Doxygen
    each spelling is an external of its own, so there it gives nothing.
    """
    if not snapshot.knows.externals:
        return {}
    paths = {file.label: file.path for file in files if file.kind == "external" and file.path}
    names = defaultdict(set)
    searched = set()
    for header, spelling in snapshot.rows("header_spellings"):
        if header in paths:
            names[header].add(spelling)
            if has_tail(paths[header], spelling):
                searched.add(PurePosixPath(paths[header].removesuffix(spelling)))
    for header, text in paths.items():
        path = PurePosixPath(text)
        names[header].update(str(path.relative_to(f)) for f in path.parents if f in searched)
    return names
