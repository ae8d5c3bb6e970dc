"""The user's own SQL. It only reads, and its parameters mean the same on both databases."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from etl.database.reading import Session, Stream
from etl.database.statements import Statement
from etl.errors import EtlError

_QUERY_OPENINGS = ("select", "with", "values", "table", "(")
_INSPECTION_OPENINGS = ("explain", "show", "pragma")
# Postgres marks these as volatile only because their result changes from call to call.
_HARMLESS_FUNCTIONS = {
    *("random", "random_normal", "gen_random_uuid", "clock_timestamp", "timeofday"),
    *("system", "bernoulli", "pg_sleep", "pg_is_in_recovery", "pg_database_size"),
    *("pg_relation_size", "pg_total_relation_size", "pg_table_size", "pg_indexes_size"),
}


class _Function(NamedTuple):
    name: str


@contextmanager
def run_own_sql(session: Session, text: str, given: Mapping[str, str]) -> Iterator[Stream]:
    """Runs one query with text for its parameters, and refuses a statement of any other kind.

    Use the rows inside the block.
    """
    is_postgres = not session.database.path
    statement = Statement(text, postgres=is_postgres)
    opening = _opening(statement)
    if missing := [name for name in statement.parameters if name not in given]:
        raise EtlError(f"The query needs a value for :{missing[0]}. Add -p {missing[0]}=VALUE.")
    if is_postgres:
        _refuse_side_effects(session, statement)
    elif statement.parameters and opening in _QUERY_OPENINGS:
        from etl.query.sql.parameter_types import with_typed_parameters  # slow to import

        text = with_typed_parameters(session, statement, given)

    if opening in _INSPECTION_OPENINGS:  # Postgres has no cursor for these, and they are short
        columns, rows = session.run(text, **given)
        yield Stream(columns, iter(rows))
    else:
        with session.stream(text, given) as stream:
            yield stream


def _opening(statement: Statement) -> str:
    """Gives the first word of what must be a single query.

    A read-only transaction is not enough: it allows COPY to a file or a program, for one.
    """
    words = [token.text.lower() for token in statement.code]
    while words and words[-1] == ";":
        words.pop()
    if not words:
        raise EtlError("The query is empty.")
    if ";" in words:
        raise EtlError("`etl sql` runs one statement at a time.")
    if words[0] not in _QUERY_OPENINGS + _INSPECTION_OPENINGS:
        raise EtlError(
            f"`etl sql` only reads, and {words[0].upper()} does not start a query. "
            "To export rows, use SELECT with --format csv."
        )
    return words[0]


def _refuse_side_effects(session: Session, statement: Statement) -> None:
    """A read-only transaction still lets a function write a file or end another session."""
    names = {text.lower() for kind, text in statement.code if kind == "word"}
    names |= {text[1:-1] for kind, text in statement.code if kind == "quoted_name"}
    if 'u&"' in statement.text.lower() and "u" in names:
        raise EtlError('`etl sql` does not take names that are written as U&"...".')
    found = session.fetch(_Function, "volatile_functions", names=list(names - _HARMLESS_FUNCTIONS))
    if found:
        raise EtlError(f"`etl sql` only reads, and {found[0].name}() may act on the server.")
