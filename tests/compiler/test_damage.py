"""Damaged input gives a message, never a traceback. Set MUTATIONS for a longer run.

No damaged command is ever run: only the readers of the database and of the output see it.
"""

import json
import random
import tracemalloc
from pathlib import Path

import pytest

from etl.errors import EtlError
from etl.records.snapshot import Options
from etl.toolchain.commands import read_commands
from etl.toolchain.layout import find_layout
from etl.toolchain.output import read_piece, split_pieces
from etl.toolchain.running import Compilers, Finished
from etl.toolchain.tracing import PREPROCESS, Tracer
from etl.transform.snapshot import transform
from etl.workers import Workers
from tests.extract.test_damage import CASES, mutate
from tests.support.compiler import both_compilers, read, write_build
from tests.support.maps import write_files

FILES = {
    "a.cpp": '#include "a.h"\nauto r = R"(\n#include "b.h"\n)";\n#line 9 "y"\n#include <b.h>\n',
    "a.h": '#pragma once\n#include <b.h>\n#include "a.h"\nint a;\n',
    "b.h": "#ifndef B\n#define B\n#include_next <b.h>\n#endif\n",
    "next/b.h": "int b;\n",
}
PIECES = [b"\\", b"'", b"@", b"\0", b"\\u0000", b"\\ud800", b'R"(', b"\n# 1 ", b"\n", b"[", b"null"]


def damaged(data, chance):
    at = chance.randrange(len(data))
    inserted = data[:at] + chance.choice(PIECES) + data[at:]
    return chance.choice([inserted, mutate(data, chance)])


@pytest.mark.parametrize("name", ["c.json", "r", "cfg", "Makefile"])
def test_a_damaged_database_or_response_file(tmp_path, name):
    command = (
        "ccache cc -Xclang -include-pch -Xclang p.pch -Wp,-MD,a.d '-DA=\"b\"' @r -o a.o -c a.c"
    )
    entries = [
        {"directory": ".", "file": "a.c", "command": command},
        {"directory": "/", "file": "b.c", "arguments": ["cc", "-include", "p.h", "-xc", "b.c"]},
        {"directory": ".", "file": "p.h", "command": "cc -c p.h", "output": "p.h.gch"},
        {"directory": ".", "file": "c.c", "command": "cc --config ./cfg -include app -c c.c"},
    ]
    sound = {"c.json": json.dumps(entries, indent=1), "r": '-I "a b" -MF a.d\n-include x.h'}
    sound |= {"cfg": "# why\n-I<CFGDIR>/a \\\n@r\n", "Makefile": "app.gch/c: p.h \\\n\tq.h\n"}
    write_files(tmp_path, sound)
    chance, outcomes = random.Random(0), set()
    for _ in range(CASES):
        (tmp_path / name).write_bytes(damaged(sound[name].encode(), chance))
        try:
            if commands := read_commands(tmp_path / "c.json"):
                directories = [c.directory for c in commands]
                find_layout(tmp_path / "c.json", [c.path for c in commands], directories, None)
            assert not any("\0" in word for c in commands for word in c.arguments)
            outcomes.add("refused" if any(c.error for c in commands) else "read")
        except EtlError:
            outcomes.add("refused")
    assert outcomes == ({"read"} if name == "Makefile" else {"read", "refused"})


@both_compilers
def test_damaged_output(tmp_path, monkeypatch, compiler):
    database = write_build(tmp_path, FILES, compiler, "-I. -Inext -include b.h")
    (command,) = read_commands(database)
    with Compilers() as compilers:
        output, messages, *_ = compilers.run(command.asking(*PREPROCESS), command.directory)
    messages = messages[messages.index('#include "..."') : messages.index("End of")].encode()

    chance, outcomes = random.Random(0), set()
    for _ in range(CASES):
        text = damaged(messages, chance).decode(errors="surrogateescape")
        finished = Finished(damaged(output, chance), text, None)
        Tracer().trace_with_text(command, finished)
        monkeypatch.setattr(Compilers, "run", lambda *_, finished=finished: finished)
        try:
            build = read(database, cached=False)
        except EtlError:
            outcomes.add("refused")
        else:
            assert list(transform(build, Options(), Workers()).rows)
            outcomes.add("read")
    assert outcomes == {"read", "refused"}


@pytest.mark.parametrize("nul", [b"\0", b"\\000"])
def test_a_nul_in_a_marker_stays_text(nul):
    assert read_piece(b'\n# 1 "a%s.h" 1' % nul).name == "a\\000.h"


@pytest.mark.parametrize(
    "line",
    [b'R"x(', b'"R"(', b"\n# ", b'\n# 1 "', b'\n#include "', b'\n#include "a.h"', b'\n# 1 "b" 1'],
)
def test_output_that_repeats_one_odd_thing_takes_no_time_to_speak_of(tmp_path, monkeypatch, line):
    database = write_build(tmp_path, FILES)
    output = b'# 1 "a.cpp"\n#include "a.h"\n# 1 "a.h" 1\n' + line * 50_000 + b'\n# 2 "a.cpp" 2\n'
    monkeypatch.setattr(Compilers, "run", lambda *_: Finished(output, "", None))
    try:
        build = read(database)
    except EtlError as error:
        assert "not that of GCC or Clang" in str(error)
    else:
        assert str(Path(tmp_path, "a.h")) in {reading.file for reading in build.readings}


def test_reading_an_output_takes_about_as_much_memory_again():
    lines = b'x;\n\n  y;\n# 7 "a.h"\n' * 200_000
    output = b'# 1 "a.c"\n#include "a.h"\n# 1 "a.h" 1\n' + lines + b'# 2 "a.c" 2\n'
    tracemalloc.start()
    try:
        counts = [read_piece(text).line_count for text in split_pieces(output)]
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert counts == [0, 400_000, 0]
    assert peak < 2 * len(output)
