from pathlib import Path

import pytest

from tests.support import SEEDS
from tests.support.sample import PROJECT


@pytest.fixture
def check(etl):
    def check(rules, *options):
        Path("rules.toml").write_text(rules, encoding="utf-8-sig")
        status, out, err = etl.attempt("check", "rules.toml", *options)
        return status, out + err

    return check


@pytest.mark.parametrize(
    ("rules", "status", "text"),
    [
        (
            '[[forbid]]\nfiles = "*.cpp"\nheaders = "lib/p*.h"',
            1,
            "src/main.cpp -> src/App.h -> lib/Heavy_Part.h -> lib/ping.h\n",
        ),
        ('[[forbid]]\nfiles = "lib/"\nheaders = "src/**"', 0, "Breaches: 0. Unsettled: 0."),
        ('[[forbid]]\nfiles = ["src/*", "!App.h", "!main.cpp"]\nheaders = "map"', 0, "Breaches: 0"),
        ('[[forbid]]\nheaders = "windows.h"', 2, "matches no file"),
        ('[[forbid]]\nheaders = "windows.h"\nmay_be_absent = true', 0, "Breaches: 0"),
        ('[[budget]]\nname = "slim"\nmax_headers = 9', 1, "slim: src/main.cpp: it pulls in 10"),
        ("[[budget]]\nmax_headers = 6\nexternals = false", 0, "Breaches: 0"),
        ("[[no_cycles]]", 1, "lib/ping.h -> lib/pong.h -> lib/ping.h"),
        ('[[no_cycles]]\nfiles = "src/**"', 0, "Breaches: 0"),
        ('[[no_cycles]]\nfiles = "source/**"', 2, "matches no file"),
        ("[[budget]]\nmax_header = 6", 2, "max_header"),
        ('[[forbid]]\nheaders = ["map", "windwos.h"]', 2, "windwos.h matches no file"),
        ('[[no_cycles]]\nfiles = ["src/**", "bil/**"]', 2, "bil/** matches no file"),
        ('[[forbid]]\nheaders = "<map>"\nmay_be_absent = true', 1, "Heavy_Part.h -> map"),
        ('[[forbid]]\nheaders = "[z-a].h"', 2, "not a valid glob"),
        ('[forbid]\nheaders = "map"', 2, "[[forbid]]"),
        ("[[budget", 2, "not a valid rules file"),
        ("", 2, "has no [[forbid]]"),
    ],
)
def test_rules(etl, check, rules, status, text):
    etl.load_project(PROJECT)
    got_status, output = check(rules)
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
