import json
from pathlib import Path

import pytest

from benchmarks.generate import write_xml
from etl.cli import run
from tests.support import SEEDS, trees, truth
from tests.support.compiler import write_build
from tests.support.doxygen import run_doxygen
from tests.support.sample import PROJECT
from tests.support.trees import filler, load_build, load_listings


@pytest.fixture
def check(etl):
    def check(rules, *options):
        Path("rules.toml").write_text(rules, encoding="utf-8-sig")
        status, out, err = etl.attempt("check", "rules.toml", *options)
        return status, out if "json" in options else out + err

    return check


@pytest.fixture(scope="module")
def sample_database(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    assert run(["load", str(write_xml(PROJECT, folder / "xml")), "--db", str(folder / "db")]) == 0
    return folder / "db"


def findings(check, rules):
    status, out = check(rules, "--format", "json")
    rows = [(row["status"], row["file"], row["detail"]) for row in json.loads(out)]
    assert status == bool(rows)
    return rows


@pytest.mark.parametrize(
    ("rules", "status", "text"),
    [
        ('[[forbid]]\nfiles = "*.cpp"\nheaders = "lib/p*.h"', 1, "-> lib/ping.h\n"),
        ('[[forbid]]\nfiles = "lib/"\nheaders = "src/**"', 0, "Breaches: 0. Unsettled: 0."),
        ('[[forbid]]\nfiles = ["src/*", "!App.h", "!main.cpp"]\nheaders = "map"', 0, "Breaches: 0"),
        ('[[forbid]]\nheaders = "windows.h"', 2, "add may_be_absent = true"),
        ('[[forbid]]\nheaders = "windows.h"\nmay_be_absent = true', 0, "Breaches: 0"),
        ('[[forbid]]\nfiles = "tool.cpp"\nheaders = "STDIO.H"\nmay_be_absent = true', 1, "stdio.h"),
        ('[[forbid]]\nfiles = "src/util.h"\nheaders = "!lib/"', 1, "-> stdio.h"),
        ('[[budget]]\nname = "slim"\nmax_headers = 9', 1, "slim: src/main.cpp: it pulls in 10"),
        ("[[budget]]\nmax_headers = 10", 0, "Breaches: 0"),
        ("[[budget]]\nmax_headers = 6\nexternals = false", 0, "Breaches: 0"),
        ("[[budget]]\nmax_headers = 5\nexternals = false", 1, "Breaches: 1"),
        ("[[no_cycles]]", 1, "Breaches: 1"),
        ('[[no_cycles]]\nfiles = "src/**"', 0, "Breaches: 0"),
        ('[[no_cycles]]\nfiles = "!src/"', 1, "Breaches: 1"),
        ('[[no_cycles]]\nfiles = ["*.h", "!lib/"]', 0, "Breaches: 0"),
        ('[[no_cycles]]\nfiles = ["**", "!bil/"]', 2, "!bil/ matches no file"),
        ('[[no_cycles]]\nfiles = ["lib/", "!lib/"]', 2, "leaves no file"),
        ('[[no_cycles]]\nfiles = ["src/**", "bil/**"]', 2, "no_cycles 1: The glob bil/** matches"),
        ('[[forbid]]\nheaders = ["map", "windwos.h"]', 2, "windwos.h matches no file"),
        ('[[forbid]]\nheaders = ["map", "!map"]', 2, "leaves no file"),
        ('[[forbid]]\nheaders = "<map>"\nmay_be_absent = true', 1, "-> map"),
        ('[[forbid]]\nheaders = "[z-a].h"', 2, "not a valid glob"),
        ("[[budget]]\nmax_header = 6", 2, "max_header"),
        ("[[budget]]", 2, "needs max_headers or max_lines"),
        ("[[growth]]", 2, "Add --baseline"),
        ("[[growth]]\n[[budget]]\nmax_headers = 10", 0, "growth 1 was not applied"),
        ('[forbid]\nheaders = "map"', 2, "[[forbid]]"),
        ("[[budget", 2, "not a valid rules file"),
        ("", 2, "has no [[forbid]]"),
    ],
)
def test_rules(sample_database, check, rules, status, text):
    got_status, output = check(rules, "--db", sample_database)
    assert got_status == status
    assert text in output


@pytest.mark.parametrize(
    "rules",
    [
        "[[no_cycles]]",
        "[[budget]]\nmax_headers = 500",
        '[[forbid]]\nfiles = "BaseMemoryManager.cpp"\nheaders = "SampleMemoryManager.hpp"',
        '[[forbid]]\nfiles = "NeonBackendModelContext.hpp"\nheaders = "include/armnn/Types.hpp"',
        '[[forbid]]\nfiles = "NeonBackendModelContext.hpp"\nmay_be_absent = true\n'
        'headers = ["SampleMemoryManager.hpp", "iostream"]',
    ],
)
def test_what_partial_data_cannot_settle_does_not_pass(etl, check, rules):
    etl("load", SEEDS)
    status, output = check(rules)
    assert (status, output.split(":")[0]) == (1, "unsettled")
    assert check(rules, "--allow-unsettled") == (0, output)


PLATFORMS = {
    "main.cpp": '// main\n#include "os.h"\n',
    "plain.cpp": '#include "big.h"\n',
    "os.h": '#ifdef _WIN32\n#include <Windows.h>\n#include "win.h"\n#endif\n',
    "win.h": '#include "os.h"\n' + filler(99),
    "big.h": filler(50),
}


def test_a_possible_include_leaves_only_the_rules_that_it_would_breach_open(etl, database, check):
    load_listings(etl, PLATFORMS, "demo")
    ((status, file, detail),) = findings(
        check, '[[forbid]]\nfiles = "*.cpp"\nheaders = "windows.h"'
    )
    assert (status, file) == ("unsettled", "main.cpp")
    assert detail.startswith("possibly main.cpp:2 -> os.h:2 (if ")
    assert detail.endswith(") -> Windows.h")
    assert "_WIN32" in detail

    assert findings(check, '[[forbid]]\nfiles = "*.cpp"\nheaders = "big.h"') == [
        ("breach", "plain.cpp", "plain.cpp:1 -> big.h")
    ]
    assert [row[:2] for row in findings(check, "[[no_cycles]]")] == [("unsettled", "os.h")]

    def over(limit):
        return [row[:2] for row in findings(check, f'[[budget]]\nfiles = "*.cpp"\n{limit}')]

    assert over("max_headers = 3") == over("max_lines = 106") == []
    assert over("max_headers = 2") == over("max_lines = 105") == [("unsettled", "main.cpp")]
    assert over("max_lines = 51") == [("unsettled", "main.cpp")]
    assert over("max_lines = 50") == [("breach", "plain.cpp"), ("unsettled", "main.cpp")]


def test_without_listings_a_rule_holds_with_a_note_and_lines_are_refused(etl, check):
    load_listings(etl, PLATFORMS, "demo", XML_PROGRAMLISTING="NO")
    status, output = check('[[forbid]]\nheaders = "windows.h"\nmay_be_absent = true')
    assert (status, "cannot rule one out (likely)" in output) == (0, True)
    status, output = check("[[budget]]\nmax_lines = 1000")
    assert (status, "cannot be counted in lines" in output) == (2, True)


def test_a_budget_in_lines_is_unsettled_where_a_file_has_no_listing(etl, check, tmp_path):
    site = run_doxygen(PROJECT, tmp_path, SOURCE_BROWSER="NO", HAVE_DOT="NO")
    etl("load", site / "html")  # by default, only headers have listings there
    rows = findings(check, "[[budget]]\nmax_lines = 1000")
    assert [row[:2] for row in rows] == [("unsettled", f"src/{n}.cpp") for n in ("main", "tool")]


@pytest.mark.parametrize(
    ("forbidden", "offenders"),
    [
        ("db/*", ["long.c", "short.c"]),  # one header in two spellings
        ("net/socket.h", ["inner.c", "wrapped.c"]),  # behind "socket.h", and #include_next
        ("sdk/**", []),  # a folder above all that are searched
    ],
)
def test_a_compilers_external_is_forbidden_by_any_of_its_names(etl, check, forbidden, offenders):
    sdk = {"db/client.h": "", "net/socket.h": "", "net/all.h": '#include "socket.h"\n'}
    trees.write_tree(sdk, Path("sdk"))
    files = {
        "short.c": "#include <client.h>\n",
        "long.c": "#include <db/client.h>\n",
        "inner.c": "#include <net/all.h>\n",
        "wrapped.c": "#include <net/socket.h>\n",
        "compat/net/socket.h": "#include_next <net/socket.h>\n",
    }
    etl("load", write_build("project", files, flags="-Icompat -I../sdk -I../sdk/db"))
    rule = f'[[forbid]]\nfiles = "*.c"\nheaders = "{forbidden}"\nmay_be_absent = true'
    assert [row[:2] for row in findings(check, rule)] == [("breach", file) for file in offenders]
    assert etl.json("why", "long.c", "db/client.h")[0]["header"] == "client.h"


def test_a_source_is_judged_by_its_own_translation_unit(etl, check):
    tree = {
        "short.cpp": '#include "os.h"\n',
        "long.cpp": '#include "os.h"\n#include "far.h"\n',
        "clear.cpp": '#include "os.h"\n#include <stdlib.h>\n#include <wchar.h>\n',
        "os.h": '#ifdef GUI\n#include "gui.h"\n#endif\n',
        "far.h": '#include "farther.h"\n',
        "farther.h": '\n#include "gui.h"\n',
        "gui.h": filler(1),
    }
    load_build(etl, tree, "demo", {"short.cpp": ["-DGUI"]})
    rows = findings(check, '[[forbid]]\nfiles = "*.cpp"\nheaders = "gui.h"')
    assert [row[1] for row in rows] == ["long.cpp", "short.cpp"]
    assert rows[0][2] == "long.cpp:2 -> far.h:1 -> farther.h:2 -> gui.h"
    assert findings(check, "[[no_cycles]]") == []
    assert [row[1] for row in findings(check, "[[budget]]\nmax_lines = 100")] == ["clear.cpp"]
    assert findings(check, "[[budget]]\nmax_lines = 100\nexternals = false") == []


def test_a_comment_keeps_names_as_text_and_stays_short(etl, check):
    sources = {f"s{number:02}.cpp": ["*@x|y*.h"] for number in range(60)}
    etl.load_project(sources | {"*@x|y*.h": []})
    status, comment = check('[[forbid]]\nname = "<b>"\nheaders = "*.h"', "--format", "markdown")
    assert (status, comment.splitlines()[0]) == (1, "### The include check failed")
    assert comment.count("-> *@x\\|y*.h` |") == comment.count("| `<b>` |") == 50
    assert "And 10 more." in comment


@pytest.mark.parametrize("seed", range(4))
def test_findings_are_those_of_a_plain_search(etl, check, seed):
    tree = trees.random_tree(seed)
    load_listings(etl, trees.as_text(tree), "demo")
    sure, wider = trees.as_project(tree), trees.as_project(tree, possible=True)

    def expected(is_breach):
        return {
            file: "breach" if is_breach(sure, file) else "unsettled"
            for file in tree
            if is_breach(wider, file)
        }

    def pulls_in_d1(project, file):
        return any(header.startswith("d1/") for header in truth.depths_from(project, file))

    rows = findings(check, '[[forbid]]\nheaders = "d1/"')
    assert {file: status for status, file, _ in rows} == expected(pulls_in_d1) != {}
    for file in {file for status, file, _ in rows if status == "breach"}:
        chains = [detail.split(" -> ") for _, other, detail in rows if other == file]
        for *places, last in chains:
            names = [place.partition(":")[0] for place in places]
            for place, header in zip(places, [*names[1:], last], strict=True):
                includer, line = place.split(":")
                assert header in trees.as_text(tree)[includer].splitlines()[int(line) - 1]
        # The ways in are the forbidden headers that the file reaches past no other.
        walled = {f: [] if f.startswith("d1/") and f != file else h for f, h in sure.items()}
        ways_in = {h for h in truth.depths_from(walled, file) if h.startswith("d1/")}
        assert {chain[-1] for chain in chains} == ways_in

    rows = findings(check, "[[budget]]\nmax_headers = 5")
    assert {file: status for status, file, _ in rows} == expected(
        lambda project, file: len(truth.depths_from(project, file)) > 5
    )
    rows = findings(check, "[[no_cycles]]")
    assert sum(row[0] == "breach" for row in rows) == len(truth.cycles(sure))
    assert bool(rows) == bool(truth.cycles(wider))
