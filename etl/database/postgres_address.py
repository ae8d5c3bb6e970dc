"""Reads a Postgres address as libpq does, but also takes a password that is not escaped.

libpq's own messages quote the text that it cannot parse, so none of them is passed on.
"""

import os
import re
from typing import Any, NamedTuple
from urllib.parse import unquote

from etl.errors import EtlError

_OPTIONS = re.compile(r"\?\w+=")
_HOST = r"(?:\[[^\]]*\]|[^:,@/]*)(?::\d+)?"
# The last @ lies in the database's name: a whole host comes before it, and none after it.
_AT_IN_NAME = re.compile(rf"(?:([^/]*)@)?({_HOST}(?:,{_HOST})*/[^/:]*@[^/:]*)")

_READ_BY_PSYCOPG = (
    *("host", "hostaddr", "port", "connect_timeout"),
    *("target_session_attrs", "load_balance_hosts"),
)


class PostgresAddress(NamedTuple):
    """What to connect with."""

    parameters: dict[str, Any]
    # True of user:p@ss/word@host. Its host and name may really be pieces of the password.
    is_ambiguous: bool = False

    def __str__(self) -> str:
        """Gives the address without user and password."""
        if self.is_ambiguous:
            return "the Postgres database"
        if service := self.parameters.get("service"):
            return f"service={service}"
        host, port, name = (self.parameters.get(key, "") for key in ("host", "port", "dbname"))
        return f"postgresql://{host}:{port}/{name}" if port else f"postgresql://{host}/{name}"


def service_settings(parameters: dict[str, Any]) -> dict[str, str]:
    """Gives where the service that the parameters or $PGSERVICE name is, as libpq reads it.

    psycopg does not read service files. Left alone it looks $PGHOST up, and goes there.
    """
    import psycopg.pq

    before = os.environ.get("PGSERVICE")
    if not (service := parameters.get("service") or before):
        return {}
    os.environ["PGSERVICE"] = service  # the only way to ask libpq without connecting
    try:
        options = psycopg.pq.Conninfo.get_defaults()
    finally:
        del os.environ["PGSERVICE"]
        os.environ.update({} if before is None else {"PGSERVICE": before})
    found = {option.keyword.decode(): os.fsdecode(option.val) for option in options if option.val}
    return {name: found[name] for name in _READ_BY_PSYCOPG if name in found}


def from_settings(text: str) -> PostgresAddress | None:
    """Takes a string such as "host=db dbname=builds". Gives None if libpq does not take it."""
    import psycopg.conninfo

    try:
        parameters: dict[str, Any] = psycopg.conninfo.conninfo_to_dict(text)
    except (psycopg.Error, UnicodeError):
        return None
    has_valid_ports = re.fullmatch(r"[\d,]*", parameters.get("port", ""))
    return PostgresAddress(parameters) if has_valid_ports else None


def from_url(after_scheme: str) -> PostgresAddress:
    """Takes what follows "postgresql://"."""
    end = found.start() if (found := _OPTIONS.search(after_scheme)) else len(after_scheme)
    body, options = after_scheme[:end], after_scheme[end:]
    if at_in_name := _AT_IN_NAME.fullmatch(body):
        credentials, place = at_in_name.groups(default="")
    else:
        credentials, _, place = body.rpartition("@")

    # The leading @ keeps libpq from looking for credentials in what follows.
    address = from_settings(f"postgresql://@{place}{options}")
    if address is None:
        raise EtlError(
            "The URL is not of the form postgresql://user:password@host:port/database, "
            "or it has an option that libpq does not know."
        )
    user, _, password = credentials.partition(":")
    given = {"user": unquote(user), "password": unquote(password)}
    return PostgresAddress(
        {name: value for name, value in given.items() if value} | address.parameters,
        is_ambiguous=at_in_name is not None and ":" in body,
    )
