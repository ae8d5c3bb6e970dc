"""Unusual sites that are whole load as the usual one does. Those that are not name the cause."""

import re
import shutil

import pytest

from etl.extract.doxygen.readers.file_index import checksum
from etl.extract.doxygen.readers.index_sentences import INTRODUCES_EVERY_FILE
from tests.support import truth
from tests.support.doxygen import doxygen_program, run_doxygen
from tests.support.index_sentences import opening_sentence
from tests.support.sample import PROJECT


def assert_loads_exactly(etl, folder):
    etl("load", folder, "--strict", "--snapshot", "demo")
    assert etl.depths() == truth.depths(PROJECT)
    assert etl.completeness() == dict.fromkeys(PROJECT, "exact")


@pytest.mark.parametrize(
    "settings",
    [
        {"HTML_FILE_EXTENSION": ".asp"},
        {"HTML_FILE_EXTENSION": ".HTML"},
        {"DOT_IMAGE_FORMAT": "svg:cairo", "HAVE_DOT": "YES", "INCLUDED_BY_GRAPH": "NO"},
        {"SEARCHENGINE": "YES"},
    ],
    ids=str,
)
def test_settings(etl, tmp_path, settings):
    assert_loads_exactly(
        etl, run_doxygen(PROJECT, tmp_path, **{"HAVE_DOT": "NO"} | settings) / "html"
    )


def test_a_footer_that_leaves_the_page_open(etl, tmp_path):
    (tmp_path / "footer").write_text("<p>Ours</p>")
    out = run_doxygen(PROJECT, tmp_path, HAVE_DOT="NO", HTML_FOOTER=tmp_path / "footer")
    assert_loads_exactly(etl, out / "html")


@pytest.mark.parametrize("output", ["html", "xml"])
def test_extensions_in_capitals(etl, site, output):
    for path in list((site / output).glob(f"*.{output}")):
        path.rename(path.with_suffix(path.suffix.upper()))
    assert_loads_exactly(etl, site / output)


def test_minified_pages(etl, site):
    for page in (site / "html").glob("*.html"):
        text = re.sub(r"(?s)<!--.*?-->|</body>|</html>", "", page.read_text())
        text = re.sub(r'="([\w.-]+)"(?=[ >])', r"=\1", text)
        page.write_text(re.sub(r"\s+", " ", re.sub(r">\s*\n\s*<", "><", text)))
    assert_loads_exactly(etl, site / "html")


def test_an_ampersand_in_the_projects_name(etl, tmp_path):
    out = run_doxygen(PROJECT, tmp_path, HAVE_DOT="NO", PROJECT_NAME='"R&D <kit>"')
    has_name = (out / "xml" / "Doxyfile.xml").exists()  # from Doxygen 1.9.2
    for output in ("html", "xml") if has_name else ("html",):
        etl("load", out / output, "--snapshot", "demo")
        assert etl.rows("SELECT project FROM snapshots") == [("R&D <kit>",)]


@pytest.mark.parametrize("output", ["html", "xml"])
def test_an_input_that_matched_no_file_is_named_as_the_cause(etl, tmp_path, output):
    out = run_doxygen({"lib/a.h": ["map"]}, tmp_path, RECURSIVE="NO", HAVE_DOT="NO")
    assert "Doxygen read no C or C++ file; check INPUT" in etl.refused("load", out / output)


@pytest.mark.parametrize("language", ["English", "Korean", "Polish", "Spanish"])
def test_the_checksums_are_of_doxygens_sentences(language):
    every, documented = (opening_sentence(doxygen_program(), language, e) for e in ("YES", "NO"))
    assert INTRODUCES_EVERY_FILE[checksum(every)] == language
    assert checksum(documented) not in INTRODUCES_EVERY_FILE


def stop_xml(xml, kept):
    index = xml / "index.xml"
    index.write_bytes(index.read_bytes()[:kept])
    (xml / "main_8cpp.xml").unlink()


def stop_html(html):
    for name in ("index.html", "files.html", "main_8cpp.html"):
        (html / name).unlink()


@pytest.mark.parametrize(
    ("output", "stop"),
    [
        ("xml", lambda xml: stop_xml(xml, 0)),
        ("xml", lambda xml: stop_xml(xml, 400)),
        ("html", stop_html),
        ("html", lambda html: (html / "main_8cpp.html").write_text("")),
    ],
    ids=["empty index", "half an index", "no index yet", "a page is being written"],
)
def test_an_unfinished_run_is_an_error_and_changes_nothing(etl, database, site, output, stop):
    etl("load", site / output, "--snapshot", "demo")
    before = etl.views()
    stop(site / output)
    archive = shutil.make_archive("stopped", "zip", site / output)
    for paths in ([site / output], [site], [archive], sorted((site / output).iterdir())):
        assert "Doxygen has not finished" in etl.refused("load", *paths, "--snapshot", "demo")
    assert etl.views() == before
