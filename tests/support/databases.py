"""Changes a test's database behind the program's back."""

import gzip
from contextlib import closing
from pathlib import Path

from etl.database.address import Database
from tests.support import ROOT


def execute(address, *statements):
    with closing(Database(address).connect(create=True)) as connection:
        for statement in statements:
            connection.execute(statement)
        connection.commit()


def restore_first_release(address, input_folder="/input"):
    """Leaves only what version 0.1 wrote for `seeds` and `sample/xml` in `input_folder`."""
    kind = "postgres" if "://" in address else "sqlite"
    dump = gzip.decompress((ROOT / f"tests/load/release_0_1/{kind}.sql.gz").read_bytes()).decode()
    dump = dump.replace("'/input/", f"'{input_folder}/")
    if kind == "postgres":
        public = "CREATE SCHEMA public; GRANT USAGE ON SCHEMA public TO PUBLIC"
        execute(address, "DROP SCHEMA public CASCADE", public, dump)
    else:
        Path(address).unlink(missing_ok=True)
        with closing(Database(address).connect(create=True)) as connection:
            connection.executescript(dump)
