"""The graph that `search.js` walks. Direct includes are far fewer than the pairs they imply."""

from typing import Any

from etl.cli.render import printable
from etl.query.chains import Includes


def search_data(
    files: list[Any], ids: dict[str, int], includes: Includes, unchained: list[Any]
) -> dict[str, list[Any]]:
    """Each list has one entry per file, and a file's id is its place in them."""
    links: dict[str, list[list[int]]] = {
        kind: [[] for _ in files] for kind in ("stated", "deduced", "unchained")
    }
    for file, headers in includes.children.items():
        for header, evidence in headers.items():
            links[evidence][ids[file]].append(ids[header])
    for file, header in unchained:
        links["unchained"][ids[file]].append(ids[header])
    return {
        "labels": [printable(file.label) for file in files],
        "kinds": [file.kind for file in files],
        "completeness": [file.completeness for file in files],
        "unnamed": [file.unnamed_count for file in files],
        **links,
    }
