import io
import subprocess
import unicodedata

import pytest

from tests.support import SEEDS, need_program
from tests.support.compiler import write_build, write_database
from tests.support.sample import PROJECT
from tests.support.trees import write_tree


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
    assert (status, out) == (0, "")
    assert "has no file lib/new.h" in err
    assert "Cannot be traced: README.md." in err
    assert "does not show what __has_include" in err


@pytest.mark.parametrize(
    ("path", "sources", "note"),
    [
        ("inc/util.h", "a.cpp", None),
        ("util.h", "b.cpp", None),
        ("project/inc/util.h", "a.cpp b.cpp", "is taken to be inc/util.h and util.h."),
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
    assert out.split() == sources.split()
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
    assert etl("affected", "table.txt") == out


def listed(etl, changes):
    """Takes paths as keys, and gives the sources of each, without their ending."""
    return {path: etl("affected", path).replace(".c\n", " ").strip() for path in changes}


def test_a_path_that_is_no_file_of_the_snapshot_can_still_change_a_build(etl, database, tmp_path):
    files = {
        "module.c": '#include "third_party/lib/lib.h"\n',
        "link.c": "#include <config.h>\n",
        "folder_link.c": "#include <sdk/api.h>\n",
        "template.c": '#include "version.h"\n#include "build/msg.pb.h"\n',
        "hidden.c": "#include <stddef.h>\n",
        "net/net.c": '#include "options.h"\n',
        "top.c": '#include "../project/options.h"\n',
        "probe.c": '#include "probe.h"\n',
        "probe.h": '#if __has_include("extra/plugin.h")\nint plugin;\n#endif\n',
        **dict.fromkeys(["third_party/lib/lib.h", "cfg/linux.h", "v2/api.h", "version.h"], ""),
        **dict.fromkeys(["inc/options.h", "options.h", "build/msg.pb.h"], ""),
    }
    commands = write_build("project", files, flags="-Iinc")
    (tmp_path / "project/inc/config.h").symlink_to("../cfg/linux.h")
    (tmp_path / "project/inc/sdk").symlink_to("../v2")
    etl("load", commands)
    changes = {
        "third_party/lib": "module",
        "inc/config.h": "link",
        "inc/sdk": "folder_link",
        "version.h.in": "template",
        "proto/msg.proto": "template",
        "proto/msg.in.h": "template",
        "": "",
        "inc/stddef.h": "hidden",
        "net/options.h": "net/net",
        "options.h": "top",
        "project/top.c": "top",
        "tools/top.c": "",
        "inc/extra/plugin.h": "probe",
        "plugin.h": "",
        "docs/lib.md": "",
    }
    assert listed(etl, changes) == changes
    paths = ["net/options.h", "proto/msg.proto", "version.h.in", "CMakeLists.txt"]
    notes = etl.attempt("affected", *paths).err
    assert "has no file net/options.h" in notes
    assert "Cannot be traced: proto/msg.proto, CMakeLists.txt." in notes
    assert "does not show" not in notes


def test_a_probe_for_any_name_does_not_make_a_path_traced(etl):
    files = {
        "a.c": '#define H "x.h"\n#if __has_include(H)\n#endif\n',
        "b.c": "",
        "flags.rsp": "-O1",
    }
    etl("load", write_build("project", files, flags="@flags.rsp"))
    _, out, err = etl.attempt("affected", "CMakeLists.txt", "msg.proto", "flags.rsp")
    assert out == "a.c\n"
    assert "Cannot be traced: CMakeLists.txt, msg.proto, flags.rsp." in err


def test_a_source_may_be_part_of_a_generator(etl):
    files = {"mk.c": "", "main.c": '#include "build/table.h"\n', "build/table.h": ""}
    etl("load", write_build("project", files))
    _, out, err = etl.attempt("affected", "mk.c")
    assert (out, "The build generates build/table.h." in err) == ("mk.c\n", True)
    for paths in (["mk.c", "main.c"], ["build/table.h"], ["README.md"]):
        assert "generates" not in etl.attempt("affected", *paths).err


def test_what_only_a_flag_names_can_change_too(etl, tmp_path):
    write_tree({"a.c": "#include <api.h>\n", "b.c": "", "sdks/v1/inc/api.h": ""}, tmp_path)
    (tmp_path / "current").symlink_to("sdks/v1")
    commands = {
        "a.c": "gcc -Icurrent/inc -c a.c",
        "b.c": "gcc -Ifirst -Isdks/v1/inc -include api.h -c b.c",
    }
    etl("load", write_database(tmp_path, commands.items()))
    changes = {"current": "a", "first/api.h": "a b", "sdks/v2": ""}
    assert listed(etl, changes) == changes


def test_embedded_files_and_modules_are_followed(etl, database, tmp_path):
    files = {
        "logo.cpp": 'const char logo[] = {\n#embed "art/logo.bin"\n};\n',
        "art/logo.bin": "logo",
        "part.cppm": 'module;\n#include "deep.h"\nexport module shapes:part;\n',
        "shapes.cppm": "export module shapes;\nexport import :part;\n",
        "body.cpp": "module shapes;\n",
        "user.cpp": "import shapes;\n",
        "other.cpp": "int import;\n",
        "deep.h": "",
    }
    write_tree(files, tmp_path)
    compiler = f"{need_program('clang-19')} -std=c++20 -c"
    commands = [(name, f"{compiler} {name}") for name in files if ".cpp" in name]
    etl("load", write_database(tmp_path, commands), "--strict")
    assert etl("affected", "art/logo.bin") == "logo.cpp\n"
    assert etl("affected", "deep.h").split() == ["body.cpp", "part.cppm", "shapes.cppm", "user.cpp"]

    etl("load", write_database(tmp_path, commands[:1] + commands[2:]))
    _, out, err = etl.attempt("affected", "deep.h")
    assert (out.split(), "Listed in case" in err) == (["body.cpp", "shapes.cppm", "user.cpp"], True)


def test_a_unity_source_and_a_precompiled_header_spread_a_change(etl, tmp_path):
    lists = """cmake_minimum_required(VERSION 3.16)
        set(CMAKE_C_COMPILER_FORCED ON)
        project(demo C)
        add_library(united a.c b.c)
        set_target_properties(united PROPERTIES UNITY_BUILD ON)
        add_library(precompiled c.c)
        target_precompile_headers(precompiled PRIVATE common.h)
    """
    files = {"a.c": '#include "a.h"\n', **dict.fromkeys(["b.c", "c.c", "a.h", "common.h"], "")}
    write_tree(files | {"CMakeLists.txt": lists}, tmp_path)
    configure = [need_program("cmake"), "-B", "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    subprocess.run(configure, check=True, capture_output=True)
    etl("load", "build/compile_commands.json")
    changes = {
        "a.h": "a b",
        "b.c": "a b",
        "common.h": "build/CMakeFiles/precompiled.dir/cmake_pch.h c",
    }
    assert listed(etl, changes) == changes
    rebuilt = etl.json("sql", "--recipe", "sources_to_rebuild", "-p", "header=a.h")
    assert [(row["source"], row["depth"]) for row in rebuilt] == [("a.c", 1), ("b.c", None)]


@pytest.mark.parametrize("folder", ["build", "project/out"])
@pytest.mark.parametrize("mark", ["CMakeCache.txt", "Makefile"])
def test_a_copy_in_the_build_folder_changes_with_its_original(etl, tmp_path, folder, mark):
    files = {"a.c": '#include "api.h"\n', "b.c": "#include <copied/api.h>\n", "api.h": ""}
    root = write_tree(files, tmp_path / "project")
    build = write_tree({"copied/api.h": "", mark: ""}, tmp_path / folder)
    commands = [(str(root / name), f"gcc -I. -c {root / name}") for name in ("a.c", "b.c")]
    etl("load", write_database(build, commands), "--root", root)
    assert etl("affected", "api.h") == "a.c\nb.c\n"


def test_a_source_that_failed_may_read_any_file(etl):
    files = {"a.c": '#include "missing.h"\n#include "table.txt"\n#include "b.c"\n', "b.c": ""}
    etl("load", write_build("project", files | {"table.txt": ""}))
    changes = {"table.txt": "a", "b.c": "a b"}
    assert listed(etl, changes) == changes


def test_a_path_typed_in_a_subfolder_starts_there(etl, database, tmp_path, monkeypatch):
    files = {"a.c": '#include "u.h"\n', "sub/b.c": '#include "u.h"\n', "u.h": "", "sub/u.h": ""}
    etl("load", write_build("project", files))
    monkeypatch.chdir("project/sub")
    changes = {
        "./u.h": "sub/b",
        "../u.h": "a",
        "sub/u.h": "sub/b",
        "u.h": "a sub/b",
        str(tmp_path / "project/sub/u.h"): "sub/b",
    }
    assert listed(etl, changes) == changes

    # In another checkout, only the ends of paths can be compared.
    monkeypatch.chdir(write_tree(files, tmp_path / "clone") / "sub")
    assert "sub/b.c" in etl("affected", "./u.h")
