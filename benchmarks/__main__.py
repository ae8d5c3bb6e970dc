"""Prints every figure of docs/performance.md."""

import re
import tempfile
import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from benchmarks import generate
from benchmarks.timing import compare, etl, median_seconds, peak_megabytes, python, seconds
from etl.database import bundled_sql
from etl.database.address import Database
from etl.database.reading import Session, reading

PARTS = ["load", "snapshots", "questions", "scale", "shapes"]
Folder = click.Path(exists=True, file_okay=False, path_type=Path)
NewDatabase = Callable[[], str]


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--maps", type=Folder, help="A large folder of maps. Default: generated.")
@click.option("--ten-times", type=Folder, help="A folder ten times as large. Default: generated.")
@click.option("--site", type=Folder, help="A whole HTML site, to time against parsing its pages.")
@click.option("--postgres", metavar="URL", help="A throw-away server. Databases are added to it.")
@click.option("--runs", default=5, show_default=True)
def main(
    parts: tuple[str, ...],
    maps: Path | None,
    ten_times: Path | None,
    site: Path | None,
    postgres: str | None,
    runs: int,
) -> None:
    parts = parts or tuple(PARTS)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        maps = maps or generate.write_maps(generate.library(10), folder / "maps")
        targets: dict[str, NewDatabase] = {"SQLite": lambda: f"{scratch}/{uuid.uuid4().hex}.db"}
        if postgres:
            targets["Postgres"] = partial(new_postgres_database, postgres)
        for name, new in targets.items():
            print(name)
            if "load" in parts:
                time_loads(maps, site, new, runs)
            if "snapshots" in parts:
                time_many_snapshots(maps, new, runs)
            if "questions" in parts:
                time_questions(maps, new(), runs)
            if "scale" in parts:
                ten_times = ten_times or generate.write_maps(generate.library(100), folder / "ten")
                time_scale(maps, ten_times, new, runs)
            if "shapes" in parts:
                time_shapes(folder / name, new)


def new_postgres_database(url: str) -> str:
    name = f"benchmark_{uuid.uuid4().hex}"
    with Database(url).connect() as connection:
        connection.autocommit = True
        connection.execute(f"CREATE DATABASE {name}")
    return f"{url.rpartition('/')[0]}/{name}"


def time_loads(maps: Path, site: Path | None, new: NewDatabase, runs: int) -> None:
    def script(route: str) -> None:
        python("-m", "benchmarks.scripts", route, maps, new())

    def load(folder: Path = maps) -> None:
        etl("load", folder, "--db", new())

    loaded = new()
    etl("load", maps, "--db", loaded)
    compare("SQLAlchemy script / etl load", partial(script, "sqlalchemy"), load, runs)
    if "://" not in loaded:
        compare("sqlite3 script / etl load", partial(script, "sqlite3"), load, runs)
    compare("unchanged load / first load", partial(etl, "load", maps, "--db", loaded), load, runs)
    if site:
        parse = partial(python, "-m", "benchmarks.scripts", "pages", site)
        compare("parsing every page / etl load of the site", parse, partial(load, site), runs)


def time_many_snapshots(maps: Path, new: NewDatabase, runs: int) -> None:
    crowded = new()

    def add(database: str) -> None:
        etl("load", maps, "--db", database, "--snapshot", uuid.uuid4().hex)

    for _ in range(19):
        add(crowded)
    compare("20th and later snapshot / first", partial(add, crowded), lambda: add(new()), runs)


def time_scale(maps: Path, ten_times: Path, new: NewDatabase, runs: int) -> None:
    def load(folder: Path) -> None:
        etl("load", folder, "--db", new())

    compare("ten times the input / the input", lambda: load(ten_times), lambda: load(maps), runs)
    print(f"peak memory at ten times: {peak_megabytes('load', ten_times, '--db', new()):.0f} MB")


def time_questions(maps: Path, database: str, runs: int) -> None:
    for name in ("old", "new"):
        etl("load", maps, "--db", database, "--snapshot", name)
    with reading(Database(database)) as session:
        file = session.ask("heaviest_file", snapshot="new").rows[0].file
        header = session.ask("headers", snapshot="new", file=file, externals=True).rows[-1].header
        _time_queries(session, {"file": file, "header": header}, runs)
    baseline = partial(python, "-c", "import sqlalchemy")
    for question in (["headers", file], ["why", file, header]):
        ask = partial(etl, *question, "--db", database, "--snapshot", "new")
        compare(f"etl {question[0]} / import sqlalchemy", ask, baseline, runs * 3)
    print(_command_times(database, file, header))


def _time_queries(session: Session, names: dict[str, str], runs: int) -> None:
    ranked = session.ask("top", snapshot="new", externals=True, most=10**9).rows
    for title, column, name in (
        ("the heaviest file", "file", names["file"]),
        ("the median header", "header", ranked[len(ranked) // 2].header),
        ("the top header", "header", ranked[0].header),
    ):
        for snapshot in ("", " AND snapshot = 'new'"):
            query = "SELECT max(depth) FROM transitive_includes WHERE {} = :name" + snapshot
            # No index serves a condition on both names at once, so this one reads every pair.
            unindexed = f"CASE WHEN file = header THEN '' ELSE {column} END"
            scan, look_up = (
                partial(session.run, query.format(c), name=name) for c in (unindexed, column)
            )
            compare(f"scan / look-up of {title}{snapshot}", scan, look_up, runs)

    values = names | {"snapshot": "new", "old": "old", "new": "new"}
    values["directory"] = names["file"].rpartition("/")[0]
    times = {}
    for name, statement in bundled_sql.read_all("cookbook").items():
        used = {key: value for key, value in values.items() if re.search(rf":{key}\b", statement)}
        times[name] = median_seconds(partial(session.run, statement, **used), runs)
    slowest = max(times, key=times.__getitem__)
    print(f"slowest cookbook query: {slowest}, {times[slowest]:.2f} s")


def _command_times(database: str, file: str, header: str) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        rules = Path(scratch, "rules.toml")
        rules.write_text(
            f'[[forbid]]\nfiles = "{header}"\nheaders = "{file}"\n[[budget]]\nmax_headers = 1000000'
        )
        commands = {
            "tree": ["headers", file, "--tree"],
            "includers": ["includers", header],
            "why": ["why", file, header],
            "graph": ["graph", file],
            "reverse graph": ["graph", header, "--reverse"],
            "check": ["check", str(rules), "--allow-unsettled"],
            "report": ["report", "-o", "-"],
        } | {name: [name] for name in ("top", "cuts", "cycles", "directories")}
        asked = {name: [*words, "--snapshot", "new"] for name, words in commands.items()}
        asked["diff"] = ["diff", "old", "new"]
        times = {
            name: seconds(partial(etl, *words, "--db", database)) for name, words in asked.items()
        }
    return "    " + ", ".join(f"{name} {time:.2f}" for name, time in times.items())


def time_shapes(folder: Path, new: NewDatabase) -> None:
    shapes = {
        "a 5,000-deep chain": (generate.chain(5000), "main.cpp", "h4999.h"),
        "a header with 20,000 includers": (generate.hub(20_000), "s1.cpp", "hub.h"),
        "a 500-file cycle": (generate.ring(500), "s1.cpp", "h499.h"),
        "a library of 1,100 files": (generate.library(1, seed=9), "M0File1099.cpp", "M0File0.hpp"),
    }
    for title, (project, file, header) in shapes.items():
        database = new()
        load = partial(etl, "load", generate.write_xml(project, folder / title), "--db", database)
        first, second = (seconds(partial(load, "--snapshot", name)) for name in ("old", "new"))
        print(f"{title}, from XML: load {first:.2f} s, as a second snapshot {second:.2f} s")
        print(_command_times(database, file, header), flush=True)


if __name__ == "__main__":
    main()
