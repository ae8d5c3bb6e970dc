from pathlib import Path
from urllib.parse import quote

import psycopg
import pytest

from tests.support import SEEDS
from tests.support.postgres import PASSWORD, free_port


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
        ["postgresql://me:hunter2@127.0.0.1:{}/x"],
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
    "command", [["headers", "a"], ["sql", "SELECT 1"], ["snapshots"], ["drop", "a"]]
)
def test_asking_never_creates_a_database(etl, command):
    assert "does not exist" in etl.refused(*command)
    assert list(Path().iterdir()) == []
