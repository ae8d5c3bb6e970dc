"""Collects what a build's files depend on besides their includes."""

import os
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from pathlib import Path

from etl.records.compiler import Layout, OtherDependency, Unit
from etl.toolchain.cache.texts import Texts
from etl.toolchain.search_path import FRAMEWORKS, SearchPath

_LONGEST_CHAIN_OF_LINKS = 40  # as in Linux


def in_texts(files: Collection[str], texts: Texts) -> set[OtherDependency]:
    """Gives the probes, embedded files and modules of these files."""
    return {OtherDependency(file, *found) for file in files for found in texts.dependencies(file)}


def linked_folders(
    units: Sequence[tuple[Unit, SearchPath]], layout: Layout
) -> set[OtherDependency]:
    """Gives each source's search folders that are, or pass through, a link of the project."""

    @cache
    def of_folder(folder: str) -> list[str]:
        return list(_through_links(Path(folder.removesuffix(FRAMEWORKS)), layout))

    @cache
    def of_search_path(search_path: SearchPath) -> set[str]:
        return {name for folder in search_path.folders for name in of_folder(folder)}

    return {
        OtherDependency(source, "folder", name)
        for unit, search_path in units
        for source in unit.members or [unit.source]
        for name in of_search_path(search_path)
    }


def _through_links(folder: Path, layout: Layout) -> Iterator[str]:
    """Follows the folder's links one by one, and spells it from the root before each."""
    for _ in range(_LONGEST_CHAIN_OF_LINKS):
        if not (link := next(filter(os.path.islink, [*reversed(folder.parents), folder]), None)):
            return
        parent, rest = link.parent.resolve(), folder.relative_to(link)
        if layout.is_inside(str(parent / link.name)):
            yield str((parent / link.name / rest).relative_to(layout.root))
        folder = parent / link.readlink() / rest
