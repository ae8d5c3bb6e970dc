"""The old names of these."""

from etl.query.measures import Measure as Unit
from etl.query.measures import Scale as Measure

__all__ = ["Measure", "Unit"]
