"""How long `etl load` takes, against scripts that do a part of its job."""

import uuid
from functools import partial
from pathlib import Path

from benchmarks.databases import Databases
from benchmarks.timing import Job, compare, etl, peak_megabytes, python


def _load(folder: Path, databases: Databases) -> Job:
    return lambda: etl("load", folder, "--db", databases.new())


def _script(name: str, folder: Path, databases: Databases) -> Job:
    return lambda: python("-m", "benchmarks.scripts", name, folder, databases.new())


def time_maps(maps: Path, databases: Databases, runs: int) -> None:
    """Times a folder of maps against the scripts, and against loading it once more."""
    load = _load(maps, databases)
    compare("SQLAlchemy script / etl load", _script("sqlalchemy", maps, databases), load, runs)
    if databases.is_sqlite:
        compare("sqlite3 script / etl load", _script("sqlite3", maps, databases), load, runs)
    load_again = partial(etl, "load", maps, "--db", databases.new())
    load_again()
    compare("unchanged load / first load", load_again, load, runs)


def time_site(site: Path, databases: Databases, runs: int) -> None:
    """Times a whole HTML site against only parsing its pages."""
    parse = partial(python, "-m", "benchmarks.scripts", "pages", site)
    compare("parsing every page / etl load of the site", parse, _load(site, databases), runs)


def time_large_project(lists: Path, listings: Path, databases: Databases, runs: int) -> None:
    """Takes one project's XML without and with listings. Times both, and gives their sizes."""
    load = _load(lists, databases)
    if databases.is_sqlite:
        compare("closure script / etl load", _script("closure", lists, databases), load, runs)
    compare("with listings / without", _load(listings, databases), load, runs)
    for title, folder in (("without listings", lists), ("with listings", listings)):
        database = databases.new()
        print(f"{title}: peak memory {peak_megabytes('load', folder, '--db', database):.0f} MB")
        if databases.is_sqlite:
            print(f"{title}: on disk {Path(database).stat().st_size / 1e6:.0f} MB")


def time_many_snapshots(maps: Path, databases: Databases, runs: int) -> None:
    """Times a load into a database that has many snapshots against one into an empty database."""
    crowded = databases.new()

    def add() -> None:
        etl("load", maps, "--db", crowded, "--snapshot", uuid.uuid4().hex)

    for _ in range(19):
        add()
    compare("20th and later snapshot / first", add, _load(maps, databases), runs)


def time_scale(maps: Path, ten_times: Path, databases: Databases, runs: int) -> None:
    """Times ten times the maps against the maps."""
    larger, smaller = _load(ten_times, databases), _load(maps, databases)
    compare("ten times the input / the input", larger, smaller, runs)
    peak = peak_megabytes("load", ten_times, "--db", databases.new())
    print(f"peak memory at ten times: {peak:.0f} MB")
