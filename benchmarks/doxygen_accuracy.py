"""Prints the table of docs/accuracy.md: answers from Doxygen's output, against the compiler's.

    python -m benchmarks.doxygen_accuracy PROJECT build/compile_commands.json

Doxygen reads the project, and the headers that the build generated beside its database. It is told
no macros and no include paths.
"""

import sqlite3
import subprocess
import tempfile
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path

import click

from benchmarks.compiler_accuracy import listed_by_compiler, read_commands
from benchmarks.timing import etl

COMPLETENESS = ("exact", "likely", "conditional", "partial")
SETTINGS = """
RECURSIVE = YES
EXTRACT_ALL = YES
SOURCE_BROWSER = YES
GENERATE_XML = YES
GENERATE_LATEX = NO
HAVE_DOT = NO
"""
Headers = dict[str, set[str]]  # by source


def run_doxygen(program: str, project: Path, out: Path, settings: list[str]) -> None:
    """Writes `out/html` and `out/xml`."""
    text = "\n".join([SETTINGS, f'OUTPUT_DIRECTORY = "{out}"', *settings, ""])
    subprocess.run(
        [program, "-"], input=text.encode(), cwd=project, capture_output=True, check=True
    )


def true_headers(project: Path, database: Path) -> Headers:
    """Gives what `-M` lists for each source that is built, less the system's headers."""
    top = f"{project}/"
    own = (top, f"{database.parent}/")
    return {
        source.removeprefix(top): {h.removeprefix(top) for h in headers if h.startswith(own)}
        for source, headers in listed_by_compiler(read_commands(database)).items()
        if source.startswith(top)
    }


def _project_headers(db: sqlite3.Connection, view: str) -> Headers:
    headers = defaultdict(set)
    paths = dict(db.execute("SELECT label, path FROM files"))
    for file, header in db.execute(
        f"SELECT file, header FROM {view} WHERE header_kind != 'external'"
    ):
        headers[paths[file]].add(paths[header])
    return headers


def compare(title: str, db: sqlite3.Connection, truth: Headers) -> bool:
    """Prints a row of the table and each broken promise. Gives whether all promises hold."""
    sure, possible = (_project_headers(db, f"{v}_includes") for v in ("transitive", "possible"))
    completeness = dict(db.execute("SELECT file, completeness FROM file_summary"))
    known = {path for (path,) in db.execute("SELECT path FROM files")}
    pairs = {(source, header) for source in truth for header in truth[source] & known}
    only_possible = {(s, h) for s, h in pairs if h in possible[s]}
    missed = {(s, h) for s, h in pairs - only_possible if h not in sure[s]}
    differing = {source for source in truth if sure[source] != truth[source]}
    wrongly_exact = {source for source in differing if completeness[source] == "exact"}

    counts = Counter(completeness[source] for source in truth)
    cells = [title, len(truth), *(f"{counts[c] / len(truth):.0%}" for c in COMPLETENESS)]
    cells += [len(differing), len(wrongly_exact), len(pairs), len(only_possible), len(missed)]
    print("|", " | ".join(map(str, cells)), "|")
    for source in sorted(wrongly_exact):
        print(f"  {source} is exact, but differs in {sorted(sure[source] ^ truth[source])}")
    for source, header in sorted(missed)[:5]:
        print(f"  missed: {source} ({completeness[source]}) pulls in {header}")
    return not wrongly_exact and not missed


@click.command()
@click.argument("project", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("database", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--doxygen", default="doxygen", help="The program to run.")
@click.option("--set", "settings", multiple=True, metavar="NAME=VALUE", help="For the Doxyfile.")
def main(project: Path, database: Path, doxygen: str, settings: tuple[str, ...]) -> None:
    """Runs Doxygen on a project, and compares its XML and its HTML with the build's `-M`."""
    project, database = project.resolve(), database.resolve()
    truth = true_headers(project, database)
    columns = ["Input", "Sources", *COMPLETENESS, "Differ", "exact and differ"]
    print("|", " | ".join([*columns, "True pairs", "Only possible", "Missed"]), "|")
    kept = []
    with tempfile.TemporaryDirectory() as scratch:
        run_doxygen(doxygen, project, Path(scratch), [f'INPUT = . "{database.parent}"', *settings])
        for output in ("xml", "html"):
            etl("load", f"{scratch}/{output}", "--db", f"{scratch}/{output}.db")
            with closing(sqlite3.connect(f"{scratch}/{output}.db")) as db:
                kept.append(compare(f"{project.name}, {output}", db, truth))
    raise SystemExit(not all(kept))


if __name__ == "__main__":
    main()
