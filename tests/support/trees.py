"""Loads small trees of C++ text, through real Doxygen or a real compiler."""

import json
import random
import uuid
from pathlib import Path

from tests.support import need_program, truth
from tests.support.doxygen import run_doxygen


def filler(count):
    """Lines that a listing and a compiler count alike."""
    return "extern int filler;\n" * count


def load_listings(etl, tree, name, **settings):
    """A tree maps each path to its text."""
    folder = Path(uuid.uuid4().hex).resolve()
    write_tree(tree, folder / "src")
    settings = {"HAVE_DOT": "NO", "GENERATE_HTML": "NO", "INCLUDE_PATH": "."} | settings
    etl("load", run_doxygen({}, folder, **settings) / "xml", "--snapshot", name)


def load_build(etl, tree, name, flags=()):
    """`flags` maps a source to more arguments for its command."""
    folder = write_tree(tree, Path(uuid.uuid4().hex).resolve())
    compiler = [need_program("g++"), "-I."]
    commands = [
        {
            "directory": str(folder),
            "file": source,
            "arguments": [*compiler, *dict(flags).get(source, []), "-c", source],
        }
        for source in tree
        if source.endswith(".cpp")
    ]
    (folder / "compile_commands.json").write_text(json.dumps(commands))
    etl("load", folder / "compile_commands.json", "--root", folder, "--snapshot", name)


def write_tree(tree, folder):
    for path, text in tree.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    return folder


def random_tree(seed):
    """Gives each file's includes, as a dict from header to whether it is under an #ifdef."""
    chance = random.Random(seed)
    project = truth.random_project(seed, size=16, cyclic=seed % 2 == 1)
    return {
        file: {header: chance.random() < 0.15 for header in headers if header != file}
        for file, headers in project.items()
    }


def changed(tree, seed):
    """The tree with a few includes added and a few removed."""
    chance = random.Random(seed)
    tree = {file: dict(includes) for file, includes in tree.items()}
    headers = [file for file in tree if file.endswith(".h")]
    for file in chance.sample(list(tree), 6):
        header = chance.choice([other for other in [*headers, "regex"] if other != file])
        if tree[file] and chance.random() < 0.4:
            tree[file].popitem()
        else:
            tree[file][header] = chance.random() < 0.3
    return tree


def as_text(tree):
    def text(header, is_conditional):
        line = f'#include "{header}"\n' if header in tree else f"#include <{header}>\n"
        return f"#ifdef EXTRA\n{line}#endif\n" if is_conditional else line

    return {
        file: "".join(text(*include) for include in includes.items()) + filler(3 * place + 1)
        for place, (file, includes) in enumerate(tree.items())
    }


def as_project(tree, possible=False):
    return {
        file: [
            header for header, is_conditional in includes.items() if possible or not is_conditional
        ]
        for file, includes in tree.items()
    }
