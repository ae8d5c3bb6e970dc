import json
import shutil
import signal
import uuid
from pathlib import Path
from typing import NamedTuple

import psycopg
import pytest

from benchmarks.generate import write_xml
from etl.cli import run
from etl.database import bundled_sql
from etl.database.address import ADDRESS_VARIABLE, SCHEMA_VARIABLE
from tests.support import need, postgres
from tests.support.doxygen import run_doxygen
from tests.support.sample import PROJECT

# A shell starts a background job with Ctrl-C ignored, and the tests' processes would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Result(NamedTuple):
    status: int
    out: str
    err: str


class Etl:
    """Runs the command in this process."""

    def __init__(self, capsys):
        self.capsys = capsys

    def attempt(self, *arguments):
        status = run([str(argument) for argument in arguments])
        return Result(status, *self.capsys.readouterr())

    def __call__(self, *arguments):
        result = self.attempt(*arguments)
        assert result.status == 0, result.err
        return result.out

    def refused(self, *arguments):
        result = self.attempt(*arguments)
        assert (result.status, result.out) == (2, "")
        return result.err

    def json(self, *arguments):
        return json.loads(self(*arguments, "--format", "json"))

    def rows(self, query, *options):
        return [tuple(row.values()) for row in self.json("sql", query, *options)]

    def depths(self, *options):
        query = "SELECT file, header, depth FROM transitive_includes"
        return {(file, header): depth for file, header, depth in self.rows(query, *options)}

    def pairs(self, *options):
        return set(self.depths(*options))

    def includes(self):
        return set(self.rows("SELECT file, header FROM direct_includes"))

    def completeness(self):
        return dict(self.rows("SELECT file, completeness FROM file_summary"))

    def problems(self):
        return sorted(self.rows("SELECT document, problem FROM load_problems"))

    def load_project(self, project, name="demo"):
        """By way of XML, which states everything."""
        self("load", write_xml(project, Path(uuid.uuid4().hex)), "--snapshot", name)

    def views(self, *options):
        """Every row of every view."""
        names = bundled_sql.read_all("views")
        return {n: sorted(self.rows(f"SELECT * FROM {n}", *options), key=str) for n in names}


@pytest.fixture(scope="session", autouse=True)
def cache_of_shared_fixtures(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def cache_home(tmp_path_factory, monkeypatch):
    """Each test starts with an empty cache, and none touches the user's."""
    folder = tmp_path_factory.getbasetemp() / "caches" / uuid.uuid4().hex
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))
    return folder


@pytest.fixture
def etl(capsys, tmp_path, monkeypatch):
    """Works in an empty folder, on includes.db unless the test also asks for `database`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv(ADDRESS_VARIABLE, raising=False)
    monkeypatch.delenv(SCHEMA_VARIABLE, raising=False)
    return Etl(capsys)


@pytest.fixture(scope="session")
def postgres_server():
    with postgres.running_server(need(postgres.find_programs(), "Postgres")) as url:
        yield url


@pytest.fixture
def postgres_url(postgres_server):
    """A new, empty database."""
    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(f"{postgres_server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield f"{postgres_server}/{name}"
        users = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s"
        connection.execute(users, [name])
        connection.execute(f"DROP DATABASE {name}")


@pytest.fixture(params=["sqlite", "postgres"])
def database(request, etl, tmp_path, monkeypatch):
    """Runs the test on both databases. Gives the address, which `etl` then uses by default."""
    is_sqlite = request.param == "sqlite"
    address = str(tmp_path / "test.db") if is_sqlite else request.getfixturevalue("postgres_url")
    monkeypatch.setenv(ADDRESS_VARIABLE, address)
    return address


@pytest.fixture(scope="session")
def built_sites(tmp_path_factory):
    """The sample project through real Doxygen, once for each kind of picture."""
    return {
        kind: run_doxygen(PROJECT, tmp_path_factory.mktemp(kind), DOT_IMAGE_FORMAT=kind)
        for kind in ("png", "svg")
    }


@pytest.fixture
def site(built_sites, tmp_path):
    """A copy to change at will, with html/ and xml/ in it."""
    return shutil.copytree(built_sites["png"], tmp_path / "site")


@pytest.fixture
def svg_site(built_sites, tmp_path):
    return shutil.copytree(built_sites["svg"], tmp_path / "svg_site")
