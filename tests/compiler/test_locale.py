"""Names outside ASCII give the same result whatever the locale's encoding is."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.support.compiler import own_includes, write_build
from tests.support.cuts import heavy
from tests.support.processes import start

FILES = {
    "mäin.c": '\ufeff#include "é.h"\n#include "é.h"\n#if GRÖSSE\n#include "ñ.h"\n#endif\nint m;\n',
    "üser.c": '#include "é.h"\nint user(void) { return big_1(); }\n',
    "ïnc/é.h": '#pragma once\n#include "bïg.h"\nint e(void);\n',
    "ïnc/bïg.h": heavy("big"),
}
# Without the last two, Python would take the locale C for UTF-8.
ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.mark.parametrize("locale", [{"PYTHONUTF8": "1"}, ASCII], ids=["utf-8", "ascii"])
def test_a_build_is_loaded_and_verified(etl, locale):
    def run(*arguments):
        process = start(*arguments, env=os.environ | locale)
        output, messages = process.communicate(timeout=120)
        assert process.returncode == 0, messages
        return output

    run("load", write_build("prój", FILES, flags="-Iïnc"), "--strict")
    assert own_includes(etl) == {
        ("mäin.c", "ïnc/é.h"),
        ("üser.c", "ïnc/é.h"),
        ("ïnc/é.h", "ïnc/bïg.h"),
    }
    lines = "SELECT line, spelling, condition FROM include_lines WHERE file = 'mäin.c' ORDER BY 1"
    assert etl.rows(lines) == [(1, "é.h", None), (2, "é.h", None), (4, "ñ.h", "GRÖSSE")]

    verdicts = json.loads(run("cuts", "--verify", "-o", "cuts.patch", "--format", "json"))
    first = verdicts[0]
    assert (first["file"], first["verdict"], first["moved_to"]) == ("ïnc/é.h", "move", "'üser.c'")
    subprocess.run(["git", "apply", "../cuts.patch"], cwd="prój", check=True)
    assert Path("prój/ïnc/é.h").read_text("utf-8") == "#pragma once\nint e(void);\n"
    assert '#include "bïg.h"' in Path("prój/üser.c").read_text("utf-8")
