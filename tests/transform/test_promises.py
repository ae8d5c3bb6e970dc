"""Random trees through real Doxygen, against a real compiler. Set RANDOM_RUNS for more of them."""

import os
import subprocess
from collections import Counter

import pytest

from tests.support import need_program
from tests.support.doxygen import run_doxygen
from tests.support.random_code import RandomCode
from tests.support.trees import write_tree

RUNS = int(os.environ.get("RANDOM_RUNS", "1"))
TREES_PER_RUN = 20
BUILDS_PER_TREE = 3


def pulled_in(sources, flags, folder):
    """Gives (source, its project headers) by the compiler."""
    command = [need_program("g++"), "-w", "-MM", *flags, *sources]
    output = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    for rule in output.replace("\\\n", " ").splitlines():
        _, source, *headers = map(os.path.normpath, rule.split())
        yield source, set(headers)


def project_headers(etl, view, files):
    headers = {file: set() for file in files}
    for file, header in etl.rows(f"SELECT file, header FROM {view} WHERE header_kind = 'header'"):
        headers[file].add(header)
    return headers


@pytest.mark.parametrize("run", range(RUNS))
def test_exact_is_what_a_compiler_does_and_possible_includes_have_the_rest(etl, tmp_path, run):
    projects = [RandomCode(run * TREES_PER_RUN + n) for n in range(TREES_PER_RUN)]
    tree = {path: text for project in projects for path, text in project.tree.items()}
    garbled = {source for project in projects if project.is_garbled for source in project.sources}
    folder = write_tree(tree, tmp_path / "src")
    out = run_doxygen({}, tmp_path, HAVE_DOT="NO")
    builds = [
        build
        for project in projects
        for _ in range(BUILDS_PER_TREE)
        for build in pulled_in(project.sources, project.flags(), folder)
    ]

    for output in ("xml", "html"):
        etl("load", out / output, "--strict", "--snapshot", "demo")
        sure = project_headers(etl, "transitive_includes", tree)
        possible = project_headers(etl, "possible_includes", tree)
        completeness, met = etl.completeness(), Counter()
        for source, headers in builds:
            if completeness[source] == "exact":
                assert headers == sure[source], source
                met["exact"] += bool(headers)
            if completeness[source] == "partial":
                assert source in garbled
            else:
                assert headers <= sure[source] | possible[source], source
                met["possible"] += bool(headers & possible[source])
        assert min(met["exact"], met["possible"]) >= 10  # neither promise is kept by saying nothing
