"""Edits to files as people save them, and the patch that carries them."""

import subprocess

import pytest

from etl.trials.changes.patch import patch_of
from etl.trials.changes.source_text import SourceText, edited

BOM = b"\xef\xbb\xbf"
DELETIONS = [
    (b'#include "x.h"\nint a;\n', b"int a;\n"),
    (b'int a;\r\n  #  include "x.h" // why\r\nint b;\r\n', b"int a;\r\nint b;\r\n"),
    (b'int a;\r#include "x.h"\rint b;\r', b"int a;\rint b;\r"),
    (b'int a;\n#include "x.h"', b"int a;\n"),
    (b'#include "x.h"\nint a;', b"int a;"),
    (BOM + b'#include "x.h"\nint a;\n', BOM + b"int a;\n"),
    (
        b'// caf\xe9 \x0c \x85\n#include "x.h" /* \xff */\nint a;\n',
        b"// caf\xe9 \x0c \x85\nint a;\n",
    ),
    (b'#include \\\n  "x.h"\nint a;\n', b"int a;\n"),
    (b'#include "x.h" /* one\n two */\nint a;\n', b" /* one\n two */\nint a;\n"),
    (b'/* licence\n */ #include "x.h"\nint a;\n', b"/* licence\n */ \nint a;\n"),
    (b'/*\n#include "x.h"\n*/\n#include "x.h"\n', b'/*\n#include "x.h"\n*/\n'),
    (
        b'auto s = R"(\n#include "x.h"\n)";\n#include "x.h"\n',
        b'auto s = R"(\n#include "x.h"\n)";\n',
    ),
    (b'int a;\n\n#include "x.h"\n\nint b;\n', b"int a;\n\nint b;\n"),
    (b'int a;\n#if A \\\n || B\n#include "x.h"\n#endif // A\nint b;\n', b"int a;\nint b;\n"),
    (b'#if A\n#include "x.h"\n#else\nint b;\n#endif\n', b"#if A\n#else\nint b;\n#endif\n"),
    (b"#include HEADER(x)\nint a;\n", b"int a;\n"),
]


def applied(folder, name, old, new):
    (folder / name).write_bytes(old)
    subprocess.run(["git", "apply"], input=patch_of({name: (old, new)}), cwd=folder, check=True)
    return (folder / name).read_bytes()


@pytest.mark.parametrize(("old", "new"), DELETIONS)
def test_a_deletion_takes_only_its_own_bytes(tmp_path, old, new):
    source = SourceText("a.c", old)
    edits = [source.deletion(include) for include in source.includes]
    assert applied(tmp_path, "a.c", old, edited(old, edits)) == new
    steady = edited(old + b"\n", edits, steady=True)
    assert len(steady.splitlines()) == len((old + b"\n").splitlines())


@pytest.mark.parametrize(
    ("old", "new", "next_line"),
    [
        (b"#include <a>\r\nint a;", b"#include <a>\r\nNEW\r\nint a;", 2),
        (b"int a;\n#include <a>", b"int a;\n#include <a>\nNEW\n", 3),
        (
            b"#include <a> /* one\ntwo */\nint a;\n",
            b"#include <a> /* one\ntwo */\nNEW\nint a;\n",
            3,
        ),
    ],
)
def test_an_insertion_follows_the_whole_include(tmp_path, old, new, next_line):
    source = SourceText("a.c", old)
    edits = [source.insertion(source.includes[0], ["NEW"])]
    assert applied(tmp_path, "a.c", old, edited(old, edits)) == new
    assert b"\n#line %d\n" % next_line in edited(old, edits, steady=True)


@pytest.mark.parametrize("name", ["with space.c", 'a "quote".c', "tab\t\\.c", "caf\u00e9.c"])
def test_a_patch_applies_in_a_folder_of_a_larger_repository(tmp_path, name):
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    (tmp_path / "part").mkdir()
    assert applied(tmp_path / "part", name, b"a\nb\n", b"b\n") == b"b\n"
