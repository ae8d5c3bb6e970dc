"""Gives each parameter of a query on SQLite the type that Postgres would give it.

A parameter is typed as text. Postgres reads that as a number where the query compares it with a
number. SQLite does so only beside a column, and elsewhere holds any text greater than any number:
`HAVING count(*) > '2'` is never true. Making every `2` a number would be as wrong, because the
snapshot 1.10 is not 1.1.
"""

import logging
import re
from collections.abc import Mapping

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.annotate_types import annotate_types
from sqlglot.optimizer.qualify import qualify

from etl.database.reading import Session
from etl.database.statements import Statement
from etl.errors import EtlError

_NUMBER = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*", re.ASCII | re.IGNORECASE)
_TRUTH_VALUES = {
    **dict.fromkeys(("true", "t", "yes", "on", "1"), "1"),
    **dict.fromkeys(("false", "f", "no", "off", "0"), "0"),
}
# Where all operands have one type.
_COMPARISONS = (
    *(exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.NullSafeEQ, exp.NullSafeNEQ, exp.Is),
    *(exp.In, exp.Between, exp.Coalesce, exp.Nullif, exp.Max, exp.Min),
)
_ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Mod, exp.Neg, exp.Abs)
_CONDITIONS = (exp.And, exp.Or, exp.Not, exp.Where, exp.Having, exp.Join)
_NUMBER_TYPE, _BOOLEAN_TYPE, _TEXT_TYPE = "number", "boolean", "text"


def with_typed_parameters(session: Session, statement: Statement, given: Mapping[str, str]) -> str:
    """Gives the statement's text, with a conversion around each parameter that is not text.

    Raises an `EtlError` if a value does not suit its place, or could be meant in two ways.
    """
    types = _types_of_uses(session, statement)

    def converted(use: int, name: str) -> str:
        value, kind = given[name], types.get(use)
        truth = _TRUTH_VALUES.get(value.strip().lower())
        if kind == _NUMBER_TYPE and _NUMBER.fullmatch(value):
            return f"(:{name} + 0)"
        if kind == _BOOLEAN_TYPE and truth:
            return f"(SELECT {truth})"  # a bare number after ORDER BY would name a column
        if kind in (_NUMBER_TYPE, _BOOLEAN_TYPE):
            raise EtlError(f"The query uses :{name} as a {kind}, and '{value}' is not one.")
        if kind is None and (truth or _NUMBER.fullmatch(value)) and not _is_cast(statement, use):
            other = "NUMERIC" if _NUMBER.fullmatch(value) else "BOOLEAN"
            raise EtlError(
                f"It is not clear whether :{name} is text. "
                f"Write CAST(:{name} AS {other}) or CAST(:{name} AS TEXT)."
            )
        return f":{name}"

    return statement.rewritten(converted)


def _is_cast(statement: Statement, use: int) -> bool:
    """This goes by the words alone, so that it also serves a query that sqlglot cannot read."""
    at = [at for at, token in enumerate(statement.code) if token.kind == "parameter"][use]
    return [token.text.lower() for token in statement.code[max(at - 2, 0) : at]] == ["cast", "("]


def _types_of_uses(session: Session, statement: Statement) -> dict[int, str | None]:
    """Gives the type that each use of a parameter must have, by the number of the use."""
    logging.getLogger("sqlglot").disabled = True
    try:
        tree = sqlglot.parse_one(statement.rewritten(lambda use, _: f":use_{use}"), read="sqlite")
        tables = {table.name.lower() for table in tree.find_all(exp.Table)}
        schema: dict[str, object] = {
            table: columns for table in tables if (columns := _columns(session, table))
        }
        tree = qualify(tree, schema=schema, dialect="sqlite", validate_qualify_columns=False)
        tree = annotate_types(tree, schema=schema, dialect="sqlite")
    except sqlglot.errors.SqlglotError:
        session.run(f"EXPLAIN {statement.text}", **dict.fromkeys(statement.parameters))
        return {}  # the line above has let SQLite report a real mistake
    return {
        int(node.name.removeprefix("use_")): _wanted_type(node)
        for node in tree.find_all(exp.Placeholder)
        if node.name.startswith("use_")
    }


def _columns(session: Session, table: str) -> dict[str, str]:
    rows = session.run("SELECT name, type FROM pragma_table_info(:name)", name=table).rows
    return {name: declared or "UNKNOWN" for name, declared in rows}


def _wanted_type(node: exp.Expression) -> str | None:
    """Gives the type that the expression around a node asks of it, or None if that is unknown."""
    parent = node.parent
    if isinstance(parent, exp.Paren):
        return _wanted_type(parent)
    if isinstance(parent, _ARITHMETIC):
        return _NUMBER_TYPE
    if isinstance(parent, _CONDITIONS) or _is_truth_cast(parent):
        return _BOOLEAN_TYPE
    if isinstance(parent, _COMPARISONS):
        return _shared_type([other for other in parent.iter_expressions() if other is not node])
    if isinstance(parent, exp.If) and isinstance(parent.parent, exp.Case):
        return _type_in_case(parent.parent, is_test=node is parent.this)
    if isinstance(parent, exp.Case):
        return _type_in_case(parent, is_test=node is parent.this)
    if isinstance(parent, exp.If) and node is parent.this:  # iif()
        return _BOOLEAN_TYPE
    if isinstance(parent, exp.If | exp.Tuple):
        return None
    return _TEXT_TYPE  # SQLite converts the arguments of functions, LIMIT and CAST by itself


def _is_truth_cast(node: object) -> bool:
    """SQLite's own cast makes the text 'true' false."""
    return isinstance(node, exp.Cast) and node.to.is_type("boolean")


def _type_in_case(case: exp.Case, *, is_test: bool) -> str | None:
    branches = case.args["ifs"]
    if not is_test:
        return _shared_type([case.args.get("default"), *(each.args["true"] for each in branches)])
    if case.this is None:
        return _BOOLEAN_TYPE
    return _shared_type([case.this, *(each.this for each in branches)])


def _shared_type(operands: list[exp.Expression | None]) -> str | None:
    """Gives the type of the first operand that has one. Parameters and NULL alone are text."""
    typed = [each for each in operands if each and not isinstance(each, exp.Placeholder | exp.Null)]
    for each in typed:
        operand = each.selects[0] if isinstance(each, exp.Subquery) else each
        if operand.is_type("boolean"):
            return _BOOLEAN_TYPE
        if operand.is_type(*exp.DataType.NUMERIC_TYPES) or isinstance(operand, _ARITHMETIC):
            return _NUMBER_TYPE
        if operand.is_type(*exp.DataType.TEXT_TYPES, *exp.DataType.TEMPORAL_TYPES):
            return _TEXT_TYPE
    return None if typed else _TEXT_TYPE
