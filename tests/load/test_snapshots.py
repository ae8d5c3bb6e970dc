import shutil
from pathlib import Path

import pytest

from benchmarks.generate import chain, write_xml
from etl.database.tables import metadata
from tests.support import SEEDS, truth
from tests.support.databases import execute
from tests.support.maps import map_text, write_files
from tests.support.sample import PROJECT


def contents(etl):
    return {table: sorted(etl.rows(f"SELECT * FROM {table}"), key=str) for table in metadata.tables}


def test_loading_again_changes_nothing(etl, database):
    folder = shutil.copytree(SEEDS, Path("maps"))
    etl("load", folder)
    before = contents(etl)
    for path in folder.iterdir():
        path.touch()
    assert etl("load", folder).startswith("Unchanged")
    assert contents(etl) == before


def test_a_reload_replaces_one_snapshot(etl, database):
    folder = shutil.copytree(SEEDS, Path("maps"))
    etl("load", folder)
    etl.load_project(PROJECT)
    next(folder.glob("000*")).unlink()
    assert "4 maps" in etl("load", folder)
    assert etl.rows("SELECT file FROM file_summary WHERE file LIKE '%BaseMemory%'") == []
    query = "SELECT file, header FROM transitive_includes WHERE snapshot = 'demo'"
    assert set(etl.rows(query)) == truth.depths(PROJECT).keys()


def test_a_default_name_is_never_taken_from_another_input(etl, database):
    for owner in "ab":
        write_files(Path(owner, "lib/docs/html"), {"1": map_text(f"{owner}.cpp", "x_8h")})
        etl("load", f"{owner}/lib/docs/html")
    query = "SELECT snapshot, file FROM direct_includes ORDER BY 1, 2"
    assert etl.rows(query) == [("lib", "a.cpp"), ("lib (2)", "b.cpp")]
    etl("drop", "lib")
    write_files(Path("b/lib/docs/html"), {"2": map_text("new.cpp", "x_8h")})
    etl("load", "b/lib/docs/html")
    assert etl.rows(query) == [("lib (2)", "b.cpp"), ("lib (2)", "new.cpp")]


def test_drop_leaves_no_row(etl, database, site):
    (site / "html" / "x_8h__incl.map").write_text("<map")
    etl("load", site)
    unused = {"omitted_includes", "possible_direct_includes", "possible_pull_ins", "directives"}
    unused |= {"compiled_units", "omitted_lines", "named_dependencies"}
    assert {table for table, rows in contents(etl).items() if not rows} <= unused
    assert "no snapshot other" in etl.refused("drop", "other")
    etl("drop", "Demo 2.1")
    assert not any(contents(etl).values())


def test_drop_takes_several_names_or_none_and_gives_the_space_back(etl, database):
    def size():
        if "://" in database:
            return etl.rows("SELECT pg_total_relation_size('pull_ins')")[0][0]
        return Path(database).stat().st_size

    etl("load", SEEDS)
    small, pairs = size(), etl.pairs()
    folder = write_xml(chain(250), Path("xml"))
    for name in "ab":
        etl("load", folder, "--snapshot", name)
    assert size() > 1.5 * small
    assert "no snapshot c" in etl.refused("drop", "a", "c")
    assert etl("drop", "a", "b", "a") == "Dropped a, b.\n"
    assert (size() <= small, etl.pairs()) == (True, pairs)


def test_a_load_after_the_user_deleted_from_snapshots(etl):
    """SQLite lets that through, and gives the next snapshot the same id."""
    etl("load", SEEDS)
    execute("includes.db", "DELETE FROM snapshots")
    etl.load_project(PROJECT)
    assert etl.depths() == truth.depths(PROJECT)
    assert etl.rows("SELECT count(*) FROM areas") == [(0,)]


def test_a_broken_map_stops_only_a_strict_load(etl, database):
    folder = shutil.copytree(SEEDS, Path("maps"))
    etl("load", folder, "--strict")
    before = contents(etl)
    (folder / "cut.txt").write_text(map_text("a.cpp", "b_8h")[:-20])
    assert "cut.txt: it is incomplete" in etl.refused("load", folder, "--strict")
    assert contents(etl) == before
    assert "cut.txt: it is incomplete" in etl("load", folder)
    assert etl.problems() == [("cut.txt", "broken")]
    assert "--strict" in etl.refused("load", folder, "--strict")


@pytest.mark.parametrize(
    ("path", "cause"), [("absent", "does not exist"), (".", "No include graph")]
)
def test_bad_input_gives_one_line_and_no_database(etl, path, cause):
    (line,) = etl.refused("load", path).splitlines()
    assert cause in line
    assert list(Path().iterdir()) == []
