"""The picture of where the build's cost comes from: a tile for each directory, with its files."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from etl.query.files import File
from etl.query.rankings import Impact
from etl.query.snapshot import Totals
from etl.report.page.privacy import shown
from etl.report.page.tables import Column, Ranking
from etl.report.page.treemap import Box, divide

_ASPECT = 2.6  # as in picture.css
# A directory with less of the whole than this joins its parent, and a file gets no tile.
_LEAST_DIRECTORY_SHARE = 0.015
_LEAST_FILE_SHARE = 0.005

_EXTERNAL, _PROJECT, _UNKNOWN = "External headers", "Top folder", "Folder unknown"
_WITH_SMALL_ONES = {
    _EXTERNAL: "External, various folders",
    _PROJECT: "Project, various folders",
    _UNKNOWN: _UNKNOWN,
}
# One of those three, and then the name of each folder on the way.
Directory = tuple[str, ...]


class FileTile(NamedTuple):
    """One of a directory's costliest files."""

    file: File
    weight: int
    box: Box


class Tile(NamedTuple):
    """A directory, with those below it that are too small for a tile of their own."""

    name: str
    is_external: bool
    weight: int
    box: Box
    files: list[FileTile]
    small_count: int  # of the files that are too small for a tile
    small_box: Box | None  # the space that they share


class Picture(NamedTuple):
    """The tiles, and a table of every directory on its own."""

    total: int
    tiles: list[Tile]
    table: Ranking


def picture(
    files: Iterable[File], impacts: Iterable[Impact], totals: Totals, *, in_lines: bool
) -> Picture:
    """Takes the files to draw, and the rows of `etl top` for them."""
    by_label = {file.label: file for file in files}
    weights: Counter[str] = Counter()
    for impact in impacts:
        reads = impact.source_count if totals.source_count else impact.includer_count
        weights[impact.header] = (impact.total_lines or 0) if in_lines else reads
    if in_lines:
        sources = (file for file in by_label.values() if file.kind == "source")
        weights.update({source.label: source.line_count or 0 for source in sources})

    groups: defaultdict[Directory, dict[File, int]] = defaultdict(dict)
    for label, weight in (+weights).items():
        groups[_directory_of(by_label[label])][by_label[label]] = weight
    total = weights.total()
    columns = [
        Column("Directory", "text"),
        Column("Lines" if in_lines else "Reads", "bar"),
        Column("Share", "share"),
    ]
    rows = [
        (shown(_name(d)), weight, round(100 * weight / total, 2)) for d, weight in _sums(groups)
    ]
    table = Ranking("directories", columns, rows)
    return Picture(total, _tiles(_small_ones_joined(groups, total), total), table)


def _directory_of(file: File) -> Directory:
    top = _EXTERNAL if file.kind == "external" else _PROJECT if file.path else _UNKNOWN
    return (top, *file.label.split("/")[:-1])


def _name(directory: Directory, *, has_joined: bool = False) -> str:
    """With `has_joined`, the name also stands for small directories below this one."""
    top, *folders = directory
    if not folders:
        return _WITH_SMALL_ONES[top] if has_joined else top
    path = "/".join(folders) + "/"
    return f"{path} (external)" if top == _EXTERNAL else path


def _sums(groups: Mapping[Directory, dict[File, int]]) -> list[tuple[Directory, int]]:
    sums = [(directory, sum(files.values())) for directory, files in groups.items()]
    return sorted(sums, key=lambda pair: (-pair[1], pair[0]))


def _small_ones_joined(
    groups: Mapping[Directory, dict[File, int]], total: int
) -> dict[Directory, dict[File, int]]:
    joined = {directory: dict(files) for directory, files in groups.items()}
    for depth in range(max(map(len, joined), default=0), 1, -1):
        for directory in [directory for directory in joined if len(directory) == depth]:
            if sum(joined[directory].values()) < _LEAST_DIRECTORY_SHARE * total:
                joined.setdefault(directory[:-1], {}).update(joined.pop(directory))
    return joined


def _tiles(groups: Mapping[Directory, dict[File, int]], total: int) -> list[Tile]:
    sums = _sums(groups)
    tiles = []
    for (directory, weight), box in zip(sums, divide([w for _, w in sums], _ASPECT), strict=True):
        files = groups[directory]
        has_joined = any(_directory_of(file) != directory for file in files)
        aspect = _ASPECT * box.width / box.height
        file_tiles, small_box = _file_tiles(files, aspect, _LEAST_FILE_SHARE * total)
        tiles.append(
            Tile(
                name=_name(directory, has_joined=has_joined),
                is_external=directory[0] == _EXTERNAL,
                weight=weight,
                box=box,
                files=file_tiles,
                small_count=len(files) - len(file_tiles),
                small_box=small_box,
            )
        )
    return tiles


def _file_tiles(
    files: Mapping[File, int], aspect: float, least: float
) -> tuple[list[FileTile], Box | None]:
    """Gives a tile for each large file, and the space that is left for the small ones, if any."""
    large = [(file, weight) for file, weight in Counter(files).most_common() if weight >= least]
    weights = [weight for _, weight in large]
    rest = sum(files.values()) - sum(weights)
    boxes = divide([*weights, rest] if rest else weights, aspect)
    tiles = [FileTile(*pair, box) for pair, box in zip(large, boxes, strict=False)]
    return tiles, boxes[-1] if rest else None
