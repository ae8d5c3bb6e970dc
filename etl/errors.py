"""The two ways in which input goes wrong."""

from collections.abc import Sequence


class EtlError(Exception):
    """Stops the command. The message is one line for the user; the choices are listed below it."""

    def __init__(self, message: str, choices: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.choices = choices


class DamagedDocumentError(Exception):
    """Leaves one document out of the load. The message names the cause."""
