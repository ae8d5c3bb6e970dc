"""The picture of where the build's cost comes from: a tile for each of the project's directories.

A directory holds its files' own lines, and the lines of the externals that they include. So all of
the picture is code that the project wrote.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from etl.query.files import File
from etl.query.measures import Measure
from etl.report.page.tables import Column, Ranking
from etl.report.page.treemap import Box, divide
from etl.report.page.words import NOUNS
from etl.safe_text import shareable

_ASPECT = 3  # as in picture.css
# A directory with less of the whole than this joins its parent, and a part gets no tile.
_LEAST_DIRECTORY_SHARE = 0.015
_LEAST_PART_SHARE = 0.005

_TOP, _UNKNOWN = "Top folder", "Folder unknown"
# One of those two, and then the name of each folder on the way.
Directory = tuple[str, ...]


class Part(NamedTuple):
    """The cost of a file itself, or of its include of one external."""

    file: File
    weight: int
    external: str | None = None
    file_count: int = 1  # more where small includes of one external have been joined


class Tile(NamedTuple):
    """A directory, with those below it that are too small for a tile of their own."""

    name: str
    weight: int
    box: Box
    parts: list[tuple[Part, Box]]
    rest_box: Box | None  # the space of the parts that are too small to draw


class Picture(NamedTuple):
    """The tiles, and a table of every directory on its own."""

    total: int
    has_externals: bool
    tiles: list[Tile]
    table: Ranking


def picture(parts: Iterable[Part], measure: Measure) -> Picture:
    """Takes the parts to draw, and what their weights count."""
    groups: defaultdict[Directory, list[Part]] = defaultdict(list)
    for part in parts:
        if part.weight:
            groups[_directory_of(part.file)].append(part)
    sums = _sums(groups)
    total = sum(weight for _, weight in sums)
    title = f"{NOUNS[measure].title()}s"
    columns = [Column("Directory", "text"), Column(title, "bar"), Column("Share", "share")]
    rows = [(_name(d), weight, round(100 * weight / total, 2)) for d, weight in sums]
    return Picture(
        total=total,
        has_externals=any(part.external for group in groups.values() for part in group),
        tiles=_tiles(_small_directories_joined(groups, total), total),
        table=Ranking("directories", columns, rows),
    )


def _directory_of(file: File) -> Directory:
    return (_TOP if file.path else _UNKNOWN, *shareable(file.label).split("/")[:-1])


def _name(directory: Directory, *, has_joined: bool = False) -> str:
    """With `has_joined`, the name also stands for small directories below this one."""
    top, *folders = directory
    if folders:
        return "/".join(folders) + "/"
    return "Various folders" if has_joined and top == _TOP else top


def _weight(parts: Iterable[Part]) -> int:
    return sum(part.weight for part in parts)


def _sums(groups: Mapping[Directory, list[Part]]) -> list[tuple[Directory, int]]:
    sums = [(directory, _weight(parts)) for directory, parts in groups.items()]
    return sorted(sums, key=lambda pair: (-pair[1], pair[0]))


def _small_directories_joined(
    groups: Mapping[Directory, list[Part]], total: int
) -> dict[Directory, list[Part]]:
    joined = {directory: list(parts) for directory, parts in groups.items()}
    for depth in range(max(map(len, joined), default=0), 1, -1):
        for directory in [directory for directory in joined if len(directory) == depth]:
            if _weight(joined[directory]) < _LEAST_DIRECTORY_SHARE * total:
                joined.setdefault(directory[:-1], []).extend(joined.pop(directory))
    return joined


def _tiles(groups: Mapping[Directory, list[Part]], total: int) -> list[Tile]:
    sums = _sums(groups)
    tiles = []
    for (directory, weight), box in zip(sums, divide([w for _, w in sums], _ASPECT), strict=True):
        has_joined = any(_directory_of(part.file) != directory for part in groups[directory])
        large = _large_parts(groups[directory], _LEAST_PART_SHARE * total)
        weights = [part.weight for part in large]
        rest = weight - sum(weights)
        boxes = divide([*weights, rest] if rest else weights, _ASPECT * box.width / box.height)
        name = _name(directory, has_joined=has_joined)
        placed = list(zip(large, boxes, strict=False))
        tiles.append(Tile(name, weight, box, placed, boxes[-1] if rest else None))
    return tiles


def _large_parts(parts: Sequence[Part], least: float) -> list[Part]:
    """Gives the parts that are worth a tile, the largest first. Small includes join by external."""
    small = [part for part in parts if part.external and part.weight < least]
    file_counts = Counter(part.external for part in small)
    weights: Counter[str | None] = Counter()
    for part in small:
        weights[part.external] += part.weight
    one_of_each = {part.external: part for part in small}
    joined = [
        part._replace(weight=weights[external], file_count=file_counts[external])
        for external, part in one_of_each.items()
    ]
    large = [part for part in [*parts, *joined] if part.weight >= least]
    return sorted(large, key=lambda part: -part.weight)
