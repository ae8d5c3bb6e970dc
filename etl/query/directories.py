"""The old home of these."""

from etl.query.names import directories_named, find_directory

__all__ = ["directories_named", "find_directory"]
