"""What a question does with a database that another version wrote. It imports no SQLAlchemy."""

import os

from etl.database.address import REVISION, Database
from etl.errors import EtlError

# The migrations before REVISION, which a test checks.
OLDER_REVISIONS = ("etl_0001",)


def require_known(database: Database, revision: str) -> None:
    """Refuses a revision that this version can neither read nor upgrade."""
    if revision not in (*OLDER_REVISIONS, REVISION):
        raise EtlError(
            f"{database} has schema revision {revision}, which this version does not know. It was "
            "written by a newer version, or by another program. Install the newer version, or "
            "choose another place with --db or --schema."
        )


def make_current(database: Database, revision: str) -> None:
    """Upgrades a writable SQLite file that has an older revision, and refuses any other database.

    A Postgres database is shared, and its other users may still run the older version. The caller
    must have no transaction open.
    """
    require_known(database, revision)
    path = database.path
    if path and os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK):
        from etl.database.upgrades import upgrade_database

        upgrade_database(database)
        return
    how = "on a copy that you can write to" if path else "as the role that owns its tables"
    raise EtlError(f"{database} was written by an older version. Run `etl upgrade` {how}.")
