"""What BI tools rely on."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas
import psycopg
import pytest
import sqlalchemy as sa

from benchmarks.generate import write_xml
from etl.database import bundled_sql
from tests.support import ROOT, SEEDS, truth
from tests.support.compiler import write_database
from tests.support.databases import execute
from tests.support.git import git
from tests.support.maps import write_files

VIEWS = list(bundled_sql.read_all("views"))
TYPES = {
    float: re.compile(r"source_percent|churn|\w+_seconds"),
    int: re.compile(
        r"depth|cycle|line|position|unit|node_number|[xy][12]|saved_\w+|\w+_(count|lines)"
    ),
    bool: re.compile(r"taken|builds_precompiled|is_\w+"),
}

# Gives up root only after its imports, as Python itself may lie in root's home.
READ_AS_A_PLAIN_USER = """
import os, sqlite3, sys
if os.geteuid() == 0:
    os.setuid(65534)
assert not os.access(os.path.dirname(sys.argv[1]), os.W_OK)
print(*sqlite3.connect(sys.argv[1]).execute("SELECT count(*) FROM areas").fetchone())
"""


@pytest.fixture
def fill(etl, tmp_path):
    """Loads enough to give every view some rows."""
    folder = write_xml(
        truth.random_project(2, cyclic=True), tmp_path / "xml", conditional_share=0.3
    )
    (folder / "broken_8h.xml").write_text('<doxygen version="1.9.4"><compounddef kind="file"')
    files = {"a.c": '#if __has_include("b.h")\n#endif\n#include "a.h"\n', "a.h": "int a;\n"}
    write_files(tmp_path / "p", files)
    build = write_database(tmp_path / "p", [("a.c", "gcc -o CMakeFiles/a.dir/a.o -c a.c")])
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "First"]):
        git(build.parent, *words)
    etl("extract", build, "--time", "--changes-since", "1 year ago", "-o", "build.jsonl")

    def load(*options):
        etl("load", SEEDS, folder, "build.jsonl", *options)

    return load


def engine_for(address):
    url = address.replace("postgresql:", "postgresql+psycopg:")
    return sa.create_engine(url if "://" in url else f"sqlite:///{url}", poolclass=sa.NullPool)


def expected_type(column):
    return next((kind for kind, names in TYPES.items() if names.fullmatch(column)), str)


def test_sqlalchemy_and_pandas_see_the_type_of_every_view_column(fill, database):
    fill()
    engine = engine_for(database)
    assert sorted(sa.inspect(engine).get_view_names()) == sorted(VIEWS)
    for view in VIEWS:
        declared = {c["name"]: c["type"].python_type for c in sa.inspect(engine).get_columns(view)}
        assert declared == {column: expected_type(column) for column in declared}
        frame = pandas.read_sql_table(view, engine, dtype_backend="numpy_nullable")
        assert {column: pandas.api.types.infer_dtype(frame[column]) for column in frame} == {
            column: {int: "integer", float: "floating", str: "string", bool: "boolean"}[kind]
            for column, kind in declared.items()
        }


def test_every_view_has_the_same_rows_on_both_databases(etl, fill, postgres_url):
    fill()
    fill("--db", postgres_url)
    views = etl.views()
    assert all(views.values())
    assert views == etl.views("--db", postgres_url)


def test_foreign_keys_are_declared(etl, database):
    etl("load", SEEDS)
    of_areas = [("areas", f"{name}_id", f"{name}s") for name in ("map", "file", "link")]
    keys = sa.inspect(engine_for(database)).get_multi_foreign_keys()
    assert {
        (table, *key["constrained_columns"], key["referred_table"])
        for (_, table), of_table in keys.items()
        for key in of_table
    } >= {
        *((table, "snapshot_id", "snapshots") for table in ("documents", "files", "links", "maps")),
        ("maps", "document_id", "documents"),
        ("maps", "file_id", "files"),
        *(of_areas if "://" not in database else ()),
    }


def test_postgres_enforces_every_key_that_it_declares(etl, postgres_url):
    """A key does not hold for the rows of a child table, nor for those from before NOT VALID."""
    etl("load", SEEDS, "--db", postgres_url)
    unenforced = """
        SELECT conname FROM pg_constraint WHERE NOT convalidated
        UNION ALL SELECT inhparent::regclass::text FROM pg_inherits
    """
    assert etl.rows(unenforced, "--db", postgres_url) == []
    with pytest.raises(psycopg.errors.ForeignKeyViolation):
        execute(postgres_url, "DELETE FROM files")


def test_postgres_has_a_comment_on_every_table_view_and_column(etl, postgres_url):
    etl("load", SEEDS, "--db", postgres_url)
    inspector = sa.inspect(engine_for(postgres_url))
    for name in {*inspector.get_table_names(), *VIEWS} - {"alembic_version"}:
        assert inspector.get_table_comment(name)["text"], name
        assert [c["name"] for c in inspector.get_columns(name) if not c["comment"]] == [], name


def test_a_sqlite_database_is_one_file_that_opens_from_a_read_only_folder(etl, tmp_path):
    etl("load", SEEDS)
    assert os.listdir(tmp_path) == ["includes.db"]
    with tempfile.TemporaryDirectory() as folder:  # other users cannot enter tmp_path
        copy = shutil.copy("includes.db", folder)
        Path(copy).chmod(0o444)
        Path(folder).chmod(0o555)
        command = [sys.executable, "-c", READ_AS_A_PLAIN_USER, copy]
        assert subprocess.check_output(command, text=True) == "288\n"


def test_schemas_keep_their_objects_apart(etl, postgres_url):
    with psycopg.connect(postgres_url, autocommit=True) as owner:
        owner.execute("CREATE TABLE files AS SELECT 'theirs' AS name")
        for schema in ("one", "Team-Two"):
            etl("load", SEEDS, "--db", postgres_url, "--schema", schema, "--snapshot", schema)
        for schema in ("one", "Team-Two"):
            query = f'SELECT DISTINCT snapshot FROM "{schema}".transitive_includes'
            assert owner.execute(query).fetchall() == [(schema,)]
        public = "SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace"
        assert owner.execute(public).fetchall() == [("files",)]
        assert owner.execute("SELECT name FROM files").fetchall() == [("theirs",)]


@pytest.fixture
def reader_url(etl, postgres_url):
    """The read-only role, made by the SQL in the docs."""
    page = (ROOT / "docs/bi-tools.md").read_text(encoding="utf-8")
    etl("load", SEEDS, "--db", postgres_url, "--schema", "doxygen")
    with psycopg.connect(postgres_url, autocommit=True) as owner:
        owner.execute(re.search(r"```sql\n(CREATE ROLE.*?)```", page, re.DOTALL)[1])
        yield f"postgresql://include_reader:change-me@{postgres_url.rpartition('@')[2]}"
        owner.execute("DROP OWNED BY include_reader; DROP ROLE include_reader")


def test_the_read_only_role_reads_but_cannot_write(etl, reader_url):
    assert etl.views("--db", reader_url)["transitive_includes"]
    assert "permission denied" in etl.refused("drop", "seeds", "--db", reader_url)
    assert "permission denied" in etl.refused("load", SEEDS, "--snapshot", "x", "--db", reader_url)


def test_grants_survive_a_reload(etl, postgres_url, reader_url, tmp_path):
    folder = write_xml({"a.cpp": ["map"]}, tmp_path / "xml")
    etl("load", folder, "--snapshot", "seeds", "--db", postgres_url, "--schema", "doxygen")
    assert etl.views("--db", reader_url)["headers"][0][:2] == ("seeds", "map")


def test_a_users_own_view_survives_a_reload(etl, database, tmp_path):
    etl("load", SEEDS)
    execute(database, "CREATE VIEW mine AS SELECT file, header FROM transitive_includes")
    etl("load", write_xml({"a.cpp": ["map"]}, tmp_path / "xml"), "--snapshot", "seeds")
    assert etl.rows("SELECT file, header FROM mine") == [("a.cpp", "map")]
