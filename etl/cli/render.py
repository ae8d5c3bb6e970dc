"""The old home of these."""

from etl.wording.includes import place
from etl.wording.tables import csv_chunks

__all__ = ["csv_chunks", "place"]
