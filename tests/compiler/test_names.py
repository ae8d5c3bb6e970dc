"""The project's root, and the names of files."""

import shutil
from pathlib import Path

import pytest

from tests.support.compiler import read, write_build, write_database
from tests.support.maps import write_files

PROJECT = {"src/a.c": "#include <lib/a.h>\n", "include/lib/a.h": "#include <stddef.h>\n"}
NAMES = {"src/a.c": "source", "include/lib/a.h": "header", "stddef.h": "external"}


def kinds(etl):
    return dict(etl.rows("SELECT label, kind FROM files WHERE label != 'stdc-predef.h'"))


def load(etl, project, directory, *options):
    command = f"gcc -I{project}/include -c {project}/src/a.c"
    etl("load", write_database(directory, [(f"{project}/src/a.c", command)]), *options)


@pytest.mark.parametrize("has_git", [False, True])
@pytest.mark.parametrize("directory", ["project", "project/src", "project/out/debug", "elsewhere"])
def test_the_root_is_found_wherever_the_build_is(etl, tmp_path, directory, has_git):
    project = write_files(tmp_path / "project", PROJECT | ({".git/HEAD": ""} if has_git else {}))
    load(etl, project, tmp_path / directory)
    assert kinds(etl) == NAMES
    assert etl.rows("SELECT name, root FROM snapshots") == [("project", str(project))]


def test_names_start_where_gits_do(etl, tmp_path):
    write_files(tmp_path / "repository", {".git": "gitdir: elsewhere"})
    project = write_files(tmp_path / "repository/part", PROJECT)
    load(etl, project, project)
    assert kinds(etl).keys() == {"part/src/a.c", "part/include/lib/a.h", "stddef.h"}


def test_a_project_reached_through_a_symlink(etl, tmp_path):
    write_files(tmp_path / "project", PROJECT)
    Path("link").symlink_to("project")
    load(etl, tmp_path / "link", tmp_path / "link/build", "--root", "link")
    assert kinds(etl) == NAMES


@pytest.mark.parametrize("mark", [".git/HEAD", "MODULE.bazel", "README"])
def test_sources_in_the_users_cache_do_not_make_the_home_folder_the_root(tmp_path, mark):
    cached = {f".cache/bazel/_bazel_me/1/external/z/{name}.c": "" for name in "xyz"}
    home = write_files(tmp_path / "me", cached | {"app/src/a.c": "", f"app/{mark}": ""})
    (home / "app/external").symlink_to(home / ".cache/bazel/_bazel_me/1/external")
    sources = ["src/a.c", *(f"external/z/{name}.c" for name in "xyz")]
    database = write_database(home / "app", [(s, f"gcc -c {s}") for s in sources])
    assert read(database).layout.root == str(home / "app")


@pytest.mark.parametrize("copy", ["copy", "project/.worktrees/copy"])
def test_a_checkout_that_was_copied_with_its_build_folder(etl, tmp_path, copy):
    project = write_files(tmp_path / "project", PROJECT | {".git/HEAD": ""})
    load(etl, project, project / "build")
    shutil.copytree(project, copy)
    database = f"{copy}/build/compile_commands.json"
    assert f"compile the files of {project}." in etl.refused("load", database)
    etl("load", database, "--root", project)
    write_files(tmp_path, PROJECT)  # namesakes above the root are no copy of it
    etl("load", shutil.copy(database, "."))
    etl("load", shutil.copy(database, project))


def test_root_overrides(etl, tmp_path):
    project = write_files(tmp_path / "project", PROJECT)
    load(etl, project, project, "--root", project / "src")
    assert kinds(etl) == {"a.c": "source", "lib/a.h": "external", "stddef.h": "external"}
    database = project / "compile_commands.json"
    assert "No source" in etl.refused("load", database, "--root", project / "include")
    assert "use --root" in etl.refused("load", database, "--strip-prefix", "src")


@pytest.mark.parametrize(
    ("folders", "generated"),
    [
        (["one/build", "two/out/debug"], {"build/config.h": "header", "build/made.c": "source"}),
        (["one-build", "builds/two"], {"config.h": "external", "build/made.c": "source"}),
    ],
)
def test_generated_files_have_one_name_in_every_build(etl, tmp_path, folders, generated):
    for name, folder in zip(["one", "two"], folders, strict=True):
        project = write_files(tmp_path / name, {"a.c": '#include "config.h"\n'})
        cache = f"CMAKE_HOME_DIRECTORY:INTERNAL={project}\n"
        files = {"CMakeCache.txt": cache, "config.h": "", "made.c": ""}
        build = write_files(tmp_path / folder, files)
        commands = [(s, f"gcc -I. -c {s}") for s in (f"{project}/a.c", "made.c")]
        etl("load", write_database(build, commands), "--snapshot", "only")
        assert kinds(etl) == {"a.c": "source"} | generated


def test_files_of_one_name_get_labels_of_their_own(etl, tmp_path):
    write_files(tmp_path, {"first/x.h": "#include_next <x.h>\n", "second/x.h": ""})
    files = {"a.c": '#include "x.h"\n#include <x.h>\n', "x.h": ""}
    etl("load", write_build("project", files, flags="-I../first -I../second"))
    assert kinds(etl) == {
        "a.c": "source",
        "./x.h": "header",
        "x.h": "external",
        "../second/x.h": "external",
    }
