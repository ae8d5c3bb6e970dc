import io
import random
import subprocess
import unicodedata

import pytest

from tests.support import SEEDS, need_program, trees, truth
from tests.support.compiler import write_build
from tests.support.sample import PROJECT
from tests.support.trees import filler, load_build, load_listings, write_tree


@pytest.fixture
def piped(etl, monkeypatch):
    def piped(data):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
        return etl.attempt("affected", "-")

    return piped


def test_sources_are_listed_one_a_line(etl, database):
    etl.load_project(PROJECT)
    assert etl("affected", "lib/pong.h") == "src/main.cpp\n"
    assert etl("affected", "src/tool.cpp", "README.md") == "src/tool.cpp\n"
    assert etl("affected", "./lib\\Core.h", "src/App.h") == "src/main.cpp\nsrc/tool.cpp\n"
    assert etl("affected", "src/util.h") == "src/tool.cpp\n"
    status, out, err = etl.attempt("affected", "README.md", "lib/new.h")
    assert (status, out, "README" in err, "has no file lib/new.h" in err) == (0, "", False, True)


@pytest.mark.parametrize(
    ("path", "sources", "note"),
    [
        ("inc/util.h", "a.cpp", None),
        ("util.h", "b.cpp", None),
        ("project/inc/util.h", "a.cpp", "is taken to be inc/util.h."),
        ("project/b.cpp", "b.cpp", "is taken to be b.cpp."),
        ("deep/far.h", "b.cpp", "is taken to be ci/deep/far.h."),
        ("other/far.h", "", "has no file other/far.h"),
        ("vendor/unread/lib.h", "a.cpp", "is taken to be unread/lib.h."),
        ("table.txt", "a.cpp", None),
    ],
)
def test_gits_paths_are_found_where_folders_differ(etl, path, sources, note):
    headers = {"inc/util.h": [], "util.h": [], "ci/deep/far.h": []}
    a, b = ["inc/util.h", "unread/lib.h", "table.txt"], ["util.h", "ci/deep/far.h"]
    etl.load_project(headers | {"a.cpp": a, "b.cpp": b})
    _, out, err = etl.attempt("affected", path)
    assert out.strip() == sources
    assert note in err if note else path not in err


@pytest.mark.parametrize("options", [[], ["-z"]])
def test_paths_come_as_git_writes_them(etl, piped, tmp_path, options):
    names = ["café.h", "with space.h"]
    stored = [unicodedata.normalize("NFD", name) for name in names]
    etl.load_project(
        {"a.cpp": stored[:1], "b.cpp": stored[1:], "c.cpp": []} | {name: [] for name in stored}
    )
    folder = write_tree(dict.fromkeys([*names, 'a"b.md'], "text"), tmp_path / "tree")
    for command in (["init", "-q"], ["add", "."], ["diff", "--cached", "--name-only", *options]):
        git = subprocess.run([need_program("git"), *command], cwd=folder, capture_output=True)
    assert piped(git.stdout).out == "a.cpp\nb.cpp\n"


def test_a_list_is_read_as_editors_save_it(etl, piped):
    etl.load_project(PROJECT)
    assert piped(b"\xef\xbb\xbfsrc/util.h \r\n\r\nsrc/App.h").out == "src/main.cpp\nsrc/tool.cpp\n"
    assert piped(b"")[:2] == (0, "")
    for encoding in ("utf-16", "utf-16-le"):
        status, _, err = piped("src/util.h\n".encode(encoding))
        assert (status, "not UTF-8" in err) == (2, True)


def test_a_source_whose_list_may_be_short_is_listed_in_case(etl):
    etl("load", SEEDS)
    query = "SELECT file FROM file_summary WHERE file_kind = 'source' AND completeness = 'partial'"
    _, out, err = etl.attempt("affected", "new.h")
    assert sorted(out.split()) == sorted(file for (file,) in etl.rows(query)) != []
    assert "Listed in case" in err
    assert "may lack whole files" in err
    assert etl("affected", "README.md") == ""


def test_a_path_that_is_no_file_of_the_snapshot_can_still_change_a_build(etl, tmp_path):
    files = {
        "module.c": '#include "third_party/lib/lib.h"\n',
        "link.c": "#include <config.h>\n",
        "folder_link.c": "#include <sdk/api.h>\n",
        "template.c": '#include "version.h"\n',
        "hidden.c": "#include <stddef.h>\n",
        **dict.fromkeys(["third_party/lib/lib.h", "cfg/linux.h", "v2/api.h", "version.h"], ""),
    }
    database = write_build("project", files, flags="-Iinc")
    (tmp_path / "project/inc").mkdir()
    (tmp_path / "project/inc/config.h").symlink_to("../cfg/linux.h")
    (tmp_path / "project/inc/sdk").symlink_to("../v2")
    etl("load", database)
    changes = {
        "third_party/lib": "module.c",
        "inc/config.h": "link.c",
        "inc/sdk": "folder_link.c",
        "version.h.in": "template.c",
        "inc/stddef.h": "hidden.c",
        "docs/lib.md": "",
    }
    assert {path: etl("affected", path).strip() for path in changes} == changes


def test_a_compiler_knows_which_sources_take_an_include(etl):
    tree = {
        "a.cpp": '#include "os.h"\n',
        "b.cpp": '#include "os.h"\n',
        "c.cpp": '#include "gui.h"\n',
        "d.cpp": '#include "gui.h"\n',
        "os.h": '#ifdef GUI\n#include "gui.h"\n#endif\n',
        "gui.h": filler(1),
    }
    load_build(etl, tree, "demo", {"a.cpp": ["-DGUI"]})
    assert etl("affected", "gui.h").split() == ["a.cpp", "c.cpp", "d.cpp"]
    assert etl("affected", "gui.h", "os.h").split() == ["a.cpp", "b.cpp", "c.cpp", "d.cpp"]


@pytest.mark.parametrize("seed", range(4))
def test_the_sources_are_those_of_a_plain_search_over_possible_includes(etl, seed):
    tree = trees.random_tree(seed)
    load_listings(etl, trees.as_text(tree), "demo")
    project, chance = trees.as_project(tree, possible=True), random.Random(seed)
    for paths in [*([file] for file in tree), *(chance.sample(list(tree), 3) for _ in range(5))]:
        assert etl("affected", *paths).split() == [
            source
            for source in sorted(tree)
            if source.endswith(".cpp")
            and {source, *truth.depths_from(project, source)} & set(paths)
        ]
