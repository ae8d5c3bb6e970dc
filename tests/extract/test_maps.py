import pytest

from etl.errors import DamagedDocumentError
from etl.extract.doxygen.reading import read_bytes
from tests.support import SEEDS
from tests.support.maps import map_text, write_files

WITH_EDGES = """<map id="a.h" name="a.h">
<area shape="rect" id="Node000001" title=" " alt="" coords="5,5,90,31"/>
<area shape="rect" id="Node000002" href="$b_8h.html" title=" " alt="" coords="5,79,90,104"/>
<area shape="poly" id="edge1_Node000001_Node000002" title=" " alt="" coords="{}"/>
</map>"""
ARROW_DOWN, ARROW_UP = "50,31,50,65,45,65,45,31", "50,45,50,79,45,79,45,45"
OLD_AREA = '<area shape="rect" {}href="$b_8h{}" title="b.h" alt="" coords="5,80,90,107"{}>\n'
DIALECTS = {
    "1.5": OLD_AREA.format("", "-source.html", ""),
    "1.7": '<map id="G" name="G">\n' + OLD_AREA.format('id="node3" ', ".html", "/") + "</map>",
    "1.8": '<map id="a.h" name="a.h">\n' + OLD_AREA.format('id="node4" ', ".html", "/") + "</map>",
    "1.9.4": map_text("a.h", "b_8h"),
    "1.9.7": WITH_EDGES.format(ARROW_DOWN),
}


@pytest.mark.parametrize("version", DIALECTS)
def test_every_dialect(etl, tmp_path, version):
    etl("load", write_files(tmp_path / "maps", {"a_8h__incl.map": DIALECTS[version]}))
    assert etl.pairs() == {("a.h", "b.h")}
    evidence = {"1.9.4": [("deduced",)], "1.9.7": [("stated",)]}.get(version, [])
    assert etl.rows("SELECT evidence FROM direct_includes") == evidence
    assert etl.rows("SELECT count(*) FROM areas") == [(2 if evidence else 1,)]


@pytest.mark.parametrize(("outline", "pair"), [(ARROW_DOWN, "ab"), (ARROW_UP, "ba")])
def test_edge_areas_tell_the_direction(etl, tmp_path, outline, pair):
    etl("load", write_files(tmp_path / "maps", {"1": WITH_EDGES.format(outline)}))
    assert etl.includes() == {(f"{pair[0]}.h", f"{pair[1]}.h")}


@pytest.mark.parametrize(
    ("shape", "coords"), [("poly", "5,91,47,79,90,91,47,104"), ("circle", "47,91,12")]
)
def test_a_box_of_another_shape_is_no_edge(etl, tmp_path, shape, coords):
    text = WITH_EDGES.format(ARROW_DOWN).replace("5,79,90,104", coords)
    text = text.replace('"rect" id="Node000002"', f'"{shape}" id="Node000002"')
    etl("load", write_files(tmp_path / "maps", {"a_8h__incl.map": text}), "--strict")
    assert etl.includes() == {("a.h", "b.h")}


def test_an_area_that_is_not_understood_is_not_skipped():
    text = map_text("a.h", "b_8h").replace('"rect" id="node2"', '"star" id="node2"')
    with pytest.raises(DamagedDocumentError, match="unknown shape"):
        read_bytes("map", "a_8h__incl.map", text.encode())


@pytest.mark.parametrize(("version", "problems"), [("1.5", []), ("1.9.4", ["broken"])])
def test_an_empty_file_is_sound_only_among_very_old_maps(etl, tmp_path, version, problems):
    files = {"a_8h__incl.map": DIALECTS[version], "b_8h__incl.map": ""}
    etl("load", write_files(tmp_path / "maps", files))
    assert [problem for _, problem in etl.problems()] == problems


def test_an_empty_map_alone_is_no_snapshot(etl, tmp_path):
    folder = write_files(tmp_path / "maps", {"a_8h__incl.map": ""})
    assert "No include graph" in etl.refused("load", folder)


def test_entities_in_titles():
    text = map_text("x&#45;y.h", None).replace('title=" "', 'title="&foo; &amp; &#160;é"')
    (map_,) = read_bytes("map", "1", text.encode()).maps
    assert (map_.path, map_.links[0]) == ("x-y.h", (None, "&foo; & \xa0é"))


@pytest.mark.parametrize(
    "save",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b'title=" "', b'title="caf\xe9"'),
        lambda data: data[data.index(b"<") :].replace(b"\n", b""),
    ],
    ids=["crlf", "bom", "latin-1", "one line"],
)
def test_however_a_seed_is_saved(etl, tmp_path, save):
    seed = SEEDS / "004_bf03e8a3985e5e67.txt"
    (tmp_path / "saved").write_bytes(save(seed.read_bytes()))
    etl("load", seed, "--db", "clean.db")
    etl("load", "saved")
    assert etl.depths() == etl.depths("--db", "clean.db") != {}


def test_utf16_is_refused_by_name(etl, tmp_path):
    (tmp_path / "1.txt").write_text(map_text("a.cpp", "b_8h"), encoding="utf-16")
    assert "UTF-16" in etl.refused("load", "1.txt")


def test_a_map_cut_at_any_byte_is_broken():
    data = map_text("a.h", "b_8h", "c_8h").encode().strip()
    for end in range(1, len(data)):
        with pytest.raises(DamagedDocumentError):
            read_bytes("map", "a_8h__incl.map", data[:end])


def test_other_graphs_are_counted_and_add_nothing(etl, tmp_path):
    others = {
        "classApp__coll__graph.map": map_text("App", "classBase"),
        "a_8h_a0123_cgraph.map": map_text("run", "b_8h"),
        "1": map_text("App", "classBase"),
        "2": map_text("run", "b_8h").replace(".html", ".html#a12"),
        "3": map_text("src", f"dir_8{'0' * 31}"),
        "4": map_text("Lonely", None),
    }
    files = others | {"a_8cpp__incl.map": map_text("a.cpp", "c_8h"), "firmware.map": "Memory map"}
    etl("load", write_files(tmp_path / "maps", files))
    assert etl.rows("SELECT skipped_graph_count FROM snapshots") == [(6,)]
    assert (etl.pairs(), etl.problems()) == ({("a.cpp", "c.h")}, [])
