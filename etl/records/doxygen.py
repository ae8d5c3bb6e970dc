"""What the readers find in Doxygen's documents."""

from typing import NamedTuple, TypeAlias

from msgspec import Struct

from etl.records.arrays import Ints
from etl.records.listing import Listing
from etl.records.snapshot import Direction, Origin

# A box's raw link and title.
Link: TypeAlias = tuple[str | None, str | None]


class Map(Struct, omit_defaults=True):
    """One picture, as columns with an entry per box. It may not be an include graph."""

    name: str  # the picture's file name without extension; a map and its SVG share it
    path: str | None  # of the root
    links: list[Link]
    numbers: Ints
    coords: Ints  # left, top, right, bottom
    has_root: bool  # before Doxygen 1.8.15 a map leaves out the root and all unlinked boxes
    edges: Ints | None = None  # pairs of box positions, leading away from the root
    labels: list[str] | None = None
    foreign_boxes: list[int] = []  # marked as links into another project
    truncated_boxes: list[int] | None = None  # None where the format does not mark truncation
    direction: Direction | None = None  # where the picture itself proves it


class Include(Struct, omit_defaults=True):
    """One entry of a file's `#include` list."""

    spelling: str
    key: str | None = None
    external: bool = False  # known not to be a project file; an entry without a key may be one
    is_quoted: bool = False


class FileEntry(Struct, omit_defaults=True):
    """What a page or an XML compound says of one file."""

    key: str
    path: str | None
    includes: list[Include]
    pictures: list[str]  # file names of the include graphs that the page shows
    unread_entry: str | None = None  # the text of an entry of the list that was not understood


class ListedFile(Struct):
    """A file whose text Doxygen shows."""

    key: str
    path: str
    listing: Listing


class IndexEntry(Struct):
    """One file that an index lists."""

    key: str
    path: str
    has_page: bool
    has_listing: bool


class Index(Struct):
    """The files of the run that wrote it. Anything else in the folder is left from an older run."""

    entries: list[IndexEntry]
    has_every_file: bool  # undocumented ones too
    has_subfolders: bool  # CREATE_SUBDIRS
    has_paths: bool  # a flat list has names only


class Content(Struct, omit_defaults=True):
    """All that a reader found in one document."""

    maps: list[Map] = []
    file: FileEntry | None = None
    listed: ListedFile | None = None
    index: Index | None = None
    project: str | None = None
    version: str | None = None
    doxygen_version: str | None = None
    mapped_extensions: list[str] = []  # EXTENSION_MAPPING has Doxygen read these as C or C++
    filtered_listings: list[str] = []  # globs of the base names whose listings a filter rewrote


class Document(Struct, omit_defaults=True, tag="document"):
    """One file of a site, and what it holds or why it could not be read."""

    path: str  # relative to the site
    format: str
    sha256: str
    content: Content
    error: str | None = None


class Site(NamedTuple):
    """The output of one Doxygen run."""

    origin: Origin
    documents: list[Document]
