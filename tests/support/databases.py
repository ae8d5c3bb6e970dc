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
    restore_release("0_1", address, input_folder)


def restore_release(release, address, input_folder="/input"):
    """Leaves only what a release wrote, by its dump in `tests/load/`."""
    kind = "postgres" if "://" in address else "sqlite"
    path = ROOT / f"tests/load/release_{release}/{kind}.sql.gz"
    dump = gzip.decompress(path.read_bytes()).decode().replace("'/input/", f"'{input_folder}/")
    if kind == "postgres":
        public = "CREATE SCHEMA public; GRANT USAGE ON SCHEMA public TO PUBLIC"
        execute(address, "DROP SCHEMA public CASCADE", public, dump)
    else:
        Path(address).unlink(missing_ok=True)
        with closing(Database(address).connect(create=True)) as connection:
            connection.executescript(dump)
