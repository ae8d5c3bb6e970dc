"""Gives the tables and views that an upgrade adds to the Postgres roles that had the old ones."""

import sqlalchemy as sa

_OWNER = "SELECT relowner::regrole::text FROM pg_class WHERE oid = to_regclass(:model)"
_PRIVILEGES = """
    SELECT
        privilege_type,
        CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
        is_grantable
    FROM pg_class, aclexplode(relacl)
    WHERE oid = to_regclass(:model)
"""


def copy_access(connection: sa.Connection, model: str, relation: str) -> None:
    """Gives `relation` the owner and the grants of `model`, whichever role runs the upgrade."""
    owner = connection.scalar(sa.text(_OWNER), {"model": model})
    privileges = connection.execute(sa.text(_PRIVILEGES), {"model": model}).all()
    statements = [f"ALTER TABLE {relation} OWNER TO {owner}"]
    for privilege, role, may_pass_on in privileges:
        option = " WITH GRANT OPTION" if may_pass_on else ""
        statements.append(f"GRANT {privilege} ON {relation} TO {role}{option}")
    for statement in statements:
        connection.exec_driver_sql(statement.replace("%", "%%"))
