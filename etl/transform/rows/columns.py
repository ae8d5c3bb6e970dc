"""Values in the two forms that `Rows` takes: integers as an array, and all else as a list."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import numpy as np

from etl.records.arrays import NONE, Flags, Floats, Ints


def integers(values: Sequence[int | None]) -> Ints:
    """Gives the values as an array, with NONE for None."""
    return np.array([NONE if value is None else value for value in values], np.int64)


def known(is_known: Flags | bool, values: Ints | Floats) -> Ints:
    """Gives whole numbers as an array, with NONE for those that are not known."""
    return np.where(is_known, values, NONE).astype(np.int64)


def seconds(is_known: Flags | bool, values: Floats) -> list[float | None]:
    """Gives times as a list, with None for those that are not known."""
    column = np.full(len(values), None)
    np.copyto(column, values.round(6), where=is_known)
    return list(column)


def fields(records: Sequence[object], *names: str) -> dict[str, list[Any]]:
    """Gives a list for each of these attributes of the records."""
    return {name: list(map(attrgetter(name), records)) for name in names}


def ends(edges: Ints) -> dict[str, Ints]:
    """Gives the two columns of (file, header) rows."""
    return {"file_id": edges[:, 0], "header_id": edges[:, 1]}
