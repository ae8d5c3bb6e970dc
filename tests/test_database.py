import shutil
import socket
import sqlite3
from pathlib import Path, PurePosixPath, PureWindowsPath
from urllib.parse import quote

import psycopg
import pytest

from etl.database.address import Database, sqlite_uri
from etl.database.passwords import hide_passwords
from etl.database.postgres_address import from_url
from tests.support import SEEDS, need
from tests.support.databases import execute
from tests.support.postgres import PASSWORD, free_port, running_pgbouncer


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg2"])
def test_urls_as_people_paste_them(etl, postgres_url, scheme):
    url = postgres_url.replace("postgresql", scheme, 1) + "?sslmode=disable"
    assert PASSWORD not in etl("load", SEEDS, "--db", url)
    assert PASSWORD not in etl("sql", "SELECT * FROM snapshots", "--db", url)


@pytest.mark.parametrize("encode", [str, lambda text: quote(text, safe="")])
def test_a_password_with_reserved_characters(etl, postgres_url, encode):
    role, password = postgres_url.rpartition("/")[2], "p@ss/w#rd:?"
    with psycopg.connect(postgres_url) as connection:
        connection.execute(f"CREATE ROLE {role} LOGIN SUPERUSER PASSWORD '{password}'")
    url = postgres_url.replace(f"etl:{PASSWORD}", f"{role}:{encode(password)}")
    assert "5 maps" in etl("load", SEEDS, "--db", url)


@pytest.mark.parametrize(
    "arguments",
    [
        ["--db", "postgresql://me:hun@ter2@127.0.0.1:{}/x"],
        ["--db", "postgresql://127.0.0.1:{}/x?password=hunter2&bad=%zz"],
        ["--db", "postgresql://me:hunter2/x"],
        ["--db", "postgresql:/me:hunter2@127.0.0.1:{}/x"],
        ["--db", "mysql://me:hunter2@127.0.0.1:{}/x"],
        ["--db", "postgresql://127.0.0.1:{}/x?user=me&password=hun@ter2"],
        ["--db", "my-self:hunter2@127.0.0.1"],
        ["--db", "host=127.0.0.1 port={} password=hunter2"],
        ["--db", "host=127.0.0.1 port={} password=hun ter2"],
        ["--db", "postgresql://me:hun@127.0.0.1:{}/ter2@x"],
        ["--db", "jdbc:postgresql://127.0.0.1:{}/x?password=hunter2"],
        ["postgresql://me:hunter2@127.0.0.1:{}/x"],
        ["postgresql://me:5432/hunter2@127.0.0.1:{}/x"],
        ["dbname=x password = 'hun ter2'"],
    ],
)
def test_no_error_shows_a_password(etl, arguments):
    (line,) = etl.refused("load", SEEDS, *(a.format(free_port()) for a in arguments)).splitlines()
    assert "hun" not in line
    assert "ter2" not in line
    assert list(Path().iterdir()) == []


def test_a_file_that_is_no_database_is_left_alone(etl):
    Path("includes.db").write_text("my notes " * 100)
    assert "not a database" in etl.refused("load", SEEDS)
    assert Path("includes.db").read_text() == "my notes " * 100


@pytest.mark.parametrize(
    "command", [["headers", "a"], ["sql", "SELECT 1"], ["snapshots"], ["drop", "a"], ["upgrade"]]
)
def test_asking_never_creates_a_database(etl, command):
    assert "does not exist" in etl.refused(*command)
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("", ""),
        ("host/a@b", "host=host dbname=a@b"),
        ("me:pw@host:6432/a@b", "user=me password=pw host=host port=6432 dbname=a@b"),
        ("me:p/w@host", "user=me password=p/w host=host"),
        ("me:12/w@host/x", "user=me password=12/w host=host dbname=x"),
        ("me:p@s/s@host:6432", "user=me password=p@s/s host=host port=6432"),
        ("me@corp:p%w@host/x", "user=me@corp password=p%w host=host dbname=x"),
        ("host?user=me@corp&sslcert=/a@b/c", "host=host user=me@corp sslcert=/a@b/c"),
        ("me@[::1]:1,other:2/x", "user=me host=::1,other port=1,2 dbname=x"),
        ("%2Frun%2Fpg/x", "host=/run/pg dbname=x"),
        ("/x?host=/run/pg&service=prod", "host=/run/pg dbname=x service=prod"),
    ],
)
def test_how_a_url_is_read(url, expected):
    assert from_url(url).parameters == dict(pair.split("=") for pair in expected.split())


def test_libpqs_settings_and_services(etl, postgres_url, monkeypatch):
    settings = psycopg.conninfo.conninfo_to_dict(postgres_url)
    said = etl("load", SEEDS, "--db", psycopg.conninfo.make_conninfo(**settings))
    assert ("5 maps" in said, PASSWORD in said) == (True, False)

    Path("services").write_text("[prod]\n" + "".join(f"{k}={v}\n" for k, v in settings.items()))
    monkeypatch.setenv("PGSERVICEFILE", "services")
    with socket.socket() as decoy, monkeypatch.context() as patch:
        decoy.bind(("127.0.0.2", int(settings["port"])))  # ours, and it refuses connections
        patch.setenv("PGHOST", "127.0.0.2")
        assert "in service=prod" in etl("load", SEEDS, "--db", "service=prod")
        patch.setenv("PGSERVICE", "prod")
        assert len(etl.json("snapshots", "--db", f"dbname={settings['dbname']}")) == 1
    monkeypatch.setenv("PGSERVICE", "prod")
    query = ["SHOW application_name", "--db", f"dbname={settings['dbname']}"]
    assert etl.rows(*query) == [("etl",)]
    monkeypatch.setenv("PGAPPNAME", "nightly")
    assert etl.rows(*query) == [("nightly",)]
    assert list(Path().iterdir()) == [Path("services")]


@pytest.mark.parametrize(
    "address", ["dbnmae=x", "sqlite:///q.db?mode=ro", "file:q.db", "sqlite:q.db", "postgresql:/x"]
)
def test_a_mistyped_address_makes_no_file(etl, address):
    etl.refused("load", SEEDS, "--db", address)
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("address", "name"),
    [
        ("sqlite:///q.db?timeout=5", "q.db"),
        ("branch=main.db", "branch=main.db"),
        ("./service=prod", "service=prod"),
        ("a#b?c%20.db", "a#b?c%20.db"),
    ],
)
def test_the_file_that_an_address_names(etl, address, name):
    execute(address, "CREATE TABLE mine (x)")
    assert list(Path().iterdir()) == [Path(name)]


def test_a_windows_path_becomes_a_uri_without_a_host(tmp_path):
    assert sqlite_uri(PureWindowsPath(r"C:\a b\x.db")) == "file:///C:/a%20b/x.db"
    assert sqlite_uri(PureWindowsPath(r"\\server\share\x.db")) == "file:////server/share/x.db"
    # Here two leading slashes are one, so SQLite itself can show that it takes the form.
    sqlite3.connect(sqlite_uri(PurePosixPath(f"/{tmp_path}/x.db")), uri=True).close()
    assert (tmp_path / "x.db").exists()


def test_our_own_messages_are_not_taken_for_passwords(etl):
    form = "postgresql://user:password@host:port/database"
    assert form in etl.refused("top", "--db", "postgresql://me:hunter2/x")
    message = 'postgresql://db:5432/x: no role "me@corp"'
    assert hide_passwords(message) == message


def test_a_sqlite_that_is_too_old_is_named(etl, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    assert "3.36 or later is needed" in etl.refused("load", SEEDS)
    assert list(Path().iterdir()) == []


def test_a_schema_named_after_the_role_does_not_hide_our_tables(etl, postgres_url):
    etl("load", SEEDS, "--db", postgres_url)
    execute(postgres_url, "CREATE SCHEMA etl", "CREATE TABLE etl.teams AS SELECT 'core' AS team")
    execute(postgres_url, "CREATE TABLE etl.files (theirs TEXT)")
    assert "5 maps" in etl("load", SEEDS, "--db", postgres_url, "--snapshot", "second")
    query = "SELECT team, count(DISTINCT snapshot_id) FROM files, teams GROUP BY team"
    assert etl.rows(query, "--db", postgres_url) == [("core", 2)]


def test_another_programs_migrations_further_down_the_path(etl, postgres_url):
    theirs = "CREATE TABLE public.alembic_version AS SELECT 'abc' AS version_num"
    execute(postgres_url, "CREATE SCHEMA etl", theirs)
    assert "5 maps" in etl("load", SEEDS, "--db", postgres_url)
    assert etl.rows("SELECT * FROM public.alembic_version", "--db", postgres_url) == [("abc",)]


def test_nothing_outlasts_a_transaction_behind_pgbouncer(etl, postgres_url):
    program = need(shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer"), "PgBouncer")
    leftovers = """
        SELECT name FROM pg_settings
        WHERE source = 'session' AND name NOT IN ('application_name', 'client_encoding')
        UNION ALL SELECT name FROM pg_prepared_statements
        UNION ALL SELECT name FROM pg_cursors
        UNION ALL SELECT locktype FROM pg_locks WHERE pid = pg_backend_pid() AND objid > 0
        UNION ALL SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace
    """
    commands = [
        ["load", SEEDS],
        ["load", SEEDS, "--snapshot", "seeds", "--strip-prefix", "src"],
        ["load", SEEDS, "--snapshot", "spare"],
        ["headers", "Types.hpp", "--snapshot", "seeds"],
        ["sql", "SELECT * FROM transitive_includes", "--format", "csv"],
        ["drop", "spare"],
    ]
    with running_pgbouncer(program, postgres_url) as url, Database(url).connect() as neighbour:
        for command in commands:
            etl(*command, "--db", url, "--schema", "ours")
            assert neighbour.execute(leftovers).fetchall() == [], command
            neighbour.commit()
        assert neighbour.execute("SELECT count(*) FROM ours.areas").fetchall() == [(288,)]
