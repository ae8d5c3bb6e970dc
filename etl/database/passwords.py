"""Keeps passwords out of messages. An address can turn up in any, if typed where a path belongs."""

import re

# Our own messages hold postgresql://host:5432/name, and postgresql://user:password@ as an example.
_HARMLESS = r"(?!/[^:/\s]*:(?:\d{4,5}[/,]|password@))"
# A path has only one slash left of "://".
_IN_URL = re.compile(rf"(:/{_HARMLESS}/?[^:/\s]*:).*(?=@)")
_IN_SETTING = re.compile(r"(password\s*=\s*)(?:'(?:\\.|[^'])*'|\S*)", re.IGNORECASE)


def hide_passwords(message: str) -> str:
    """Gives the message with *** for the password of each URL or connection string in it."""
    return _IN_SETTING.sub(r"\1***", _IN_URL.sub(r"\1***", message))
