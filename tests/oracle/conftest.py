"""Loads each random project once. Set RANDOM_RUNS for more of them."""

import os
import uuid
from typing import NamedTuple

import psycopg
import pytest

from etl.cli import run
from etl.database.address import ADDRESS_VARIABLE
from tests.oracle.model import CompilerModel, DoxygenModel, Model
from tests.oracle.project import two_versions, write_for_compiler, write_for_doxygen

INPUTS = {
    "compiler": (write_for_compiler, CompilerModel),
    "doxygen": (write_for_doxygen, DoxygenModel),
}
SEEDS = range(int(os.environ.get("RANDOM_RUNS", "1")))


class Case(NamedTuple):
    """The two versions of a project, which the databases hold as the snapshots old and new."""

    old: Model  # under the new names of its files, as a diff shows it
    new: Model
    is_compiled: bool
    address_of: dict[str, str]


@pytest.fixture(scope="module", params=[(kind, seed) for seed in SEEDS for kind in INPUTS], ids=str)
def loaded(request, tmp_path_factory, postgres_server):
    kind, seed = request.param
    write, model = INPUTS[kind]
    folder, name = tmp_path_factory.mktemp("oracle"), f"oracle_{uuid.uuid4().hex}"
    with psycopg.connect(f"{postgres_server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    addresses = {"sqlite": str(folder / "includes.db"), "postgres": f"{postgres_server}/{name}"}
    old, new = two_versions(seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
        for version, project in (("old", old.with_old_names()), ("new", new)):
            load = ["load", *map(str, write(project, folder / version)), "--snapshot", version]
            for address in addresses.values():
                assert run([*load, "--db", address]) == 0
    return Case(model(old), model(new), kind == "compiler", addresses)


@pytest.fixture(params=["sqlite", "postgres"])
def case(request, loaded, etl, monkeypatch):
    """Runs the test for both inputs on both databases."""
    monkeypatch.setenv(ADDRESS_VARIABLE, loaded.address_of[request.param])
    etl.capsys.readouterr()
    return loaded
