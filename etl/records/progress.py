"""How a stage tells the command line how far it is."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TypeAlias

# Given a label and a number of steps, opens a display and gives the function that advances it.
Progress: TypeAlias = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]
