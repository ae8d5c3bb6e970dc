"""`etl sql`: it only reads, and means the same on both databases."""

import io
import json
import sys
from pathlib import Path

import psycopg
import pytest

from tests.support import truth
from tests.support.sample import PROJECT

PAIRS = "FROM transitive_includes WHERE snapshot = '1.10' GROUP BY file"
NAMES = "SELECT name FROM snapshots WHERE"
# A query, its parameters, and its rows.
SAME_ON_BOTH = [
    (f"SELECT file {PAIRS} HAVING count(*) > :n", ["n=9"], [("src/main.cpp",)]),
    (f"SELECT file {PAIRS} HAVING :n < avg(depth) * 2", ["n=4.70"], [("src/main.cpp",)]),
    (f"SELECT file {PAIRS} HAVING count(*) BETWEEN :n AND 99", ["n=010"], [("src/main.cpp",)]),
    (
        f"WITH c AS (SELECT file, count(*) AS n {PAIRS}) SELECT file FROM c WHERE n IN (:n, 99)",
        ["n=10"],
        [("src/main.cpp",)],
    ),
    (f"{NAMES} (SELECT count(*) FROM snapshots) = :n ORDER BY 1 LIMIT :n", ["n=2"], None),
    (f"{NAMES} name = :s", ["s=1.10"], [("1.10",)]),
    (f"{NAMES} :s IN (name, '')", ["s=1.1"], [("1.1",)]),
    (f"{NAMES} lower(name) = :s", ["s=1.10"], [("1.10",)]),
    (f"{NAMES} substr(name, :at) = :s", ["s=10", "at=3"], [("1.10",)]),
    (f"{NAMES} name || 'x' = :s OR :s = ''", ["s=1.1x"], [("1.1",)]),
    (f"{NAMES} length(name) = :n", ["n=4"], [("1.10",)]),
    (f"{NAMES} has_every_file = :yes", ["yes=true"], None),
    (f"{NAMES} :all OR name = 'x'", ["all=true"], None),
    ("SELECT name FROM snapshots JOIN (SELECT 1) AS one ON :n", ["n=true"], None),
    ("SELECT name FROM snapshots JOIN (SELECT 1) AS one ON (:n)", ["n=off"], []),
    ("SELECT count(*) FILTER (WHERE :n) FROM snapshots", ["n=yes"], [(2,)]),
    (f"{NAMES} CAST(:n AS BOOLEAN) AND :n IS TRUE", ["n=true"], None),
    (f"{NAMES} CASE name WHEN :s THEN :n ELSE 0 END > 1", ["s=1.1", "n=1"], []),
    (f"{NAMES} name IN (SELECT :s)", ["s=1.10"], [("1.10",)]),
    ("SELECT ':x' AS a, :x AS b, 1 AS \":x\" -- :y", ["x=007"], [(":x", "007", 1)]),
    ("SELECT /* :y; */ '50% ?;', :x || '%';", ["x=it's"], [("50% ?;", "it's%")]),
    ("SELECT coalesce(:n, 0), :n + 1, CAST(:n AS INTEGER)", ["n=2"], [(2, 3, 2)]),
]


@pytest.fixture
def demo(etl, database):
    etl.load_project(PROJECT, "1.10")


def test_a_query_and_its_parameters_mean_the_same(etl, demo):
    etl.load_project({"a.cpp": ["map"]}, "1.1")
    for query, pairs, rows in SAME_ON_BOTH:
        found = etl.rows(query, *(word for pair in pairs for word in ("-p", pair)))
        assert sorted(found) == ([("1.1",), ("1.10",)] if rows is None else rows), query

    assert "many" in etl.refused("sql", f"SELECT file {PAIRS} HAVING count(*) > :n", "-p", "n=many")
    assert "Add -p n=VALUE" in etl.refused("sql", "SELECT :n")
    assert "NAME=VALUE" in etl.refused("sql", "SELECT :n", "-p", "n")
    assert "syntax error" in etl.refused("sql", "SELECT :n FROM FROM (", "-p", "n=1")
    assert etl("sql", f"{NAMES} name = 'x'", "--format", "csv") == "name\n"
    assert etl.json("sql", "SELECT 1 AS a, 2 AS a, 3 AS a_2") == [{"a": 1, "a_2_2": 2, "a_2": 3}]
    assert etl.rows("EXPLAIN SELECT 1")


def test_sqlite_asks_for_a_cast_where_the_type_is_unclear(etl):
    etl.load_project(PROJECT)
    query = "SELECT 1 WHERE (1, 2) = (1, {})"
    assert "CAST(:n AS NUMERIC)" in etl.refused("sql", query.format(":n"), "-p", "n=2")
    assert etl.rows(query.format("CAST(:n AS NUMERIC)"), "-p", "n=2") == [(1,)]
    assert "CAST(:n AS BOOLEAN)" in etl.refused("sql", query.format(":n"), "-p", "n=true")
    assert etl.rows("SELECT iif(:n, 'on', 'off')", "-p", "n=true") == [("on",)]


def test_it_changes_no_row(etl, demo):
    for statement in [
        "DELETE FROM pull_ins",
        "DROP VIEW headers",
        "COMMIT; DELETE FROM pull_ins; COMMIT",
        "EXPLAIN SELECT 1; COMMIT; DELETE FROM pull_ins",
        "EXPLAIN (ANALYZE) DELETE FROM pull_ins",
        "WITH gone AS (DELETE FROM pull_ins RETURNING 1) SELECT * FROM gone",
        "WITH one AS (SELECT 1) DELETE FROM pull_ins",
        "SELECT 1 INTO made",
        "ATTACH 'new.db' AS other",
        "VACUUM INTO 'new.db'",
        "SELEC 1",
        " -- nothing",
    ]:
        assert len(etl.refused("sql", statement).splitlines()) == 1, statement
    assert etl.depths() == truth.depths(PROJECT)
    assert not Path("new.db").exists()


@pytest.mark.parametrize("database", ["postgres"], indirect=True)
def test_a_superuser_cannot_act_on_the_server(etl, demo, database):
    """A relative path is in the folder of the test's own server."""
    with psycopg.connect(database) as connection:
        (folder,) = connection.execute("SHOW data_directory").fetchone()
        (large_object,) = connection.execute("SELECT lo_from_bytea(0, 'text')").fetchone()
    leak = f"{folder}/leak"
    for statement in [
        f"COPY (SELECT 1) TO '{leak}'",
        f"/* /* nested */ SELECT */ copy files TO PROGRAM 'cat > {leak}'",
        f"DO $$ BEGIN COPY files TO '{leak}'; END $$",
        f"EXPLAIN SELECT E'\\''; COPY files TO '{leak}'",
        f"SELECT lo_export({large_object}, '{leak}')",
        f"SELECT pg_catalog.\"lo_export\"({large_object}, '{leak}')",
        f"SELECT U&\"lo_expor\\0074\"({large_object}, '{leak}')",
        f"SELECT query_to_xml('SELECT lo_export({large_object}, ''{leak}'')', true, true, '')",
        "SELECT pg_advisory_lock(1)",
        "SELECT pg_stat_reset()",
        "CHECKPOINT",
    ]:
        assert "`etl sql`" in etl.refused("sql", statement), statement
    assert not Path(leak).exists()
    query = "SELECT $$;:a$$, (ARRAY[1, 2, 3])[2:3], :n::int, random() < 1, 'lo_export'"
    assert etl.rows(query, "-p", "n=4") == [(";:a", [2, 3], 4, True, "lo_export")]


def test_json_holds_no_nan(etl, demo, database):
    if database.startswith("postgres"):
        query = "SELECT 'NaN'::float, '-inf'::float, 'NaN'::numeric, ARRAY['inf'::float]"
        right = ["NaN", "-Infinity", "NaN", ["Infinity"]]
    else:
        query, right = "SELECT 1e999, -1e999, 1.5", ["Infinity", "-Infinity", 1.5]
    rows = json.loads(etl("sql", query, "--format", "json"), parse_constant=pytest.fail)
    assert list(rows[0].values()) == right


def test_a_query_on_standard_input(etl, monkeypatch):
    etl.load_project(PROJECT)
    text = "-- a comment\r\nSELECT 'é';\r\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode("utf-8-sig"))))
    assert etl.rows("-") == [("é",)]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode("utf-16"))))
    assert "not in UTF-8" in etl.refused("sql", "-")
