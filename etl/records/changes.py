"""What git says of how often a project's files change."""

from datetime import date

from msgspec import Struct


class Changes(Struct):
    """The commits since a date."""

    since: date
    counts: dict[str, int]  # by absolute path, for each file that git tracks
