"""Real Doxygen output under the settings that users have, against the source that made it."""

import pytest

from tests.support import truth
from tests.support.doxygen import keep_only, run_doxygen
from tests.support.sample import PROJECT

EXACT = {
    "default": {},
    "subdirs": {"CREATE_SUBDIRS": "YES", "CASE_SENSE_NAMES": "NO", "HTML_FILE_EXTENSION": ".xhtml"},
    "short": {"SHORT_NAMES": "YES", "OUTPUT_LANGUAGE": "French", "HTML_FILE_EXTENSION": ".htm"},
    "short svg": {"SHORT_NAMES": "YES", "DOT_IMAGE_FORMAT": "svg", "INTERACTIVE_SVG": "YES"},
    "no dot": {"HAVE_DOT": "NO", "OUTPUT_LANGUAGE": "Japanese", "GENERATE_TREEVIEW": "YES"},
    "base names": {"FULL_PATH_NAMES": "NO", "SOURCE_BROWSER": "YES"},
    "cut": {"DOT_GRAPH_MAX_NODES": 4},
    "shallow": {"MAX_DOT_GRAPH_DEPTH": 1},
}


@pytest.mark.parametrize("case", EXACT)
def test_lists_give_exact_answers(etl, tmp_path, case):
    out = run_doxygen(PROJECT, tmp_path, **EXACT[case])
    for folder in (out / "html", out / "xml", out):
        etl("load", folder, "--strict", "--snapshot", "demo")
        assert etl.depths() == truth.depths(PROJECT)
        assert etl.includes() == truth.includes(PROJECT)
        assert etl.completeness() == dict.fromkeys(PROJECT, "exact")
        assert etl.rows("SELECT count(*) FROM areas WHERE file_id IS NULL") == [(0,)]


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"HAVE_DOT": "NO"},
        {"DOT_IMAGE_FORMAT": "svg"},
        {"VERBATIM_HEADERS": "NO"},
        {"VERBATIM_HEADERS": "NO", "HAVE_DOT": "NO"},
        {"VERBATIM_HEADERS": "NO", "HIDE_UNDOC_RELATIONS": "NO"},
        {"SHOW_INCLUDE_FILES": "NO", "DOT_GRAPH_MAX_NODES": 5},
    ],
    ids=str,
)
def test_undocumented_headers_never_make_an_answer_silently_short(etl, tmp_path, settings):
    out = run_doxygen(PROJECT, tmp_path, {"lib/Heavy_Part.h"}, EXTRACT_ALL="NO", **settings)
    etl("load", out / "html", "--strict", "--snapshot", "demo")
    pairs, right = etl.pairs(), truth.depths(PROJECT).keys()
    assert pairs <= right
    completeness = etl.completeness()
    for file, header in right - pairs:
        allowed = ["partial"] if header in PROJECT else ["partial", "likely"]
        assert completeness.get(file, "partial") in allowed
    if "VERBATIM_HEADERS" not in settings:  # it is plain text in lists, and still one file
        kinds = etl.rows("SELECT header_kind FROM headers WHERE name = 'Heavy_Part.h'")
        assert kinds == [("header",)]

    etl("load", out, "--strict", "--snapshot", "demo")
    assert etl.depths() == truth.depths(PROJECT)


def test_svgs_alone_state_and_name_everything(etl, svg_site):
    etl("load", keep_only(svg_site / "html", "*.svg"), "--strict")
    assert etl.depths() == truth.depths(PROJECT)
    assert etl.completeness() == dict.fromkeys(PROJECT, "likely")


def test_svgs_that_lost_their_names_keep_their_direction(etl, svg_site):
    folder = keep_only(svg_site / "html", "*incl.svg")
    for number, picture in enumerate(sorted(folder.glob("*.svg"))):
        picture.rename(folder / str(number))
    etl("load", folder, "--strict")
    assert etl.depths() == truth.depths(PROJECT)


def test_a_red_box_marks_a_cut(etl, tmp_path):
    out = run_doxygen(PROJECT, tmp_path, DOT_IMAGE_FORMAT="svg", DOT_GRAPH_MAX_NODES=4)
    etl("load", keep_only(out / "html", "main_8cpp__incl.svg", "Core_8h__incl.svg"))
    completeness = etl.completeness()
    assert (completeness["src/main.cpp"], completeness["lib/Core.h"]) == ("partial", "likely")


@pytest.mark.parametrize("fixture", ["site", "svg_site"])
def test_copies_of_a_graph_count_once(etl, request, fixture):
    html = request.getfixturevalue(fixture) / "html"
    (html / "files.html").unlink()
    etl("load", html, "--strict")
    assert etl.rows("SELECT count(*) FROM maps") == [(len(list(html.glob("*incl.map"))),)]


@pytest.mark.parametrize(
    "settings", [{}, {"CASE_SENSE_NAMES": "NO"}, {"ALLOW_UNICODE_NAMES": "YES"}]
)
def test_odd_names(etl, tmp_path, settings):
    names = [
        "L" + "o" * 130 + ".h",
        "café.h",
        "a b/c d.h",
        "am&p.h",
        "pc%t.h",
        "class_y.h",
        "X86.h",
    ]
    project = {"all.cpp": names} | {name: ["stddef.h"] for name in names}
    out = run_doxygen(project, tmp_path, **settings)
    for folder in (out / "html", out / "xml"):
        etl("load", folder, "--strict", "--snapshot", "demo")
        assert etl.depths() == truth.depths(project)


def test_headers_from_a_tag_file_are_external(etl, tmp_path):
    tags = tmp_path / "lib.tag"
    run_doxygen({"lib/Core.h": []}, tmp_path / "lib", HAVE_DOT="NO", GENERATE_TAGFILE=tags)
    project = {"user.cpp": ["lib/Core.h", "map"]}
    out = run_doxygen(project, tmp_path / "user", TAGFILES=f"{tags}=https://example.org/api")
    etl("load", out / "html", "--strict", "--snapshot", "demo")
    assert etl.depths() == truth.depths(project)
    etl("load", keep_only(out / "html", "*.map"), "--snapshot", "demo")
    assert etl.rows("SELECT header, header_kind, header_key FROM headers") == [
        ("Core.h", "external", None)
    ]


def test_strip_prefix(etl, tmp_path):
    out = run_doxygen(PROJECT, tmp_path, STRIP_FROM_PATH="/nowhere", HAVE_DOT="NO")
    etl("load", out / "html", "--strip-prefix", tmp_path / "src")
    assert etl.depths() == truth.depths(PROJECT)


@pytest.mark.parametrize("kind", ["png", "svg"])
def test_a_tag_file_header_is_not_its_namesake_in_the_project(etl, tmp_path, kind):
    tags = tmp_path / "lib.tag"
    run_doxygen({"lib/util.h": []}, tmp_path / "lib", HAVE_DOT="NO", GENERATE_TAGFILE=tags)
    project = {"m.cpp": ["lib/util.h"], "app/util.h": ["big.h"], "big.h": []}
    settings = {"TAGFILES": tags, "SHOW_INCLUDE_FILES": "NO", "DOT_IMAGE_FORMAT": kind}
    etl("load", run_doxygen(project, tmp_path / "user", **settings) / "html", "--strict")
    assert {row["header_kind"] for row in etl.json("headers", "m.cpp")} == {"external"}


@pytest.mark.parametrize("kind", ["png", "svg"])
def test_plain_text_is_not_taken_for_a_shorter_namesake(etl, tmp_path, kind):
    project = {"m.cpp": ["sys/time.h", "a.h", "lib/c.h"], "a.h": ["time.h"], "c.h": []}
    project |= {"time.h": [], "lib/c.h": []}
    hidden = {"time.h", "lib/c.h"}
    out = run_doxygen(project, tmp_path, hidden, EXTRACT_ALL="NO", DOT_IMAGE_FORMAT=kind)
    etl("load", out / "html")
    assert {("m.cpp", "lib/c.h"), ("a.h", "time.h")} <= etl.includes() <= truth.includes(project)


def test_a_name_without_extension_may_be_an_undocumented_header(etl, tmp_path):
    project = {"m.cpp": ["mylib"], "n.cpp": ["vector"], "mylib": ["c.h"], "c.h": []}
    settings = {"FILE_PATTERNS": "*", "EXTENSION_MAPPING": "no_extension=C++", "HAVE_DOT": "NO"}
    settings |= {"EXTRACT_ALL": "NO", "SOURCE_BROWSER": "NO", "VERBATIM_HEADERS": "NO"}
    etl("load", run_doxygen(project, tmp_path, {"mylib"}, **settings) / "html")
    assert (etl.completeness()["m.cpp"], etl.completeness()["n.cpp"]) == ("partial", "likely")


@pytest.mark.parametrize("language", ["German", "Japanese", "Russian"])
def test_extract_all_is_recognised_in_other_languages(etl, tmp_path, language):
    out = run_doxygen({"a.h": ["QWidget"]}, tmp_path, OUTPUT_LANGUAGE=language, HAVE_DOT="NO")
    etl("load", out / "html")
    assert etl.completeness() == {"a.h": "exact"}


@pytest.mark.parametrize("ending", ["inc", "tpp"])
def test_a_file_that_doxygen_neither_parsed_nor_listed_is_partial(etl, tmp_path, ending):
    project = {"m.cpp": [f"t.{ending}"], f"t.{ending}": [], "n.cpp": ["map"]}
    project["larger.cpp"] = ["map", "set", "list"]  # so that the graph of m.cpp is not cut
    settings = {"FILE_PATTERNS": "*", "SOURCE_BROWSER": "NO", "XML_PROGRAMLISTING": "NO"}
    settings |= {"VERBATIM_HEADERS": "NO"}
    out = run_doxygen(project, tmp_path / "1", **settings)
    assert f"EXTENSION_MAPPING = {ending}=C++" in etl("load", out, "--snapshot", "demo")
    assert (etl.completeness()["m.cpp"], etl.completeness()["n.cpp"]) == ("partial", "likely")
    out = run_doxygen(project, tmp_path / "2", EXTENSION_MAPPING=f"{ending}=C++", **settings)
    etl("load", out, "--snapshot", "demo")
    is_recorded = (out / "xml" / "Doxyfile.xml").exists()  # from Doxygen 1.9.2
    assert etl.completeness()["m.cpp"] == ("likely" if is_recorded else "partial")


@pytest.mark.parametrize(
    ("settings", "doubted"),
    [
        ({"INPUT_FILTER": '"sed /hidden/d"'}, {"main.c", "a.h", "hidden.h"}),
        ({"FILTER_PATTERNS": '"*.c=sed /hidden/d"'}, {"main.c"}),
        ({"INPUT_FILTER": '"sed /hidden/d"', "FILTER_SOURCE_FILES": "NO"}, set()),
    ],
    ids=["all files", "some files", "listings unfiltered"],
)
def test_a_file_is_not_exact_if_a_filter_rewrote_its_listing(etl, tmp_path, settings, doubted):
    project = {"main.c": ["hidden.h", "a.h"], "a.h": [], "hidden.h": []}
    settings = {"FILTER_SOURCE_FILES": "YES", "HAVE_DOT": "NO", **settings}
    etl("load", run_doxygen(project, tmp_path, **settings) / "xml")
    assert {file for file, level in etl.completeness().items() if level != "exact"} == doubted
    assert (("main.c", "hidden.h") in etl.pairs()) == (not doubted)
