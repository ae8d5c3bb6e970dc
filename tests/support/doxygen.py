"""Runs real Doxygen on small C++ trees. Set DOXYGEN to try another version than the PATH's."""

import os
import subprocess

from tests.support import need_program

DEFAULTS = {
    "PROJECT_NAME": "Demo",
    "PROJECT_NUMBER": "2.1",
    "RECURSIVE": "YES",
    "QUIET": "YES",
    "EXTRACT_ALL": "YES",
    "SOURCE_BROWSER": "YES",
    "HAVE_DOT": "YES",
    "DIRECTORY_GRAPH": "NO",
    "GENERATE_LATEX": "NO",
    "GENERATE_XML": "YES",
    "SEARCHENGINE": "NO",
}


def doxygen_program():
    return need_program(os.environ.get("DOXYGEN", "doxygen"))


def run_doxygen(project, folder, undocumented=(), **settings):
    """Writes the project to folder/src, and returns the folder that holds html/ and xml/.

    A project maps each path to its includes. An include that is not a key is external.
    """
    for path, includes in project.items():
        lines = [] if path in undocumented else ["/** @file */"]
        lines += [
            f'#include "{name}"' if name in project else f"#include <{name}>" for name in includes
        ]
        file = folder / "src" / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("\n".join([*lines, ""]), encoding="utf-8")
    settings = DEFAULTS | {"OUTPUT_DIRECTORY": f'"{folder / "out"}"'} | settings
    need_program("dot")
    subprocess.run(
        [doxygen_program(), "-"],
        input="".join(f"{name} = {value}\n" for name, value in settings.items()).encode(),
        cwd=folder / "src",
        capture_output=True,
        check=True,
    )
    return folder / "out"


def keep_only(folder, *patterns):
    wanted = {path for pattern in patterns for path in folder.rglob(pattern)}
    for path in folder.rglob("*"):
        if path.is_file() and path not in wanted:
            path.unlink()
    return folder
