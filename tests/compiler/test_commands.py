"""Commands as build tools write them."""

import json
import random
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from etl import limits
from etl.toolchain import words
from etl.toolchain.commands import read_commands
from etl.toolchain.read_only import can_forbid_writing
from etl.toolchain.running import Compilers
from tests.support import need_program
from tests.support.compiler import (
    both_compilers,
    own_includes,
    state_of,
    write_build,
    write_database,
    write_script,
)
from tests.support.maps import write_files

FILES = {"a.c": '#ifdef ON\n#include "a.h"\n#endif\nint a;\n', "a.h": "int h;\n"}
WRITING_FLAGS = {
    "gcc": "-fdump-tree-all -fopt-info-all=opt.txt -aux-info aux.txt -Wa,-adhln=a.lst "
    "-fcallgraph-info -dumpdir dumps- -time=times.txt -fpch-preprocess -fdirectives-only",
    "clang": "-MJ a.json --serialize-diagnostics a.dia -ftime-trace -save-stats -fmodules "
    "-fmodules-cache-path=cache -Xclang -dependency-file -Xclang x.d -Xclang -MT -Xclang x "
    "-fsave-optimization-record -frewrite-includes",
}


@pytest.mark.parametrize(
    ("command", "kept"),
    [
        ("ccache distcc /usr/bin/cc -O2 -c a.c -o a.o", "/usr/bin/cc -O2"),
        ("cc -MD -MT a.o -MFa.d -MQ a.o -MP -oa.o -c ./a.c", "cc"),
        ("cc -Wp,-MMD,a.d,-DON -Wp,-MD,b.d -Wp,-MT,x -c a.c", "cc -Wp,-DON"),
        (
            "cc -Xpreprocessor -MD -Xpreprocessor a.d -Xpreprocessor -DX a.c",
            "cc -Xpreprocessor -DX",
        ),
        (
            "cc -Xlinker -o -I -c -D a.c -include b.c a.c",
            "cc -Xlinker -o -I -c -D a.c -include b.c",
        ),
        ("cc main.c a.c b.o libz.a --output=app", "cc"),
        ("cc -x c++ a.c -x none -c", "cc -x c++"),
        ("cc --write-dep --save-t -Wa,--MD=a.d -Wa,-O2 -c a.c", "cc -Wa,-O2"),
        ("cc -Xclang -load -Xclang x.so -c a.c", "cc -Xclang -load -Xclang x.so"),
        ("icx -c a.c -xHost -xCORE-AVX2", "icx -xHost -xCORE-AVX2"),
        ("clang++ -std=c++20 @a.c.o.modmap -c a.c", "clang++ -std=c++20"),
        ("wrapper --mode=compile cc -c -- a.c", "wrapper --mode=compile cc"),
    ],
)
def test_a_command_keeps_only_how_to_compile(tmp_path, command, kept):
    (read,) = read_commands(write_database(tmp_path, [("a.c", command)]))
    assert (read.arguments, Path(read.path)) == (tuple(kept.split()), tmp_path / "a.c")


@pytest.mark.parametrize(
    ("command", "language", "target"),
    [
        ("icx -xHost -c a.c -o CMakeFiles/app.dir/a.c.o", "c", "app"),
        ("c++ -c a.c -olib/CMakeFiles/my.lib.dir/Debug/x.p/a.c.o", "c++", "my.lib"),
        ("cc -xc++ -c a.c --output=src/libz.so.1.p/a.c.o", "c++", "libz.so.1"),
        ("cc -x c-header -c a.c -o a.o", "c-header", None),
    ],
)
def test_language_and_target(tmp_path, command, language, target):
    (read,) = read_commands(write_database(tmp_path / "x.p", [("a.c", command)]))
    assert (read.language, read.target) == (language, target)


def test_words_are_those_that_a_shell_would_find():
    chance = random.Random(0)
    for _ in range(2000):
        text = "".join(chance.choices(["a", "-D", " ", "\t", '"', "'", "\\", "é"], k=8))
        try:
            expected = shlex.split(text)
        except ValueError:
            with pytest.raises(Exception, match="never closed"):
                words.split(text)
        else:
            assert words.split(text) == expected


@both_compilers
def test_nothing_is_written_in_the_tree(etl, tmp_path, monkeypatch, compiler):
    flags = "-DON -Werror -lm -MD -MF a.d -Wp,-MMD,b.d -save-temps --coverage -gsplit-dwarf -g "
    flags += f"-fstack-usage -P -C -dM {WRITING_FLAGS[compiler]}"
    database = write_build("project", FILES, compiler, flags)
    monkeypatch.setenv("DEPENDENCIES_OUTPUT", "from-variable.d")
    before = state_of("project")

    etl("load", database, "--strict")
    (command,) = read_commands(database)
    with Compilers() as compilers:
        action = command.asking("-w", "-c", "-o", str(tmp_path / "a.o"))
        assert compilers.run(action, command.directory).error is None

    assert own_includes(etl) == {("a.c", "a.h")}
    assert state_of("project") == before


@pytest.mark.parametrize(
    "command",
    ["gcc -DON --write-dep", "clang --config ./cfg/a.cfg", "./cc -DON", "./cc -DON -MJ a.json"],
)
def test_flags_that_no_list_can_show_write_nothing(etl, tmp_path, command):
    configuration = {"cfg/a.cfg": "# it's ours\n-MD \\\n -MJ a.json @b.cfg", "cfg/b.cfg": "-DON"}
    project = write_files(tmp_path / "project", FILES | configuration)
    write_script("project/cc", 'exec clang -MD "$@"')
    database = write_database(project, [("a.c", f"{command} -c a.c")])
    before = state_of(project)
    etl("load", database, "--strict")
    assert own_includes(etl) == {("a.c", "a.h")}
    assert state_of(project) == before


def test_the_kernel_keeps_a_compiler_out_of_the_tree(tmp_path):
    project = write_files(tmp_path / "project", FILES)
    (tmp_path / "beside").mkdir()
    (tmp_path / "beside/link").symlink_to(project / "a.h")
    before = state_of(project)
    script = ': >> ../beside/log; touch "$TMPDIR/own" new; cp a.c ../beside/link; rm a.c; mkdir d'
    with Compilers(protected=[str(project)]) as compilers:
        compilers.run(["sh", "-c", script], str(project))
        assert (compilers.folder / "own").exists()
    if not can_forbid_writing():
        pytest.skip("this kernel has no Landlock")
    assert state_of(project) == before
    assert (tmp_path / "beside/log").exists() and not compilers.folder.exists()
    (project / "ours").touch()


def test_ccache_is_kept_out_even_under_the_name_of_a_compiler(etl, tmp_path, monkeypatch):
    Path("gcc").symlink_to(need_program("ccache"))
    monkeypatch.setenv("CCACHE_DIR", str(tmp_path / "project/cache"))
    write_files(Path("project"), FILES)
    commands = [("a.c", f"{tmp_path}/gcc -DON -c a.c")]
    database = write_database(tmp_path / "project", commands)
    before = state_of("project")
    etl("load", database)
    assert own_includes(etl) == {("a.c", "a.h")}
    assert state_of("project") == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_arguments_relative_paths_and_response_files(etl, encoding):
    files = {
        "src/a.c": "#include HEADER\n",
        "my headers/a.h": "",
        "build/outer.rsp": "\ufeff@inner.rsp\r\n-MD -MF a.d\r\n",
        "build/inner.rsp": "-I'../my headers' -DHEADER=\\\"a.h\\\"",
    }
    write_files(Path(), files)
    arguments = [need_program("gcc"), "@outer.rsp", "-c", "../src/a.c"]
    entry = {"directory": ".", "file": "../src/a.c", "arguments": arguments, "output": None}
    Path("build/commands.json").write_text(json.dumps([entry], indent=2), encoding)
    etl("load", "build/commands.json")
    assert own_includes(etl) == {("src/a.c", "my headers/a.h")}
    assert not Path("build/a.d").exists()


@pytest.mark.parametrize("form", ["{}", "[\n{}]\n"])
def test_what_clang_writes_with_dash_mj(etl, tmp_path, form):
    write_files(tmp_path, FILES)
    subprocess.run([need_program("clang"), "-DON", "-c", "a.c", "-MJ", "a.json"], check=True)
    Path("all.json").write_text(form.format(Path("a.json").read_text() * 2))
    etl("load", "all.json", "--strict")
    assert own_includes(etl) == {("a.c", "a.h")}


def test_apples_architectures_and_frameworks(etl):
    files = {
        "a.c": '#include <Kit/Kit.h>\n#ifdef __arm64__\n#include "arm.h"\n#endif\n',
        "arm.h": '#include "Kit/Kit.h"\n',
        "lib/Kit.framework/Headers/Kit.h": "#pragma once\n",
    }
    flags = "--target=x86_64-apple-darwin -nostdinc -arch arm64 -arch x86_64 -F lib"
    etl("load", write_build(".", files, "clang", flags), "--strict")
    kit = "lib/Kit.framework/Headers/Kit.h"
    assert etl.includes() == {("a.c", kit), ("a.c", "arm.h"), ("arm.h", kit)}


def test_nvcc_is_said_to_be_unsupported(etl, tmp_path):
    write_files(tmp_path, FILES | {"k.cu": ""})
    cuda = ("k.cu", "/opt/cuda/bin/nvcc -forward-unknown-to-host-compiler -x cu -c k.cu")
    message = etl.refused("load", write_database(tmp_path, [cuda]))
    assert "nvcc, which is not supported" in message and "Clang as its CUDA compiler" in message
    assert "not supported" in etl("load", write_database(tmp_path, [("a.c", "gcc -c a.c"), cuda]))


def test_entries_that_compile_no_c_are_not_run(etl, tmp_path):
    write_files(tmp_path, FILES)
    commands = [
        ("a.c", "gcc -c a.c"),
        ("a.c", "touch a.c made"),
        ("a.h", "gcc -x c-header -c a.h"),  # as tools add for an editor
        ("a.o", "gcc a.o -o made"),
        ("a.f90", "no-such-fortran -c a.f90"),
        ("a.c", "no-such-clang -cc1 -c a.c"),
        ("all", ""),
    ]
    etl("load", write_database(tmp_path, commands), "--strict")
    assert etl.completeness() == {"a.c": "exact"}
    assert not Path("made").exists()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("touch made && gcc -c b.c", "needs a shell"),
        ("gcc -c b.c > made", "needs a shell"),
        ("CPATH=. gcc -c b.c", "needs a shell"),
        ("touch made b.c", "names no known compiler"),
        ("", "names no known compiler"),
        ("gcc -c 'b.c", "never closed"),
        ("gcc -c other.c", "does not name it"),
        ("gcc @absent.rsp -c b.c", "absent.rsp does not exist"),
        ("gcc @utf16.rsp -c b.c", "utf16.rsp is binary, or UTF-16"),
        ("gcc @loop.rsp -c b.c", "nest more than 16 deep"),
        ("gcc @wide0.rsp -c b.c", "more than 1,000,000 bytes"),
        ("gcc -fno-such-flag -c b.c", "-fno-such-flag"),
        ("true -c b.c", "not that of GCC or Clang"),
        ("echo -c b.c", "not that of GCC or Clang"),
    ],
)
def test_a_command_that_cannot_be_used_is_a_problem(etl, tmp_path, command, cause):
    wide = {f"wide{n}.rsp": f"@wide{n + 1}.rsp " * 9 + " " * 1000 for n in range(9)}
    write_files(tmp_path, FILES | wide | {"b.c": "", "loop.rsp": "@loop.rsp", "wide9.rsp": ""})
    Path("utf16.rsp").write_text("-DON", "utf-16")
    etl("load", write_database(tmp_path, [("a.c", "gcc -c a.c"), ("b.c", command)]))
    ((document, detail),) = etl.rows("SELECT document, detail FROM load_problems")
    assert (document, cause in detail) == ("b.c", True), detail
    assert etl.completeness() == {"a.c": "exact", "b.c": "partial"}
    assert not Path("made").exists()


@pytest.mark.parametrize(
    "command",
    [
        "cl /c a.c",
        r"C:\PROGRA~1\MSVC\bin\CL.exe  /nologo /TP -c C:\a.c",
        r'"C:\Program Files\MSVC\cl.exe" /c a.c',
        "sccache cl.exe /c a.c",
        "/usr/bin/clang-cl-14 /c a.c",
        "clang --driver-mode=cl /c a.c",
    ],
)
def test_msvc_is_refused(etl, tmp_path, command):
    assert "MSVC" in etl.refused("load", write_database(tmp_path, [("a.c", command)]))


def test_a_folder_named_cl_is_not_msvc(tmp_path):
    commands = [("a.c", "/opt/cl/gcc -I /opt/cl -c a.c")]
    assert len(read_commands(write_database(tmp_path, commands))) == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a valid compilation database"),
        ("[]", "no command"),
        ('[{"directory": "."}]', "`file`"),
        ('[{"directory": ".", "file": "a.c"}]', 'neither "command" nor "arguments"'),
        ('[{"directory": "\\u0000", "file": "a.c", "command": "cc a.c"}]', "NUL"),
        ('[{"directory": ".", "file": "a.c", "command": "%s"}]' % ("x" * 1_000_001), "bytes long"),
        ('[{"directory": "C:\\\\a", "file": "a.c", "command": "cc a.c"}]', "written on Windows"),
        ('[{"more": ' + "[" * 100_000, "not a valid compilation database"),
    ],
    ids=range(8),
)
def test_a_bad_database_is_refused_with_the_cause(etl, text, cause):
    Path("compile_commands.json").write_text(text)
    assert cause in etl.refused("load", "compile_commands.json")


def test_a_database_past_the_limit_is_refused_unread(etl):
    with open("compile_commands.json", "wb") as file:
        file.truncate(limits.COMPILATION_DATABASE_BYTES + 1)
    assert "250,000,000 bytes" in etl.refused("load", "compile_commands.json")


@pytest.mark.parametrize("container", ["project", "project.zip"])
def test_a_database_that_is_only_met_is_never_run(etl, tmp_path, container):
    write_database("project/build", [("a.c", f"sh -c 'touch {tmp_path}/ran' a.c")])
    shutil.make_archive("project", "zip", "project")
    message = etl.refused("load", container)
    assert "etl load" in message and "build/compile_commands.json" in message
    assert not Path("ran").exists()
