"""Small trees on which Doxygen's own record misleads, each with what a compiler does."""

import subprocess

import pytest

from tests.support.doxygen import doxygen_program, keep_only, run_doxygen
from tests.support.trees import write_tree


def build(tmp_path, tree, **settings):
    write_tree(tree, tmp_path / "src")
    return run_doxygen({}, tmp_path, **{"HAVE_DOT": "NO"} | settings)


def each_output(etl, out):
    """Loads the HTML, and then the XML in its place."""
    for output in ("html", "xml"):
        etl("load", out / output, "--strict", "--snapshot", "demo")
        yield output


def answer(etl, file):
    """What the file pulls in, what it possibly does, and its completeness."""
    sure, possible = (
        {h for f, h in etl.rows(f"SELECT file, header FROM {view}") if f == file}
        for view in ("transitive_includes", "possible_includes")
    )
    return sure, possible, etl.completeness()[file]


def doubt(etl, file):
    return dict(etl.rows("SELECT file, doubt FROM file_summary"))[file]


# Each has a tree, the answer for main.cpp, and the doubt about it.
CASES = {
    "a macro of the compiler": (
        {"main.cpp": '#ifdef __GNUC__\n#include "big.h"\n#endif\n', "big.h": "#include <regex>\n"},
        (set(), {"big.h", "regex"}, "conditional"),
        "main.cpp:2 includes big.h only if defined(__GNUC__)",
    ),
    "a header without an extension, which Doxygen passes over": (
        {"main.cpp": "#include <Widgets>\n", "Widgets": '#include "w.h"\n', "w.h": ""},
        ({"Widgets"}, set(), "likely"),
        "main.cpp:1 includes Widgets, but Doxygen never read that file",
    ),
    "headers of Qt and the standard, which have none either": (
        {"main.cpp": "#include <QWidget>\n#include <QtCore>\n#include <ctgmath>\n"},
        ({"QWidget", "QtCore", "ctgmath"}, set(), "exact"),
        None,
    ),
    "a macro of the includer": (
        {
            "main.cpp": '#define WITH_LOG\n#include "api.h"\n',
            "api.h": '#if defined WITH_LOG\n#include "log.h"\n#endif\n',
            "log.h": "",
        },
        ({"api.h"}, {"log.h"}, "conditional"),
        "api.h:2 includes log.h only if defined(WITH_LOG)",
    ),
    "a namesake of a system header": (
        {
            "main.cpp": "#include <signal.h>\n",
            "port/signal.h": '#include <signal.h>\n#include "numbers.h"\n',
            "port/numbers.h": "",
        },
        ({"signal.h"}, {"port/signal.h", "port/numbers.h"}, "conditional"),
        "main.cpp:1 includes signal.h, which could also be the project's port/signal.h",
    ),
    "a namesake that another branch takes": (
        {
            "main.cpp": '#ifdef _WIN32\n#include "getopt.h"\n#else\n#include <getopt.h>\n#endif\n',
            "getopt.h": "",
        },
        ({"getopt.h"}, {"./getopt.h"}, "conditional"),
        "main.cpp:2 includes getopt.h only if defined(_WIN32)",
    ),
    "two files of one name": (
        {
            "main.cpp": '#include "os.h"\n',
            "unix/os.h": '#include "fd.h"\n',
            "unix/fd.h": "",
            "win/os.h": "",
        },
        ({"os.h"}, {"unix/os.h", "unix/fd.h", "win/os.h"}, "conditional"),
        "main.cpp:1 includes os.h, which could be unix/os.h or win/os.h",
    ),
    "the name that a header is installed under": (
        {
            "main.cpp": "#include <net2/url.h>\n",
            "lib/url.h": '#include "host.h"\n',
            "lib/host.h": "",
        },
        ({"net2/url.h"}, {"lib/url.h", "lib/host.h"}, "conditional"),
        "main.cpp:1 includes net2/url.h, which could be lib/url.h",
    ),
    "a path upwards from an include folder": (
        {"main.cpp": '#include "../all.h"\n', "lib/all.h": ""},
        ({"../all.h"}, {"lib/all.h"}, "conditional"),
        "main.cpp:1 includes ../all.h, which could be lib/all.h",
    ),
    "a file outside the input": (
        {"main.cpp": '#include "ops.def"\n', "ops.def": '#include "op.h"\n', "op.h": ""},
        ({"ops.def"}, set(), "likely"),
        "main.cpp:1 includes ops.def, but Doxygen never read that file",
    ),
    "a generated header among the project's": (
        {"main.cpp": "#include <lib/version.h>\n", "include/lib/api.h": ""},
        ({"lib/version.h"}, set(), "likely"),
        "main.cpp:1 includes lib/version.h, but Doxygen never read that file",
    ),
    "a macro for a name": (
        {"main.cpp": "#include CONFIG_FILE\n#include <map>\n"},
        ({"map"}, set(), "partial"),
        "main.cpp:1 includes CONFIG_FILE, a macro that could name any file",
    ),
    "a line hidden from the documentation": (
        {"main.cpp": '/// \\cond\n#include "detail.h"\n/// \\endcond\n', "detail.h": ""},
        ({"detail.h"}, set(), "exact"),
        None,
    ),
    "a line that the listing garbles": (
        {"main.cpp": '#include <map> // a\n/** b\n */ #include "c.h"\nint d;\n', "c.h": ""},
        ({"map", "c.h"}, set(), "partial"),
        "in the listing of main.cpp, Doxygen joined line 1 to a later one "
        "when it left a comment out",
    ),
    "a header unit": (
        {"main.cpp": 'import "a.h";\n/*\nimport <set>;\n*/\n', "a.h": "#include <map>\n"},
        ({"a.h", "map"}, set(), "exact"),
        None,
    ),
    "a copied guard": (
        {
            "main.cpp": '#include "a.h"\n#include "b.h"\n',
            "a.h": "#ifndef A_H\n#define A_H\nint a;\n#endif\n",
            "b.h": "#ifndef A_H\n#define A_H\n#include <map>\n#endif\n",
        },
        ({"a.h", "b.h", "map"}, set(), "conditional"),
        "a.h defines A_H, the guard of b.h",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_answer_and_its_doubt(etl, tmp_path, case):
    tree, right, phrase = CASES[case]
    for _ in each_output(etl, build(tmp_path, tree)):
        assert (answer(etl, "main.cpp"), doubt(etl, "main.cpp")) == (right, phrase)
        assert etl.json("cycles") == []


def test_include_lines_has_repeats_and_skipped_lines(etl, tmp_path):
    text = """/** @file
 * #include "comment.h"
 */
#include "a.h"
#if defined(FAST) && BITS > 32
#  include <map>
#else
#  include <set>
#endif
#include "a.h"
"""
    for _ in each_output(etl, build(tmp_path, {"m.cpp": text, "a.h": ""})):
        assert etl.rows("SELECT line, header, condition, taken FROM include_lines ORDER BY 1") == [
            (4, "a.h", None, True),
            (6, "map", "defined(FAST) && BITS > 32", False),
            (8, "set", "!(defined(FAST) && BITS > 32)", True),
            (10, "a.h", None, True),
        ]
        assert etl.rows("SELECT line_count FROM file_summary WHERE file = 'm.cpp'") == [(10,)]


def test_questions_show_a_skipped_line(etl, tmp_path):
    tree, _, _ = CASES["a macro of the compiler"]
    etl("load", build(tmp_path, tree) / "xml")
    for question in (["headers", "main.cpp"], ["includers", "big.h"], ["why", "main.cpp", "regex"]):
        shown = etl(*question)
        assert "main.cpp:2" in shown
        assert "defined(__GNUC__)" in shown
    (tmp_path / "rules.toml").write_text('[[forbid]]\nfiles = "main.cpp"\nheaders = "big.h"\n')
    result = etl.attempt("check", "rules.toml")
    assert result.status != 0
    assert "main.cpp:2" in result.out


def test_a_source_without_a_listing_is_not_exact(etl, tmp_path):
    tree, _, _ = CASES["a macro of the compiler"]
    etl("load", build(tmp_path, tree, SOURCE_BROWSER="NO") / "html")
    assert etl.completeness() == {"main.cpp": "likely", "big.h": "exact"}


def test_a_site_with_nothing_but_listings(etl, tmp_path):
    guarded = '#ifndef LIB_API\n#define LIB_API\n#include "base.h"\n#endif\n'
    tree = {"main.cpp": '#include "api.h"\n', "api.h": guarded, "base.h": ""}
    etl("load", build(tmp_path, tree, SHOW_INCLUDE_FILES="NO") / "html", "--strict")
    assert answer(etl, "main.cpp") == ({"api.h", "base.h"}, set(), "exact")


def test_a_listing_gives_the_includes_of_a_file_that_doxygen_does_not_parse(etl, tmp_path):
    tree = {"main.cpp": '#include "ops.inc"\n', "ops.inc": '#include "op.h"\n', "op.h": ""}
    for _ in each_output(etl, build(tmp_path, tree, FILE_PATTERNS="*")):
        assert answer(etl, "main.cpp") == ({"ops.inc", "op.h"}, set(), "exact")


@pytest.mark.parametrize("name", ["concepts", "functions_fwd", "classify"])
def test_a_header_named_like_one_of_doxygens_own_pages(etl, tmp_path, name):
    tree = {"main.cpp": f"#include <{name}>\n", f"std/{name}": '#include "x.h"\n', "std/x.h": ""}
    settings = {"FILE_PATTERNS": "*", "EXTENSION_MAPPING": "no_extension=C++"}
    for _ in each_output(etl, build(tmp_path, tree, SOURCE_BROWSER="NO", **settings)):
        assert answer(etl, "main.cpp")[0] == {f"std/{name}", "std/x.h"}


def test_an_idl_import(etl, tmp_path):
    tree = {
        "shop.idl": 'import "cart.idl";\n#include "price.h"\ninterface Shop{};\n',
        "cart.idl": '#include "item.h"\ninterface Cart{};\n',
    }
    for _ in each_output(
        etl, build(tmp_path, tree | {"price.h": "", "item.h": ""}, HAVE_DOT="YES")
    ):
        assert answer(etl, "shop.idl")[0] == {"cart.idl", "item.h", "price.h"}


@pytest.mark.parametrize("shape", ["ellipse", "circle", "hexagon"])
def test_boxes_of_other_shapes(etl, tmp_path, shape):
    settings = subprocess.run([doxygen_program(), "-g", "-"], capture_output=True, text=True).stdout
    if "DOT_NODE_ATTR" not in settings:
        pytest.skip("this Doxygen draws only rectangles; tests/extract has such a map")
    tree = {"main.cpp": '/** @file */\n#include "a.h"\n', "a.h": '#include "b.h"\n', "b.h": ""}
    out = build(tmp_path, tree, HAVE_DOT="YES", EXTRACT_ALL="NO", DOT_NODE_ATTR=f'"shape={shape}"')
    for kept in ("*", "*.map"):
        etl("load", keep_only(out / "html", kept), "--strict", "--snapshot", "demo")
        assert answer(etl, "main.cpp")[0] == {"a.h", "b.h"}


def test_pages_that_a_disk_without_case_has_merged(etl, tmp_path):
    tree = {"a.cpp": '#include "x/log.h"\n', "x/log.h": '#include "file.h"\n', "x/file.h": ""}
    tree |= {"y/LOG.h": '#include "math2.h"\n', "y/math2.h": ""}
    html = build(tmp_path, tree, CASE_SENSE_NAMES="YES") / "html"
    for page in list(html.glob("LOG_8h*")):
        page.replace(html / page.name.lower())
    assert "CASE_SENSE_NAMES = NO" in etl("load", html)
    assert answer(etl, "a.cpp") == ({"x/log.h"}, set(), "partial")


def test_xml_inside_the_html_is_one_snapshot(etl, tmp_path):
    tree = {"main.cpp": '#include "a.h"\n', "a.h": ""}
    etl("load", build(tmp_path, tree, HTML_OUTPUT="docs", XML_OUTPUT="docs/xml") / "docs")
    assert len(etl.json("snapshots")) == 1


@pytest.mark.parametrize(
    ("entry", "problems"),
    [("<code>#using a.h</code><br />", []), ("", [("main_8cpp__incl.map", "conflict")])],
    ids=["not understood", "contradicted by a graph"],
)
def test_a_misread_list_is_in_doubt(etl, tmp_path, entry, problems):
    tree = {"main.cpp": '#include <map>\n#include "a.h"\n', "a.h": ""}
    html = build(tmp_path, tree, HAVE_DOT="YES", SOURCE_BROWSER="NO") / "html"
    page = html / "main_8cpp.html"
    before, _, rest = page.read_text().partition("<code>#include &quot;")
    page.write_text(before + entry + rest.partition("<br />")[2])
    etl("load", html)
    assert answer(etl, "main.cpp") == ({"map", "a.h"}, set(), "partial")
    assert set(problems) <= set(etl.problems())
